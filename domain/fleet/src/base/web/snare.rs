//! Getting caught in web and free of it (`fleet.web.caught`), and hitting it hard (`fleet.web.shock`).

use super::generator::is_spinner;
use super::{Event, strength};
use crate::base::high_energy_turn;
use crate::base::terrain::head_on;
use crate::core::clock::{IMPULSES, moves_in};
use crate::core::damage;
use crate::prelude::*;

const CAUGHT: RuleId = rule!("fleet.web.caught");
const SHOCK: RuleId = rule!("fleet.web.shock");
/// The least speed and strength that make a shock.
const SHOCK_FROM: u32 = 12;

pub(super) fn still_counts(effort: Moment, now: Moment) -> bool {
    now.since(effort) < IMPULSES
}

/// Catches a unit that has just entered a hex, if there is web in it.
pub(super) fn catch(play: &mut Play<'_>, unit: &Unit) -> Step {
    let strength = strength(play.state(), unit.hex);
    if strength == 0 || is_spinner(unit) {
        return Ok(());
    }
    play.emit(CAUGHT, Event::CaughtInWeb { unit: unit.id, strength });
    crate::base::cloak::expose(play, unit.id, CAUGHT);
    let Some(damage) = strength.min(unit.speed).checked_sub(SHOCK_FROM) else { return Ok(()) };
    damage::strike(play, vec![head_on(unit, SHOCK, damage)])?;
    if let Some(unit) = play.state().snapshot(unit.id)
        && let Some(ship) = &unit.ship
    {
        let rating = high_energy_turn::breakdown_rating(&unit, ship);
        let roll = play.roll(1, 6, format_args!("the shock of the web to {unit}"))?;
        play.emit(SHOCK, Event::WebShockRolled { ship: unit.id, roll, rating });
        if u32::from(roll) >= rating {
            high_energy_turn::break_down(play, &unit)?;
        }
    }
    Ok(())
}

/// Spends the moves of caught units on the web, and frees those that have spent enough.
pub(crate) fn struggle(play: &mut Play<'_>) {
    for unit in play.state().snapshots(|unit| unit.systems.web.caught) {
        let battle = play.state();
        let strains = moves_in(battle.impulse, unit.speed) && !battle.has_just_moved(&unit);
        let earlier = unit.systems.web.efforts.iter().filter(|&&effort| still_counts(effort, battle.now()));
        let is_free = earlier.count() + usize::from(strains) >= strength(battle, unit.hex) as usize;
        if strains {
            play.emit(CAUGHT, Event::StrainedAtWeb { unit: unit.id });
        }
        if is_free {
            play.emit(CAUGHT, Event::FreedFromWeb { unit: unit.id });
        }
    }
}
