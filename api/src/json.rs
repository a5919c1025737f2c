//! Reads JSON that means the same to every reader, and that cannot grow far beyond its text in memory.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use umpire_openapi::limit::{self, NEST};

/// Reads a request's body, or a file that holds one: UTF-8, or UTF-16 with a byte-order mark. The error completes
/// a sentence that starts with what was read.
pub(crate) fn object(bytes: &[u8]) -> Result<Value, String> {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        return Err(format!("is not {} text at line {line}; save it as UTF-8", encoding.name()));
    }
    let mut deserializer = serde_json::Deserializer::from_str(&text);
    match value(&mut deserializer, limit::BODY_VALUES).and_then(|json| deserializer.end().map(|()| json)) {
        Ok(json) if json.is_object() => Ok(json),
        Ok(_) => Err("must be a JSON object".to_owned()),
        Err(error) if error.is_data() => Err(format!("cannot be read: {error}")),
        Err(error) => Err(format!("is not JSON: {error}")),
    }
}

/// Any JSON in which no object has a key twice, since readers differ on which of the two would count.
pub(crate) fn value<'de, D: Deserializer<'de>>(
    deserializer: D,
    most_values: usize,
) -> Result<Value, D::Error> {
    Builder { count: &Cell::new(0), most_values }.deserialize(deserializer)
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    count: &'a Cell<usize>,
    most_values: usize,
}

impl Builder<'_> {
    fn add<E: Error>(self, values: usize) -> Result<(), E> {
        self.count.set(self.count.get() + values);
        if self.count.get() > self.most_values {
            let most = self.most_values;
            return Err(E::custom(format!(
                "there are more than {most} values, counting {NEST} for a list or an object"
            )));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.add(1)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($scalar:ty),)+) => {$(
        fn $visit<E>(self, scalar: $scalar) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )+};
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars! { visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_str(&str), }

    /// JSON has one kind of number, so `5.0` is an integer too.
    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        let is_whole = number.fract() == 0.0 && number.abs() < 2_f64.powi(53);
        Ok(if is_whole { (number as i64).into() } else { number.into() })
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        self.add(NEST - 1)?;
        std::iter::from_fn(|| list.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        self.add(NEST - 1)?;
        let mut fields = Map::new();
        while let Some(key) = object.next_key::<String>()? {
            if fields.contains_key(&key) {
                return Err(A::Error::custom(format!("the key `{key:.64}` is given twice")));
            }
            fields.insert(key, object.next_value_seed(self)?);
        }
        Ok(fields.into())
    }
}
