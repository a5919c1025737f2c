//! When a battle ends, and who has won it (`ground.victory`).

use serde::Serialize;
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Flow, Narrate, Outcome, Score, SideId, Step};

use super::unit::{Place, Unit, UnitKind};
use super::{Battle, Resolution, hand_to_hand, shipboard};

pub(crate) const MAJOR_POINTS: i32 = 8;
const RAID_POINTS: i32 = 5;
const OBJECTIVE_POINTS: i32 = 10;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A side that has conceded has left a battle that goes on.
    UnitsWithdrawn { side: SideId },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        let Self::UnitsWithdrawn { side } = *self;
        battle.conceded.push(side);
        battle.shells.retain(|shell| shell.side != side);
        let leaving = battle.units.iter_mut().filter(|unit| unit.side == side && unit.survives());
        leaving.for_each(|unit| unit.place = Place::Withdrawn);
    }
}

pub(crate) fn withdraw(battle: &mut Resolution<'_>, side: SideId) {
    battle.emit(rule!("ground.victory"), Event::UnitsWithdrawn { side });
    hand_to_hand::part(battle);
}

/// What destroying a unit is worth.
pub(crate) fn points(unit: &Unit) -> i32 {
    match &unit.kind {
        UnitKind::Troops(troops) if troops.has_major => i32::from(troops.design.points) + MAJOR_POINTS,
        UnitKind::Troops(troops) => troops.design.points.into(),
        UnitKind::Vehicle(vehicle) => vehicle.design.points.into(),
    }
}

/// What a unit's enemies score for the state that it is in.
fn forfeit(unit: &Unit) -> i32 {
    match unit.place {
        Place::Destroyed => points(unit),
        Place::SelfDestructed => points(unit) / 2,
        _ if unit.kind.strength() * 2 <= unit.starting_strength => points(unit) / 2,
        _ => 0,
    }
}

/// The side that alone has troops in a hex.
fn holder(battle: &Battle, hex: Hex) -> Option<SideId> {
    let mut sides = battle.standing_in(hex).filter(|unit| unit.is_troops()).map(|unit| unit.side);
    sides.next().filter(|&first| sides.all(|side| side == first))
}

pub(crate) fn scores(battle: &Battle) -> Vec<Score> {
    let score = |side: SideId| {
        let losses = battle.units.iter().filter(|unit| unit.side != side).map(forfeit);
        let raids = battle.sabotage.iter().filter(|raid| raid.side == side).map(|_| RAID_POINTS);
        let held = battle.landscape.map.objectives.iter().filter(|&&hex| holder(battle, hex) == Some(side));
        Score { side, points: losses.chain(raids).chain(held.map(|_| OBJECTIVE_POINTS)).sum(), grade: None }
    };
    battle.setup.sides.iter().map(|side| score(side.id)).collect()
}

/// The one among some sides that has the highest score, unless they tie for it.
fn leader(scores: &[Score], among: &[SideId]) -> Option<SideId> {
    let contenders = || scores.iter().filter(|score| among.contains(&score.side));
    let best = contenders().max_by_key(|score| score.points)?;
    (contenders().filter(|score| score.points == best.points).count() == 1).then_some(best.side)
}

pub(crate) fn judge(battle: &mut Resolution<'_>) -> Step<Flow> {
    let state = battle.state();
    let sides = state.setup.sides.iter().map(|side| side.id);
    let playing: Vec<_> = sides.filter(|side| !state.conceded.contains(side)).collect();
    let has_units = |side: &SideId| state.units.iter().any(|unit| unit.side == *side && unit.survives());
    let standing: Vec<_> = playing.iter().copied().filter(has_units).collect();
    let (scores, owner) = (scores(state), state.ship().map(|ship| ship.side));

    let (winner, reason) = match (&standing[..], owner) {
        ([], _) => (leader(&scores, &playing), "no side has a unit left"),
        (&[last], None) => (Some(last), "only one side has units left"),
        (&[last], Some(owner)) if last == owner => (Some(last), "the ship is held"),
        (&[last], Some(_)) => (Some(last), "the ship is captured"),
        _ if state.turn < state.setup.turns => return Ok(Flow::Next),
        (_, Some(owner)) if standing.contains(&owner) => (Some(owner), "the ship is held to the last turn"),
        _ => (leader(&scores, &standing), "the last turn was played"),
    };
    if owner.is_some() {
        shipboard::reform(battle, &standing);
    }
    Ok(Flow::Finish(rule!("ground.victory"), Outcome { winner, reason: reason.to_owned(), scores }))
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::UnitsWithdrawn { side } = self;
        format!("The units of {} leave the battle", cast.side(side))
    }
}
