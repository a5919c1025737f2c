//! A turn's orders (`battle-rider.orders`), and the ships' movement that follows from them.

mod forecast;
pub(super) mod formation;
mod menu;
pub(super) mod movement;
mod narration;
mod options;
pub(super) mod sensors;

pub(super) use options::{OrderOptions, ShipOptions};
use serde::{Deserialize, Serialize};
use umpire_kernel::wire::{ToSchema, is_default};
use umpire_kernel::{Decision, Flow, Forecast, Menu, Refusal, RuleId, Seat, SeatId, Step, UnitId};

use super::battle::Knowledge;
use super::condition::Critical;
use super::sealed_stage::{Rehearsal, SealedStage};
use super::squadron::check_named_once;
use super::vector::Vector;
use super::{Battle, Options, Resolution, departure, missiles, repair};

/// A seat's orders for the turn. They take effect in this order: merging, undocking, docking, detaching,
/// the ships' other orders, and movement. A task force that is left out coasts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OrderTaskForces {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    merges: Vec<Merge>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) forces: Vec<ForceOrder>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) ships: Vec<ShipOrder>,
}

/// Makes one counter of two that share a hex and a velocity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Merge {
    force: UnitId,
    into: UnitId,
}

/// How one counter moves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ForceOrder {
    pub(super) force: UnitId,
    /// Splits these ships off as a new counter. The rest of this order is then for that one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) detach: Vec<UnitId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) thrust: Vector,
    /// Instead of a thrust: an enemy counter to close on and stay with, using what G-turns are left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) intercept: Option<UnitId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) evasion: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) tracking: u8,
    /// Leaves the battle at the end of this turn, if it can.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) withdraw: bool,
}

/// What one ship does. A setting that is left out stays as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShipOrder {
    pub(super) ship: UnitId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) undock: bool,
    /// The tender to dock with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) dock: Option<UnitId>,
    /// Unfolds or folds its array.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unfolded: Option<bool>,
    /// The short range to run its active sensor at; 0 is off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) active: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) jammer: Option<bool>,
    /// How many missiles to launch as a salvo.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) launch: u8,
    /// Declares a jump, or cancels one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) jump: Option<bool>,
    /// A hit for each repair party. Those left over take the oldest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) repair: Vec<Critical>,
}

impl ForceOrder {
    pub(super) fn coast(force: UnitId) -> Self {
        let thrust = Vector::default();
        Self { force, detach: Vec::new(), thrust, intercept: None, evasion: 0, tracking: 0, withdraw: false }
    }
}

impl ShipOrder {
    pub(super) fn carry_on(ship: UnitId) -> Self {
        Self {
            ship,
            undock: false,
            dock: None,
            unfolded: None,
            active: None,
            jammer: None,
            launch: 0,
            jump: None,
            repair: Vec::new(),
        }
    }

    fn follow(&self, rehearsal: &mut Rehearsal<'_>) -> Result<(), Refusal> {
        let ship = rehearsal.own.find_ship(rehearsal.known.seat, self.ship)?.1.clone();
        let only_docks = *self == Self { undock: self.undock, dock: self.dock, ..Self::carry_on(self.ship) };
        require!(
            ship.is_under_way() || only_docks,
            "battle-rider.docking",
            "{} does nothing while it is docked",
            ship.name
        );
        sensors::set(rehearsal, &ship, self)?;
        missiles::launch(rehearsal, &ship, self.launch)?;
        self.jump.map_or(Ok(()), |jump| departure::order_jump(rehearsal, &ship, jump))?;
        repair::assign(rehearsal, &ship, &self.repair)
    }
}

impl OrderTaskForces {
    fn rehearse<'a>(&self, known: Knowledge<'a>) -> Result<Rehearsal<'a>, Refusal> {
        check_named_once(self.ships.iter().map(|order| order.ship))?;
        check_named_once(self.forces.iter().filter(|it| it.detach.is_empty()).map(|order| order.force))?;
        let mut rehearsal = Rehearsal::new(known);
        let courses = formation::arrange(&mut rehearsal, self)?;
        self.ships.iter().try_for_each(|order| order.follow(&mut rehearsal))?;
        repair::assign_the_idle(&mut rehearsal);
        let forces: Vec<_> = rehearsal.own.forces_of(known.seat).cloned().collect();
        for force in forces {
            let coast = ForceOrder::coast(force.id);
            movement::steer(&mut rehearsal, &force, courses.get(&force.id).copied().unwrap_or(&coast))?;
        }
        Ok(rehearsal)
    }
}

pub(super) struct Ordering;

impl Decision<Battle> for Ordering {
    const KIND: &'static str = "orders";
    const RULE: RuleId = rule!("battle-rider.orders");
    type Order = OrderTaskForces;

    fn asks(battle: &Battle) -> Vec<SeatId> {
        battle.seats_with(|counter| !counter.is_salvo())
    }

    fn default(_: &Battle, _: Seat) -> OrderTaskForces {
        OrderTaskForces::default()
    }

    fn menu(battle: &Battle, seat: Seat) -> Menu<OrderTaskForces, Battle> {
        let known = battle.known_to(seat);
        Menu { choices: menu::offer(known), options: Some(Options::OrderTaskForces(OrderOptions::of(known))) }
    }

    fn check(battle: &Battle, seat: Seat, order: &OrderTaskForces) -> Result<(), Refusal> {
        order.rehearse(battle.known_to(seat)).map(drop)
    }

    fn forecast(battle: &Battle, seat: Seat, order: &OrderTaskForces) -> Forecast {
        order.rehearse(battle.known_to(seat)).map(|rehearsal| forecast::of(&rehearsal)).unwrap_or_default()
    }

    fn resolve(battle: &mut Resolution<'_>, orders: Vec<(Seat, OrderTaskForces)>) -> Step<Flow> {
        SealedStage::obey(battle, orders, |order, known| Ok(order.rehearse(known)?.effects))
    }
}
