//! When a battle ends, and who has won it (`battle-rider.victory`).

use umpire_kernel::{Flow, Outcome, Score, Step};

use super::ship::{Fate, Ship};
use super::squadron::Squadron;
use super::{Battle, Resolution};

/// What a ship's enemy scores for the state that it is in.
fn forfeit(ship: &Ship) -> i32 {
    let points = i32::from(ship.design.points);
    match ship.fate {
        Some(Fate::Destroyed) => points,
        _ if ship.structure() <= ship.mustered_structure / 2 => points / 2,
        Some(Fate::Jumped | Fate::Withdrew) => points / 4,
        None => 0,
    }
}

pub(crate) fn scores(battle: &Battle) -> Vec<Score> {
    let score = |(own, enemy): (&Squadron, &Squadron)| Score {
        side: own.side,
        points: enemy.ships.iter().map(forfeit).sum(),
        grade: None,
    };
    battle.opponents().map(score).collect()
}

pub(crate) fn judge(battle: &mut Resolution<'_>) -> Step<Flow> {
    let state = battle.state();
    let reason = if state.squadrons.iter().any(|own| !own.ships.iter().any(Ship::is_on_map)) {
        "a side has no ship left on the map"
    } else if state.turn >= state.setup.turns {
        "the last turn was played"
    } else {
        return Ok(Flow::Next);
    };
    let scores = scores(state);
    let winner =
        scores.iter().find(|own| scores.iter().any(|other| own.points > other.points)).map(|it| it.side);
    Ok(Flow::Finish(rule!("battle-rider.victory"), Outcome { winner, reason: reason.to_owned(), scores }))
}
