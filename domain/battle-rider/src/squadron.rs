//! All that one side knows and its enemy does not: its ships, which counters they are in, and its locks.

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::{ToSchema, unknown};
use umpire_kernel::{Refusal, SeatId, SideId, UnitId};

use super::charts::{Crew, Size};
use super::detection::Sighting;
use super::plot::{Counter, CounterKind};
use super::ship::Ship;
use super::vector::Track;

#[derive(Debug, Clone)]
pub(crate) struct Squadron {
    pub(crate) side: SideId,
    pub(crate) forces: Vec<Force>,
    /// With those that have left the map.
    pub(crate) ships: Vec<Ship>,
    pub(crate) salvos: Vec<Salvo>,
    /// The last that it learned of each enemy counter.
    pub(crate) sightings: Vec<Sighting>,
    /// Whether it has ever locked a real counter or been fired on.
    pub(crate) is_alerted: bool,
    /// How many new counters of each kind it has made, which numbers the next.
    pub(crate) splits: u32,
    pub(crate) launches: u32,
}

/// A task force's counter, real or false.
#[derive(Debug, Clone)]
pub(crate) struct Force {
    pub(crate) id: UnitId,
    pub(crate) name: String,
    pub(crate) seat: SeatId,
    pub(crate) track: Track,
    /// The size that it feigns, if it holds no ship.
    pub(crate) dummy: Option<Size>,
    pub(crate) shown_real: bool,
    pub(crate) burn: Burn,
    pub(crate) is_withdrawing: bool,
}

/// The G-turns that a task force spends in one turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Burn {
    pub(crate) manoeuvre: u8,
    pub(crate) evasion: u8,
    pub(crate) tracking: u8,
}

