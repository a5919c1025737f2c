//! Games that are there for one thing each, and are named for it.

use serde_json::{Value, json};
use umpire_tests::{Client, Table};

use super::{Ending, Recording, events};
use crate::choice;
use crate::release::player::{Player, list, words};

/// The words of the orders that switch a cloak or plot a change of speed.
const CLOAKS_AND_SPEED_CHANGES: &[&str] = &["switch_cloak", "changes"];

/// Plays a game's opening, given a request that has its name.
type Script = fn(&Client, Value) -> Player;

pub fn record(recording: &mut Recording, ending: Ending) {
    let scripts: [(&str, Script); 8] = [
        ("plain-duel", plain_duel),
        ("cloak", cloak),
        ("speed-drop", speed_drop),
        ("plans-and-policy", plans_and_policy),
        ("entered-dice", entered_dice),
        ("rewinds", rewinds),
        ("bot", bot),
        ("table", table),
    ];
    let others: &[(&str, Script)] = match ending {
        // A running game's deadline would pass as soon as it was restored.
        Ending::Finished => &[("deadline", deadline), ("turn-limit", turn_limit)],
        Ending::Running => &[("cloak-fading", cloak_fading)],
    };
    let request = |stem| json!({ "name": ending.name(stem), "umpire": true });
    let keep = |recording: &mut Recording, stem, player: Player| {
        if ending == Ending::Finished {
            player.concede();
        }
        recording.keep_as(stem, ending, player.table);
    };
    for &(stem, script) in scripts.iter().chain(others) {
        let player = script(&recording.server, request(stem));
        keep(recording, stem, player);
    }
    let player = fork(&recording.games["rewinds-finished"], request("fork"));
    keep(recording, "fork", player);
}

/// Blue's cruiser Kestrel and Red's Harrier, bow to bow and armed.
fn duel(client: &Client, mut request: Value, harrier: &str, range: i32, speed: u32) -> Player {
    let ship = |id: &str, side: &str, design: &str, r: i32, facing: &str| {
        json!({ "id": id, "side": side, "design": design, "hex": { "q": 0, "r": r }, "facing": facing,
                "speed": speed, "readiness": 3 })
    };
    let ships =
        [ship("kestrel", "blue", "meridian-cruiser", 0, "A"), ship("harrier", "red", harrier, -range, "D")];
    request["setup"]["ruleset"] = "fleet".into();
    request["setup"]["sides"] = json!([{ "id": "blue" }, { "id": "red" }]);
    request["setup"]["ships"] = json!(ships);
    Player::new(Table::start(client, &request), 1).shunning(CLOAKS_AND_SPEED_CHANGES)
}

fn cruisers(client: &Client, request: Value) -> Player {
    duel(client, request, "talon-battlecruiser", 10, 12)
}

fn has(table: &Table, kind: &str) -> bool {
    !events(table, kind).is_empty()
}

/// How many of a game's orders have a word.
fn orders_with(table: &Table, word: &str) -> usize {
    events(table, "command_given").iter().filter(|given| words(&given["command"]).contains(word)).count()
}

/// Gives default orders until a seat is asked this kind of thing.
fn idle_until(player: &Player, seat: &str, kind: &str) {
    while player.table.decision(seat)["kind"] != kind {
        give_default(player);
    }
}

fn give_default(player: &Player) {
    let seat = player.next_seat().unwrap();
    player.table.command(&seat, &choice(&player.table, &seat, 0)).ok();
}

/// The scenario's two cruisers fight, with no cloak and no change of speed.
fn plain_duel(client: &Client, mut request: Value) -> Player {
    request["scenario"] = "cruiser-duel".into();
    let table = Table::start(client, &request);
    let mut player = Player::new(table.clone(), 1).shunning(CLOAKS_AND_SPEED_CHANGES);
    player.fight_until(|_| events(&table, "shield_struck").len() >= 3);
    assert_eq!(orders_with(&table, "changes"), 0);
    player
}

