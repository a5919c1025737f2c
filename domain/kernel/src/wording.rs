//! Phrases that the text of every ruleset shares.

use std::fmt::{Display, Write};

/// Items as they are listed in a sentence: "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let (mut text, mut items) = (String::new(), items.into_iter().enumerate().peekable());
    while let Some((place, item)) = items.next() {
        text += match (place, items.peek()) {
            (0, _) => "",
            (_, Some(_)) => ", ",
            (_, None) => " and ",
        };
        _ = write!(text, "{item}");
    }
    text
}

/// "1 missile", "3 missiles", "2 megaboxes".
pub fn counted(count: impl Into<u32>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count if noun.ends_with('x') => format!("{count} {noun}es"),
        count => format!("{count} {noun}s"),
    }
}

/// The parts of an order as one line, or `otherwise` if it has none.
pub fn clauses(parts: impl IntoIterator<Item = String>, otherwise: &str) -> String {
    let parts: Vec<_> = parts.into_iter().collect();
    if parts.is_empty() { otherwise.to_owned() } else { parts.join("; ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noun_agrees_with_its_count() {
        let phrases =
            [(0_u8, "hit"), (1, "megabox"), (2, "megabox")].map(|(count, noun)| counted(count, noun));
        assert_eq!(phrases, ["0 hits", "1 megabox", "2 megaboxes"]);
    }
}
