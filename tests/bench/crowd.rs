//! The prompts of a crowded fleet battle, beside a duel's.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};
use umpire_tests::Server;

use crate::connection::Connection;
use crate::player::{Decision, Game};
use crate::{compare, median};

const SHIPS_A_SIDE: usize = 12;
const SEEKERS: usize = 100;
const RACKS: [&str; 5] = ["rack-a", "rack-b", "rack-c", "rack-d", "rack-e"];

pub async fn run() {
    let server = Server::start();
    let line = &mut Connection::open(&server.base).await;
    let mut design = server.get("/v1/designs/talon-battlecruiser").ok();
    let weapons = design["weapons"].as_array_mut().unwrap();
    weapons.retain(|weapon| !weapon["kind"].as_str().unwrap().contains("rack"));
    weapons.extend(RACKS.map(|id| json!({ "id": id, "kind": "drone-rack-b" })));

    let crowd = prompts(line, &design, SHIPS_A_SIDE, SEEKERS).await;
    for (kind, duel) in prompts(line, &design, 1, 0).await {
        compare(&format!("a prompt for {kind} in a crowd and in a duel"), crowd[&kind], duel, 20.0);
    }
}

/// Two lines of ships face each other within range, and launch so many drones. Gives the time of each prompt
/// of the next impulse.
async fn prompts(
    line: &mut Connection,
    design: &Value,
    ships: usize,
    seekers: usize,
) -> BTreeMap<String, Duration> {
    let ship = |side: &str, number: usize| {
        let (r, facing) = if side == "blue" { (0, "A") } else { (-16, "D") };
        json!({
            "id": format!("{side}-{number}"), "side": side, "design": design["id"], "readiness": 3,
            "hex": { "q": number, "r": r }, "facing": facing, "speed": 0,
        })
    };
    let fleets: Vec<_> = (0..ships).flat_map(|number| [ship("blue", number), ship("red", number)]).collect();
    let sides = json!([{ "id": "blue" }, { "id": "red" }]);
    let setup =
        json!({ "ruleset": "fleet", "pace": "full", "sides": sides, "designs": [design], "ships": fleets });
    let mut game = Game::start(line, &json!({ "setup": setup }), &ships.to_string()).await;

    while game.kind(line).await != "activity" {
        game.play(line, Decision::default_order).await;
    }
    for (side, foe) in [("blue", "red"), ("red", "blue")] {
        let launch = |nth: usize| {
            let (number, weapon) = (nth % ships, RACKS[nth / ships]);
            let action =
                json!({ "type": "launch_seeker", "weapon": weapon, "target": format!("{foe}-{number}") });
            json!({ "unit": format!("{side}-{number}"), "action": action })
        };
        let order =
            json!({ "type": "ship_activity", "actions": Vec::from_iter((0..seekers / 2).map(launch)) });
        game.play(line, |_| order.to_string()).await;
    }

    let mut times = BTreeMap::new();
    while times.len() < 3 {
        let state: Value = line.json(&game.get("/state")).await;
        assert_eq!(state["state"]["units"].as_array().unwrap().len(), 2 * ships + seekers);
        let mut samples = Vec::new();
        for _ in 0..200 {
            samples.push(line.time(&game.get("/prompt")).await);
        }
        times.entry(game.kind(line).await).or_insert(median(samples));
        game.play(line, Decision::default_order).await;
    }
    times
}
