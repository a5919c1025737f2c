//! The unit that a part of a plan is about.

use utoipa::PartialSchema;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

use crate::prelude::*;

/// A unit, or whichever enemy of a kind is nearest at the time. No id has an underscore, so one string holds either.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) enum Quarry {
    #[default]
    NearestShip,
    NearestSeeker,
    Unit(UnitId),
}

impl Quarry {
    /// Refuses a named unit that is not on the map.
    pub(super) fn find<'a>(self, battle: &'a Battle, from: &Unit) -> Result<Option<&'a Unit>, Refusal> {
        let seekers = battle.on_map().filter(|other| other.side != from.side && other.seeker.is_some());
        Ok(match self {
            Self::NearestShip => battle.nearest_enemy_ship(from),
            Self::NearestSeeker => seekers.min_by_key(|seeker| from.range_to(seeker)),
            Self::Unit(id) => Some(battle.find(id)?),
        })
    }

    pub(super) fn is_gone(self, battle: &Battle) -> bool {
        matches!(self, Self::Unit(id) if battle.find(id).is_err())
    }
}

impl Narrate for Quarry {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::NearestShip => "the nearest ship",
            Self::NearestSeeker => "the nearest seeker",
            Self::Unit(id) => cast.unit(id),
        }
        .to_owned()
    }
}

impl TryFrom<String> for Quarry {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.as_str() {
            "nearest_ship" => Ok(Self::NearestShip),
            "nearest_seeker" => Ok(Self::NearestSeeker),
            id => id.parse().map(Self::Unit).map_err(|_| {
                format!("expected a unit's id, `nearest_ship` or `nearest_seeker`, but found `{id:.64}`")
            }),
        }
    }
}

impl From<Quarry> for String {
    fn from(quarry: Quarry) -> Self {
        match quarry {
            Quarry::NearestShip => "nearest_ship".to_owned(),
            Quarry::NearestSeeker => "nearest_seeker".to_owned(),
            Quarry::Unit(id) => id.to_string(),
        }
    }
}

impl PartialSchema for Quarry {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .pattern(Some("^(nearest_ship|nearest_seeker|[a-z0-9-]{1,44})$"))
            .description(Some(
                "A unit's id, `nearest_ship` or `nearest_seeker`. By default the nearest enemy ship.",
            ))
            .into()
    }
}

impl utoipa::ToSchema for Quarry {}
