//! Shuttles that seek a target without a pilot: suicide shuttles (`fleet.shuttle.suicide`) and
//! scatter-packs (`fleet.shuttle.scatter-pack`).

use super::load::{self, Sortie};
use super::{Cargo, Event, craft, hangar};
use crate::core::movement::Manoeuvre;
use crate::core::weapons::shift;
use crate::core::{damage, seekers, unit};
use crate::prelude::*;

const SUICIDE: RuleId = rule!("fleet.shuttle.suicide");
const SCATTER_PACK: RuleId = rule!("fleet.shuttle.scatter-pack");
pub(crate) const MOST_DRONES: usize = 6;
/// In each turn of arming.
pub(super) const MOST_WARHEAD_POWER: u32 = 3;
const TURNS_OF_ARMING: u32 = 3;

/// The energy line that arms the shuttle in a berth.
pub(crate) fn line(berth: u32) -> LineId {
    LineId::of("suicide-shuttle", berth)
}

pub(crate) fn energy_lines(unit: &Unit, lines: &mut Vec<EnergyLine>) {
    let mut is_first = true;
    for berth in unit.systems.shuttle.hangar.convertible() {
        let most = Energy::points(MOST_WARHEAD_POWER);
        let line = EnergyLine::new(line(berth.id), SUICIDE, PowerKind::Warp, most).in_steps_of(Energy::ONE);
        match unit.sealed.systems.shuttle.cargo(berth.id) {
            None => {
                lines.push(line.featured(most, std::mem::take(&mut is_first) && hangar::is_carrier(unit)))
            }
            Some(Cargo::SuicideBomb { turns_left: 1.., .. }) => lines.push(line.routine()),
            Some(_) => {}
        }
    }
}

/// Puts an allocation's power into the bombs. One that is part armed, and gets none, is lost.
pub(crate) fn allocated(unit: &Unit, secrets: &mut Secrets) {
    for berth in unit.systems.shuttle.hangar.convertible() {
        let paid = unit.sealed.line(line(berth.id)).floor();
        let (power, turns_left) = match unit.sealed.systems.shuttle.cargo(berth.id) {
            None if paid > 0 => (0, TURNS_OF_ARMING),
            Some(&Cargo::SuicideBomb { power, turns_left }) if turns_left > 0 => (power, turns_left),
            _ => continue,
        };
        let bomb = Cargo::SuicideBomb { power: power + paid, turns_left: turns_left - 1 };
        load::tell(secrets, SUICIDE, unit, berth.id, (paid > 0).then_some(bomb));
    }
}

/// Refuses unless a ship could guide a shuttle in `hex` to a target. It takes no control channel.
pub(super) fn check_guidance(battle: &Battle, ship: &Unit, hex: Hex, target: &Unit) -> Legality {
    seekers::check_control(battle, ship, hex, target, 0)
}

/// What a shuttle is flying at, for as long as its ship guides it.
fn quarry<'a>(battle: &'a Battle, unit: &Unit) -> Option<&'a Unit> {
    let target = battle.find(unit.sealed.systems.shuttle.sortie.target?).ok()?;
    let (home, target) = (battle.find(craft(unit)?.home).ok()?, battle.lure_of(target));
    check_guidance(battle, home, unit.hex, target).is_ok().then_some(target)
}

/// The move of a shuttle that has no pilot, whatever its orders.
pub(crate) fn imposed_move(battle: &Battle, unit: &Unit) -> Option<Manoeuvre> {
    let pursuit = || quarry(battle, unit).map(|target| seekers::pursue(battle, unit, target));
    load::check_manned(unit).is_err().then(|| pursuit().unwrap_or_default())
}

/// Every suicide shuttle that has reached its target explodes on it.
pub(crate) fn strike(play: &mut Play<'_>) -> Step {
    let (battle, mut hits) = (play.state().clone(), Vec::new());
    for unit in battle.on_map() {
        let Some(Cargo::SuicideBomb { power, .. }) = unit.sealed.systems.shuttle.sortie.cargo else {
            continue;
        };
        let Some(target) = quarry(&battle, unit).filter(|target| target.hex == unit.hex) else { continue };
        let aim = Aim { attacker: unit, target, mode: None, true_range: 0 };
        let jamming = battle.jamming(&aim, 0);
        let (shift, warhead) = (shift(&jamming), 2 * power);
        let roll =
            if shift > 0 { Some(play.roll(1, 6, format_args!("the warhead of {unit}"))?) } else { None };
        let damage = seekers::jammed(warhead, roll.unwrap_or(0), shift);
        let struck = Event::SuicideShuttleStruck {
            unit: unit.id,
            target: target.id,
            warhead,
            jamming,
            shift,
            roll,
            damage,
        };
        play.emit(SUICIDE, struck);
        let mut hit = Hit::on(&battle, target, unit, SUICIDE, damage);
        if damage > 0 {
            damage::on_hit(play, &mut hit)?;
        }
        hits.push(hit);
    }
    damage::strike(play, hits)
}

/// Every scatter-pack that has flown long enough, and is near enough, lets its drones go.
pub(crate) fn scatter(play: &mut Play<'_>) {
    for unit in play.state().snapshots(|unit| unit.sealed.systems.shuttle.sortie.opens_at.is_some()) {
        let battle = play.state();
        let Sortie {
            cargo: Some(Cargo::ScatterPack { drones }),
            target: Some(target),
            opens_at: Some(range),
        } = &unit.sealed.systems.shuttle.sortie
        else {
            continue;
        };
        let is_near = quarry(battle, &unit).is_some_and(|quarry| unit.range_to(quarry) <= *range);
        let craft =
            craft(&unit).filter(|craft| is_near && !battle.is_within(QUARTER_TURN, Some(craft.since)));
        let Some(craft) = craft else { continue };
        for &drone in drones {
            seekers::release(play, SCATTER_PACK, &unit, craft.home, drone, *target);
        }
        unit::remove(play, SCATTER_PACK, unit.id, Fate::Spent, "was a scatter-pack, and is spent");
    }
}
