//! The state of a ground battle, and the questions about it that every subject asks.

use std::collections::BTreeSet;
use std::sync::Arc;

use umpire_kernel::hex::Hex;
use umpire_kernel::wire::unknown;
use umpire_kernel::{Refusal, Seat, SeatId, SideId, UnitId};

use super::artillery::Shell;
use super::charts::{Charts, WeaponId};
use super::fire::Strike;
use super::hand_to_hand::Engagement;
use super::map::Landscape;
use super::raid::Sabotage;
use super::setup::Setup;
use super::shipboard::Ship;
use super::unit::{Activity, Place, Troops, Unit, UnitKind, Vehicle};
use super::wording::spoken;

#[derive(Debug, Clone)]
pub struct Battle {
    pub(crate) setup: Arc<Setup>,
    /// Aboard ship no unit is in a hex, and this goes unused.
    pub(crate) landscape: Arc<Landscape>,
    pub(crate) turn: u32,
    pub(crate) units: Vec<Unit>,
    /// This turn's order of initiative, the highest first.
    pub(crate) ranking: Vec<UnitId>,
    pub(crate) engagements: Vec<Engagement>,
    /// The attacks declared this turn.
    pub(crate) strikes: Vec<Strike>,
    /// Each is known only to the side that fired it.
    pub(crate) shells: Vec<Shell>,
    /// The turn in which the first boarders came aboard.
    pub(crate) boarded_on: Option<u32>,
    pub(crate) sabotage: Vec<Sabotage>,
    pub(crate) conceded: Vec<SideId>,
}

impl Battle {
    pub(crate) fn new(setup: Setup) -> Self {
        let units = setup.units.iter().filter_map(|unit| {
            Some(Unit::deploy(unit, setup.designs.iter().find(|design| design.id() == unit.design)?))
        });
        let is_boarder = |side| setup.ship.as_ref().is_some_and(|ship| ship.side != side);
        Self {
            units: units.collect(),
            boarded_on: setup.units.iter().any(|unit| unit.aboard && is_boarder(unit.side)).then_some(0),
            landscape: Landscape::new(setup.map.clone().unwrap_or_default(), &setup.charts.terrain).into(),
            setup: setup.into(),
            turn: 0,
            ranking: Vec::new(),
            engagements: Vec::new(),
            strikes: Vec::new(),
            shells: Vec::new(),
            sabotage: Vec::new(),
            conceded: Vec::new(),
        }
    }

    /// Forgets what lasts only a turn.
    pub(crate) fn clear_for(&mut self, turn: u32) {
        self.turn = turn;
        self.ranking.clear();
        self.strikes.clear();
        self.units.iter_mut().for_each(|unit| unit.this_turn = Activity::default());
    }

    pub(crate) fn charts(&self) -> &Charts {
        &self.setup.charts
    }

    pub(crate) fn ship(&self) -> Option<&Ship> {
        self.setup.ship.as_ref()
    }

