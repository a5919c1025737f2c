//! What a game's length costs: a command, a look into the past, and loading it.

use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use umpire_tests::Server;

use crate::connection::{Connection, request};
use crate::player::{Decision, Game};
use crate::{compare, median};

const SAMPLES: usize = 300;

pub async fn run() {
    let mut server = Server::start();
    let line = &mut Connection::open(&server.base).await;
    // A battle in which nobody fires, with every impulse played out.
    let mut setup = server.get("/v1/scenarios/three-cornered-fight").ok()["setup"].take();
    (setup["turns"], setup["pace"]) = (200.into(), "full".into());
    let mut games = Vec::new();
    for entries in [100_000, 1000] {
        let mut game = Game::start(line, &json!({ "setup": setup }), &entries.to_string()).await;
        while game.seq() < entries {
            game.play(line, Decision::default_order).await.expect("the game lasts long enough");
        }
        games.push(game);
    }

    let random = &mut StdRng::seed_from_u64(1);
    let (mut looks, mut commands) = ([const { Vec::new() }; 2], [const { Vec::new() }; 2]);
    for which in (0..2).cycle().take(2 * SAMPLES) {
        let at = random.random_range(1..=games[which].seq());
        looks[which].push(line.time(&games[which].get(&format!("/state?at={at}"))).await);
    }
    for which in (0..2).cycle().take(2 * SAMPLES) {
        commands[which].push(games[which].play(line, Decision::default_order).await.unwrap().time);
    }
    for (what, [long, short]) in [("a command", commands), ("state?at=", looks)] {
        compare(&format!("{what} at 100,000 entries and at 1,000"), median(long), median(short), 2.0);
    }

    let long = &mut games[0];
    while long.play(line, |_| json!({ "type": "concede" }).to_string()).await.is_some() {}
    loading(&mut server, &[(&long.path, &long.bodies(line).await)]).await;
}

/// Times the first request for each game after a start, beside the parsing of its entries' bodies.
pub async fn loading(server: &mut Server, games: &[(&str, &[String])]) {
    let (mut loads, mut parses) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        server.terminate();
        server.restart();
        let line = &mut Connection::open(&server.base).await;
        line.send(&request("GET", "/v1/games", "", "")).await;
        let (mut load, mut parse) = (Duration::ZERO, Duration::ZERO);
        for (path, bodies) in games {
            load += line.time(&request("GET", path, "", "")).await;
            let start = Instant::now();
            let parsed: Vec<Value> = bodies.iter().map(|body| serde_json::from_str(body).unwrap()).collect();
            parse += start.elapsed();
            std::hint::black_box(parsed);
        }
        loads.push(load / games.len() as u32);
        parses.push(parse / games.len() as u32);
    }
    compare("loading a game, and parsing its JSON", median(loads), median(parses), 2.0);
}
