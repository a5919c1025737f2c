//! The whole state, and the part of it that one seat may judge by.

use std::sync::Arc;

use umpire_kernel::hex::Hex;
use umpire_kernel::wire::unknown;
use umpire_kernel::{Refusal, Seat, SeatId, SideId, UnitId};

use super::combat::Wreck;
use super::plot::Counter;
use super::setup::Setup;
use super::ship::Ship;
use super::squadron::Squadron;
use super::switches::Switches;
use super::vector::range;

#[derive(Debug, Clone)]
pub struct Battle {
    pub(crate) setup: Arc<Setup>,
    pub(crate) turn: u32,
    pub(crate) surprised: Option<SideId>,
    /// The counters that both sides can see.
    pub(crate) plot: Vec<Counter>,
    pub(crate) wrecks: Vec<Wreck>,
    /// One for each side, in the setup's order.
    pub(crate) squadrons: Vec<Squadron>,
}

impl Battle {
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            turn: 0,
            surprised: setup.surprised,
            plot: setup.counters.clone(),
            wrecks: Vec::new(),
            squadrons: setup.sides.iter().map(|side| Squadron::new(side.id)).collect(),
            setup: setup.into(),
        }
    }

    pub(crate) fn rules(&self) -> Switches {
        self.setup.rules
    }

    pub(crate) fn is_surprised(&self, side: SideId) -> bool {
        self.surprised == Some(side)
    }

    /// Whether a side's counters are kept off the plot (`battle-rider.surprise`).
    pub(crate) fn is_unseen(&self, side: SideId) -> bool {
        self.rules().hides(side, self.surprised)
    }

    pub(crate) fn squadron(&self, side: SideId) -> &Squadron {
        self.squadrons.iter().find(|squadron| squadron.side == side).expect("every side has a squadron")
    }

    /// Each side's squadron, with its enemy's.
    pub(crate) fn opponents(&self) -> impl Iterator<Item = (&Squadron, &Squadron)> {
        self.squadrons.iter().zip(self.squadrons.iter().rev())
    }

    /// A ship of either side.
    pub(crate) fn ship(&self, id: UnitId) -> Option<(SideId, &Ship)> {
        self.squadrons.iter().find_map(|squadron| Some((squadron.side, squadron.ship(id)?)))
    }

    /// The seats that may have such a counter, for all that their enemy knows.
    pub(crate) fn seats_with(&self, wanted: impl Fn(&Counter) -> bool) -> Vec<SeatId> {
        let unseen = self.setup.sides.iter().filter(|side| self.is_unseen(side.id));
        let plotted = self.plot.iter().filter(|counter| wanted(counter)).map(|counter| counter.seat);
        plotted.chain(unseen.flat_map(|side| side.seats.iter().copied())).collect()
    }

    pub(crate) fn known_to(&self, seat: Seat) -> Knowledge<'_> {
        Knowledge {
            seat: seat.id,
            turn: self.turn,
            rules: self.rules(),
            spread: self.setup.spread,
            is_surprised: self.is_surprised(seat.side),
            enemy_is_surprised: self.surprised.is_some_and(|side| side != seat.side),
            plot: &self.plot,
            own: self.squadron(seat.side),
        }
    }
}

/// What one seat may know. Every check, menu and forecast works from this, and never from the battle.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    pub(crate) seat: SeatId,
    pub(crate) turn: u32,
    pub(crate) rules: Switches,
    pub(crate) spread: u8,
    pub(crate) is_surprised: bool,
    pub(crate) enemy_is_surprised: bool,
    plot: &'a [Counter],
    pub(crate) own: &'a Squadron,
}

impl<'a> Knowledge<'a> {
    /// The enemy's counters.
    pub(crate) fn contacts(self) -> impl Iterator<Item = &'a Counter> {
        self.plot.iter().filter(move |counter| counter.side != self.own.side)
    }

    pub(crate) fn enemy_forces(self) -> impl Iterator<Item = &'a Counter> {
        self.contacts().filter(|counter| !counter.is_salvo())
    }

    /// The nearest enemy task force, of those known to be real if there are any.
    pub(crate) fn quarry(self, from: Hex) -> Option<&'a Counter> {
        let is_doubtful = |it: &Counter| !it.shown_real && self.own.sighting(it.id).is_none();
        self.enemy_forces().min_by_key(|counter| (is_doubtful(counter), range(from, counter.hex)))
    }

    pub(crate) fn find_contact(self, id: UnitId) -> Result<&'a Counter, Refusal> {
        self.contacts().find(|counter| counter.id == id).ok_or_else(|| {
            let unknown = unknown("enemy counter", id.as_ref(), self.contacts().map(|counter| counter.id));
            refusal!("battle-rider.orders", "On your plot {unknown}")
        })
    }

    /// `doing` completes "A surprised side cannot …".
    pub(crate) fn check_alert(self, doing: &str) -> Result<(), Refusal> {
        require!(!self.is_surprised, "battle-rider.surprised-side", "A surprised side cannot {doing}");
        Ok(())
    }
}
