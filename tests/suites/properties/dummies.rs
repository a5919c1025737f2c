//! In Battle Rider, a dummy and a real task force look the same until a lock tells them apart.
//!
//! Two games differ only in which of two counters holds a side's ships. That side moves both alike, and
//! its enemy plays at random. Whatever the enemy or a spectator can ask for must be the same in both.

use std::collections::BTreeMap;

use chrono::DateTime;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use umpire_domain::{Body, Command, Creation, DiceMode, SeatId, Source, Viewer, read, scenarios};

use crate::bots::{Bots, json};
use crate::secrecy::{assert_alike, reads_the_same};

pub struct Swap {
    pub scenario: &'static str,
    pub keeper: &'static str,
    enemy: &'static str,
    /// The real counter and the dummy.
    counters: [&'static str; 2],
    /// Its ships with folding arrays, which must be folded before it can move.
    arrays: &'static [&'static str],
}

pub const SWAPS: [Swap; 3] = [
    Swap {
        scenario: "meeting",
        keeper: "crown",
        enemy: "league",
        counters: ["amber", "beryl"],
        arrays: &["regent"],
    },
    Swap {
        scenario: "meeting",
        keeper: "league",
        enemy: "crown",
        counters: ["rowan", "thorn"],
        arrays: &["shepherd"],
    },
    Swap {
        scenario: "ambush",
        keeper: "hunters",
        enemy: "convoy",
        counters: ["dusk", "ember"],
        arrays: &["shrike"],
    },
];

const SEEDS: u64 = 4;

pub fn look_real(swap: &Swap) {
    for dice in [DiceMode::Fair, DiceMode::Entered] {
        let longest = (1..=SEEDS).map(|seed| swap.turns_alike(seed, dice)).max();
        assert!(longest >= Some(2), "with {dice:?} dice no swap stayed secret for a whole turn");
    }
}

impl Swap {
    fn setup(&self) -> Value {
        json(&scenarios().iter().find(|scenario| scenario.id == self.scenario).unwrap().setup)
    }

    fn swapped(&self) -> Value {
        let (mut setup, [real, dummy]) = (self.setup(), self.counters);
        for ship in setup["ships"].as_array_mut().unwrap().iter_mut().filter(|ship| ship["force"] == real) {
            ship["force"] = dummy.into();
        }
        for force in setup["forces"].as_array_mut().unwrap().iter_mut().filter(|force| force["id"] == dummy) {
            force["size"] = Value::Null;
        }
        setup
    }

    /// Plays both games, and gives the turn in which they were first told apart.
    fn turns_alike(&self, seed: u64, dice: DiceMode) -> u32 {
        let [mut one, mut other] = [self.setup(), self.swapped()].map(|setup| {
            let (mut creation, setup) = (Creation::default(), read(&setup).unwrap());
            creation.dice = dice;
            let begin = |keys: &_| {
                creation.begin(Source::Setup(&setup), &BTreeMap::new(), keys, DateTime::UNIX_EPOCH)
            };
            Bots::seat(seed, |keys| begin(keys).unwrap())
        });
        let enemy: SeatId = self.enemy.parse().unwrap();
        let (outsiders, mut read_to) = ([one.game.now().viewer(Some(enemy)), Viewer::Spectator], 0);
        while one.is_running() {
            let (ours, theirs) = (&one.game.bodies()[read_to..], &other.game.bodies()[read_to..]);
            if !outsiders.iter().all(|&viewer| reads_the_same(viewer, ours, theirs)) {
                assert!(
                    self.is_shown_up(ours) || self.is_shown_up(theirs),
                    "something but a lock told: {ours:?}"
                );
                break;
            }
            read_to += ours.len();
            outsiders.iter().for_each(|&viewer| assert_alike(viewer, &one, &other));
            for probe in self.probes() {
                assert_eq!(one.game.preview(enemy, &probe), other.game.preview(enemy, &probe));
            }
            let (seat, command) = self.next_command(&mut one);
            one.send(seat, &command).unwrap();
            other.send(seat, &command).unwrap();
        }
        one.game.now().turn()
    }

    /// Whether the referee has rolled a lock on one of the two counters.
    fn is_shown_up(&self, bodies: &[Body]) -> bool {
        let is_lock = |event: &Value| {
            event["type"] == "lock_attempted"
                && self.counters.iter().any(|counter| event["target"] == *counter)
                && event["attempt"]["result"] != "failure"
        };
        let secrets = |body: &Body| json(body)["event"]["secrets"].as_array().cloned().unwrap_or_default();
        bodies.iter().flat_map(secrets).any(|secret| is_lock(&secret["event"]))
    }

    fn next_command(&self, bots: &mut Bots) -> (SeatId, Command) {
        let (seat, choices) = bots.asked();
        if seat.as_ref() != self.keeper {
            return (seat, choices.choose(&mut bots.random).unwrap().command.clone());
        }
        let forces =
            self.counters.map(|force| json!({ "force": force, "thrust": { "q": 0, "r": 1 }, "evasion": 1 }));
        let ships: Vec<_> =
            self.arrays.iter().map(|ship| json!({ "ship": ship, "unfolded": false })).collect();
        let jink = read(&json!({ "type": "order_task_forces", "forces": forces, "ships": ships })).unwrap();
        let is_moving = json(&choices[0].command)["type"] == "order_task_forces";
        (seat, if is_moving { jink } else { choices[0].command.clone() })
    }

    /// Orders in which the enemy names the two counters and the ships that they may hold.
    fn probes(&self) -> Vec<Command> {
        let setup = self.setup();
        let ids = |list: &str| setup[list].as_array().unwrap().iter().map(|item| &item["id"]);
        // In these scenarios the sides' counters and ships are listed one side after the other.
        let ends = |list| [ids(list).next().unwrap(), ids(list).next_back().unwrap()];
        let mut probes = Vec::new();
        for target in self.counters.iter().chain(self.arrays) {
            for (force, ship) in ends("forces").into_iter().zip(ends("ships")) {
                probes.extend([
                    json!({ "type": "deploy_task_forces", "forces": [{ "force": force, "ships": [target] }] }),
                    json!({ "type": "order_task_forces", "forces": [{ "force": force, "intercept": target }] }),
                    json!({ "type": "order_task_forces", "merges": [{ "force": target, "into": force }] }),
                    json!({ "type": "order_task_forces", "ships": [{ "ship": ship, "dock": target }] }),
                    json!({ "type": "fire_batteries", "shots": [{ "ship": ship, "battery": "lasers", "target": target }] }),
                ]);
            }
        }
        probes.iter().map(|probe| read(probe).unwrap()).collect()
    }
}
