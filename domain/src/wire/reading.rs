//! Reads JSON into a type, and on failure names the field at fault.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

/// How many times a bad document is read again in search of the field at fault.
const SEARCH_BUDGET: u32 = 48;

/// JSON that does not have the shape that was expected.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{}{message}", field, if field.is_empty() { "" } else { ": " })]
pub struct Malformed {
    /// The path to the value, such as `units[2].hex.q`. Empty for the document as a whole.
    pub field: String,
    /// What was found and what was expected.
    pub message: String,
}

impl Malformed {
    /// The same fault, seen from the object that holds the document in its field `parent`.
    #[must_use]
    pub fn within(self, parent: &str) -> Self {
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
        let mut path: Vec<Segment> = error.path().iter().cloned().collect();
        let message = error.into_inner().to_string();
        if !message.starts_with("missing field") {
            let fails_alike = |json: &Value| attempt(json).is_err_and(|e| e.inner().to_string() == message);
            narrow(json, &mut path, &fails_alike);
        }
        Malformed { field: written(&path), message }
    })
}

/// Serde loses the path inside a tagged enum. This finds the rest of it: the part at fault is the one
/// without which the document no longer fails in the same way.
fn narrow(json: &Value, path: &mut Vec<Segment>, fails_alike: &dyn Fn(&Value) -> bool) {
    let mut budget = SEARCH_BUDGET;
    loop {
        let mut mended_by = |cut: &dyn Fn(&mut Value)| {
            let Some(left) = budget.checked_sub(1) else { return false };
            budget = left;
            let mut copy = json.clone();
            descend(&mut copy, path).map(cut);
            !fails_alike(&copy)
        };
        let next = match descend(&mut json.clone(), path) {
            Some(Value::Object(fields)) => fields
                .keys()
                .filter(|key| *key != "type")
                .find(|key| mended_by(&|part| _ = part.as_object_mut().map(|fields| fields.remove(*key))))
                .map(|key| Segment::Map { key: key.clone() }),
            Some(Value::Array(items)) => {
                let lengths: Vec<usize> = (0..items.len()).collect();
                let sound =
                    |&n: &usize| mended_by(&|part| _ = part.as_array_mut().map(|all| all.truncate(n)));
                lengths.partition_point(sound).checked_sub(1).map(|index| Segment::Seq { index })
            }
            _ => None,
        };
        match next {
            Some(segment) if budget > 0 => path.push(segment),
            _ => return,
        }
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
        _ if place == 0 => segment.to_string(),
        _ => format!(".{segment}"),
    });
    parts.collect()
}

/// Says that `given` is no known `kind` of thing, and which of the `known` it is most like.
pub fn unknown(kind: &str, given: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let given: String = given.chars().take(64).collect();
    let lower = given.to_lowercase();
    match known.into_iter().min_by_key(|name| strsim::damerau_levenshtein(&lower, name.as_ref())) {
        Some(nearest) => format!("there is no {kind} `{given}`; the nearest is `{}`", nearest.as_ref()),
        None => format!("there is no {kind} `{given}`"),
    }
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
        assert_eq!(fault.to_string(), r#"orders[1].speed: invalid type: string "fast", expected u8"#);
    }

    #[test]
    fn a_missing_field_is_not_blamed_on_another() {
        let fault = read::<Order>(&json!({ "type": "move", "hexes": 1 })).unwrap_err();
        assert_eq!(fault.to_string(), "missing field `speed`");
    }

    #[test]
    fn suggests_the_nearest_name_whatever_its_case() {
        let message = unknown("design", "GRAV-TANK", ["bunker", "grav-tank"]);
        assert_eq!(message, "there is no design `GRAV-TANK`; the nearest is `grav-tank`");
    }
}
