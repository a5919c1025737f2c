//! Every shot that a unit could make, for a fire prompt's options.
//!
//! These are the checks of [`Shot::rehearse`], sorted so that none is made twice: those of a weapon once for all
//! targets, and those of a target once for all the weapons that are alike.

use umpire_kernel::Odds;

use super::Mode;
use super::kind::Extra;
use super::shot::{Shot, Solution, aims};
use super::table::FireTable;
use crate::prelude::*;

/// A shot that is legal by itself, and its prospects.
#[derive(Serialize, ToSchema)]
#[schema(as = Opening)]
pub(crate) struct LegalShot {
    pub(crate) shot: Shot,
    /// The unit's other weapons of which all this holds too. Any may take the place of the shot's `weapon`.
    other_weapons: Vec<MountId>,
    pub(super) range: u32,
    effective_range: u32,
    shift: u32,
    /// The target's shield that it would strike, if the target is a ship.
    shield: Shield,
    pub(crate) odds: Odds,
}

impl LegalShot {
    /// One for each of its weapons.
    pub(crate) fn shots(&self) -> impl Iterator<Item = Shot> {
        std::iter::once(self.shot)
            .chain(self.other_weapons.iter().map(|&weapon| Shot { weapon, ..self.shot }))
    }
}

/// Weapons that can fire in the same mode, with the same power.
struct Battery<'a> {
    mounts: Vec<&'a Mount>,
    mode: &'static Mode,
    table: &'static FireTable,
    power: Power,
}

#[derive(Clone, Copy, PartialEq)]
struct Power {
    reserve: bool,
    /// As a shot asks for it.
    extra: Option<Energy>,
    /// As it comes to.
    total_extra: Energy,
}

/// Each way in which a weapon could fire at some target now, for all that the other sides know.
pub(super) fn ready<'a>(
    battle: &'a Battle,
    unit: &'a Unit,
) -> impl Iterator<Item = (&'a Mount, &'static Mode, &'static FireTable)> {
    let intact = unit.weapons.iter().filter(|mount| mount.check_intact(unit).is_ok());
    intact
        .flat_map(|mount| {
            mount.modes(battle).filter_map(move |mode| Some((mount, mode, mode.table.as_ref()?)))
        })
        .filter(|(mount, mode, _)| !mode.is(Tag::Area) && mount.check_rate(battle, unit, mode).is_ok())
}

/// What it has; or else with reserve power; or else, short of that for the most extra, the most that it can pay for.
fn power(unit: &Unit, mount: &Mount, mode: &Mode) -> Option<Power> {
    let in_part = mode.extra.iter().flat_map(|Extra { step, most, .. }| {
        (1..most.buys(*step)).rev().map(|steps| (true, Some(*step * steps)))
    });
    [(false, None), (true, None)].into_iter().chain(in_part).find_map(|(reserve, extra)| {
        let shot = Shot { extra, ..Shot::plain(unit.id, mount.id, unit.id, Some(mode.id), reserve) };
        shot.supply(unit, mount, mode).ok().map(|(.., total_extra)| Power { reserve, extra, total_extra })
    })
}

fn batteries<'a>(battle: &'a Battle, unit: &'a Unit) -> Vec<Battery<'a>> {
    let mut batteries: Vec<Battery<'_>> = Vec::new();
    for (mount, mode, table) in ready(battle, unit) {
        let Some(power) = power(unit, mount, mode) else { continue };
        match batteries.iter_mut().find(|battery| std::ptr::eq(battery.mode, mode) && battery.power == power)
        {
            Some(battery) => battery.mounts.push(mount),
            None => batteries.push(Battery { mounts: vec![mount], mode, table, power }),
        }
    }
    batteries
}

pub(super) fn legal_shots(battle: &Battle, unit: &Unit) -> Vec<LegalShot> {
    let (batteries, mut legal_shots) = (batteries(battle, unit), Vec::new());
    for target in battle.enemies_of(unit).filter(|_| unit.is_on_map() && !batteries.is_empty()) {
        let (bearing, range) = (unit.bearing_of(target), unit.range_to(target));
        for &Battery { ref mounts, mode, table, power } in
            batteries.iter().filter(|it| it.table.reaches(range))
        {
            let mut mounts = mounts.iter().filter(|mount| mount.covers(bearing, range));
            let Some(mount) = mounts.next() else { continue };
            let Ok(mut solution) = Solution::in_arc(battle, unit, &mount.name, mode, table, target) else {
                continue;
            };

            solution.reading.energy += power.total_extra;
            let shot = Shot::plain(unit.id, mount.id, target.id, Some(mode.id), power.reserve);
            legal_shots.extend(aims(mode, target).into_iter().map(|aim| LegalShot {
                shot: Shot { aim, extra: power.extra, ..shot },
                other_weapons: mounts.clone().map(|mount| mount.id).collect(),
                range,
                effective_range: solution.reading.effective_range,
                shift: solution.reading.shift,
                shield: battle.shield_facing(target, unit).0,
                odds: solution.odds(),
            }));
        }
    }
    legal_shots
}
