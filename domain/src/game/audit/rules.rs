//! Decides every input of a log again, and compares what follows with what was recorded.

use super::{Fault, Trail};
use crate::game::creation::shapes_the_board;
use crate::game::dice::Key;
use crate::game::report::differences;
use crate::game::{Body, DiceKeys, Game, GameEvent, Input};
use crate::wire;

/// Audits a log in which every entry is open. Without the service's `keys`, the game must be finished.
pub fn audit_rules(bodies: &[Body], keys: Option<&DiceKeys>) -> Trail {
    let Some(keys) = keys.cloned().or_else(|| published_keys(bodies)) else {
        return Trail::unchecked(
            "The rules can be checked without the service only once the game is finished",
        );
    };
    let mut trail = Trail::default();
    trail.fault = walk(bodies, &keys, &mut trail).err();
    trail
}

fn published_keys(bodies: &[Body]) -> Option<DiceKeys> {
    let events = || bodies.iter().rev().filter_map(Body::game_event);
    let secret = events().find_map(|event| match event {
        GameEvent::GameFinished { secret_key, .. } => Some(*secret_key),
        _ => None,
    })?;
    let last = events().find_map(|event| match event {
        GameEvent::EpochEnded { epoch, key } => Some((*epoch, *key)),
        _ => None,
    });
    let (epoch, key) = last.unwrap_or((0, Key::default()));
    Some(DiceKeys::from_published(epoch, key, secret))
}

fn walk(bodies: &[Body], keys: &DiceKeys, trail: &mut Trail) -> Result<(), Fault> {
    let mut game = opening(bodies, trail)?;
    let revision = game.now().line.board.revision();
    while let rest @ [first, ..] = &bodies[game.bodies().len()..] {
        let seq = game.now().seq() + 1;
        let Some((input, judged_by)) = input_of(first) else {
            return Err(Fault::new(seq, "a claim or a command", game.text(first)));
        };
        let length = match judged_by {
            Some(other) if other != revision => {
                let length = 1 + rest[1..].iter().take_while(|body| input_of(body).is_none()).count();
                let reason = format!(
                    "Some commands were judged by revision {other} of the rules, and this is {revision}"
                );
                trail.skip(seq..=seq + length as u64 - 1, reason);
                length
            }
            _ => {
                let refused = |refusal| Fault::new(seq, format!("a refusal: {refusal}"), game.text(first));
                let (expected, _) = game.decide(input, keys, first.at).map_err(refused)?.into_parts();
                (seq..)
                    .zip(&expected)
                    .enumerate()
                    .try_for_each(|(nth, (seq, body))| compare(&game, seq, body, rest.get(nth)))?;
                expected.len()
            }
        };
        game.extend(rest[..length].iter().cloned());
    }
    Ok(())
}

/// The game as it was created. Its setup is what the players agreed to, and is not judged again.
fn opening(bodies: &[Body], trail: &mut Trail) -> Result<Game, Fault> {
    let unreadable = |cause| Fault::new(1, "the creation of a game", format!("{cause}"));
    let mut game = Game::replay(bodies.first().cloned()).map_err(unreadable)?;
    let charter = game.now().charter.clone();
    if let Some(parent) = &charter.parent {
        trail
            .caveats
            .push(format!("The game starts from entries copied from game {}: audit that too", parent.game));
    }
    for seq in 2..=charter.opening_entries() {
        let fits = |body: &&Body| match charter.parent {
            Some(_) => shapes_the_board(body),
            None => matches!(body.game_event(), Some(GameEvent::Sealed { .. })),
        };
        let found = bodies.get(seq as usize - 1);
        let body = found
            .filter(fits)
            .ok_or_else(|| Fault::new(seq, "the rest of the setup", described(&game, found)))?;
        game.extend([body.clone()]);
    }
    Ok(game)
}

/// The input that an entry records, and the revision of the rules that judged it.
fn input_of(body: &Body) -> Option<(Input, Option<u32>)> {
    Some(match *body.game_event()? {
        GameEvent::SeatClaimed { seat, ref name, ref entropy, revision } => {
            (Input::Claim { seat, name: name.clone(), entropy: entropy.clone() }, Some(revision))
        }
        GameEvent::SeatReinvited { seat } => (Input::Reinvite { seat }, None),
        GameEvent::CommandGiven { seat, ref command, revision, .. } => {
            (Input::Command { seat, command: command.clone() }, Some(revision))
        }
        _ => return None,
    })
}

fn compare(game: &Game, seq: u64, expected: &Body, found: Option<&Body>) -> Result<(), Fault> {
    if found == Some(expected) {
        return Ok(());
    }
    let (mut should, mut is) = (game.text(expected), described(game, found));
    if let Some(found) = found.filter(|_| should == is)
        && let Some(change) = differences(&wire::json(expected), &wire::json(found)).first()
    {
        should = format!("{should}, with {} = {}", change.path, change.before);
        is = format!("{is}, with {} = {}", change.path, change.after);
    }
    Err(Fault::new(seq, should, is))
}

fn described(game: &Game, body: Option<&Body>) -> String {
    body.map_or_else(|| "the end of the log".to_owned(), |body| game.text(body))
}
