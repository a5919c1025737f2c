//! Every move that a unit could make, and the few that are worth offering ready-made.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Menu, Modifier, UnitId};

use super::MoveUnit;
use super::pace::{Leg, Pace};
use crate::charts::{Delivery, WeaponId};
use crate::posture::Cover;
use crate::unit::Unit;
use crate::{Battle, Options, transport};

/// How many ways of closing with the enemy are offered.
const APPROACHES: usize = 2;
/// An enemy nearer than this is one to fall back from.
const NEAR: u32 = 3;

type Reach = BTreeMap<Hex, Leg>;

/// Where the unit whose turn it is can go. It can always stay where it is.
#[derive(Serialize, ToSchema)]
pub(crate) struct MoveOptions {
    pub(crate) unit: UnitId,
    /// Its movement points.
    allowance: u32,
    /// What went into the allowance.
    modifiers: Vec<Modifier>,
    reach: Vec<Leg>,
    /// The carriers that it can get into.
    board: Vec<UnitId>,
    /// Whether it can get out of its carrier.
    disembark: bool,
}

pub(super) fn offer(battle: &Battle, unit: &Unit) -> Menu<MoveUnit, Battle> {
    let pace = Pace::of(battle, unit).ok();
    let reach = pace.as_ref().map(Pace::reach).unwrap_or_default();
    let board = battle.ids(|carrier| transport::check_boarding(battle, unit, carrier).is_ok());
    let disembark = transport::check_leaving(battle, unit).is_ok();

    let stay = MoveUnit { unit: Some(unit.id), ..MoveUnit::default() };
    let ends = pace.as_ref().map(|pace| destinations(battle, unit, pace.start, &reach)).unwrap_or_default();
    let march = |(group, hex)| (group, MoveUnit { path: path_to(hex, &reach), ..stay.clone() });
    let rides = board.iter().map(|&carrier| ("transport", MoveUnit { board: Some(carrier), ..stay.clone() }));
    let exit = disembark.then(|| ("transport", MoveUnit { disembark, ..stay.clone() }));
    let choices = ends.into_iter().map(march).chain(rides).chain(exit).collect();

    let (allowance, modifiers) = pace.map(|pace| (pace.allowance, pace.modifiers)).unwrap_or_default();
    let reach = reach.into_values().collect();
    let options = MoveOptions { unit: unit.id, allowance, modifiers, reach, board, disembark };
    Menu { choices, options: Some(Options::MoveUnit(options)) }
}

fn path_to(end: Hex, reach: &Reach) -> Vec<Hex> {
    let legs = std::iter::successors(reach.get(&end), |leg| reach.get(&leg.from));
    let mut path: Vec<_> = legs.map(|leg| leg.hex).collect();
    path.reverse();
    path
}

/// The best hex to end in for each thing that a player might want.
fn destinations(battle: &Battle, unit: &Unit, start: Hex, reach: &Reach) -> Vec<(&'static str, Hex)> {
    let enemies: Vec<_> = battle.enemies_of(unit.side).filter_map(Unit::hex).collect();
    let gap = |hex: Hex| enemies.iter().map(|enemy| enemy.distance(hex)).min().unwrap_or(0);
    let cover = |hex: Hex| if unit.flies() { Cover::None } else { battle.landscape.cover(hex) };
    let mut ends: Vec<_> = reach.values().filter(|leg| leg.can_stop).collect();
    ends.sort_by_cached_key(|leg| (gap(leg.hex), Reverse(cover(leg.hex)), leg.cost));
    let ends = || ends.iter().map(|leg| leg.hex);

    let mut found = Vec::new();
    if !is_rear_guard(battle, unit) {
        let closer = ends().take(APPROACHES).filter(|&hex| gap(hex) <= gap(start));
        found.extend(closer.map(|hex| ("close", hex)));
        for &objective in &battle.landscape.map.objectives {
            let nearer = ends().filter(|hex| hex.distance(objective) < start.distance(objective));
            found.extend(nearer.min_by_key(|hex| hex.distance(objective)).map(|hex| ("objective", hex)));
        }
    }
    found.extend(ends().find(|&hex| cover(hex) > cover(start)).map(|hex| ("cover", hex)));
    if gap(start) < NEAR {
        let away = ends().filter(|&hex| gap(hex) > gap(start));
        found.extend(away.min_by_key(|&hex| gap(hex).abs_diff(NEAR)).map(|hex| ("fall-back", hex)));
    }
    found
}

/// Whether a unit gains nothing by going forward: it carries nobody, and has only long guns.
fn is_rear_guard(battle: &Battle, unit: &Unit) -> bool {
    let is_long = |&weapon: &WeaponId| {
        let delivery = battle.charts().delivery(weapon);
        matches!(delivery, Some(Delivery::Artillery { .. } | Delivery::Direct { anti_aircraft: true, .. }))
    };
    unit.vehicle().is_some_and(|it| it.design.carries == 0 && it.design.weapons.iter().all(is_long))
}