fn switch_cloak(player: &Player, active: bool) {
    idle_until(player, "red", "activity");
    let action = json!({ "unit": "harrier", "action": { "type": "switch_cloak", "active": active } });
    player.table.command("red", &json!({ "type": "ship_activity", "actions": [action] })).ok();
}

fn idle_until_fade(player: &Player, fade: u32) {
    while events(&player.table, "cloak_faded").last().is_none_or(|faded| faded["fade"] != fade) {
        give_default(player);
    }
}

/// Harrier has switched its cloak on, and is part of the way out of sight.
fn cloak_fading(client: &Client, request: Value) -> Player {
    let player = duel(client, request, "wraith-raider", 4, 4);
    let energy = |ship: Value| json!({ "type": "allocate_energy", "ships": [ship] });
    player.table.command("red", &energy(json!({ "ship": "harrier", "lines": { "cloak": 6 } }))).ok();
    player.table.command("blue", &energy(json!({ "ship": "kestrel" }))).ok();
    switch_cloak(&player, true);
    idle_until_fade(&player, 2);
    player
}

/// Harrier fades out, is hit, and fades back in. Then the two fight on.
fn cloak(client: &Client, request: Value) -> Player {
    let mut player = cloak_fading(client, request);
    idle_until_fade(&player, 5);
    while !has(&player.table, "cloaked_ship_hit") {
        idle_until(&player, "blue", "fire");
        let decision = player.table.decision("blue");
        let shots: Vec<_> =
            list(&decision["options"]["shots"]).iter().take(1).map(|it| &it["shot"]).collect();
        player.table.command("blue", &json!({ "type": "fire_weapons", "shots": shots })).ok();
        while player.table.decision("red")["id"] == decision["id"] {
            give_default(&player);
        }
    }
    switch_cloak(&player, false);
    idle_until_fade(&player, 0);
    player.fight_for(150);
    assert_eq!(events(&player.table, "cloak_switched").len(), 2);
    player
}

/// Kestrel plots a drop from speed 27 to the least that is allowed.
fn speed_drop(client: &Client, request: Value) -> Player {
    let mut player = duel(client, request, "talon-battlecruiser", 24, 27);
    let drop_to = |speed: u32| {
        let plot = json!({ "speed": 27, "changes": [{ "impulse": 9, "speed": speed }] });
        json!({ "type": "allocate_energy", "ships": [{ "ship": "kestrel", "plot": plot }] })
    };
    let is_legal = |order: &Value| {
        player.table.post("blue", "/preview", &json!({ "command": order })).ok()["legal"] == true
    };
    player.table.command("blue", &(0..27).map(drop_to).find(is_legal).unwrap()).ok();
    player.fight_for(250);
    assert_eq!(orders_with(&player.table, "changes"), 1);
    player
}

/// Both ships fight by plans. Blue's breaks and is resumed, and both are still sealed at the end.
fn plans_and_policy(client: &Client, request: Value) -> Player {
    let mut player = duel(client, request, "talon-battlecruiser", 16, 12);
    let table = player.table.clone();
    let policy = json!({ "type": "set_fleet_policy", "reserve_reinforcement": "always",
                         "lose_first": ["phaser-a"], "seeker_tie": "left" });
    table.command("blue", &policy).ok();
    let blue = json!({ "type": "set_fleet_plan", "breaks": { "range": 8, "impulses": [28] }, "units": [{
        "unit": "kestrel", "course": [{ "type": "pursue", "target": "harrier" }], "fire": [{ "within": 4 }] }] });
    let red = json!({ "type": "set_fleet_plan", "units": [{
        "unit": "harrier", "course": [{ "type": "slip_right" }, { "type": "keep_away", "from": 24 }],
        "fire": [{ "within": 5 }], "launch": [{ "within": 12, "most": 1 }] }] });
    for (seat, plan) in [("blue", blue), ("red", red)] {
        table.command(seat, &choice(&table, seat, 0)).ok();
        table.command(seat, &plan).ok();
    }
    assert!(table.decision("blue")["plan_break"].is_object());
    player.play(2);
    table.command("blue", &json!({ "type": "resume_fleet_plan" })).ok();
    assert!(events(&table, "command_given").iter().any(|given| given["by"] == "plan"));
    player
}