impl Burn {
    pub(crate) fn total(self) -> u16 {
        u16::from(self.manoeuvre) + u16::from(self.evasion) + u16::from(self.tracking)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Salvo {
    pub(crate) id: UnitId,
    pub(crate) seat: SeatId,
    pub(crate) track: Track,
    pub(crate) missiles: u8,
    pub(crate) damage: u8,
    pub(crate) crew: Crew,
    pub(crate) fuel: u8,
    /// The turn at whose end it is removed.
    pub(crate) last_turn: u32,
    pub(crate) has_thrust: bool,
}

impl Squadron {
    pub(crate) fn new(side: SideId) -> Self {
        Self {
            side,
            forces: Vec::new(),
            ships: Vec::new(),
            salvos: Vec::new(),
            sightings: Vec::new(),
            is_alerted: false,
            splits: 0,
            launches: 0,
        }
    }

    pub(crate) fn begin_turn(&mut self) {
        for force in &mut self.forces {
            (force.burn, force.is_withdrawing) = (Burn::default(), false);
        }
        for ship in &mut self.ships {
            ship.fired_last_turn = std::mem::take(&mut ship.this_turn).fired;
        }
    }

    pub(crate) fn force(&self, id: UnitId) -> Option<&Force> {
        self.forces.iter().find(|force| force.id == id)
    }

    pub(crate) fn force_mut(&mut self, id: UnitId) -> Option<&mut Force> {
        self.forces.iter_mut().find(|force| force.id == id)
    }

    pub(crate) fn ship(&self, id: UnitId) -> Option<&Ship> {
        self.ships.iter().find(|ship| ship.id == id)
    }

    pub(crate) fn ship_mut(&mut self, id: UnitId) -> Option<&mut Ship> {
        self.ships.iter_mut().find(|ship| ship.id == id)
    }

    pub(crate) fn salvo(&self, id: UnitId) -> Option<&Salvo> {
        self.salvos.iter().find(|salvo| salvo.id == id)
    }

    pub(crate) fn salvo_mut(&mut self, id: UnitId) -> Option<&mut Salvo> {
        self.salvos.iter_mut().find(|salvo| salvo.id == id)
    }

    pub(crate) fn sighting(&self, counter: UnitId) -> Option<&Sighting> {
        self.sightings.iter().find(|sighting| sighting.counter == counter)
    }

    pub(crate) fn has_locked(&self, counter: UnitId) -> bool {
        self.sighting(counter).is_some_and(|sighting| sighting.locked)
    }

    /// The ships in a counter, docked or not.
    pub(crate) fn ships_in(&self, force: UnitId) -> impl Iterator<Item = &Ship> {
        self.ships.iter().filter(move |ship| ship.force == force && ship.is_on_map())
    }

    pub(crate) fn under_way_in(&self, force: UnitId) -> impl Iterator<Item = &Ship> {
        self.ships_in(force).filter(|ship| ship.is_under_way())
    }

    pub(crate) fn riders_of(&self, tender: UnitId) -> impl Iterator<Item = &Ship> {
        self.ships.iter().filter(move |ship| ship.tender == Some(tender))
    }

    /// Each of these ships, and the riders docked with it.
    pub(crate) fn with_riders(&mut self, ids: &[UnitId]) -> impl Iterator<Item = &mut Ship> {
        self.ships.iter_mut().filter(|ship| ids.contains(&ship.tender.unwrap_or(ship.id)))
    }

    pub(crate) fn forces_of(&self, seat: SeatId) -> impl Iterator<Item = &Force> {
        self.forces.iter().filter(move |force| force.seat == seat)
    }

    pub(crate) fn ships_of(&self, seat: SeatId) -> impl Iterator<Item = (&Force, &Ship)> {
        self.forces_of(seat).flat_map(|force| self.ships_in(force.id).map(move |ship| (force, ship)))
    }

    pub(crate) fn salvos_of(&self, seat: SeatId) -> impl Iterator<Item = &Salvo> {
        self.salvos.iter().filter(move |salvo| salvo.seat == seat)
    }

    pub(crate) fn find_force(&self, seat: SeatId, id: UnitId) -> Result<&Force, Refusal> {
        let found = self.forces_of(seat).find(|force| force.id == id);
        found.ok_or_else(|| not_yours("task force", id, self.forces_of(seat).map(|force| force.id)))
    }

    pub(crate) fn find_ship(&self, seat: SeatId, id: UnitId) -> Result<(&Force, &Ship), Refusal> {
        let found = self.ships_of(seat).find(|(_, ship)| ship.id == id);
        found.ok_or_else(|| not_yours("ship", id, self.ships_of(seat).map(|(_, ship)| ship.id)))
    }

    pub(crate) fn find_salvo(&self, seat: SeatId, id: UnitId) -> Result<&Salvo, Refusal> {
        let found = self.salvos_of(seat).find(|salvo| salvo.id == id);
        found.ok_or_else(|| not_yours("salvo", id, self.salvos_of(seat).map(|salvo| salvo.id)))
    }

    /// The id of the next counter of a kind to come into play.
    pub(crate) fn next_id(&self, kind: CounterKind) -> UnitId {
        let made = if kind == CounterKind::Salvo { self.launches } else { self.splits };
        format!("{}{}", kind.id_prefix(self.side), made + 1)
            .parse()
            .expect("a given id has room for a suffix")
    }

    /// Its counters as the enemy sees them.
    pub(crate) fn counters(&self) -> Vec<Counter> {
        let bogey = |id: UnitId, kind, seat, Track { hex, velocity }| Counter {
            id,
            name: id.to_string(),
            side: self.side,
            seat,
            kind,
            hex,
            velocity,
            active: 0,
            jammer: 0,
            shown_real: false,
        };
        let forces = self.forces.iter().map(|force| Counter {
            name: force.name.clone(),
            active: self.under_way_in(force.id).map(Ship::active_range).max().unwrap_or(0),
            jammer: self.under_way_in(force.id).map(Ship::jammer_range).max().unwrap_or(0),
            shown_real: force.shown_real,
            ..bogey(force.id, CounterKind::TaskForce, force.seat, force.track)
        });
        let salvos = self.salvos.iter().map(|it| bogey(it.id, CounterKind::Salvo, it.seat, it.track));
        forces.chain(salvos).collect()
    }
}

/// Reads the same whether the id is the enemy's or nobody's.
fn not_yours(kind: &str, id: UnitId, own: impl Iterator<Item = UnitId>) -> Refusal {
    refusal!("battle-rider.orders", "Under your command {}", unknown(kind, id.as_ref(), own))
}

/// Refuses an order that names something twice.
pub(crate) fn check_named_once(ids: impl IntoIterator<Item = UnitId>) -> Result<(), Refusal> {
    let mut seen = std::collections::BTreeSet::new();
    for id in ids {
        require!(seen.insert(id), "battle-rider.orders", "The order names `{id}` twice");
    }
    Ok(())
}
