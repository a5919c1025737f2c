//! A repeated request gives its first reply and adds nothing.

use std::thread;

use serde_json::json;
use umpire_tests::{Server, Table};

use crate::{boarding, choice, seeded};

const KEY: &str = "3f1c9a7e-52b4-4d08-b6aa";

#[test]
fn a_repeated_command_gets_its_first_reply_after_more_play_and_a_restart() {
    let mut server = Server::start();
    let mut table = boarding(&server);
    let send = |table: &Table, seat: &str, body| {
        table.acting_as(seat).with("Idempotency-Key", "1").post(&table.path("/commands"), body)
    };
    let [ours, theirs] = ["raiders", "defenders"].map(|seat| json!({ "command": choice(&table, seat, 0) }));
    let (illegal, another) =
        (json!({ "command": { "type": "roll_dice" } }), json!({ "command": { "type": "concede" } }));

    send(&table, "raiders", &illegal).problem(422, "illegal_command");
    let first = [send(&table, "raiders", &ours).ok(), send(&table, "defenders", &theirs).ok()];
    table.play_to_the_end(&mut seeded(1));
    server.restart();
    table.client = (*server).clone();

    let seq = table.seq();
    assert_eq!([send(&table, "raiders", &ours).ok(), send(&table, "defenders", &theirs).ok()], first);
    send(&table, "raiders", &another).problem(422, "idempotency_key_reused");
    assert_eq!(table.seq(), seq);
}

#[test]
fn creation_and_claims_give_the_same_credentials_again() {
    let mut server = Server::start();
    let request = json!({ "scenario": "boarding" });
    server.with("Idempotency-Key", "short").post("/v1/games", &request).problem(400, "malformed_request");
    let play = |server: &Server| {
        let client = server.with("Idempotency-Key", KEY);
        let created = client.post("/v1/games", &request).ok();
        (Table::claim(&client, &created).tokens, created)
    };
    let first = play(&server);
    server.restart();
    assert_eq!(play(&server), first);

    let other = server.with("Idempotency-Key", KEY).post("/v1/games", &json!({ "scenario": "crossroads" }));
    other.problem(422, "idempotency_key_reused");
    assert_eq!(server.get("/v1/games").ok()["items"].as_array().unwrap().len(), 1);
}

#[test]
fn twins_that_race_make_one_game() {
    let server = Server::start();
    let create =
        || server.with("Idempotency-Key", KEY).post("/v1/games", &json!({ "scenario": "boarding" })).ok();
    let replies =
        thread::scope(|scope| [(); 8].map(|()| scope.spawn(create)).map(|twin| twin.join().unwrap()));
    assert!(replies.iter().all(|reply| *reply == replies[0]));
    assert_eq!(server.get("/v1/games").ok()["items"].as_array().unwrap().len(), 1);
}

#[test]
fn a_fork_that_reuses_its_parents_key_is_refused_while_the_parent_is_written_to() {
    let server = Server::start();
    let keyed = server.with("Idempotency-Key", KEY);
    let table = Table::claim(&server, &keyed.post("/v1/games", &json!({ "scenario": "boarding" })).ok());
    let order = choice(&table, "raiders", 0);
    thread::scope(|scope| {
        scope.spawn(|| (0..200).for_each(|_| _ = table.command("raiders", &order).ok()));
        for _ in 0..200 {
            keyed.post(&table.path("/forks"), &json!({ "seq": 1 })).problem(422, "idempotency_key_reused");
        }
    });
}
