//! A commit and its stored form, the record.
//!
//! ```text
//! record = length of the whole record, count of entries, entry…, checksum, attachment
//! entry  = salt, hash, length of the body, body
//! ```
//!
//! Lengths and counts take eight bytes, big-endian. The chain does not cover the attachment, so the checksum
//! does: SHA-256(last entry's hash ‖ attachment). Seqs and digests are not stored, since checking the chain
//! works them out anyway.

use serde_json::value::RawValue;

use crate::error::Fault;
use crate::{Entry, Hash, Head, Salt, digest};

/// What one command wrote, stored all together or not at all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Commit {
    /// At least one entry, each linked to the one before.
    pub entries: Vec<Entry>,
    /// Opaque bytes kept beside the log, outside its chain.
    pub attachment: Vec<u8>,
}

impl Commit {
    /// These entries, with their attachment.
    pub fn new(entries: Vec<Entry>, attachment: Vec<u8>) -> Self {
        Self { entries, attachment }
    }
}

/// A commit that is sound in itself, in its stored form.
pub(crate) struct Record {
    pub(crate) bytes: Vec<u8>,
    pub(crate) first: Head,
    pub(crate) last: Head,
    first_digest: Hash,
}

impl Record {
    /// `None` unless the entries form a chain. Storing any others would damage the stream for good.
    pub(crate) fn encode(Commit { entries, attachment }: &Commit) -> Option<Self> {
        let (first, last) = (entries.first()?, entries.last()?);
        let digested = entries.iter().all(|entry| entry.digest == digest(&entry.salt, &entry.body));
        let linked = entries.windows(2).all(|pair| pair[0].head().next(pair[1].digest) == pair[1].head());
        if !(digested && linked) {
            return None;
        }

        let bodies: usize = entries.iter().map(|entry| entry.body.get().len()).sum();
        let mut bytes = Vec::with_capacity(48 + 56 * entries.len() + bodies + attachment.len());
        bytes.extend([size(0), size(entries.len())].as_flattened());
        for entry in entries {
            let body = entry.body.get().as_bytes();
            for field in [&entry.salt.0[..], &entry.hash.0, &size(body.len()), body] {
                bytes.extend_from_slice(field);
            }
        }
        bytes.extend_from_slice(Hash::of(last.hash.as_bytes(), attachment).as_bytes());
        bytes.extend_from_slice(attachment);
        let length = size(bytes.len());
        bytes[..length.len()].copy_from_slice(&length);
        Some(Self { bytes, first: first.head(), last: last.head(), first_digest: first.digest })
    }

    pub(crate) fn continues(&self, head: Head) -> bool {
        head.next(self.first_digest) == self.first
    }
}

/// Whether these opening bytes of a record are all of it.
pub(crate) fn is_whole(bytes: &[u8]) -> bool {
    Fields(bytes).size().is_some_and(|length| bytes.len() >= length)
}

/// Checks the record that follows `head`, and gives its commit and the head after it.
pub(crate) fn decode(bytes: &[u8], mut head: Head) -> Result<(Commit, Head), Fault> {
    let first_seq = head.seq + 1;
    let damaged = |seq, cause| Fault::Damaged { seq, cause };
    let mut fields = Fields(bytes);
    let count = match (fields.size(), fields.size()) {
        (Some(length), Some(count @ 1..)) if length == bytes.len() => count,
        _ => return Err(damaged(first_seq, "the commit is unreadable")),
    };

    let mut entries = Vec::new();
    for _ in 0..count {
        let (salt, hash, body) = fields.entry().ok_or(damaged(head.seq + 1, "the entry is unreadable"))?;
        let entry = Entry::link(head, body, salt);
        if entry.hash != hash {
            return Err(damaged(entry.seq, "the entry does not match its hash"));
        }
        head = entry.head();
        entries.push(entry);
    }

    let checksum = fields.array().map(Hash);
    let Fields(attachment) = fields;
    if checksum != Some(Hash::of(head.hash.as_bytes(), attachment)) {
        return Err(damaged(first_seq, "the attachment does not match its checksum"));
    }
    Ok((Commit { entries, attachment: attachment.to_vec() }, head))
}

fn size(size: usize) -> [u8; 8] {
    (size as u64).to_be_bytes()
}

/// The part of a record that has not been read yet.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn size(&mut self) -> Option<usize> {
        u64::from_be_bytes(self.array()?).try_into().ok()
    }

    fn entry(&mut self) -> Option<(Salt, Hash, Box<RawValue>)> {
        let (salt, hash, length) = (Salt(self.array()?), Hash(self.array()?), self.size()?);
        let body = str::from_utf8(self.0.split_off(..length)?).ok()?;
        Some((salt, hash, RawValue::from_string(body.to_owned()).ok()?))
    }
}
