//! Matches JSON against a pattern. `cases/README.md` describes patterns.

use serde_json::Value;

/// The first way in which `actual` does not match, if there is one.
pub fn mismatch(pattern: &Value, actual: &Value) -> Option<String> {
    compare("", pattern, actual)
}

fn compare(path: &str, pattern: &Value, actual: &Value) -> Option<String> {
    let differs = || Some(format!("{path}: expected {pattern}, found {:.600}", actual.to_string()));
    match (pattern, actual) {
        (Value::String(text), _) if text == "<absent>" => differs().filter(|_| !actual.is_null()),
        (Value::Object(wanted), Value::Object(fields)) => wanted.iter().find_map(|(key, pattern)| {
            compare(&format!("{path}.{key}"), pattern, fields.get(key).unwrap_or(&Value::Null))
        }),
        (Value::Object(wanted), Value::Array(items)) => wanted
            .iter()
            .find_map(|(key, pattern)| compare_in_list(&format!("{path}.{key}"), key, pattern, items)),
        (Value::Array(wanted), Value::Array(items)) if wanted.len() == items.len() => {
            let mut pairs = wanted.iter().zip(items).enumerate();
            pairs.find_map(|(index, (pattern, item))| compare(&format!("{path}.{index}"), pattern, item))
        }
        _ => differs().filter(|_| pattern != actual),
    }
}

fn compare_in_list(path: &str, key: &str, pattern: &Value, items: &[Value]) -> Option<String> {
    let matching = || items.iter().find(|item| mismatch(pattern, item).is_none());
    match key {
        "length" => compare(path, pattern, &items.len().into()),
        "some" => matching().is_none().then(|| {
            format!("{path}: nothing matches {pattern} in {:.2000}", Value::from(items).to_string())
        }),
        "none" => matching().map(|item| format!("{path}: {item} matches {pattern}")),
        _ => {
            let item =
                items.iter().find(|item| item["id"] == key).or_else(|| items.get(key.parse::<usize>().ok()?));
            compare(path, pattern, item.unwrap_or(&Value::Null))
        }
    }
}
