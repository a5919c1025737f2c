//! A bad request gets a problem document that names the cause, and changes nothing.

use serde_json::json;
use umpire_tests::Server;

use crate::{boarding, choice};

#[test]
fn no_bad_command_changes_the_log() {
    let server = Server::start();
    let table = boarding(&server);
    let (before, order, decision) =
        (table.log("raiders"), choice(&table, "raiders", 0), table.decision("raiders")["id"].take());
    let legal = json!({ "command": order });

    table.post("spectator", "/commands", &legal).problem(401, "unauthorized");
    server.bearing("wrong").post(&table.path("/commands"), &legal).problem(401, "unauthorized");
    boarding(&server)
        .acting_as("raiders")
        .post(&table.path("/commands"), &legal)
        .problem(401, "unauthorized");
    table.post("host", "/commands", &legal).problem(403, "forbidden");
    table
        .post("raiders", "/commands", &json!({ "command": order, "decision": 1 }))
        .problem(409, "stale_decision");

    let illegal = [
        (json!({ "command": { "type": "enter_dice", "values": [6] } }), "game.fair-dice"),
        (json!({ "decision": decision, "choice": "none" }), "game.decision"),
    ];
    for (body, rule) in illegal {
        assert_eq!(table.post("raiders", "/commands", &body).problem(422, "illegal_command")["rule"], rule);
    }

    let malformed = [
        (json!({}), "Give a `command`"),
        (json!({ "choice": "a" }), "Give a `command`"),
        (json!({ "command": order, "decision": decision, "choice": "a" }), "not both"),
        (json!([order]), "must be a JSON object"),
        (json!({ "comand": order }), "unknown field `comand`"),
        (json!({ "command": {} }), "command: missing field `type`"),
        (json!({ "command": { "type": "Conceed" } }), "the nearest is `concede`"),
        (json!({ "command": { "type": "concede", "now": true } }), "unknown field `now`"),
        (
            json!({ "command": { "type": "enter_dice", "values": [1, "two"] } }),
            "command.values[1]: invalid type",
        ),
        (json!({ "command": order, "decision": -1 }), "decision: invalid value"),
    ];
    for (body, cause) in malformed {
        let problem = table.post("raiders", "/commands", &body).problem(400, "malformed_request");
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }

    let raw = |body: &[u8]| table.acting_as("raiders").send("POST", &table.path("/commands"), body).unwrap();
    for body in [&b""[..], b"{\"command\":", b"\xff\xff", "[".repeat(10_000).as_bytes()] {
        raw(body).problem(400, "malformed_request");
    }
    raw(&vec![b' '; (1 << 20) + 1]).problem(413, "too_large");
    assert_eq!(table.log("raiders"), before);
}

#[test]
fn a_preview_refuses_as_the_command_would_and_stores_nothing() {
    let server = Server::start();
    let table = boarding(&server);
    let (seq, illegal) = (table.seq(), json!({ "command": { "type": "roll_dice" } }));
    assert_eq!(
        table.post("raiders", "/preview", &json!({ "command": choice(&table, "raiders", 1) })).ok()["legal"],
        true
    );
    let (preview, refusal) = (
        table.post("raiders", "/preview", &illegal).ok(),
        table.post("raiders", "/commands", &illegal).json(),
    );
    assert_eq!(preview, json!({ "legal": false, "rule": refusal["rule"], "detail": refusal["detail"] }));
    assert_eq!(table.seq(), seq);
}

#[test]
fn a_bad_query_path_or_method_is_named() {
    let server = Server::start();
    let table = boarding(&server);
    for (route, field) in [
        ("/log?after=x", "after"),
        ("/log?limt=5", "limt"),
        ("/state?turn=-1", "turn"),
        ("/prompt?a=1", "a"),
        ("/log?type=turn_begun", "type"),
    ] {
        assert_eq!(table.get("host", route).problem(400, "malformed_request")["field"], field);
    }
    for route in ["/log?limit=0", "/log?limit=1001", "/state?at=1&turn=0"] {
        table.get("host", route).problem(400, "malformed_request");
    }
    assert_eq!(table.get("host", &format!("/log?after={}", u64::MAX)).ok()["items"], json!([]));
    table.get("host", "/turns/x").problem(404, "not_found");
    server.get("/v1/gmaes").problem(404, "not_found");
    let reply = server.send("DELETE", "/v1/games", b"").unwrap();
    reply.problem(405, "method_not_allowed");
    assert_eq!(reply.header("allow"), "POST, GET");
}

#[test]
fn a_bad_game_is_refused_and_not_listed() {
    let server = Server::start();
    let create = |request| server.post("/v1/games", &request);
    create(json!({})).problem(400, "malformed_request");
    assert_eq!(
        create(json!({ "setup": { "ruleset": "Ground" } })).problem(400, "malformed_request")["field"],
        "setup.ruleset"
    );
    assert!(create(json!({ "scenario": "Boarding" })).text.contains("the nearest is `boarding`"));
    let misnamed = create(json!({ "scenario": "boarding", "name": "two\nlines" }));
    assert_eq!(misnamed.problem(422, "invalid_setup")["problems"][0]["field"], "name");
    let doubled = create(json!({ "scenario": "boarding", "bots": ["raiders", "raiders"] }));
    assert_eq!(doubled.problem(422, "invalid_setup")["problems"][0]["field"], "bots");
    let twice = br#"{"scenario":"boarding","visibility":"private","visibility":"public"}"#;
    server.send("POST", "/v1/games", twice).unwrap().problem(400, "malformed_request");

    let mut setup = server.get("/v1/scenarios/boarding").ok()["setup"].take();
    (setup["units"][0]["design"], setup["units"][1]["side"]) = ("nothing".into(), "nobody".into());
    let problem = create(json!({ "setup": setup })).problem(422, "invalid_setup");
    let fields: Vec<_> =
        problem["problems"].as_array().unwrap().iter().map(|flaw| flaw["field"].as_str().unwrap()).collect();
    assert!(fields.contains(&"units[0].design") && fields.contains(&"units[1].side"), "{problem}");
    assert_eq!(server.get("/v1/games").ok()["items"], json!([]));
}

#[test]
fn any_origin_may_call_and_may_read_errors() {
    let server = Server::start();
    let page = server.with("Origin", "http://frontend.example");
    let asking = page
        .with("Access-Control-Request-Method", "POST")
        .with("Access-Control-Request-Headers", "authorization, idempotency-key");
    let preflight = asking.send("OPTIONS", "/v1/games", b"").unwrap();
    assert_eq!((preflight.status, preflight.header("access-control-allow-origin")), (200, "*"));
    assert!(preflight.header("access-control-allow-headers").contains("idempotency-key"));
    assert_eq!(page.get("/v1/games/none").header("access-control-allow-origin"), "*");
}
