//! A game of every scenario that is a battle. Of several, the one that adds most for its length is kept.

use serde_json::json;
use umpire_tests::Table;

use super::{Ending, Recording, all_of, citations, text};
use crate::OPERATOR_KEY;
use crate::release::player::Player;

const CANDIDATES: u64 = 8;
/// A game with one of these events has come to blows.
const BLOWS: [&str; 3] = ["shield_struck", "unit_attack_rolled", "warship_hit"];
/// What a kept game costs besides its log, in entries.
const OVERHEAD: usize = 600;

pub fn record(recording: &mut Recording, ending: Ending) {
    let mut scenarios = all_of(&recording.server, "/v1/scenarios");
    scenarios.retain(|scenario| scenario["ruleset"] != "campaign" && scenario["ruleset"] != "table");
    for scenario in scenarios {
        let id = text(&scenario["id"]);
        let mut candidates: Vec<_> = (0..CANDIDATES).map(|seed| play(recording, &id, ending, seed)).collect();
        candidates.sort_by_cached_key(|table| merit(recording, table, ending));
        recording.keep_as(&id, ending, candidates.pop().unwrap());
        for table in candidates {
            assert_eq!(recording.server.bearing(OPERATOR_KEY).delete(&table.path("")).status, 204);
        }
    }
}

fn play(recording: &Recording, scenario: &str, ending: Ending, seed: u64) -> Table {
    let request = json!({ "scenario": scenario, "name": ending.name(scenario), "umpire": true });
    let table = Table::start(&recording.server, &request);
    let mut player = Player::new(table, seed);
    match ending {
        Ending::Finished => {
            player.fight_for(300 + 50 * seed);
            player.concede();
        }
        Ending::Running => player.fight_for(60 + 20 * seed),
    }
    player.table
}

/// Whether a game has the ending that is wanted, whether it came to blows, and its new rules for its length.
fn merit(recording: &Recording, table: &Table, ending: Ending) -> (bool, bool, usize) {
    let log = table.log("umpire");
    let new = citations(&log).difference(&recording.cited).count();
    (
        table.waiting_for().is_empty() == (ending == Ending::Finished),
        log.iter().any(|entry| BLOWS.iter().any(|blow| entry["body"]["event"]["type"] == *blow)),
        (new + 1) * 100_000 / (log.len() + OVERHEAD),
    )
}
