//! Shuttles and fighters (`fleet.shuttle`). A kind of craft is data. A craft waits in a berth of its ship's
//! hangar, and is a unit from its first launch.

pub(crate) mod career;
mod event;
mod flight;
pub(crate) mod hangar;
mod kind;
pub(crate) mod launch;
pub(crate) mod load;
pub(crate) mod marines;
pub(crate) mod mission;
pub(crate) mod recovery;

pub(crate) use career::{Wear, recovered};
pub(crate) use event::{Event, build, change_craft, take_wing};
pub(crate) use flight::{Action, Craft, come_about, damage_taken, offer, review};
pub(crate) use hangar::Fitting;
pub(crate) use kind::{CraftKind, cite};
pub(crate) use load::{Cargo, Outfit, Sealed, Secret};
pub(crate) use mission::{allocated, energy_lines, imposed_move};

use crate::core::setup::Draft;
use crate::prelude::*;

const RULE: RuleId = rule!("fleet.shuttle");

/// A ship's hangar, or what everyone knows of a craft.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) hangar: hangar::Hangar,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    craft: Option<Craft>,
}

/// A unit's record as a small craft, if it is one.
pub(crate) fn craft(unit: &Unit) -> Option<&Craft> {
    unit.systems.shuttle.craft.as_ref()
}

pub(crate) fn prepare(battle: &Battle, draft: &Draft, flaws: &mut Flaws, secrets: &mut Secrets) {
    for (place, (given, (unit, ship))) in draft.ships.iter().zip(battle.ships()).enumerate() {
        if let Some(hangar) = flaws.check(format!("ships[{place}].design"), hangar::Hangar::of(ship)) {
            given.systems.shuttle.prepare(unit, &hangar, &format!("ships[{place}]"), flaws, secrets);
        }
    }
}

pub(crate) fn is_worth_asking(battle: &Battle, unit: &Unit, window: Window) -> bool {
    window == Window::Activity && recovery::has_arrived(battle, unit)
}

pub(crate) fn permits(battle: &Battle, unit: &Unit, attempt: Attempt<'_>) -> Legality {
    craft(unit).map_or(Ok(()), |craft| craft.permits(battle, unit, attempt))
}

pub(crate) fn jamming_terms(aim: &Aim<'_>, terms: &mut Vec<Modifier>) {
    for (unit, name, sign) in [(aim.target, "ECM", 1), (aim.attacker, "ECCM", -1)] {
        if let Some(kind) = craft(unit).map(|craft| &craft.kind).filter(|kind| kind.electronics > 0) {
            let points = sign * kind.electronics.cast_signed();
            terms.push(Modifier::new(kind.rule.clone(), format!("built-in {name} of {unit}"), points));
        }
    }
}

pub(crate) fn lose_berth(play: &mut Play<'_>, unit: UnitId, part: Part) {
    if part == (Part::System { system: BoxKind::Shuttle }) {
        hangar::wreck_berth(play, unit);
    }
}
