//! Bots that play Battle Rider at random find each other, fight, and reach every rule of the supplement.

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
