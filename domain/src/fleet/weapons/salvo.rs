//! What a fire prompt lists: every shot that could be made, and a few ready-made salvoes.

use std::cmp::Reverse;

use super::Weapon;
use super::kind::Extra;
use super::shot::{Shot, Solution, aims};
use crate::fleet::clock::IMPULSES;
use crate::fleet::prelude::*;
use crate::game::Odds;

/// At a brisk pace, a ship further off than this is offered as a target only in a turn's last impulse.
const WORTHWHILE_RANGE: u32 = 15;
/// The same for a unit that is not a ship, which is never offered further off.
const DEFENSIVE_RANGE: u32 = 5;
/// How many of the nearest targets get ready-made salvoes.
const MOST_TARGETS: usize = 5;

/// The tag of a mode that gets a ready-made salvo even if another mode would do more damage.
const ALTERNATIVE: &str = "alternative";

/// A shot that is legal by itself, and its prospects.
#[derive(Serialize, ToSchema)]
pub(crate) struct Opening {
    pub(crate) shot: Shot,
    range: u32,
    effective_range: u32,
    shift: u32,
    /// The target's shield that it would strike, if the target is a ship.
    shield: Shield,
    pub(crate) odds: Odds,
}

/// Whether, for all that the other sides know, a unit has a shot worth asking about.
pub(super) fn might_fire(battle: &Battle, unit: &Unit) -> bool {
    let is_near = |target: &&Unit| match target.ship {
        Some(_) => battle.impulse == IMPULSES || unit.range_to(target) <= WORTHWHILE_RANGE,
        None => unit.range_to(target) <= DEFENSIVE_RANGE,
    };
    let can_reach = |target: &Unit| {
        unit.weapons.iter().any(|mount| {
            mount.modes(battle).any(|mode| Solution::of(battle, unit, mount, mode, target).is_ok())
        })
    };
    unit.is_on_map() && !unit.weapons.is_empty() && battle.enemies_of(unit).filter(is_near).any(can_reach)
}

pub(super) fn openings(battle: &Battle, unit: &Unit) -> Vec<Opening> {
    let mut openings = Vec::new();
    for target in battle.enemies_of(unit) {
        for mount in unit.weapons.iter().filter(|mount| mount.bears_on(unit.bearing_of(target))) {
            for (mode, aim) in mount
                .modes(battle)
                .filter(|mode| mode.table.as_ref().is_some_and(|table| table.reaches(unit.range_to(target))))
                .flat_map(|mode| aims(mode, target).into_iter().map(move |aim| (mode, aim)))
            {
                let shot = Shot {
                    unit: unit.id,
                    weapon: mount.id,
                    target: target.id,
                    mode: Some(mode.id),
                    aim,
                    reserve: false,
                    extra: None,
                };
                let rehearse = |reserve| Shot { reserve, ..shot }.rehearse(&mut battle.clone());
                // Short of the power for the most extra, the most that it has the power for.
                let in_part = || {
                    let Extra { step, most, .. } = mode.extra.as_ref()?;
                    (1..most.buys(*step)).rev().find_map(|steps| {
                        let shot = Shot { reserve: true, extra: Some(*step * steps), ..shot };
                        shot.rehearse(&mut battle.clone()).ok()
                    })
                };
                let Some(aimed) = rehearse(false).or_else(|_| rehearse(true)).ok().or_else(in_part) else {
                    continue;
                };
                let reading = aimed.solution.reading;
                openings.push(Opening {
                    shot: aimed.shot,
                    range: reading.true_range,
                    effective_range: reading.effective_range,
                    shift: reading.shift,
                    shield: aimed.hit.shield,
                    odds: aimed.solution.odds(),
                });
            }
        }
    }
    openings
}

/// For each of the nearest targets: everything, everything with reserve power, and each kind of weapon.
pub(super) fn ready_made(battle: &Battle, openings: &[Opening]) -> Vec<(&'static str, Vec<Shot>)> {
    let mut useful: Vec<_> =
        openings.iter().filter(|opening| opening.odds.expected_hundredths() > 0).collect();
    useful.sort_by_key(|opening| opening.range);
    let targets = distinct(useful.iter().map(|opening| opening.shot.target));
    useful.sort_by_key(|opening| Reverse(opening.odds.expected_hundredths()));

    let kind =
        |shot: &Shot| Some((battle.unit(shot.unit)?.mount(shot.weapon).ok()?.kind, shot.mode, shot.aim));
    let is_alternative = |shot: &Shot| {
        let mode = kind(shot).and_then(|(weapon, mode, _)| Weapon::find(weapon).ok()?.mode(mode?).ok());
        mode.is_some_and(|mode| mode.is(ALTERNATIVE))
    };
    let mut salvoes = Vec::new();
    for target in targets.into_iter().take(MOST_TARGETS) {
        let shots = || useful.iter().map(|opening| opening.shot).filter(move |shot| shot.target == target);
        let unaided = || shots().filter(|shot| !shot.reserve);
        if battle.unit(target).is_some_and(|target| target.ship.is_some()) {
            salvoes.push(("salvoes", salvo(battle, unaided(), usize::MAX)));
            salvoes.push(("salvoes", salvo(battle, shots(), usize::MAX)));
            let full = salvo(battle, unaided(), usize::MAX);
            for wanted in distinct(full.iter().map(kind)) {
                salvoes.push(("weapons", full.iter().copied().filter(|shot| kind(shot) == wanted).collect()));
            }
            for wanted in distinct(unaided().filter(is_alternative).map(|shot| kind(&shot))) {
                salvoes.push((
                    "weapons",
                    salvo(battle, unaided().filter(|shot| kind(shot) == wanted), usize::MAX),
                ));
            }
        } else {
            for wanted in distinct(unaided().map(|shot| kind(&shot))) {
                salvoes.push(("defence", salvo(battle, unaided().filter(|shot| kind(shot) == wanted), 2)));
            }
        }
    }
    salvoes
}

/// Makes each shot as often as it can be made, up to `most` in all.
fn salvo(battle: &Battle, shots: impl Iterator<Item = Shot>, most: usize) -> Vec<Shot> {
    let (mut scratch, mut made) = (battle.clone(), Vec::new());
    for shot in shots {
        while made.len() < most && shot.rehearse(&mut scratch).is_ok() {
            made.push(shot);
        }
    }
    // A stable sort, so that a unit's shots draw on its capacitor in the order that was rehearsed.
    made.sort_by_key(|shot| shot.unit);
    made
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
