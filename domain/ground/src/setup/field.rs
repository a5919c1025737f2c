//! Checks where a battle is fought: its map, or its ship.

use std::collections::BTreeSet;

use umpire_kernel::hex::Hex;
use umpire_kernel::wire::unknown;
use umpire_kernel::{Flaws, Refusal, Side, check_id};

use super::BOUNDS;
use crate::charts::{Charts, TerrainId};
use crate::map::Map;
use crate::shipboard::Ship;

const LARGEST_RADIUS: u8 = 30;
const MOST_FEATURES: usize = 64;
const MOST_HEXES_A_FEATURE: usize = 1000;
const MOST_OBJECTIVES: usize = 16;
const MOST_SYSTEMS: usize = 16;

pub(super) fn check_map(map: &Map, charts: &Charts, flaws: &mut Flaws) {
    flaws.check("map.radius", BOUNDS.within(map.radius, 1..=LARGEST_RADIUS, "A map's radius"));
    flaws.check("map.terrain", check_terrain(map.terrain, charts));
    let mut covered = BTreeSet::new();
    for (field, feature) in BOUNDS.limited(&map.features, MOST_FEATURES, "map.features", flaws) {
        flaws.check(format!("{field}.terrain"), check_terrain(feature.terrain, charts));
        for (field, &hex) in
            BOUNDS.limited(&feature.hexes, MOST_HEXES_A_FEATURE, &format!("{field}.hexes"), flaws)
        {
            flaws.check(field, check_hex(map, hex, &mut covered));
        }
    }
    let mut objectives = BTreeSet::new();
    for (field, &hex) in BOUNDS.limited(&map.objectives, MOST_OBJECTIVES, "map.objectives", flaws) {
        flaws.check(field, check_hex(map, hex, &mut objectives));
    }
}

fn check_terrain(id: TerrainId, charts: &Charts) -> Result<(), Refusal> {
    let known: Vec<_> = charts.terrain.iter().map(|terrain| terrain.id).collect();
    require!(
        known.contains(&id),
        "ground.terrain",
        "On the charts {}",
        unknown("terrain", id.as_ref(), known)
    );
    Ok(())
}

fn check_hex(map: &Map, hex: Hex, earlier: &mut BTreeSet<Hex>) -> Result<(), Refusal> {
    require!(earlier.insert(hex), "ground.setup", "{hex} is listed twice");
    map.check_contains(hex)
}

pub(super) fn check_ship(ship: &Ship, sides: &[Side], flaws: &mut Flaws) {
    if sides.iter().all(|side| side.id != ship.side) {
        let unknown = unknown("side", ship.side.as_ref(), sides.iter().map(|side| side.id));
        flaws.add("ship.side", refusal!("ground.shipboard", "A ship belongs to a side, and {unknown}"));
    }
    if ship.systems.is_empty() {
        flaws.add("ship.systems", refusal!("ground.hit-and-run", "A ship has at least one system to raid"));
    }
    let systems = BOUNDS.limited(&ship.systems, MOST_SYSTEMS, "ship.systems", flaws);
    for (index, (field, system)) in systems.into_iter().enumerate() {
        flaws.check(field, check_id(system, &ship.systems[..index]));
    }
}
