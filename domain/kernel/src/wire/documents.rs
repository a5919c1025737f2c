//! JSON whose shape belongs to one ruleset. The ruleset reads and writes it through its own types, and
//! the contract describes it through [`Vocabulary`](super::Vocabulary).

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::wire::ToSchema;

macro_rules! documents {
    ($($(#[$meta:meta])* $visibility:vis $name:ident,)+) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
        $visibility struct $name(#[doc(hidden)] pub Value);
    )+};
}

documents! {
    /// A setup as a player writes it, not yet checked.
    pub SetupDraft,
    /// The public part of a checked setup, with every design and chart that the game needs.
    pub Setup,
    /// A game's state as one viewer may see it.
    pub View,
    /// A unit design that a setup can name.
    pub Design,
    /// An attack whose odds are wanted.
    pub OddsQuery,
    /// What a campaign's unit carries from one battle to the next.
    pub Condition,
    /// What is bought for a campaign's unit, such as Commander's Options.
    pub Extras,
}

/// In place of a document that a ruleset does not have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, strum::VariantNames)]
pub enum Absent {}

impl crate::Narrate for Absent {
    fn narrate(&self, _: &crate::Cast) -> String {
        match *self {}
    }
}

/// The value is erased, so that each type is compiled for one serialiser.
pub fn json(value: &dyn erased_serde::Serialize) -> Value {
    serde_json::to_value(value).expect("the domain's types are plain JSON")
}

/// A ruleset's value as JSON, with the `ruleset` field that tells it from the others'.
pub fn tagged(ruleset: &str, value: &dyn erased_serde::Serialize) -> Value {
    let mut json = json(value);
    json["ruleset"] = ruleset.into();
    json
}

/// The reverse of [`tagged`]: what the ruleset's own type is read from.
pub fn untagged(json: &Value) -> Value {
    let mut json = json.clone();
    if let Some(fields) = json.as_object_mut() {
        fields.remove("ruleset");
    }
    json
}
