//! Phrases that the text of several subjects shares.

use std::fmt::Display;

use umpire_kernel::{Modifier, counted};

pub fn soldiers(count: impl Into<u32>) -> String {
    counted(count, "soldier")
}

pub(crate) fn movement_points(count: impl Into<u32>) -> String {
    counted(count, "movement point")
}

/// An id as words: "phaser rifle".
pub(crate) fn spoken(id: impl Display) -> String {
    id.to_string().replace('-', " ")
}

/// " (+1 commandos, -2 target Defensive)", or nothing if there are none.
pub(crate) fn itemised(modifiers: &[Modifier]) -> String {
    let terms: Vec<_> = modifiers.iter().map(|term| format!("{:+} {}", term.value, term.reason)).collect();
    if terms.is_empty() { String::new() } else { format!(" ({})", terms.join(", ")) }
}
