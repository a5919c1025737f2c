//! Keeps the numbers and lists of a setup within their limits.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{Flaws, Refusal, RuleId};

/// The limits that one rule sets. Their refusals cite it.
pub struct Bounds(pub RuleId);

impl Bounds {
    /// Checks a number against its limits. `what` begins the sentence.
    pub fn within<T: PartialOrd + Display>(
        &self,
        number: T,
        limits: RangeInclusive<T>,
        what: &str,
    ) -> Result<(), Refusal> {
        if limits.contains(&number) {
            return Ok(());
        }
        let (least, most) = limits.into_inner();
        Err(Refusal::new(self.0.clone(), format!("{what} must be from {least} to {most}, not {number}")))
    }

    /// Notes a list that is too long, and gives as much of it as is allowed, each item with its field.
    pub fn limited<'a, T>(
        &self,
        list: &'a [T],
        most: usize,
        field: &str,
        flaws: &mut Flaws,
    ) -> Vec<(String, &'a T)> {
        flaws.check(field, self.within(list.len(), 0..=most, "The length of this list"));
        list.iter().take(most).enumerate().map(|(index, item)| (format!("{field}[{index}]"), item)).collect()
    }
}
