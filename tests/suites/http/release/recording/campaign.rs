//! The sample campaign, with a battle in each game.

use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use umpire_tests::{Table, answers};

use super::{Ending, Recording};
use crate::release::player::Player;
use crate::seeded;

const FACTIONS: [&str; 3] = ["league", "dominate", "free-port"];
/// Each battle's ruleset, and the unit that the first two factions each send.
const BATTLES: [(&str, [&str; 2]); 3] = [
    ("fleet", ["resolute", "harrow"]),
    ("ground", ["anvil", "first-claw"]),
    ("battle-rider", ["picket", "outrider"]),
];

pub fn record(recording: &mut Recording, ending: Ending) {
    let name = ending.name("campaign");
    let campaign =
        Table::start_campaign(&recording.server, &json!({ "scenario": "ember-marches", "name": name }));
    let give = |seat: &str, order: Value| _ = campaign.command(seat, &order).ok();
    let battles = if ending == Ending::Finished { &BATTLES[..] } else { &BATTLES[..2] };
    for (number, (ruleset, units)) in (1..).zip(battles) {
        let mut terms = json!({ "ruleset": ruleset, "factions": FACTIONS[..2] });
        if *ruleset == "fleet" {
            let station = |r: i32, facing: &str| json!({ "hex": { "q": 0, "r": r }, "facing": facing });
            terms["stations"] = json!({ "league": station(0, "A"), "dominate": station(-6, "D") });
        }
        give("organiser", json!({ "type": "schedule_battle", "battle": terms }));
        for (faction, unit) in FACTIONS.iter().zip(units) {
            give(faction, json!({ "type": "commit_forces", "battle": number, "units": [{ "unit": unit }] }));
        }

        let mut player = Player::new(campaign.battle(number), number);
        if ending == Ending::Running && number == 2 {
            player.play(4);
        } else {
            player.fight_for(150);
            player.concede();
            give("league", json!({ "type": "accept_result", "battle": number }));
            give("organiser", json!({ "type": "advance_round" }));
            do_business(&campaign, number);
        }
        recording.keep(format!("{name}-battle-{number}"), player.table);
    }
    if ending == Ending::Finished {
        settle_a_table_battle(&campaign, BATTLES.len() + 1);
        give("organiser", json!({ "type": "end_campaign" }));
    }
    recording.keep_as("campaign", ending, campaign);
}

/// Each faction gives an order of each of these groups that it is offered.
fn do_business(campaign: &Table, seed: u64) {
    let mut random = seeded(seed);
    for faction in FACTIONS {
        for group in ["repair", "refit", "buy", "assign", "landing", "round"] {
            let decision = campaign.decision(faction);
            let mut choices = answers(&decision);
            choices.retain(|choice| choice["group"] == group);
            if let Some(choice) = choices.choose(&mut random) {
                campaign.command(faction, &choice["command"]).ok();
            }
        }
    }
}

/// A battle on a real table, whose result is contested and upheld, and the payments that follow it.
fn settle_a_table_battle(campaign: &Table, battle: usize) {
    let terms = json!({ "ruleset": "fleet", "factions": ["league", "free-port"], "at_a_table": true });
    let commit =
        |unit: &str| json!({ "type": "commit_forces", "battle": battle, "units": [{ "unit": unit }] });
    let report = json!({ "winner": "league", "units": [{ "unit": "salvor", "lost": true }] });
    let orders = [
        ("organiser", json!({ "type": "schedule_battle", "battle": terms })),
        ("league", commit("beacon")),
        ("free-port", commit("salvor")),
        ("league", json!({ "type": "report_result", "battle": battle, "report": report })),
        ("free-port", json!({ "type": "contest_result", "battle": battle, "statement": "It got away." })),
        ("organiser", json!({ "type": "rule_on_result", "battle": battle, "reason": "It did not." })),
        (
            "organiser",
            json!({ "type": "adjust_faction", "faction": "free-port", "treasury": 20, "reason": "Salvage." }),
        ),
        ("free-port", json!({ "type": "transfer_funds", "to": "league", "amount": 10 })),
    ];
    for (seat, order) in orders {
        campaign.command(seat, &order).ok();
    }
}
