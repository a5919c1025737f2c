//! Bots that play at random reach the rules that their scenarios are there to show.

use std::collections::BTreeMap;

use umpire_domain::{DiceMode, Standing, rules, scenarios};

use crate::bots::Bots;

const RULESET: &str = "battle-rider";
const SEEDS: u64 = 3;

pub fn every_rule_of_the_supplement() {
    let mut cited = BTreeMap::new();
    for scenario in scenarios().iter().filter(|scenario| scenario.ruleset == RULESET) {
        for seed in 1..=SEEDS {
            let mut bots = Bots::start(scenario, seed, DiceMode::Fair);
            bots.play_for(1000);
            assert!(!bots.is_running(), "{} does not end with seed {seed}", scenario.id);
            let bodies = bots.game.bodies();
            let has_fought = bodies.iter().any(|body| body.has_type("warship_hit"));
            assert!(has_fought, "no ship is hit in {} with seed {seed}", scenario.id);
            bodies.iter().for_each(|body| body.count_citations(&mut cited));
        }
    }
    let supplement =
        rules().iter().filter(|rule| rule.ruleset == RULESET && rule.standing == Standing::Source);
    let missed: Vec<_> =
        supplement.map(|rule| rule.id.as_ref()).filter(|id| !cited.contains_key(*id)).collect();
    assert_eq!(missed, [""; 0]);
}

/// Scenarios, each with a rule that it is built around.
pub const SHOWCASES: [(&str, &str); 4] = [
    ("docking-assault", "fleet.power-armor.docking-assault"),
    ("armored-raid", "fleet.power-armor.landing"),
    ("armored-sappers", "fleet.power-armor.minesweeping"),
    ("deck-by-deck", "ground.attack"),
];

pub fn showcase(scenario: &str, rule: &str) {
    let scenario = scenarios().iter().find(|other| other.id == scenario).unwrap();
    let cites = |seed| {
        let (mut bots, mut cited) = (Bots::start(scenario, seed, DiceMode::Fair), BTreeMap::new());
        bots.play_for(2000);
        bots.game.bodies().iter().for_each(|body| body.count_citations(&mut cited));
        cited.contains_key(rule)
    };
    assert!((1..=SEEDS).any(cites), "no game cites {rule}");
}
