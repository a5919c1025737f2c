//! A seat learns only what its entries tell it.
//!
//! Two copies of a game differ in one sealed order, and then get the same orders. Until an outsider can
//! read some entry that differs, that outsider's state, prompt, previews and count of entries must not.

use rand::RngExt;
use rand::seq::IndexedRandom;
use umpire_domain::{Body, DiceMode, Scenario, SeatId, Viewer};

use crate::bots::{Bots, json};

/// How many secrets are tried in a game, and for how many commands each is followed.
const TRIALS: u32 = 12;
const FOLLOWED_FOR: u32 = 40;

pub fn twins(scenario: &Scenario, seed: u64) {
    let mut bots = Bots::start(scenario, seed, DiceMode::Fair);
    let (mut trials, mut comparisons, mut tried) = (0, 0, Vec::new());
    while bots.is_running() && trials < TRIALS {
        let (seat, choices) = bots.asked();
        let kind = bots.game.now().prompt(Some(seat)).decision.unwrap().kind;
        if choices.len() > 1 && (!tried.contains(&kind) || bots.random.random_ratio(1, 12)) {
            let mut twin = bots.twin();
            let pair: Vec<_> = choices.sample(&mut bots.random, 2).collect();
            bots.send(seat, pair[0]).unwrap();
            twin.send(seat, pair[1]).unwrap();
            comparisons += follow(&mut bots, &mut twin, seat);
            tried.push(kind);
            trials += 1;
        } else {
            bots.play();
        }
    }
    assert!(comparisons > 0, "no secret lasted long enough to be tested");
}

fn follow(one: &mut Bots, other: &mut Bots, keeper: SeatId) -> u32 {
    let insider = one.game.now().viewer(Some(keeper));
    let mut outsiders = one.viewers();
    outsiders.retain(|viewer| ![insider, Viewer::Omniscient].contains(viewer));
    let (mut read_to, mut comparisons) = (0, 0);
    for _ in 0..FOLLOWED_FOR {
        let (ours, theirs) = (&one.game.bodies()[read_to..], &other.game.bodies()[read_to..]);
        outsiders.retain(|&viewer| reads_the_same(viewer, ours, theirs));
        if outsiders.is_empty() || !one.is_running() {
            break;
        }
        read_to += ours.len();
        outsiders.iter().for_each(|&viewer| assert_alike(viewer, one, other));
        comparisons += 1;

        let (seat, choices) = one.asked();
        let shared: Vec<_> =
            choices.iter().filter(|choice| other.game.preview(seat, choice).is_ok()).collect();
        let Some(command) = shared.choose(&mut one.random) else { break };
        one.send(seat, command).unwrap();
        other.send(seat, command).unwrap();
    }
    comparisons
}

/// Whether two runs of entries say the same to a viewer. The first difference must be an event that the
/// viewer is told, and never the number of sealed entries or who is asked next.
fn reads_the_same(viewer: Viewer, ours: &[Body], theirs: &[Body]) -> bool {
    let seen =
        |bodies: &[Body]| bodies.iter().filter(|body| body.is_open_to(viewer)).cloned().collect::<Vec<_>>();
    let (seen_here, seen_there) = (seen(ours), seen(theirs));
    let Some((here, there)) = seen_here.iter().zip(&seen_there).find(|(here, there)| here != there) else {
        let places = |bodies: &[Body]| bodies.iter().map(|body| body.is_open_to(viewer)).collect::<Vec<_>>();
        assert_eq!(places(ours), places(theirs), "the number of entries tells {viewer:?} a secret");
        return true;
    };
    let only_asks = |body: &Body| body.has_type("decision_opened");
    assert!(
        !(only_asks(here) && only_asks(there)),
        "who is asked tells {viewer:?} a secret: {here:?} or {there:?}"
    );
    false
}

fn assert_alike(viewer: Viewer, one: &Bots, other: &Bots) {
    let (here, there) = (one.game.now(), other.game.now());
    assert_eq!(here.view(viewer), there.view(viewer), "the state tells {viewer:?} a secret");
    let seats = here.seats().iter().map(|seat| Some(seat.seat)).chain([None]);
    for seat in seats.filter(|&seat| here.viewer(seat) == viewer) {
        let prompt = here.prompt(seat);
        assert_eq!(json(&prompt), json(&there.prompt(seat)), "the prompt tells {viewer:?} a secret");
        for (seat, choice) in
            seat.into_iter().cycle().zip(prompt.decision.iter().flat_map(|decision| &decision.choices))
        {
            assert_eq!(one.game.preview(seat, &choice.command), other.game.preview(seat, &choice.command));
        }
    }
}
