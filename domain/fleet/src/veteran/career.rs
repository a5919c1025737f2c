//! The points at which a subject joins a campaign.

use serde_json::Value;
use umpire_kernel::{Goods, Served, Work};

use super::{Condition, Extras, Veteran};
use crate::core::setup::{Design, PriorDamage};
use crate::prelude::*;

/// A ship that is sent to a battle.
pub(crate) struct MusteredShip<'a> {
    pub(crate) seat: SeatId,
    pub(crate) veteran: &'a Veteran,
    pub(crate) design: &'a Design,
    pub(crate) passengers: Vec<&'a Veteran>,
}

/// The hooks of a subject that has something that outlasts a battle: its `Wear`, which a setup shows to
/// everyone with the ship's damage, or its `Carryover`, which it writes into a setup by itself.
#[expect(unused_variables, reason = "the defaults do nothing, and the names are documentation")]
pub(crate) trait Career: Sync {
    /// Puts its `Wear` into the state of a ship as a battle opens. It has yet to be checked.
    fn wear_in(&self, prior_damage: &PriorDamage, unit: &mut Unit) {}

    /// Refuses `Wear` that a ship of this design could not have.
    fn check_wear(&self, prior_damage: &PriorDamage, design: &Design) -> Legality {
        Ok(())
    }

    /// What it sells that serves aboard a ship.
    fn passengers(&self) -> Vec<Goods> {
        Vec::new()
    }

    /// Whether it keeps a design from ever moving.
    fn is_stationary(&self, design: &Design) -> bool {
        false
    }

    /// Adds to a ship's `systems` in a setup.
    fn outfit(&self, condition: &Condition, systems: &mut Value) {}

    /// Adds to the setup's own `systems`, for all the ships of a battle. The organiser has written `given`.
    fn muster(&self, ships: &[MusteredShip<'_>], given: &Value, systems: &mut Value) {}

    /// The ship that another is inside, and whose fate it shares.
    fn carrier(&self, unit: &Unit) -> Option<UnitId> {
        None
    }

    /// Whether this is one of its passengers, and does not come home.
    fn has_lost(&self, battle: &Battle, side: SideId, passenger: &Veteran) -> bool {
        false
    }

    /// Comes before any `record`, on a copy of a surviving ship: brings aboard what it picks up, or takes
    /// off what it records apart.
    fn stand_down(&self, battle: &Battle, unit: &mut Unit, condition: &mut Condition) {}

    /// Brings its part of the condition with which a ship began up to date. What has not changed must stay
    /// as it was written, and the result must pass a setup's check.
    fn record(&self, battle: &Battle, unit: &Unit, ship: &Ship, condition: &mut Condition) {}

    /// Does its share of the work between battles, after the core's.
    fn serve(&self, veteran: &Veteran, work: &Work<'_, Extras>, served: &mut Served<Condition>) -> Legality {
        Ok(())
    }
}
