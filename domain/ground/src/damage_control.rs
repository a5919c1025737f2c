//! Damage Control (`ground.damage-control`): a vehicle that paid for it may undo its oldest system hit.

use serde::Serialize;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Flow, Narrate, Step, UnitId};

use super::unit::{SystemHit, Unit};
use super::{Battle, Resolution};

const NEEDS: u8 = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A vehicle's crew has worked on its oldest system hit.
    VehicleRepairRolled { unit: UnitId, hit: SystemHit, roll: u8, needs: u8, repaired: bool },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        if let Self::VehicleRepairRolled { unit, hit, repaired: true, .. } = *self {
            battle.change_vehicle(unit, |vehicle| {
                if let Some(place) = vehicle.system_hits.iter().position(|&other| other == hit) {
                    vehicle.system_hits.remove(place);
                }
            });
        }
    }
}

pub(crate) fn repair(battle: &mut Resolution<'_>) -> Step<Flow> {
    let job = |unit: &Unit| {
        let has_paid = unit.survives() && unit.this_turn.energy.as_ref()?.damage_control;
        has_paid.then_some((unit.id, *unit.vehicle()?.system_hits.first()?))
    };
    for (unit, hit) in battle.state().units.iter().filter_map(job).collect::<Vec<_>>() {
        let roll = battle.roll(1, 6, format!("the damage control of {}", battle.state().name(unit)))?;
        let rolled = Event::VehicleRepairRolled { unit, hit, roll, needs: NEEDS, repaired: roll >= NEEDS };
        battle.emit(rule!("ground.damage-control"), rolled);
    }
    Ok(Flow::Next)
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::VehicleRepairRolled { unit, hit, roll, needs, repaired } = self;
        let result = if *repaired { "repairs it" } else { "fails" };
        format!("{} works on its {}: needs {needs}, rolls {roll} and {result}", cast.unit(unit), hit.part())
    }
}
