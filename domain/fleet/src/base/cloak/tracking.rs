//! Keeping a lock-on to a cloaked ship (`fleet.cloak.keeping-lock-on`), and gaining a new one
//! (`fleet.cloak.gaining-lock-on`).

use super::{Event, State, is_cloaked};
use crate::base::erratic;
use crate::core::seekers::{Flight, SeekerCloak, SeekerKind};
use crate::core::unit::{self, Sealed};
use crate::core::{targeting, weapons};
use crate::prelude::*;

/// The longest true range for each range factor, from -1 up.
const RANGES: [u32; 7] = [0, 4, 10, 15, 20, 30, 40];
/// The highest manoeuvre rate for each speed factor, from 0 up. A rate of 0 has a factor of -2.
const RATES: [u32; 6] = [4, 8, 12, 15, 17, 18];
/// The sensor rating of anything that is not a ship.
const SMALL_SENSOR: u32 = 6;

fn range_factor(range: u32) -> i32 {
    RANGES.iter().map(|&longest| i32::from(range > longest)).sum::<i32>() - 1
}

fn speed_factor(rate: u32) -> i32 {
    if rate == 0 { -2 } else { RATES.iter().map(|&highest| i32::from(rate > highest)).sum() }
}

/// A seeker that has not yet rolled for itself goes by its launcher.
pub(super) fn holds_lock_on(unit: &Unit, target: &Unit) -> bool {
    let State { exposed, lock_ons, .. } = &target.systems.cloak;
    let launchers = || lock_ons.get(&unit.seeker.as_ref()?.launcher);
    *exposed || lock_ons.get(&unit.id).or_else(launchers) == Some(&true)
}

/// The cloak of a seeker that is flying cloaked.
pub(crate) fn of_seeker(unit: &Unit) -> Option<&'static SeekerCloak> {
    let payload = unit.sealed.payload.as_ref().filter(|_| is_cloaked(unit))?;
    SeekerKind::find(payload.kind).ok()?.cloak.as_ref()
}

/// The terms of the highest die that gives a lock-on.
fn terms(battle: &Battle, unit: &Unit, target: &Unit, rule: &RuleId, keeping: bool) -> Vec<Modifier> {
    // The roll is public, so it must not depend on what kind of seeker makes it.
    let attacker = &Unit { sealed: Sealed::default(), ..unit.clone() };
    let (range, rate) = (unit.range_to(target), erratic::manoeuvre_rate(target));
    let aim = Aim { attacker, target, mode: None, true_range: range };
    let jamming = targeting::jamming_terms(battle, &aim, range);
    let sensor = unit.ship.as_ref().map_or(SMALL_SENSOR, |ship| ship.rating(BoxKind::Sensor));
    let term = |reason: &str, value| Modifier::new(rule.clone(), reason, value);
    let speed = of_seeker(target)
        .map(|it| Modifier::new(it.rule.clone(), format!("speed factor of {}", it.name), it.speed_factor));
    vec![
        term("sensor rating", sensor.cast_signed()),
        term("electronic warfare", -weapons::shift(&jamming).cast_signed()),
        term(&format!("range {range}"), -range_factor(range)),
        speed.unwrap_or_else(|| term(&format!("manoeuvre rate {rate}"), speed_factor(rate))),
        term("cloak", if keeping { -4 } else { -10 }),
    ]
}

/// Each enemy rolls to keep its lock-on, and each enemy ship that has none to gain one. If the ship
/// `was_in_view` until now, all of them have one to keep.
pub(super) fn roll_all(play: &mut Play<'_>, ship: UnitId, was_in_view: bool) -> Step {
    let Some(target) = play.state().snapshot(ship) else { return Ok(()) };
    let mut uncloaked = Unit::clone(&target);
    uncloaked.systems.cloak = State::default();
    if target.systems.cloak.exposed {
        play.emit(rule!("fleet.cloak.exposure"), Event::CloakRestored { ship });
    }
    for unit in play.state().snapshots(|unit| unit.side != target.side) {
        let keeping = was_in_view || holds_lock_on(&unit, &target);
        if !keeping && unit.ship.is_none() {
            continue;
        }
        let rule =
            if keeping { rule!("fleet.cloak.keeping-lock-on") } else { rule!("fleet.cloak.gaining-lock-on") };
        let modifiers = if play.state().has_lock_on(&unit, &uncloaked) {
            terms(play.state(), &unit, &target, &rule, keeping)
        } else {
            vec![Modifier::new(rule!("fleet.lock-on"), "no lock-on even without the cloak", 0)]
        };
        let needed = Modifier::total(&modifiers);
        let purpose = format!("{unit} to track {target}");
        let roll = (1..6).contains(&needed).then(|| play.roll(1, 6, purpose)).transpose()?;
        let locked = i32::from(roll.unwrap_or(1)) <= needed;
        play.emit(rule, Event::CloakTracked { ship, unit: unit.id, modifiers, roll, locked });
    }
    Ok(())
}

/// Removes the seekers that are after a cloaked ship and are guided by no lock-on.
pub(super) fn shake_off_seekers(play: &mut Play<'_>, ship: UnitId) {
    let battle = play.state();
    let is_lost = |unit: &Unit| {
        let Some(flight) = Flight::of(battle, unit) else { return false };
        let controller = flight.seeker.controller.and_then(|id| battle.unit(id));
        let guide = controller.filter(|_| flight.needs_control()).unwrap_or(unit);
        flight
            .target
            .is_some_and(|target| target.id == ship && is_cloaked(target) && !holds_lock_on(guide, target))
    };
    for seeker in battle.snapshots(is_lost) {
        unit::remove(play, rule!("fleet.cloak.seekers"), seeker.id, Fate::Spent, "loses its cloaked target");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factors_change_where_the_tables_do() {
        let ranges = [0, 1, 4, 5, 10, 11, 15, 16, 20, 21, 30, 31, 40, 41];
        assert_eq!(ranges.map(range_factor), [-1, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6]);
        let rates = [0, 1, 4, 5, 8, 9, 12, 13, 15, 16, 17, 18, 19];
        assert_eq!(rates.map(speed_factor), [-2, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6]);
    }
}
