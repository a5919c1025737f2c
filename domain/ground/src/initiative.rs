//! Initiative (`ground.initiative`): the order in which units move, engage and roll their attacks.

use std::cmp::Reverse;

use serde::Serialize;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Flow, Modifier, Narrate, Step, UnitId, listed};

use super::unit::{Place, Unit};
use super::wording::itemised;
use super::{Battle, Resolution};

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A unit has rolled its initiative for the turn.
    UnitInitiativeRolled { unit: UnitId, roll: u8, modifiers: Vec<Modifier>, total: i32 },
    /// A unit has rolled again, only to be ordered among those that it tied with.
    UnitTieRolled { unit: UnitId, roll: u8 },
    /// The turn's order of initiative is settled.
    UnitsRanked {
        /// The highest first.
        units: Vec<UnitId>,
        /// Whether a ship's defenders rank first whatever was rolled.
        defenders_first: bool,
    },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        match self {
            Self::UnitInitiativeRolled { unit, total, .. } => {
                battle.change(*unit, |unit| unit.this_turn.initiative = Some(*total));
            }
            Self::UnitTieRolled { .. } => {}
            Self::UnitsRanked { units, .. } => battle.ranking.clone_from(units),
        }
    }
}

fn modifiers(battle: &Battle, unit: &Unit) -> Vec<Modifier> {
    let commandos = unit.is_commando().then(|| Modifier::new(rule!("ground.commando"), "commandos", 1));
    let defenders = battle.defends(unit).then(|| Modifier::new(rule!("ground.shipboard"), "defenders", 2));
    commandos.into_iter().chain(defenders).collect()
}

pub(crate) fn roll(battle: &mut Resolution<'_>) -> Step<Flow> {
    let state = battle.state();
    let defenders_first = state.boarded_on == Some(state.turn);
    let present = state.units.iter().filter(|unit| unit.survives() && unit.place != Place::Waiting);
    let entrant = |unit: &Unit| (unit.id, modifiers(state, unit), defenders_first && state.defends(unit));

    let mut scores = Vec::new();
    for (unit, modifiers, ranks_first) in present.map(entrant).collect::<Vec<_>>() {
        let roll = battle.roll(2, 6, format!("the initiative of {}", battle.state().name(unit)))?;
        let total = i32::from(roll) + Modifier::total(&modifiers);
        battle.emit(rule!("ground.initiative"), Event::UnitInitiativeRolled { unit, roll, modifiers, total });
        scores.push((unit, (ranks_first, total)));
    }
    let units = break_ties(battle, tiers(scores))?;
    if !units.is_empty() {
        let rule = if defenders_first { rule!("ground.shipboard") } else { rule!("ground.initiative") };
        battle.emit(rule, Event::UnitsRanked { units, defenders_first });
    }
    Ok(Flow::Next)
}

/// Groups the units that have the same score, the highest first.
fn tiers<S: Ord + Copy>(mut scores: Vec<(UnitId, S)>) -> Vec<Vec<UnitId>> {
    scores.sort_by_key(|&(_, score)| Reverse(score));
    scores.chunk_by(|a, b| a.1 == b.1).map(|tier| tier.iter().map(|&(unit, _)| unit).collect()).collect()
}

fn break_ties(battle: &mut Resolution<'_>, mut ranking: Vec<Vec<UnitId>>) -> Step<Vec<UnitId>> {
    while let Some(place) = ranking.iter().position(|tier| tier.len() > 1) {
        let mut rolls = Vec::new();
        for &unit in &ranking[place] {
            let roll = battle.roll(2, 6, format!("{} to break a tie", battle.state().name(unit)))?;
            battle.emit(rule!("ground.initiative.tie"), Event::UnitTieRolled { unit, roll });
            rolls.push((unit, roll));
        }
        ranking.splice(place..=place, tiers(rolls));
    }
    Ok(ranking.concat())
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::UnitInitiativeRolled { unit, roll, modifiers, total } => {
                let sum = if modifiers.is_empty() { String::new() } else { format!(", making {total}") };
                format!("{} rolls {roll}{} for initiative{sum}", cast.unit(unit), itemised(modifiers))
            }
            Self::UnitTieRolled { unit, roll } => format!("{} rolls {roll} to break a tie", cast.unit(unit)),
            Self::UnitsRanked { units, defenders_first } => {
                let order = listed(units.iter().map(|unit| cast.unit(unit)));
                let why = if *defenders_first { ", which the defenders win outright," } else { "" };
                format!("The order of initiative{why} is {order}")
            }
        }
    }
}
