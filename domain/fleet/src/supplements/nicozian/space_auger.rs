//! Space augers (`fleet.space-auger`): whatever gets inside a ship is doubled. The rest is weapon data.

use crate::prelude::*;

pub(crate) struct SpaceAuger;

impl Supplement for SpaceAuger {
    fn is_in_play(&self, equipment: &Equipment<'_>) -> bool {
        equipment.has(Tag::SpaceAuger)
    }

    fn penetrate(&self, play: &mut Play<'_>, volley: &Volley, internals: u32) -> Step<u32> {
        let is_ship = play.state().unit(volley.target).is_some_and(|target| target.ship.is_some());
        if internals == 0 || !is_ship || !volley.hits.iter().all(|hit| hit.is(Tag::SpaceAuger)) {
            return Ok(internals);
        }
        let doubled = internals * 2;
        let bored = Event::AugerBored { ship: volley.target, through: internals, internals: doubled };
        play.emit(rule!("fleet.space-auger.doubling"), bored);
        Ok(doubled)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// The damage of a volley of augers that got `through` shields and armour is doubled.
    AugerBored { ship: UnitId, through: u32, internals: u32 },
}

impl Fold for Event {
    fn fold(&self, _: &mut Battle) {}
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::AugerBored { ship, through, internals } = self;
        format!("The auger bores into {}: {through} damage becomes {internals}", cast.unit(ship))
    }
}