    pub(crate) fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.id == id)
    }

    pub(crate) fn name(&self, id: UnitId) -> Arc<str> {
        self.unit(id).map_or_else(|| id.as_ref().into(), |unit| unit.name.clone())
    }

    pub(crate) fn ids(&self, wanted: impl Fn(&Unit) -> bool) -> Vec<UnitId> {
        self.units.iter().filter(|unit| wanted(unit)).map(|unit| unit.id).collect()
    }

    /// The seats that control a surviving unit of some sort.
    pub(crate) fn seats_with(&self, wanted: impl Fn(&Unit) -> bool) -> Vec<SeatId> {
        self.units.iter().filter(|unit| unit.survives() && wanted(unit)).map(|unit| unit.seat).collect()
    }

    /// A seat's surviving units.
    pub(crate) fn units_of(&self, seat: Seat) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.seat == seat.id && unit.survives())
    }

    /// The enemy units that a side could attack, were they in range.
    pub(crate) fn enemies_of(&self, side: SideId) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.side != side && unit.is_fielded())
    }

    /// The units on the ground in a hex: no aircraft, and no passengers.
    pub(crate) fn standing_in(&self, hex: Hex) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.place == Place::Hex(hex) && !unit.flies())
    }

    /// The units that rolled initiative, the highest first.
    pub(crate) fn ranked(&self) -> impl DoubleEndedIterator<Item = &Unit> {
        self.ranking.iter().filter_map(|&id| self.unit(id))
    }

    /// How many more times a unit can use a weapon, if there is a limit.
    pub(crate) fn uses_left(&self, unit: &Unit, weapon: WeaponId) -> Option<u8> {
        Some(self.charts().uses(weapon)?.saturating_sub(unit.used.get(&weapon).copied().unwrap_or(0)))
    }

    /// The surviving unit that an order names.
    pub(crate) fn find(&self, id: UnitId) -> Result<&Unit, Refusal> {
        let Some(unit) = self.unit(id) else {
            let unknown = unknown("unit", id.as_ref(), self.units.iter().map(|unit| unit.id));
            return Err(refusal!("ground.orders", "In this fight {unknown}"));
        };
        require!(unit.survives(), "ground.orders", "{} is out of the game", unit.name);
        Ok(unit)
    }

    /// The unit that an order is given to.
    pub(crate) fn find_own(&self, seat: Seat, id: UnitId) -> Result<&Unit, Refusal> {
        let unit = self.find(id)?;
        require!(unit.seat == seat.id, "ground.orders", "{} takes its orders from {}", unit.name, unit.seat);
        Ok(unit)
    }

    /// Checks that an order names no unit twice.
    pub(crate) fn check_once_each(&self, ids: impl IntoIterator<Item = UnitId>) -> Result<(), Refusal> {
        match repeated(ids) {
            Some(id) => Err(refusal!("ground.orders", "The order names {} twice", self.name(id))),
            None => Ok(()),
        }
    }

    /// Checks that a unit has a weapon, and that it is neither knocked out nor used up.
    pub(crate) fn check_weapon(&self, unit: &Unit, weapon: WeaponId) -> Result<(), Refusal> {
        let name = &unit.name;
        if !unit.weapons().contains(&weapon) {
            let is_mounted = unit.vehicle().is_some_and(|vehicle| vehicle.design.weapons.contains(&weapon));
            require!(
                !is_mounted,
                "ground.vehicle-damage.systems",
                "The {} of {name} is knocked out",
                spoken(weapon)
            );
            let unknown = unknown("weapon", weapon.as_ref(), unit.weapons());
            return Err(refusal!("ground.orders", "On the chart of {name} {unknown}"));
        }
        let is_spent = self.uses_left(unit, weapon) == Some(0);
        require!(!is_spent, "ground.ammunition", "{name} has used up its {}", spoken(weapon));
        Ok(())
    }

    pub(crate) fn change(&mut self, id: UnitId, change: impl FnOnce(&mut Unit)) {
        if let Some(unit) = self.units.iter_mut().find(|unit| unit.id == id) {
            change(unit);
        }
    }

    pub(crate) fn change_troops(&mut self, id: UnitId, change: impl FnOnce(&mut Troops)) {
        self.change(id, |unit| {
            if let UnitKind::Troops(troops) = &mut unit.kind {
                change(troops);
            }
        });
    }

    pub(crate) fn change_vehicle(&mut self, id: UnitId, change: impl FnOnce(&mut Vehicle)) {
        self.change(id, |unit| {
            if let UnitKind::Vehicle(vehicle) = &mut unit.kind {
                change(vehicle);
            }
        });
    }
}

/// The first item that comes twice.
pub(crate) fn repeated<T: Ord + Copy>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut seen = BTreeSet::new();
    items.into_iter().find(|&item| !seen.insert(item))
}
