//! No text makes the reader of amounts panic. What it reads is the number that the text says, and reads back.
#![no_main]

use serde_json::{Value, json};
use umpire_domain::{Command, read};

/// What the amount is written back as.
fn amount(given: &Value) -> Option<Value> {
    let shot = json!({ "unit": "a", "weapon": "b", "target": "c", "extra": given });
    let command: Command = read(&json!({ "type": "fire_weapons", "shots": [shot] })).ok()?;
    Some(json!(command)["shots"][0]["extra"].take())
}

/// A second reading, in floats, of text that is made of plain numbers.
fn value_of(text: &str) -> Option<f64> {
    let term = |term: &str| match term.split_once('/') {
        Some((above, below)) => Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?),
        None => term.parse().ok(),
    };
    text.split_whitespace().map(term).sum()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(written) = amount(&json!(text)) else { return };
    assert_eq!(amount(&written).as_ref(), Some(&written));
    let value = written.as_f64().or_else(|| value_of(written.as_str()?)).unwrap();
    assert!(value_of(text).is_none_or(|said| (said - value).abs() < 1e-9), "{text:?} was read as {written}");
});
