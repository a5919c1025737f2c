//! Why an order or a setup is not allowed.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::RuleId;
use crate::wire::ToSchema;

/// The longest name that anything may be given, in characters.
const LONGEST_NAME: usize = 80;
/// How many of a setup's flaws are told at once.
const MOST_FLAWS: usize = 100;

/// An illegal order: the rule that it breaks, and a sentence for the player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{detail} ({rule})")]
#[non_exhaustive]
pub struct Refusal {
    /// The rule that forbids it.
    pub rule: RuleId,
    /// What is wrong, in the game's words.
    pub detail: String,
}

impl Refusal {
    #[doc(hidden)]
    pub fn new(rule: RuleId, detail: impl Into<String>) -> Self {
        Self { rule, detail: detail.into() }
    }
}

/// Returns a refusal that cites `rule`, unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $rule:tt, $($detail:tt)+) => {
        if !$condition {
            return Err($crate::refusal!($rule, $($detail)+).into());
        }
    };
}

/// A refusal that cites `rule`, with a formatted sentence.
#[macro_export]
macro_rules! refusal {
    ($rule:tt, $($detail:tt)+) => {
        $crate::Refusal::new(rule!($rule), format!($($detail)+))
    };
}

/// One thing that is wrong with a setup.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Flaw {
    /// The path to the value, such as `units[2].hex`.
    pub field: String,
    /// The rule that it breaks.
    pub rule: RuleId,
    /// What is wrong.
    pub detail: String,
}

/// Gathers everything that is wrong with a setup, so that a player can mend it all at once.
#[derive(Debug, Default)]
pub struct Flaws(Vec<Flaw>);

impl Flaws {
    pub fn add(&mut self, field: impl Display, refusal: Refusal) {
        if self.0.len() < MOST_FLAWS {
            self.0.push(Flaw { field: field.to_string(), rule: refusal.rule, detail: refusal.detail });
        }
    }

    /// Notes a failed check, or gives what a successful one found.
    pub fn check<T>(&mut self, field: impl Display, result: Result<T, Refusal>) -> Option<T> {
        result.map_err(|refusal| self.add(field, refusal)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_vec(self) -> Vec<Flaw> {
        self.0
    }
}

/// Checks text that will be shown as a name.
pub fn check_name(name: &str) -> Result<(), Refusal> {
    require!(!name.trim().is_empty(), "game.name", "A name cannot be blank");
    require!(
        name.chars().count() <= LONGEST_NAME,
        "game.name",
        "A name has at most {LONGEST_NAME} characters"
    );
    require!(
        !name.chars().any(char::is_control),
        "game.name",
        "A name is one line, with no control character"
    );
    Ok(())
}

/// Checks an id that a setup gives to something, against those that it gave `earlier`.
pub fn check_id<T: AsRef<str> + PartialEq>(
    id: T,
    earlier: impl IntoIterator<Item = T>,
) -> Result<(), Refusal> {
    let (text, most) = (id.as_ref(), super::ids::LONGEST_GIVEN_ID);
    require!(
        text.len() <= most,
        "game.name",
        "An id in a setup has at most {most} characters; `{text}` has more"
    );
    require!(earlier.into_iter().all(|other| other != id), "game.name", "The id `{text}` is used twice");
    Ok(())
}
