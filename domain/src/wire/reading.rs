//! Reads JSON into a type, and on failure names the field at fault.

use std::cell::Cell;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

/// How many times a bad document is read again in search of the field at fault.
const MOST_REREADINGS: usize = 64;
/// How many values that may read in all, so that a huge document is refused as quickly as a small one.
const MOST_VALUES_REREAD: usize = 150_000;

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

    /// A fault that serde has found, in the words of JSON rather than of Rust.
    #[doc(hidden)]
    pub fn found_by_serde(field: impl Into<String>, message: &str) -> Self {
        Self::new(field, super::phrasing::plainly(message))
    }

    /// The same fault, seen from the object that holds the document in its field `parent`.
    pub(crate) fn within(self, parent: &str) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        Self { field: format!("{parent}{dot}{}", self.field), ..self }
    }
}

/// Reads `json` as a `T`.
///
/// # Errors
/// When it is not one.
pub fn read<T: DeserializeOwned>(json: &Value) -> Result<T, Malformed> {
    let attempt = |json: &Value| serde_path_to_error::deserialize::<_, T>(json);
    attempt(json).map_err(|error| {
        let is_known = |segment: &&Segment| !matches!(segment, Segment::Unknown);
        let mut path: Vec<Segment> = error.path().iter().take_while(is_known).cloned().collect();
        let message = error.into_inner().to_string();
        narrow(json, &mut path, &message, &|json| attempt(json).err().map(|error| error.inner().to_string()));
        Malformed::found_by_serde(written(&path), &message)
    })
}

/// Serde loses the path inside a tagged enum. This finds the rest of it: the part at fault is the one
/// without which the document no longer fails with that `message`.
fn narrow(json: &Value, path: &mut Vec<Segment>, message: &str, fault_in: &dyn Fn(&Value) -> Option<String>) {
    let missing = message.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`'));
    let budget = Cell::new(MOST_REREADINGS.min(MOST_VALUES_REREAD / size(json)));
    while budget.get() > 0 {
        let fault_after = |change: &dyn Fn(&mut Value)| {
            let Some(left) = budget.get().checked_sub(1) else { return Some(message.to_owned()) };
            budget.set(left);
            let mut copy = json.clone();
            descend(&mut copy, path).map(change);
            fault_in(&copy)
        };
        let mended_by = |cut: &dyn Fn(&mut Value)| fault_after(cut).as_deref() != Some(message);
        // An object that lacks a field is the one that takes it.
        let is_lacking = |field: &str| {
            let fault = fault_after(&|part| part[field] = Value::Null);
            fault.is_none_or(|fault| fault != message && !fault.starts_with("unknown field"))
        };
        let next = match descend(&mut json.clone(), path) {
            Some(Value::Object(fields))
                if missing.is_some_and(|it| !fields.contains_key(it) && is_lacking(it)) =>
            {
                None
            }
            Some(Value::Object(fields)) => fields
                .iter()
                .filter(|(key, part)| {
                    *key != "type" && (missing.is_none() || part.is_object() || part.is_array())
                })
                .find(|(key, _)| {
                    mended_by(&|part| _ = part.as_object_mut().map(|fields| fields.remove(*key)))
                })
                .map(|(key, _)| Segment::Map { key: key.clone() }),
            Some(Value::Array(items)) => {
                let lengths: Vec<usize> = (0..items.len()).collect();
                let sound =
                    |&n: &usize| mended_by(&|part| _ = part.as_array_mut().map(|all| all.truncate(n)));
                lengths.partition_point(sound).checked_sub(1).map(|index| Segment::Seq { index })
            }
            _ => None,
        };
        match next {
            Some(segment) if budget.get() > 0 => path.push(segment),
            _ => return,
        }
    }
}

/// How many values it has, counting itself.
fn size(json: &Value) -> usize {
    1 + match json {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(fields) => fields.values().map(size).sum(),
        _ => 0,
    }
}

fn descend<'a>(json: &'a mut Value, path: &[Segment]) -> Option<&'a mut Value> {
    path.iter().try_fold(json, |json, segment| match segment {
        Segment::Seq { index } => json.get_mut(index),
        Segment::Map { key } | Segment::Enum { variant: key } => json.get_mut(key),
        Segment::Unknown => None,
    })
}

fn written(path: &[Segment]) -> String {
    let parts = path.iter().enumerate().map(|(place, segment)| match segment {
        Segment::Seq { .. } => segment.to_string(),
        _ if place == 0 => format!("{:.64}", segment.to_string()),
        _ => format!(".{:.64}", segment.to_string()),
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
    #[expect(dead_code, reason = "only its shape matters")]
    enum Order {
        Group { name: String, orders: Vec<Order> },
        Move { hexes: u8, speed: u8 },
    }

    #[test]
    fn names_a_field_inside_nested_tagged_enums() {
        let orders = json!([
            { "type": "move", "hexes": 1, "speed": 2 },
            { "type": "move", "hexes": 1, "speed": "fast" },
            { "type": "move", "hexes": 1, "speed": 2 },
        ]);
        let fault = read::<Order>(&json!({ "type": "group", "name": "a", "orders": orders })).unwrap_err();
        assert_eq!(
            fault.to_string(),
            r#"orders[1].speed: invalid type: string "fast", expected a whole number from 0 to 255"#
        );
    }

    #[test]
    fn a_missing_field_is_not_blamed_on_another() {
        let fault = read::<Order>(&json!({ "type": "move", "hexes": 1 })).unwrap_err();
        assert_eq!(fault.to_string(), "missing field `speed`");
        let orders = json!([{ "type": "move", "hexes": 1, "speed": 2 }, { "type": "move", "hexes": 1 }]);
        let fault = read::<Order>(&json!({ "type": "group", "name": "a", "orders": orders })).unwrap_err();
        assert_eq!(fault.to_string(), "orders[1]: missing field `speed`");
    }
}
