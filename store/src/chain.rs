//! The hash chain: how each entry is bound to its body and to every entry before it.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{Hash, Salt};

/// The end of a chain, which vouches for everything up to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    /// The last entry's number, which is also how many entries there are.
    pub seq: u64,
    /// The last entry's hash.
    pub hash: Hash,
}

impl Head {
    /// The head of a chain with no entries.
    pub const EMPTY: Self = Self { seq: 0, hash: Hash::ZERO };

    /// The head after one more entry. Only its digest is needed, so a chain checks even where bodies are
    /// withheld.
    #[must_use]
    pub fn next(self, digest: Hash) -> Self {
        Self { seq: self.seq.saturating_add(1), hash: Hash::of(self.hash.as_bytes(), digest.as_bytes()) }
    }
}

/// One link of a chain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its place in the stream, counting from 1.
    pub seq: u64,
    /// What happened. These very bytes are hashed, stored and read back.
    pub body: Box<RawValue>,
    /// Keeps the body from being guessed from the digest.
    pub salt: Salt,
    /// SHA-256(salt ‖ body).
    pub digest: Hash,
    /// SHA-256(previous hash ‖ digest).
    pub hash: Hash,
}

impl Entry {
    /// The entry that follows `previous`. Make the body with [`canonical`].
    pub fn link(previous: Head, body: Box<RawValue>, salt: Salt) -> Self {
        let digest = digest(&salt, &body);
        let Head { seq, hash } = previous.next(digest);
        Self { seq, body, salt, digest, hash }
    }

    /// The head of the chain that ends with this entry.
    pub fn head(&self) -> Head {
        Head { seq: self.seq, hash: self.hash }
    }
}

/// The value as RFC 8785 canonical JSON, which any language can reproduce byte for byte.
///
/// The RFC treats every number as a double, so an integer beyond 2^53 is rounded. A number that is not
/// finite becomes `null`.
///
/// # Errors
///
/// If the value has no JSON form.
pub fn canonical(value: &impl Serialize) -> Result<Box<RawValue>, serde_json::Error> {
    let mut json = serde_json::to_value(value)?;
    if !is_plain(&json) {
        return RawValue::from_string(serde_json_canonicalizer::to_string(&json)?);
    }
    // Several times faster, and nearly every entry comes this way.
    json.sort_all_objects();
    serde_json::value::to_raw_value(&json)
}

/// Whether serde_json writes it as the RFC does. They differ only in numbers that are not small integers, and in
/// the order of keys that are not ASCII.
fn is_plain(json: &Value) -> bool {
    match json {
        Value::Number(number) => number.as_i64().is_some_and(|number| number.unsigned_abs() < 1 << 53),
        Value::Array(items) => items.iter().all(is_plain),
        Value::Object(fields) => fields.iter().all(|(key, value)| key.is_ascii() && is_plain(value)),
        Value::Null | Value::Bool(_) | Value::String(_) => true,
    }
}

/// SHA-256(salt ‖ body), over the body's bytes as they stand.
pub fn digest(salt: &Salt, body: &RawValue) -> Hash {
    Hash::of(&salt.0, body.get().as_bytes())
}
