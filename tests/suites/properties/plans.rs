//! Bots that seal random plans keep every promise, and a plan tells the other sides nothing.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use umpire_domain::{Choice, Command, DiceMode, Scenario, SeatId, Viewer, read};

use crate::bots::{Bots, json};
use crate::{promises, secrecy};

/// Between them they have three sides, seekers, shuttles, terrain, cloaks and another ruleset's stages.
pub const SCENARIOS: [&str; 5] =
    ["cruiser-duel", "three-cornered-fight", "flight-decks", "cloaked-ambush", "deck-by-deck"];

pub fn promises_hold(scenario: &Scenario, seed: u64) {
    let planners = |dice| Bots { seals_plans: true, ..Bots::start(scenario, seed, dice) };
    let mut whole = planners(DiceMode::Fair);
    promises::play_whole_game(&mut whole);
    assert!(
        whole.game.bodies().iter().any(|body| json(body)["event"]["by"] == "plan"),
        "no plan gave an order"
    );
    promises::play_with_entered_dice(planners(DiceMode::Entered));
    promises::play_and_fork(planners(DiceMode::Fair), seed);
}

/// One seat plays by plans. In a twin game it gives the same orders by hand, and changes its policy where the
/// first sealed, resumed or cancelled a plan. No outsider can tell the two games apart.
pub fn look_like_orders_by_hand(scenario: &Scenario, seed: u64) {
    let mut one = Bots::start(scenario, seed, DiceMode::Fair);
    let (mut other, keeper) = (one.twin(), one.game.now().seats()[0].seat);
    let (mut planned, mut broken) = (0, 0);
    while one.is_running() && (planned < 200 || broken < 3) {
        let read_to = one.game.bodies().len();
        let (seat, choices) = one.asked();
        if seat != keeper || !maybe_plan(&mut one, seat) {
            one.pick(seat, &choices);
        }
        for body in one.game.bodies()[read_to..].iter().filter(|body| body.has_type("command_given")) {
            let given = json(body)["event"].take();
            planned += u32::from(given["by"] == "plan");
            broken += u32::from(given["plan_break"].is_object());
            let policy = json!({ "type": "set_fleet_policy" });
            let command = if given["decision"].is_null() { &policy } else { &given["command"] };
            other.send_json(read(&given["seat"]).unwrap(), command);
        }
        let insiders = [one.game.now().viewer(Some(keeper)), Viewer::Omniscient];
        for viewer in
            one.viewers().into_iter().filter(|viewer| one.is_running() && !insiders.contains(viewer))
        {
            let (ours, theirs) = (&one.game.bodies()[read_to..], &other.game.bodies()[read_to..]);
            assert!(secrecy::reads_the_same(viewer, ours, theirs), "the log tells {viewer:?} of a plan");
            secrecy::assert_alike(viewer, &one, &other);
        }
    }
    assert!(planned > 0 && broken > 0, "plans gave {planned} orders, and broke {broken} times");
}

/// Twins differ in one seat's secret, while the other sides play by plans.
pub fn read_no_secret(scenario: &Scenario, seed: u64) {
    secrecy::twins_of(Bots { seals_plans: true, ..Bots::start(scenario, seed, DiceMode::Fair) });
}

/// Half of the time, seals, resumes or cancels a plan. Says whether it did.
pub fn maybe_plan(bots: &mut Bots, seat: SeatId) -> bool {
    bots.random.random() && some_plan(bots, seat).is_some_and(|plan| bots.send(seat, &plan).is_ok())
}

/// One of the listed choices, or a plan made at random, which may be refused.
pub fn some_plan(bots: &mut Bots, seat: SeatId) -> Option<Command> {
    let now = bots.game.now();
    if bots.random.random() {
        let mut listed = now.prompt(Some(seat)).decision?.choices;
        listed.retain(Choice::is_plan);
        return Some(listed.choose(&mut bots.random)?.command.clone());
    }
    let (state, random) = (json(&now.view(now.viewer(Some(seat)))), &mut bots.random);
    let first = state["impulse"].as_u64()?.max(1);
    let on_map = state["units"].as_array()?.iter().filter(|unit| unit["status"] == "on_map");
    let (own, others): (Vec<_>, Vec<_>) = on_map.partition(|unit| unit["seat"] == seat.as_ref());
    let mut targets = vec![json!("nearest_ship"), json!("nearest_seeker")];
    targets.extend(others.iter().map(|unit| unit["id"].clone()));
    let armed = own.into_iter().filter(|unit| unit["weapons"].is_array());
    let units: Vec<_> = armed.map(|unit| part(random, unit, &targets, first)).collect();
    let mut limit = |most: u32| random.random::<bool>().then(|| random.random_range(0..=most));
    let mut breaks =
        json!({ "range": limit(15), "seeker_range": limit(4), "damage": limit(20), "internals": limit(3) });
    breaks["launch"] = json!(random.random::<bool>());
    breaks["impulses"] = json!([random.random_range(first..=32)]);
    Some(read(&json!({ "type": "set_fleet_plan", "units": units, "breaks": breaks })).unwrap())
}

fn part(random: &mut StdRng, unit: &Value, targets: &[Value], first: u64) -> Value {
    let mut course = Vec::new();
    let mut impulse = first + random.random_range(0..4);
    while impulse <= 32 {
        let manoeuvre = ["turn_left", "turn_right", "slip_left", "slip_right"].choose(random);
        course.push(match random.random_range(0..8) {
            0 => json!({ "type": manoeuvre, "at": impulse }),
            1 | 2 => json!({ "type": manoeuvre, "from": impulse }),
            3 => json!({ "type": "keep_away", "target": targets.choose(random), "from": impulse }),
            4 => json!({ "type": "head_for", "hex": unit["hex"], "from": impulse }),
            _ => json!({ "type": "pursue", "target": targets.choose(random), "from": impulse }),
        });
        impulse += random.random_range(1..20);
    }
    let weapon = unit["weapons"].as_array().unwrap().choose(random).unwrap();
    let mut all = || json!({ "target": targets.choose(random), "within": random.random_range(0..16) });
    let (mut named, fire, launch) = (all(), all(), all());
    named["weapons"] = json!([weapon["id"]]);
    let has = |kinds: &[&str], weapon: &Value| {
        kinds.iter().any(|kind| weapon["kind"].as_str().unwrap().contains(kind))
    };
    let launches =
        unit["weapons"].as_array().unwrap().iter().any(|weapon| has(&["drone-rack", "plasma"], weapon));
    let fire = if has(&["phaser", "photon", "disruptor"], weapon) { vec![named, fire] } else { vec![fire] };
    json!({ "unit": unit["id"], "course": course, "fire": fire, "launch": Vec::from_iter(launches.then_some(launch)) })
}
