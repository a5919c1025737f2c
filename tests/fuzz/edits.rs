//! Turns a fuzzer's bytes into edits of a sound document, since random text would seldom get past the parser.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value, json};

const NUMBERS: [i64; 16] =
    [0, 1, 2, 7, -1, 31, 127, -128, 200, 255, 1000, 32767, -32768, 65535, 2_147_483_647, 4_294_967_295];

/// Makes a few edits. Parts are also taken from `spares`.
pub fn edit(document: &mut Value, spares: &Value, bytes: &mut Unstructured<'_>) -> Result<()> {
    for _ in 0..bytes.int_in_range(1..=4)? {
        let (spare, cousin) = (pick(&mut spares.clone(), bytes)?.take(), pick(document, bytes)?.clone());
        let part = pick(document, bytes)?;
        match (bytes.int_in_range(0..=7)?, part) {
            (0, part) => *part = spare,
            (1, part) => *part = cousin,
            (2, Value::Array(items)) => items.clear(),
            (3, Value::Array(items)) if !items.is_empty() => {
                _ = items.remove(bytes.choose_index(items.len())?)
            }
            (_, Value::Array(items)) => items.extend(items.clone()),
            (2 | 3, Value::Object(fields)) if !fields.is_empty() => {
                _ = fields.remove(
                    &fields.keys().nth(bytes.choose_index(fields.len())?).cloned().unwrap_or_default(),
                );
            }
            (_, Value::Object(fields)) => fields.extend(spare.as_object().cloned().unwrap_or_default()),
            (_, Value::Bool(flag)) => *flag = !*flag,
            (2, part @ Value::Number(_)) => *part = json!(bytes.arbitrary::<u8>()?),
            (_, part @ Value::Number(_)) => *part = json!(bytes.choose(&NUMBERS)?),
            (2, part) => *part = json!(bytes.arbitrary::<&str>()?),
            (_, part) => *part = if cousin.is_string() { cousin } else { spare },
        }
    }
    Ok(())
}

fn pick<'a>(mut part: &'a mut Value, bytes: &mut Unstructured<'_>) -> Result<&'a mut Value> {
    loop {
        let length =
            part.as_array().map(Vec::len).or(part.as_object().map(|fields| fields.len())).unwrap_or(0);
        if length == 0 || bytes.ratio(1, 8)? {
            return Ok(part);
        }
        let place = bytes.choose_index(length)?;
        part = match part {
            Value::Object(fields) => fields.values_mut().nth(place).unwrap(),
            list => &mut list[place],
        };
    }
}
