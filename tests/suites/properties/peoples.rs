//! Any people of the fleet game can fight any other.

use std::collections::BTreeMap;

use chrono::DateTime;
use serde_json::json;
use umpire_domain::{Creation, Source, read};

use crate::bots::Bots;

const MOST_COMMANDS: u32 = 2_000;

/// Each people, with a small ship and a large one.
pub const PEOPLES: [(&str, [&str; 2]); 9] = [
    ("Andromedans", ["mote-satellite", "interloper-mothership"]),
    ("Carnivons", ["carnivon-destroyer", "carnivon-cruiser"]),
    ("Flivver", ["dragonfly-destroyer", "hawkmoth-cruiser"]),
    ("Frax", ["frax-destroyer", "frax-submarine"]),
    ("Jindarians", ["jindarian-frigate", "jindarian-cruiser"]),
    ("Nicozians", ["gimlet-frigate", "wimble-cruiser"]),
    ("Paravians", ["paravian-destroyer", "paravian-cruiser"]),
    ("Souldra", ["haunt-frigate", "wight-cruiser"]),
    ("Vudar", ["corposant-frigate", "levin-cruiser"]),
];

/// One people fights itself and each later one, for a turn at close range. The seed picks the ships.
pub fn fight(people: usize, seed: u64) {
    for (enemy, (_, theirs)) in PEOPLES.iter().enumerate().skip(people) {
        let pick = seed as usize + people + enemy;
        let designs = [PEOPLES[people].1[pick % 2], theirs[pick / 2 % 2]];
        let mut bots = duel(designs, seed * 100 + (people * 10 + enemy) as u64);
        bots.play_for(MOST_COMMANDS);
        assert!(!bots.is_running(), "{designs:?} fight on after {MOST_COMMANDS} commands");
    }
}

fn duel([blue, red]: [&str; 2], seed: u64) -> Bots {
    let ship = |side: &str, design: &str, r: i32, facing: &str| {
        let hex = json!({ "q": 0, "r": r });
        json!({ "id": side, "side": side, "design": design, "hex": hex, "facing": facing, "readiness": 3 })
    };
    let (sides, ships) =
        (json!([{ "id": "blue" }, { "id": "red" }]), [ship("blue", blue, 0, "A"), ship("red", red, -5, "D")]);
    let setup = read(&json!({ "ruleset": "fleet", "turns": 1, "sides": sides, "ships": ships })).unwrap();
    Bots::seat(seed, |keys| {
        Creation::default()
            .begin(Source::Setup(&setup), &BTreeMap::new(), keys, DateTime::UNIX_EPOCH)
            .unwrap()
    })
}
