//! `map.svg`, and the files of the viewer. `tests/browser` tries the viewer itself.

use serde_json::{Value, json};
use umpire_tests::{Server, Table};

use crate::seeded;

/// Every piece of text in a picture, which must be well-formed SVG.
#[track_caller]
fn words(table: &Table, who: &str, query: &str) -> Vec<String> {
    let reply = table.get(who, &format!("/map.svg{query}"));
    assert_eq!((reply.status, reply.header("content-type")), (200, "image/svg+xml"), "{}", reply.text);
    let picture = roxmltree::Document::parse(&reply.text).unwrap();
    assert_eq!(picture.root_element().tag_name().namespace(), Some("http://www.w3.org/2000/svg"));
    let texts = picture.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

fn has(words: &[String], wanted: &str) -> bool {
    words.iter().any(|word| word == wanted)
}

fn duel(name: &str, far: i32, systems: &Value) -> Value {
    json!({ "setup": { "ruleset": "fleet", "sides": [{ "id": "blue" }, { "id": "red" }], "systems": systems, "ships": [
        { "id": "a", "name": name, "side": "blue", "design": "meridian-cruiser", "hex": { "q": -far, "r": 0 }, "facing": "A" },
        { "id": "b", "side": "red", "design": "meridian-cruiser", "hex": { "q": far, "r": 0 }, "facing": "D" },
    ] } })
}

#[test]
fn every_scenario_with_two_sides_has_a_picture_with_its_name() {
    let server = Server::start();
    for scenario in umpire_domain::scenarios() {
        let table = Table::start(&server, &json!({ "scenario": scenario.id }));
        if table.summary()["seats"].as_array().unwrap().len() > 1 {
            assert!(has(&words(&table, "spectator", ""), &scenario.name), "{}", scenario.id);
        }
    }
}

#[test]
fn a_hidden_mine_is_drawn_only_for_those_who_know_of_it() {
    let server = Server::start();
    let table = Table::start(&server, &json!({ "scenario": "minefield" }));
    let hidden = |who, query| words(&table, who, query).iter().filter(|word| *word == "hidden mine").count();
    assert_eq!([hidden("red", ""), hidden("blue", ""), hidden("spectator", "")], [3, 0, 0]);
    table.get("blue", "/map.svg?side=red").problem(403, "forbidden");

    table.command("blue", &json!({ "type": "concede" })).ok();
    assert_eq!([hidden("spectator", ""), hidden("spectator", "?side=blue")], [3, 0]);
}

#[test]
fn a_dummy_is_a_bogey_to_all_but_its_owner() {
    let server = Server::start();
    let table = Table::start(&server, &json!({ "scenario": "meeting" }));
    let count = |who, what| words(&table, who, "").iter().filter(|word| word.starts_with(what)).count();
    assert_eq!([count("crown", "dummy"), count("crown", "bogey")], [2, 3]);
    assert_eq!([count("spectator", "dummy"), count("spectator", "bogey")], [0, 6]);
}

#[test]
fn the_past_is_drawn_as_it_was() {
    let server = Server::start();
    let table = Table::start(&server, &json!({ "scenario": "crossroads" }));
    let (first, seq) = (table.get("spectator", "/map.svg").text, table.seq());
    table.play_to_turn(3, &mut seeded(1));
    assert_ne!(table.get("spectator", "/map.svg").text, first);
    assert_eq!(table.get("spectator", &format!("/map.svg?at={seq}")).text, first);
    assert!(has(&words(&table, "spectator", "?turn=2"), "Turn 2"));
    for future in ["at=0", "at=99999", "turn=3"] {
        table.get("spectator", &format!("/map.svg?{future}")).problem(404, "not_found");
    }
}

#[test]
fn a_name_stays_text() {
    let (server, name) = (Server::start(), "</text><script>&\"x");
    let table = Table::start(&server, &duel(name, 3, &json!({})));
    assert!(has(&words(&table, "spectator", ""), name));
}

#[test]
fn a_vast_map_makes_a_small_file() {
    let server = Server::start();
    let features: Vec<_> =
        (0..100).map(|n| json!({ "id": format!("f{n}"), "kind": "heat_zone", "radius": 1000 - n })).collect();
    let table = Table::start(&server, &duel("Far", 400, &json!({ "terrain": { "features": features } })));
    assert!(has(&words(&table, "spectator", ""), "Far"));
    assert!(table.get("spectator", "/map.svg").text.len() < 30_000);
}

#[test]
fn the_viewer_is_served_under_a_policy_that_allows_no_other_host() {
    let server = Server::start();
    let page = server.get("/");
    assert_eq!(page.header("content-type"), "text/html; charset=utf-8");
    let policy = page.header("content-security-policy");
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe") && !policy.contains('*'));
    server.get("/viewer/nothing.js").problem(404, "not_found");
}
