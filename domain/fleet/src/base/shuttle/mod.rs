//! Shuttles and fighters (`fleet.shuttle`). A kind of craft is data. A craft waits in a berth of its ship's
//! hangar, and is a unit from its first launch.

mod career;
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
pub(crate) use flight::{Action, Craft, come_about};
pub(crate) use hangar::Fitting;
pub(crate) use kind::{CraftKind, cite};
pub(crate) use load::{Cargo, Outfit, Sealed, Secret};

use crate::core::movement::Manoeuvre;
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

pub(crate) struct Shuttles;

impl System for Shuttles {
    fn prepare(&self, battle: &Battle, draft: &Draft, flaws: &mut Flaws, secrets: &mut Secrets) {
        for (place, (given, (unit, ship))) in draft.ships.iter().zip(battle.ships()).enumerate() {
            if let Some(hangar) = flaws.check(format!("ships[{place}].design"), hangar::Hangar::of(ship)) {
                given.systems.shuttle.prepare(unit, &hangar, &format!("ships[{place}]"), flaws, secrets);
            }
        }
    }

    fn at(&self, play: &mut Play<'_>, phase: Phase) -> Step {
        match phase {
            Phase::Prelude => hangar::stock(play),
            Phase::MovementDamage => mission::strike(play)?,
            Phase::Launches => mission::scatter(play),
            Phase::RecordKeeping => hangar::reopen(play),
            _ => {}
        }
        flight::review(play);
        Ok(())
    }

    fn after_actions(&self, play: &mut Play<'_>, phase: Phase, _: &[Task]) {
        // The turn's repairs are done.
        if phase == Phase::RecordKeeping {
            flight::review(play);
        }
    }

    fn energy_lines(&self, _: &Battle, unit: &Unit, _: &Ship, lines: &mut Vec<EnergyLine>) {
        mission::energy_lines(unit, lines);
    }

    fn allocated(&self, unit: &Unit, secrets: &mut Secrets) {
        mission::arm(unit, secrets);
    }

    fn is_worth_asking(&self, battle: &Battle, unit: &Unit, window: Window) -> bool {
        window == Window::Activity && recovery::has_arrived(battle, unit)
    }

    fn offer(&self, battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
        flight::offer(battle, unit, window, offers);
    }

    fn permits(&self, battle: &Battle, unit: &Unit, attempt: Attempt<'_>) -> Legality {
        craft(unit).map_or(Ok(()), |craft| craft.permits(battle, unit, attempt))
    }

    fn permits_in_secret(&self, unit: &Unit, attempt: Attempt<'_>) -> Legality {
        match attempt {
            Attempt::Fire { .. } => load::check_manned(unit),
            _ => Ok(()),
        }
    }

    fn jamming_terms(&self, _: &Battle, aim: &Aim<'_>, _: u32, terms: &mut Vec<Modifier>) {
        for (unit, name, sign) in [(aim.target, "ECM", 1), (aim.attacker, "ECCM", -1)] {
            if let Some(kind) = craft(unit).map(|craft| &craft.kind).filter(|kind| kind.electronics > 0) {
                let points = sign * kind.electronics.cast_signed();
                terms.push(Modifier::new(kind.rule.clone(), format!("built-in {name} of {unit}"), points));
            }
        }
    }

    fn steers(&self, battle: &Battle, unit: &Unit) -> Option<Manoeuvre> {
        mission::course(battle, unit)
    }

    fn penetrate(&self, play: &mut Play<'_>, volley: &Volley, internals: u32) -> Step<u32> {
        let is_boosted = play.state().unit(volley.target).and_then(craft).is_some_and(|craft| craft.boosted);
        Ok(if is_boosted { internals.saturating_mul(2) } else { internals })
    }

    fn box_lost(&self, play: &mut Play<'_>, unit: UnitId, part: Part) -> Step {
        if part == (Part::System { system: BoxKind::Shuttle }) {
            hangar::wreck_berth(play, unit);
        }
        Ok(())
    }
}
