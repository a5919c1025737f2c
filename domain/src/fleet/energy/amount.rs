//! Exact amounts of energy.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use utoipa::openapi::{ObjectBuilder, OneOfBuilder, RefOr, Schema, Type};

use crate::game::{Cost, RuleId};

const PARTS: u32 = 120;
const MOST: u32 = 100_000;
const EXPECTED: &str = "an amount from 0 to 100000 in whole 120ths, such as 2, \"1/2\", \"2.5\" or \"2 1/2\"";

/// A number of 120ths of a point. It never overflows, and subtraction stops at zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Energy(u32);

impl Energy {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(PARTS);
    pub(crate) const HALF: Self = Self(PARTS / 2);
    pub(crate) const QUARTER: Self = Self(PARTS / 4);
    pub(crate) const FIFTH: Self = Self(PARTS / 5);

    pub(crate) const fn points(points: u32) -> Self {
        Self(points.saturating_mul(PARTS))
    }

    /// The whole points in it.
    pub(crate) fn floor(self) -> u32 {
        self.0 / PARTS
    }

    /// How many times `price` goes into it; 0 for a price of nothing.
    pub(crate) fn buys(self, price: Self) -> u32 {
        self.0.checked_div(price.0).unwrap_or(0)
    }

    pub(crate) fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// As a line of a preview.
    pub(crate) fn cost(self, rule: RuleId, label: String) -> Cost {
        Cost { rule, label, amount: self.to_string(), of: "energy" }
    }

    fn ratio(numerator: u64, denominator: u64) -> Option<Self> {
        let scaled = numerator.checked_mul(PARTS.into())?;
        let parts = u32::try_from(scaled.checked_div(denominator)?).ok()?;
        (scaled % denominator == 0 && parts <= MOST * PARTS).then_some(Self(parts))
    }

    fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| digits.parse::<u32>().ok().map(u64::from);
        if let Some((before, denominator)) = text.split_once('/') {
            let (whole, numerator) = before.split_once(' ').unwrap_or(("0", before));
            let denominator = number(denominator)?;
            Self::ratio(number(whole)? * denominator + number(numerator)?, denominator)
        } else {
            let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
            let scale = u64::from(10_u32.checked_pow(decimals.len().try_into().ok()?)?);
            Self::ratio(number(whole)? * scale + number(decimals)?, scale)
        }
    }
}

impl fmt::Display for Energy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, parts) = (self.floor(), self.0 % PARTS);
        if parts == 0 {
            return write!(f, "{whole}");
        }
        let common = (1..=parts)
            .rfind(|&factor| parts.is_multiple_of(factor) && PARTS.is_multiple_of(factor))
            .unwrap_or(1);
        if whole > 0 {
            write!(f, "{whole} ")?;
        }
        write!(f, "{}/{}", parts / common, PARTS / common)
    }
}

impl Add for Energy {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Energy {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Energy {
    type Output = Self;

    fn mul(self, times: u32) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

impl AddAssign for Energy {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Energy {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Energy {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

impl Serialize for Energy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_multiple_of(PARTS) {
            serializer.serialize_u32(self.floor())
        } else {
            serializer.collect_str(self)
        }
    }
}

struct Reader;

impl Visitor<'_> for Reader {
    type Value = Energy;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Energy, E> {
        Energy::parse(text).ok_or_else(|| E::custom(format!("expected {EXPECTED}, but found `{text:.32}`")))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Energy, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Energy, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Energy, E> {
        self.visit_str(&number.to_string())
    }
}

impl<'de> Deserialize<'de> for Energy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

impl utoipa::PartialSchema for Energy {
    fn schema() -> RefOr<Schema> {
        let of = |kind| ObjectBuilder::new().schema_type(kind);
        let description = "An exact amount: a whole number, or a string such as `1/2`, `2.5` or `2 1/2`.";
        OneOfBuilder::new()
            .item(of(Type::Integer))
            .item(of(Type::String))
            .description(Some(description))
            .into()
    }
}

impl utoipa::ToSchema for Energy {}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn every_spelling_of_an_amount_is_written_back_one_way() {
        for given in [json!("2 1/2"), json!("5/2"), json!("2.5"), json!(2.5)] {
            assert_eq!(json!(from_value::<Energy>(given).unwrap()), json!("2 1/2"));
        }
        assert_eq!(json!(from_value::<Energy>(json!("2/3")).unwrap() * 3), json!(2));
    }

    #[test]
    fn an_amount_that_is_not_exact_is_refused() {
        let huge = json!("4294967295 4294967295/4294967295");
        for given in [json!("1/7"), json!("1/0"), json!(0.333), json!(-1), json!(100_001), json!(""), huge] {
            assert!(from_value::<Energy>(given.clone()).is_err(), "{given}");
        }
    }
}
