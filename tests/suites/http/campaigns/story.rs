//! Three linked battles, with a restart after each. The dice are fair, so every step holds however they fall.

use serde_json::{Value, json};
use umpire_tests::{Server, Table};

use super::{muster, order, state};
use crate::{offline, seeded};

fn setup() -> Value {
    let stripped = json!({ "shields": [8, 6, 6, 6, 6, 6], "boarding_parties": 8, "boxes": { "auxiliary": 1, "security": 1 } });
    let unshielded = json!({ "shields": [30, 22, 16, 14, 16, 22] });
    json!({ "ruleset": "campaign", "factions": [
        { "id": "blue", "units": [
            { "id": "gaff", "design": "grapnel-assault-ship" },
            { "id": "consort", "design": "meridian-cruiser" },
            { "id": "ironside", "design": "power-armor", "aboard": "consort" },
        ] },
        { "id": "red", "units": [
            { "id": "plenty", "design": "drover-freighter", "condition": { "damage": stripped } },
            { "id": "harrier", "design": "talon-battlecruiser", "condition": { "damage": unshielded } },
            { "id": "garrison", "design": "klingon-militia" },
        ] },
    ] })
}

/// A fleet battle that starts bow to bow at range 2.
fn alongside() -> Value {
    let station = |r: i32, facing: &str| json!({ "hex": { "q": 0, "r": r }, "facing": facing });
    json!({ "ruleset": "fleet", "field": { "turns": 40 }, "stations": { "blue": station(0, "A"), "red": station(-2, "D") } })
}

fn unit(table: &Table, id: &str) -> Value {
    let units = state(table, "organiser")["units"].take();
    units.as_array().unwrap().iter().find(|unit| unit["id"] == id).cloned().unwrap_or_default()
}

/// Takes default orders until a seat is asked this kind of thing, or the game is over.
fn play_until(battle: &Table, seat: &str, kind: &str) {
    while let Some(next) = battle.waiting_for().first().filter(|_| battle.decision(seat)["kind"] != kind) {
        battle.command(next, &battle.decision(next)["choices"][0]["command"]).ok();
    }
}

fn beam(battle: &Table, from: &str, to: &str, parties: Value) {
    play_until(battle, "blue", "activity");
    let action = json!({ "type": "beam_out", "site": { "type": "aboard", "ship": to }, "parties": parties, "drop_shields": true });
    battle
        .command("blue", &json!({ "type": "ship_activity", "actions": [{ "unit": from, "action": action }] }))
        .ok();
}

/// A ship's whole record in a battle: its shields, and each of its other boxes by kind or weapon.
fn record(battle: &Table, id: &str) -> (Value, Vec<(String, u64)>) {
    let mut ship = unit(battle, id);
    let systems = ship["ship"]["boxes"].as_object().unwrap().iter().map(|(kind, left)| (kind.as_str(), left));
    let weapons = ship["weapons"]
        .as_array()
        .unwrap()
        .iter()
        .map(|mount| (mount["id"].as_str().unwrap(), &mount["boxes"]));
    let boxes =
        systems.chain(weapons).map(|(name, left)| (name.to_owned(), left.as_u64().unwrap())).collect();
    (ship["ship"]["shields"].take(), boxes)
}

fn next_round(server: &mut Server, campaign: &mut Table) {
    server.restart();
    campaign.client = server.clone();
    order(campaign, "organiser", "advance_round");
}

