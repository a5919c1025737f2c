//! Phrases that the text of several subjects shares.

use std::fmt::Display;

use crate::game::Modifier;

/// "1 soldier", "3 soldiers".
pub(super) fn counted(count: impl Into<u32>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{count} {}", if count == 1 { one } else { many })
}

pub(crate) fn soldiers(count: impl Into<u32>) -> String {
    counted(count, "soldier", "soldiers")
}

pub(super) fn movement_points(count: impl Into<u32>) -> String {
    counted(count, "movement point", "movement points")
}

/// An id as words: "phaser rifle".
pub(super) fn spoken(id: impl Display) -> String {
    id.to_string().replace('-', " ")
}

/// " (+1 commandos, -2 target Defensive)", or nothing if there are none.
pub(super) fn itemised(modifiers: &[Modifier]) -> String {
    let terms: Vec<_> = modifiers.iter().map(|term| format!("{:+} {}", term.value, term.reason)).collect();
    if terms.is_empty() { String::new() } else { format!(" ({})", terms.join(", ")) }
}

/// The parts of an order as one line, or `otherwise` if it has none.
pub(super) fn clauses(parts: impl IntoIterator<Item = String>, otherwise: &str) -> String {
    let parts: Vec<_> = parts.into_iter().collect();
    if parts.is_empty() { otherwise.to_owned() } else { parts.join("; ") }
}
