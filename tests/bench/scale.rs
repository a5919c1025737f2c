//! What many stored games and many open streams cost.

use std::ops::Range;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::json;
use umpire_tests::Server;

use crate::connection::{Connection, request};
use crate::player::Game;
use crate::{compare, median, verdict};

const SCENARIOS: [&str; 3] = ["crossroads", "cruiser-duel", "meeting"];
const COMMANDS_A_GAME: usize = 10;
const STREAMS: usize = 2000;
const AT_ONCE: usize = 32;

pub async fn run() {
    let (mut large, mut small) = (Server::start(), Server::start());
    fill(&small, 0..1000).await;
    let games = fill(&large, 0..10_000).await;
    let size = std::fs::metadata(large.data().join("sled/db")).unwrap().len();
    println!("10,000 games of {COMMANDS_A_GAME} commands take {} MB of disk", size / 1_000_000);

    let mut streams = Vec::new();
    for game in games.iter().step_by(games.len() / STREAMS) {
        let mut line = Connection::open(&large.base).await;
        line.follow(&game.get("/stream"), game.seq()).await;
        streams.push(line);
    }
    if let Some(bytes) = large.peak_memory() {
        let (count, megabytes) = (streams.len(), bytes / 1_000_000);
        println!(
            "peak memory, with streams of {count} games open: {megabytes} MB ({})",
            verdict(megabytes < 400)
        );
    }
    drop(streams);

    let mut servers = [&mut large, &mut small];
    let [large, small] = servers.each_mut().map(|server| start_up(server));
    compare("start-up after a kill, which replays all of these writes", large, small, 2.0);
    let (mut starts, mut lists) = ([const { Vec::new() }; 2], [const { Vec::new() }; 2]);
    for which in (0..2).cycle().take(2 * 9) {
        servers[which].terminate();
        starts[which].push(start_up(servers[which]));
    }
    let mut lines = join_all(servers.iter().map(|server| Connection::open(&server.base))).await;
    for which in (0..2).cycle().take(2 * 500) {
        lists[which].push(lines[which].time(&request("GET", "/v1/games", "", "")).await);
    }
    for (what, [large, small]) in [("start-up after a clean stop", starts), ("a page of the list", lists)] {
        compare(&format!("{what} at 10,000 games and at 1,000"), median(large), median(small), 2.0);
    }
}

/// From starting the process to its first reply.
fn start_up(server: &mut Server) -> Duration {
    server.kill();
    let start = Instant::now();
    server.restart();
    server.get("/healthz").ok();
    start.elapsed()
}

async fn fill(server: &Server, numbers: Range<usize>) -> Vec<Game> {
    let client = async |first: usize| {
        let (line, mut games) = (&mut Connection::open(&server.base).await, Vec::new());
        for number in numbers.clone().skip(first).step_by(AT_ONCE) {
            let creation = json!({ "scenario": SCENARIOS[number % SCENARIOS.len()] });
            let mut game = Game::start(line, &creation, &number.to_string()).await;
            let random = &mut StdRng::seed_from_u64(number as u64);
            for _ in 0..COMMANDS_A_GAME {
                game.play(line, |decision| decision.random_order(random)).await;
            }
            games.push(game);
        }
        games
    };
    join_all((0..AT_ONCE).map(client)).await.into_iter().flatten().collect()
}
