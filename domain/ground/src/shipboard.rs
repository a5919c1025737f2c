//! Actions aboard ship (`ground.shipboard`): the ship, beaming in, preparing for its environment
//! (`ground.preparation`), and boarding parties (`ground.boarding-party`).

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Flow, Narrate, Refusal, SideId, Step, UnitId, counted};

use super::design::FULL_STRENGTH;
use super::environment::{Medium, Temperature};
use super::intent::Intent;
use super::unit::{Place, Unit};
use super::wording::soldiers;
use super::{Battle, Resolution};

/// The full units that a megabox of boarding parties makes.
pub(crate) const UNITS_PER_MEGABOX: u8 = 2;
const USUAL_SYSTEMS: [&str; 5] = ["shields", "weapons", "engines", "transporters", "bridge"];

id! {
    /// A part of a ship that can be raided, such as `shields`.
    pub(crate) struct ShipSystem;
}

/// A ship that is being boarded.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = BoardedShip)]
pub(crate) struct Ship {
    /// The side that owns and defends it.
    pub(crate) side: SideId,
    #[serde(default)]
    pub(crate) environment: ShipEnvironment,
    /// What a raid can be aimed at.
    #[serde(default = "usual_systems")]
    pub(crate) systems: Vec<ShipSystem>,
}

fn usual_systems() -> Vec<ShipSystem> {
    USUAL_SYSTEMS.map(|id| id.parse().expect("a valid id")).into()
}

/// What it is like inside a ship. A Tholian one is extremely hot, and a Koligahr one is full of water.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ShipEnvironment {
    #[default]
    Standard,
    Tholian,
    Koligahr,
}

impl ShipEnvironment {
    pub(crate) fn conditions(self) -> (Temperature, Medium) {
        match self {
            Self::Standard => (Temperature::Normal, Medium::Air),
            Self::Tholian => (Temperature::ExtremeHeat, Medium::Air),
            Self::Koligahr => (Temperature::Normal, Medium::Water),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// Troops have come aboard.
    TroopsBeamedIn { unit: UnitId },
    /// Troops are ready for the ship's environment, and ignore it from now on.
    TroopsPrepared { unit: UnitId },
    /// Troops were engaged while they prepared, and it came to nothing.
    PreparationInterrupted { unit: UnitId },
    /// At the end of the action, a side's survivors have formed boarding parties again.
    TroopsReformed { side: SideId, soldiers: u32, megaboxes: u32 },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        match *self {
            Self::TroopsBeamedIn { unit } => {
                battle.boarded_on.get_or_insert(battle.turn);
                battle.change(unit, |unit| unit.place = Place::Aboard);
            }
            Self::TroopsPrepared { unit } => battle.change_troops(unit, |troops| troops.prepared = true),
            Self::PreparationInterrupted { .. } | Self::TroopsReformed { .. } => {}
        }
    }
}

impl Battle {
    /// Whether a unit's side owns the ship.
    pub(crate) fn defends(&self, unit: &Unit) -> bool {
        self.ship().is_some_and(|ship| ship.side == unit.side)
    }

    /// The surviving units that declared an intent this turn.
    fn intending(&self, intent: Intent) -> Vec<UnitId> {
        self.ids(|unit| unit.survives() && unit.this_turn.intent == Some(intent))
    }
}

pub(crate) fn beam_in(battle: &mut Resolution<'_>) -> Step<Flow> {
    for unit in battle.state().intending(Intent::BeamIn) {
        battle.emit(rule!("ground.shipboard"), Event::TroopsBeamedIn { unit });
    }
    Ok(Flow::Next)
}

pub(crate) fn check_preparing(battle: &Battle, unit: &Unit) -> Result<(), Refusal> {
    let (name, is_prepared) = (&unit.name, unit.troops().is_some_and(|troops| troops.prepared));
    require!(!is_prepared, "ground.preparation", "{name} is already prepared");
    require!(
        !battle.is_engaged(unit.id),
        "ground.preparation.interrupted",
        "{name} is engaged, and cannot prepare"
    );
    Ok(())
}

pub(crate) fn finish_preparing(battle: &mut Resolution<'_>) -> Step<Flow> {
    for unit in battle.state().intending(Intent::Prepare) {
        if battle.state().is_engaged(unit) {
            battle.emit(rule!("ground.preparation.interrupted"), Event::PreparationInterrupted { unit });
        } else {
            battle.emit(rule!("ground.preparation"), Event::TroopsPrepared { unit });
        }
    }
    Ok(Flow::Next)
}

/// Counts each side's survivors back into megaboxes. Half of one is enough to make a whole.
pub(crate) fn reform(battle: &mut Resolution<'_>, sides: &[SideId]) {
    let megabox = u32::from(UNITS_PER_MEGABOX * FULL_STRENGTH);
    for &side in sides {
        let survivors = battle.state().units.iter().filter(|unit| unit.side == side && unit.survives());
        let soldiers: u32 = survivors.map(|unit| unit.kind.strength()).sum();
        let reformed =
            Event::TroopsReformed { side, soldiers, megaboxes: (soldiers + megabox / 2) / megabox };
        battle.emit(rule!("ground.boarding-party.reform"), reformed);
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::TroopsBeamedIn { unit } => format!("{} beams in", cast.unit(unit)),
            Self::TroopsPrepared { unit } => {
                format!("{} is prepared for the ship's environment", cast.unit(unit))
            }
            Self::PreparationInterrupted { unit } => {
                format!("{} is engaged, and fails to prepare", cast.unit(unit))
            }
            Self::TroopsReformed { side, soldiers: left, megaboxes } => {
                let (left, megaboxes) = (soldiers(*left), counted(*megaboxes, "megabox"));
                format!("With {left} left, {} can form {megaboxes} of boarding parties", cast.side(side))
            }
        }
    }
}
