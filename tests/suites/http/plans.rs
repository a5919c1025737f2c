//! How many commands a fleet turn takes with plans, and how plans meet a time limit.
//!
//! `cargo test --test http -- plans --nocapture` prints the figures of `docs/fleet-plans.md`.

use std::collections::BTreeMap;

use rand::RngExt;
use serde_json::{Value, json};
use umpire_tests::{Client, Server, Table};

use crate::{seeded, verdicts};

/// Two armed cruisers, bow to bow at speed 12.
fn duel(range: i32) -> Value {
    let ship = |id, side, design, r: i32, facing| {
        json!({ "id": id, "side": side, "design": design, "hex": { "q": 0, "r": r }, "facing": facing,
                "speed": 12, "readiness": 3 })
    };
    json!({ "ruleset": "fleet", "sides": [{ "id": "blue" }, { "id": "red" }], "ships": [
        ship("kestrel", "blue", "meridian-cruiser", 0, "A"),
        ship("harrier", "red", "talon-battlecruiser", -range, "D"),
    ] })
}

/// Close and fight, with every kind of break that the enemy can trip.
fn plan(seat: &str) -> Value {
    let mut part = json!({ "unit": "kestrel", "course": [{ "type": "pursue" }], "fire": [
        { "target": "nearest_seeker", "within": 1, "most": 2 }, { "within": 4 }] });
    if seat == "red" {
        (part["unit"], part["launch"]) = (json!("harrier"), json!([{ "within": 10 }]));
    }
    json!({ "type": "set_fleet_plan", "units": [part],
            "breaks": { "range": 8, "seeker_range": 2, "launch": true, "damage": 1 } })
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Habit {
    /// Takes the default in every decision.
    NoPlan,
    ResumesAtOnce,
    /// At each break, gives that order by hand and then resumes.
    OrdersByHandFirst,
}

/// Plays turn 1 with seeded dice, and gives the most commands that either seat sent.
fn play_a_turn(client: &Client, range: i32, habit: Habit) -> (Table, u32) {
    let table = Table::start(client, &json!({ "setup": duel(range), "dice": "entered", "umpire": true }));
    let mut random = seeded(1);
    let dice: Vec<u8> = (0..1000).map(|_| random.random_range(1..=6)).collect();
    table.command("umpire", &json!({ "type": "enter_dice", "values": dice })).ok();

    let mut sent = BTreeMap::<String, u32>::new();
    let mut send = |seat: &str, command: &Value| {
        *sent.entry(seat.to_owned()).or_default() += 1;
        table.command(seat, command).ok();
    };
    let is_first_turn = || table.summary()["turn"] == 1;
    while is_first_turn() {
        let seat = &table.waiting_for()[0];
        let decision = table.decision(seat);
        let choices = decision["choices"].as_array().unwrap();
        if habit == Habit::NoPlan || decision["kind"] == "energy" {
            send(seat, &choices[0]["command"]);
        } else if decision["plan_break"].is_null() {
            send(seat, &plan(seat));
        } else {
            if habit == Habit::OrdersByHandFirst {
                let salvo = choices.iter().find(|choice| choice["group"] == "salvoes");
                send(seat, &salvo.unwrap_or(&choices[0])["command"]);
            }
            if is_first_turn() {
                send(seat, &json!({ "type": "resume_fleet_plan" }));
            }
        }
    }
    println!("from range {range}, {habit:?}: {sent:?}");
    let most = sent.into_values().max().unwrap();
    (table, most)
}

fn happened(table: &Table, kind: &str, unit: &str) -> bool {
    table.get("umpire", &format!("/log?type={kind}&unit={unit}&limit=1")).ok()["items"][0].is_object()
}

#[test]
fn a_quiet_turn_takes_at_most_four_commands_a_seat() {
    let server = Server::start();
    let [by_hand, planned] =
        [Habit::NoPlan, Habit::ResumesAtOnce].map(|habit| play_a_turn(&server, 50, habit));
    assert!(planned.1 <= 4 && by_hand.1 > 12, "{} with plans, and {} without", planned.1, by_hand.1);
    // Twelve hexes straight ahead.
    assert_eq!(planned.0.get("red", "/state").ok()["state"]["units"][0]["hex"], json!({ "q": 0, "r": -12 }));
}

#[test]
fn a_turn_of_fighting_takes_at_most_twelve() {
    let server = Server::start();
    let (_, by_hand) = play_a_turn(&server, 20, Habit::NoPlan);
    for habit in [Habit::ResumesAtOnce, Habit::OrdersByHandFirst] {
        let (table, planned) = play_a_turn(&server, 20, habit);
        assert!(planned <= 12 && by_hand > 36, "{planned} with plans, and {by_hand} without");
        assert!(happened(&table, "seeker_launched", "harrier"));
        assert!(["kestrel", "harrier"].iter().all(|ship| happened(&table, "shield_struck", ship)));
        assert_eq!(verdicts(&table.get("umpire", "/audit").ok())[2], "ok");
    }
}

#[test]
fn plans_play_on_from_a_default_order_and_a_break_meets_the_time_limit() {
    let server = Server::start();
    let table = Table::start(&server, &json!({ "setup": duel(50), "decision_seconds": 2, "umpire": true }));
    table.command("blue", &json!({ "type": "set_fleet_plan" })).ok();
    table.command("red", &json!({ "type": "set_fleet_plan", "breaks": { "impulses": [32] } })).ok();
    while table.summary()["turn"] == 1 {
        table.get("blue", "/prompt?wait=5").ok();
    }

    let orders = table.log("umpire").into_iter().map(|mut entry| entry["body"]["event"].take());
    let mut orders: Vec<_> =
        orders.filter(|order| order["seat"] == "red" && order["by"].is_string()).collect();
    orders.dedup_by_key(|order| order["by"].clone());
    let by: Vec<_> = orders.iter().map(|order| order["by"].as_str().unwrap()).collect();
    assert_eq!(by, ["deadline", "plan", "deadline"]);
    assert_eq!(orders[2]["plan_break"]["rule"], "fleet.plan.break");
    assert_eq!(verdicts(&table.get("umpire", "/audit").ok()), ["ok"; 3]);
}
