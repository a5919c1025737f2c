//! A setup as a player writes it, and its public part once it has been checked (`battle-rider.setup`).

mod designs;
mod roster;

pub(super) use roster::{MOST_FORCES, MOST_SHIPS};
use serde::{Deserialize, Serialize};
use umpire_kernel::wire::{ToSchema, unknown};
use umpire_kernel::{Bounds, Flaws, MOST_TURNS, Refusal, Secrets, Side, SideId, UnitId, check_sides};

use super::Battle;
use super::charts::MesonChart;
use super::design::{self, ShipDesign};
use super::plot::Counter;
use super::switches::Switches;

const BOUNDS: Bounds = Bounds(rule!("battle-rider.setup"));
const USUAL_TURNS: u32 = 20;
const USUAL_SPREAD: u8 = 3;
const WIDEST_SPREAD: u8 = 20;

/// A battle between two sides. Each is told only its own `ships`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    sides: Vec<Side>,
    /// The last turn. By default, 20.
    #[serde(default)]
    turns: Option<u32>,
    #[serde(default)]
    rules: Switches,
    /// The side that starts surprised, if one does.
    #[serde(default)]
    surprised: Option<SideId>,
    /// How far from its starting hex a counter may deploy. By default, 3.
    #[serde(default)]
    spread: Option<u8>,
    /// The counters. One that no ship is in is a dummy.
    forces: Vec<roster::ForceDraft>,
    ships: Vec<roster::ShipDraft>,
    /// Designs of your own. One with the id of a standard design replaces it.
    #[serde(default)]
    designs: Vec<ShipDesign>,
    /// A conversion chart of your own.
    #[serde(default)]
    meson_chart: MesonChart,
}

/// What both sides know of a battle at its start. Ships and their designs are in the sealed entries.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub(super) sides: Vec<Side>,
    /// The last turn.
    pub(super) turns: u32,
    pub(super) rules: Switches,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) surprised: Option<SideId>,
    pub(super) spread: u8,
    pub(super) meson_chart: MesonChart,
    /// Without any that a surprised side is not shown.
    pub(super) counters: Vec<Counter>,
}

impl Draft {
    pub(super) fn swap_design(&mut self, unit: UnitId, design: &str) -> Result<(), Refusal> {
        design::find(&self.designs, design)?;
        let Some(found) = self.ships.iter_mut().find(|ship| ship.id == unit) else {
            let unknown = unknown("ship", unit.as_ref(), self.ships.iter().map(|ship| ship.id));
            return Err(refusal!("battle-rider.setup", "In this setup {unknown}"));
        };
        design.clone_into(&mut found.design);
        Ok(())
    }

    pub(super) fn check(self) -> Result<(Setup, Secrets<Battle>), Flaws> {
        let Self { sides, turns, rules, surprised, spread, forces, ships, designs, meson_chart } = self;
        let mut flaws = Flaws::default();
        let sides = check_sides(sides, &mut flaws);
        if sides.len() > 2 {
            flaws.add("sides", refusal!("battle-rider.setup", "A battle has 2 sides, not {}", sides.len()));
        }
        if let Some(side) = surprised.filter(|&id| sides.iter().all(|side| side.id != id)) {
            let unknown = unknown("side", side.as_ref(), sides.iter().map(|side| side.id));
            flaws.add("surprised", refusal!("battle-rider.setup", "In this setup {unknown}"));
        }
        let (turns, spread) = (turns.unwrap_or(USUAL_TURNS), spread.unwrap_or(USUAL_SPREAD));
        flaws.check("turns", BOUNDS.within(turns, 1..=MOST_TURNS, "The last turn"));
        flaws.check("spread", BOUNDS.within(spread, 0..=WIDEST_SPREAD, "The spread"));
        rules.check(&mut flaws);
        flaws.check("meson_chart", meson_chart.check());
        designs::check(&designs, &mut flaws);

        let setup = Setup { sides, turns, rules, surprised, spread, meson_chart, counters: Vec::new() };
        let (counters, secrets) = roster::muster(&setup, &designs, &forces, &ships, &mut flaws);
        if flaws.is_empty() { Ok((Setup { counters, ..setup }, secrets)) } else { Err(flaws) }
    }
}
