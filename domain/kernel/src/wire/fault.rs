//! What is wrong with a value, where it is, and what was probably meant.

use std::fmt::{self, Display};

use serde::de;

/// Longer than any message of ours. The rest of a longer one is the sender's own text.
const LONGEST_MESSAGE: usize = 1500;

/// JSON that does not have the shape that was expected.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{}{message}", field, if field.is_empty() { "" } else { ": " })]
#[non_exhaustive]
pub struct Malformed {
    /// The path to the value, such as `units[2].hex.q`. Empty for the document as a whole.
    pub field: String,
    /// What was found and what was expected.
    pub message: String,
}

impl Malformed {
    /// A fault in a field.
    #[doc(hidden)]
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into() }
    }

    /// The same fault, seen from the object that holds the document in its field `parent`.
    #[doc(hidden)]
    #[must_use]
    pub fn within(self, parent: &str) -> Self {
        let dot = if self.field.is_empty() || self.field.starts_with('[') { "" } else { "." };
        Self { field: format!("{parent:.64}{dot}{}", self.field), ..self }
    }
}

/// The [`Reader`](super::Reader)'s error. It gains its path on the way out, so a sound document pays nothing.
///
/// A union takes any deserialiser, and can hand that one only text. Written with `{:#}`, a fault keeps its path
/// apart from its message, and `custom` takes it back so.
#[derive(Debug)]
pub struct Misread(Box<Malformed>);

const APART: char = '\0';

impl Misread {
    #[cold]
    fn new(message: String) -> Self {
        Self(Box::new(Malformed::new("", format!("{message:.LONGEST_MESSAGE$}"))))
    }

    #[cold]
    pub(super) fn in_field(self, key: &str) -> Self {
        Self(Box::new(self.0.within(&key.replace(APART, "\u{fffd}"))))
    }

    #[cold]
    pub(super) fn in_item(self, index: usize) -> Self {
        self.in_field(&format!("[{index}]"))
    }

    #[cold]
    fn from_text(text: &dyn Display) -> Self {
        let text = format!("{text:#}");
        match text.strip_prefix(APART).and_then(|rest| rest.split_once(APART)) {
            Some((field, message)) => Self(Box::new(Malformed::new(field, message))),
            None => Self::new(text),
        }
    }

    fn not_among(kind: &str, given: &str, known: &[&str]) -> Self {
        let names: Vec<String> = known.iter().map(|name| format!("`{name}`")).collect();
        let expected = match &names[..] {
            [] => format!("there are no {kind}s"),
            [only] => format!("expected {only}"),
            [one, other] => format!("expected {one} or {other}"),
            _ => format!("expected one of {:.1200}", names.join(", ")),
        };
        Self::new(format!("unknown {kind} `{given:.64}`, {expected}{}", hint(given, known)))
    }
}

#[doc(hidden)]
impl From<Misread> for Malformed {
    fn from(fault: Misread) -> Self {
        *fault.0
    }
}

impl Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Malformed { field, message } = &*self.0;
        if f.alternate() { write!(f, "{APART}{field}{APART}{message}") } else { self.0.fmt(f) }
    }
}

impl std::error::Error for Misread {}

impl de::Error for Misread {
    fn custom<T: Display>(text: T) -> Self {
        Self::from_text(&text)
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = if found == de::Unexpected::Unit { "null".to_owned() } else { found.to_string() };
        Self::new(format!("invalid type: {found:.86}, expected {expected}"))
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> Self {
        Self::not_among("variant", given, known)
    }

    fn unknown_field(given: &str, known: &'static [&'static str]) -> Self {
        Self::not_among("field", given, known)
    }
}

/// Says that `given` is no known `kind` of thing, and which of the `known` it is most like.
pub fn unknown(kind: &str, given: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("there is no {kind} `{given:.64}`{}", hint(given, known))
}

fn hint(given: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let given = format!("{given:.64}").to_lowercase();
    let distance = |name: &str| strsim::damerau_levenshtein(&given, &name.to_lowercase());
    let nearest = known.into_iter().min_by_key(|name| distance(name.as_ref()));
    nearest.map(|name| format!("; the nearest is `{}`", name.as_ref())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_the_nearest_name_whatever_its_case() {
        let message = unknown("design", "GRAV-TANK", ["bunker", "grav-tank"]);
        assert_eq!(message, "there is no design `GRAV-TANK`; the nearest is `grav-tank`");
        let fault = <Misread as de::Error>::unknown_variant("fx", &["FA", "FX", "RX"]);
        assert!(fault.to_string().ends_with("nearest is `FX`"));
    }
}