/// The players enter some dice and leave others to the service. A roll is waited for at the end.
fn entered_dice(client: &Client, mut request: Value) -> Player {
    request["dice"] = "entered".into();
    let mut player = cruisers(client, request);
    let table = player.table.clone();
    table.command("blue", &json!({ "type": "enter_dice", "values": [1, 2, 3] })).ok();
    while orders_with(&table, "enter_dice") < 8 || orders_with(&table, "roll_dice") < 3 {
        player.play(1);
    }
    while table.decision("blue")["kind"] != "roll" {
        player.play(1);
    }
    player
}

/// A takeback, a dispute that is dismissed, and one on which the umpire rewinds.
fn rewinds(client: &Client, request: Value) -> Player {
    let mut player = cruisers(client, request);
    let table = player.table.clone();
    player.play(10);
    let to = table.seq();
    player.play(6);
    table.command("blue", &json!({ "type": "request_takeback", "to": to })).ok();
    table.command("red", &json!({ "type": "answer_takeback", "agree": true })).ok();
    let from = table.seq();
    for ruling in [json!({ "type": "dismiss" }), json!({ "type": "rewind", "to": from })] {
        player.play(8);
        let complaint = json!({ "from": from, "to": table.seq(), "statement": "That was not my order." });
        let dispute = table.post("red", "/disputes", &complaint).ok()["dispute"]["id"].take();
        table
            .command("blue", &json!({ "type": "answer_dispute", "dispute": dispute, "statement": "It was." }))
            .ok();
        table
            .command("umpire", &json!({ "type": "rule_on_dispute", "dispute": dispute, "ruling": ruling }))
            .ok();
    }
    player.play(12);
    player
}

/// The bot has Red's seat from the start.
fn bot(client: &Client, mut request: Value) -> Player {
    request["bots"] = json!(["red"]);
    let mut player = cruisers(client, request);
    player.play(24);
    player.settled();
    player
}

/// A fork from the middle of another game.
fn fork(parent: &Table, mut request: Value) -> Player {
    request["seq"] = (parent.seq() / 2).into();
    let table = Table::claim(&parent.client, &parent.post("host", "/forks", &request).ok());
    let mut player = Player::new(table, 2).shunning(CLOAKS_AND_SPEED_CHANGES);
    player.play(20);
    player
}

/// Time runs out on two decisions, and default orders are given.
fn deadline(client: &Client, mut request: Value) -> Player {
    request["decision_seconds"] = 3.into();
    let mut player = cruisers(client, request);
    for lapses in 1..=2 {
        crate::eventually(|| events(&player.table, "deadline_passed").len() >= lapses);
        player.play(8);
    }
    player
}

/// A duel of one turn, which is won on points.
fn turn_limit(client: &Client, mut request: Value) -> Player {
    request["setup"]["turns"] = 1.into();
    let mut player = cruisers(client, request);
    player.fight_until(|_| false);
    player
}

/// Each kind of roll at a real table.
fn table(client: &Client, mut request: Value) -> Player {
    request["scenario"] = "table".into();
    let table = Table::start(client, &request);
    let orders = [
        json!({ "type": "roll_volley", "range": 2, "target": { "design": "talon-battlecruiser", "shield": 3 },
                "weapons": [{ "weapon": "photon", "count": 4 }, { "weapon": "phaser-1", "count": 6 }] }),
        json!({ "type": "roll_boarding", "attackers": { "potential": 12 }, "defenders": { "potential": 7 } }),
        json!({ "type": "next_table_turn" }),
        json!({ "type": "roll_raid", "column": "commando", "guarded": true }),
        json!({ "type": "roll_ground_attack", "attacker": { "design": "romulan-security" },
                "weapon": "hand-to-hand", "target": { "design": "gorn-marines", "cover": "partial" } }),
        json!({ "type": "roll_task", "task": { "type": "repair" }, "crew": "veteran" }),
    ];
    for order in orders {
        table.command("player", &order).ok();
    }
    Player::new(table, 1)
}
