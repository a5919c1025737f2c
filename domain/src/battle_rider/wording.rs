//! Phrases, and one habit of the wire, that several subjects share.

/// "1 missile", "3 missiles".
pub(super) fn counted(count: impl Into<u32>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The parts of an order as one line, or `otherwise` if it has none.
pub(super) fn clauses(parts: impl IntoIterator<Item = String>, otherwise: &str) -> String {
    let parts: Vec<_> = parts.into_iter().collect();
    if parts.is_empty() { otherwise.to_owned() } else { parts.join("; ") }
}

/// Whether a field can be left out.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
