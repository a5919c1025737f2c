//! Words for what is wrong with a value, and for what was probably meant.

/// Longer than any message of ours. The rest of a longer one is the sender's own text.
const LONGEST_MESSAGE: usize = 1500;

/// What serde expects, as someone who writes JSON would say it.
const EXPECTATIONS: [(&str, &str); 12] = [
    ("u8", "a whole number from 0 to 255"),
    ("u16", "a whole number from 0 to 65535"),
    ("u32", "a whole number from 0 to 4294967295"),
    ("u64", "a whole number from 0"),
    ("usize", "a whole number from 0"),
    ("i8", "a whole number from -128 to 127"),
    ("i16", "a whole number from -32768 to 32767"),
    ("i32", "a whole number from -2147483648 to 2147483647"),
    ("a sequence", "a list"),
    ("a map", "an object"),
    ("string or map", "a string"),
    ("struct ", "an object"),
];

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

/// One of serde's messages, without Rust's names for types and with the nearest of any names that it lists.
pub(super) fn plainly(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return format!("{message:.LONGEST_MESSAGE$}");
    };
    if let Some((_, given)) = found.strip_prefix("unknown ").and_then(|rest| rest.split_once('`')) {
        let hint = hint(given.trim_end_matches('`'), expected.split('`').skip(1).step_by(2));
        return format!("{found:.100}, expected {expected:.LONGEST_MESSAGE$}{hint}");
    }
    let is_meant = |rust: &str| expected == rust || (rust.ends_with(' ') && expected.starts_with(rust));
    let expected = EXPECTATIONS.iter().find(|(rust, _)| is_meant(rust)).map_or(expected, |(_, plain)| plain);
    format!("{:.100}, expected {expected:.LONGEST_MESSAGE$}", found.replace("type: unit value", "type: null"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_the_nearest_name_whatever_its_case() {
        let message = unknown("design", "GRAV-TANK", ["bunker", "grav-tank"]);
        assert_eq!(message, "there is no design `GRAV-TANK`; the nearest is `grav-tank`");
        assert!(
            plainly("unknown variant `fx`, expected one of `FA`, `FX`, `RX`").ends_with("nearest is `FX`")
        );
    }
}
