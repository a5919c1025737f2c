//! The list of rulesets, and the unions of their commands, events and secrets.
//!
//! Every `type` is unique across rulesets, so an entry or a command can be read without knowing its game.

use serde::{Deserialize, Serialize};
use utoipa::openapi::{Object, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::game::{GameCommand, GameEvent, Rulebook, Rules, Ruleset};

macro_rules! rulesets {
    ($($variant:ident => $module:ident::$state:ident,)+) => {
        pub(crate) const ALL: &[&dyn Rulebook] = &[$(&Rules::<crate::$module::$state>::NEW),+];

        flat_union!(pub(crate) enum AnyCommand { Game(GameCommand), $($variant(crate::$module::Order),)+ });
        flat_union!(pub(crate) enum AnyEvent { Game(GameEvent), $($variant(crate::$module::Event),)+ });
        flat_union!(pub(crate) enum AnySecret { $($variant(crate::$module::Secret),)+ });

        #[derive(Serialize, derive_more::From)]
        #[serde(untagged)]
        pub(crate) enum AnyOptions { $($variant(<crate::$module::$state as Ruleset>::Options),)+ }

        $(
            rulesets!(@within AnyCommand::$variant, crate::$module::Order);
            rulesets!(@within AnyEvent::$variant, crate::$module::Event);
            rulesets!(@within AnySecret::$variant, crate::$module::Secret);
        )+
    };
    (@within $union:ident::$variant:ident, $part:ty) => {
        impl Within<$union> for $part {
            fn wrap(self) -> $union {
                $union::$variant(self)
            }

            fn find(union: &$union) -> Option<&Self> {
                if let $union::$variant(part) = union { Some(part) } else { None }
            }
        }
    };
}

rulesets! {
    Ground => ground::Battle,
    Fleet => fleet::Battle,
    BattleRider => battle_rider::Battle,
    Table => table::Table,
    Campaign => campaign::Campaign,
}

/// One ruleset's part of a union.
pub(crate) trait Within<U>: Clone {
    fn wrap(self) -> U;
    fn find(union: &U) -> Option<&Self>;
}

/// The id of each ruleset.
pub fn ids() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|rulebook| rulebook.id())
}

/// Anything that a seat can send.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Command(pub(crate) AnyCommand);

/// Reserves a schema's name. The contract fills it in from each ruleset's vocabulary.
macro_rules! reserved_schemas {
    ($($union:ty => $name:literal,)+) => {$(
        impl PartialSchema for $union {
            fn schema() -> RefOr<Schema> {
                Object::new().into()
            }
        }

        impl ToSchema for $union {
            fn name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }
        }
    )+};
}

reserved_schemas! {
    Command => "Command",
    AnyEvent => "Event",
    AnySecret => "Secret",
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::wire::Tags;

    #[test]
    fn no_type_has_two_meanings() {
        for tags in [AnyCommand::all(), AnyEvent::all(), AnySecret::all()] {
            let mut seen = BTreeSet::new();
            let repeated: Vec<_> = tags.into_iter().filter(|tag| !seen.insert(*tag)).collect();
            assert_eq!(repeated, [""; 0]);
        }
    }
}