#[test]
fn scars_prizes_and_marines_pass_from_battle_to_battle() {
    let mut server = Server::start();
    let mut campaign = Table::start_campaign(&server, &json!({ "setup": setup() }));

    // Gaff drops a shield to board the freighter, which fires through the gap and is then taken.
    let first = muster(&campaign, alongside(), &[("blue", &["gaff"]), ("red", &["plenty"])]);
    let (full_shields, whole) = record(&first, "gaff");
    beam(&first, "gaff", "plenty", json!({ "marine": 8 }));
    play_until(&first, "red", "fire");
    let shots = ["phaser-a", "phaser-b"]
        .map(|weapon| json!({ "unit": "plenty", "weapon": weapon, "target": "gaff" }));
    first.command("red", &json!({ "type": "fire_weapons", "shots": shots })).ok();
    play_until(&first, "red", "nothing more");
    let ((_, scarred), marines) =
        (record(&first, "gaff"), unit(&first, "gaff")["ship"]["boarding_parties"].as_u64().unwrap());
    let lost: Vec<_> = whole.iter().zip(&scarred).filter(|(built, left)| left.1 < built.1).collect();
    assert!(!lost.is_empty() && marines <= 16);

    next_round(&mut server, &mut campaign);
    assert_eq!(unit(&campaign, "plenty")["faction"], "blue");
    let history = campaign.get("spectator", "/units/gaff").ok()["items"].take();
    let link = history.as_array().unwrap().iter().find_map(|entry| entry["links"][0].as_str()).unwrap();
    assert!(server.get(&format!("{link}?format=text")).text.contains("internal damage"));

    // A Grapnel's damage control rating is 2, so its crew mends two boxes.
    let first_named: Vec<_> = lost.iter().map(|(built, _)| &built.0).collect();
    campaign
        .command(
            "blue",
            &json!({ "type": "repair_unit", "unit": "gaff", "level": "tactical", "first": first_named }),
        )
        .ok();
    let (mut expected, mut allowance) = (scarred.clone(), 2);
    for ((_, left), (_, built)) in expected.iter_mut().zip(&whole) {
        let mended = allowance.min(built - *left);
        (*left, allowance) = (*left + mended, allowance - mended);
    }
    let second =
        muster(&campaign, alongside(), &[("blue", &["consort", "gaff", "plenty"]), ("red", &["harrier"])]);
    assert_eq!(record(&second, "gaff"), (full_shields, expected));
    assert_eq!(unit(&second, "plenty")["side"], "blue");

    // The suit is still aboard the enemy when its side gives up.
    beam(&second, "consort", "harrier", json!({ "ironside": 1 }));
    play_until(&second, "red", "fire");
    order(&second, "blue", "concede");
    next_round(&mut server, &mut campaign);
    assert_eq!(unit(&campaign, "ironside"), Value::Null);
    assert_eq!(unit(&campaign, "consort")["faction"], "blue");

    // Each party that is left makes four soldiers.
    campaign.command("blue", &json!({ "type": "land_marines", "ship": "gaff", "parties": marines })).ok();
    let platoons: Vec<String> = (1..=marines.div_ceil(5)).map(|number| format!("blue-{number}")).collect();
    let platoons: Vec<&str> = platoons.iter().map(String::as_str).collect();
    let landing = json!({ "ruleset": "ground", "field": { "turns": 3, "map": { "radius": 3 } } });
    let third = muster(&campaign, landing, &[("blue", &platoons), ("red", &["garrison"])]);
    let soldiers = |battle: &Table| {
        platoons.iter().map(|id| unit(battle, id)["soldiers"].as_u64().unwrap_or(0)).sum::<u64>()
    };
    assert_eq!(soldiers(&third), marines * 4);
    third.play_to_the_end(&mut seeded(1));
    let survivors = soldiers(&third);

    next_round(&mut server, &mut campaign);
    let returning: Vec<_> = platoons.iter().filter(|id| !unit(&campaign, id).is_null()).collect();
    campaign.command("blue", &json!({ "type": "embark_marines", "ship": "gaff", "units": returning })).ok();
    assert_eq!(unit(&campaign, "gaff")["condition"]["damage"]["boarding_parties"], 24 - (survivors + 2) / 4);

    order(&campaign, "organiser", "end_campaign");
    let verified = offline(&["verify"], campaign.get("spectator", "/export").text);
    assert!(verified.out.contains("rules: ok\nresults: ok\n"), "{}{}", verified.out, verified.err);
}
