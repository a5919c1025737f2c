//! Decides every input of a log again, and compares what follows with what was recorded.

use super::{Fault, Trail};
use crate::creation::shapes_the_board;
use crate::dice::Key;
use crate::report::differences;
use crate::{
    Body, Creation, DiceKeys, Flaws, Game, GameEvent, Input, Source, check_name, check_so_many_sides, wire,
};

const MOST_SIDES_OF_ANY_RULESET: usize = 32;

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

pub fn published_keys(bodies: &[Body]) -> Option<DiceKeys> {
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
    let mut game = opening(bodies, keys, trail)?;
    let revision = game.now().line.board.revision();
    while let rest @ [first, ..] = &bodies[game.bodies().len()..] {
        let seq = game.now().seq() + 1;
        let Some((input, judged_by)) = input_of(first) else {
            return Err(Fault::new(seq, "a claim or a command", game.now().text(first)));
        };
        let length = match judged_by {
            Some(other) if other != revision => {
                let length = 1 + rest[1..].iter().take_while(|body| input_of(body).is_none()).count();
                trail.skip(seq..=seq + length as u64 - 1, other_revision(other, revision));
                length
            }
            _ => {
                let refused =
                    |refusal| Fault::new(seq, format!("a refusal: {refusal}"), game.now().text(first));
                let (expected, _) = game.decide(input, keys, first.at).map_err(refused)?.into_parts();
                compare_all(&game, seq, &expected, rest)?;
                expected.len()
            }
        };
        game.extend(rest[..length].iter().cloned());
    }
    Ok(())
}

/// The game as it was created.
fn opening(bodies: &[Body], keys: &DiceKeys, trail: &mut Trail) -> Result<Game, Fault> {
    let unsound = |cause: String| Fault::new(1, "the creation of a game", cause);
    let mut game = Game::replay(bodies.first().cloned()).map_err(|cause| unsound(cause.to_string()))?;
    let (charter, revision) = (game.now().charter.clone(), game.now().line.board.revision());
    let mut flaws = Flaws::default();
    flaws.check("name", check_name(&charter.name));
    check_so_many_sides(charter.cast.sides.clone(), 1..=MOST_SIDES_OF_ANY_RULESET, &mut flaws);
    flaws.into_vec().first().map_or(Ok(()), |flaw| Err(unsound(flaw.detail.clone())))?;

    let length = charter.opening_entries;
    let cut_short = || Fault::new(bodies.len() as u64 + 1, "the rest of the setup", described(&game, None));
    let opening = bodies.get(..length as usize).ok_or_else(cut_short)?;
    match (&charter.parent, opening.last().and_then(Body::game_event)) {
        (Some(parent), _) => {
            trail.skip(
                1..=length,
                format!("Entries 1 to {length} are copied from game {}: audit that", parent.game),
            );
            if let Some((seq, body)) = (1..).zip(opening).skip(1).find(|(_, body)| !shapes_the_board(body)) {
                return Err(Fault::new(seq, "an entry that a fork copies", game.now().text(body)));
            }
        }
        (None, Some(GameEvent::SetupSubmitted { revision: other, .. })) if *other != revision => {
            trail.skip(1..=length, other_revision(*other, revision));
        }
        (None, Some(GameEvent::SetupSubmitted { draft, designs, .. })) => {
            let (id, name) = (charter.id.clone(), Some(charter.name.clone()));
            let (bots, decision_seconds) = (charter.bots.clone(), charter.decision_seconds);
            let creation = Creation {
                id,
                name,
                dice: charter.dice.mode,
                umpire: charter.umpire,
                bots,
                decision_seconds,
            };
            let source = charter.scenario.as_deref().map_or(Source::Setup(draft), Source::Scenario);
            let expected = creation.begin(source, designs, keys, charter.created_at);
            compare_all(&game, 1, &expected.map_err(|cause| unsound(cause.to_string()))?, opening)?;
        }
        (None, _) => {
            return Err(Fault::new(length, "the setup as it was sent", described(&game, opening.last())));
        }
    }
    game.extend(opening[1..].iter().cloned());
    Ok(game)
}

fn other_revision(theirs: u32, ours: u32) -> String {
    format!("Part of the game was judged by revision {theirs} of the rules, and this is revision {ours}")
}

impl Game {
    /// Whether any of the game was judged by rules that this version of Umpire has never had.
    pub fn has_unknown_revision(&self) -> bool {
        let known = 1..=self.now().line.board.revision();
        self.bodies().iter().filter_map(Body::game_event).any(|event| match event {
            GameEvent::SetupSubmitted { revision, .. }
            | GameEvent::SeatClaimed { revision, .. }
            | GameEvent::DeadlinePassed { revision, .. }
            | GameEvent::CommandGiven { revision, .. } => !known.contains(revision),
            _ => false,
        })
    }
}

/// The input that an entry records, and the revision of the rules that judged it.
fn input_of(body: &Body) -> Option<(Input, Option<u32>)> {
    Some(match *body.game_event()? {
        GameEvent::SeatClaimed { seat, ref name, ref entropy, revision } => {
            (Input::Claim { seat, name: name.clone(), entropy: entropy.clone() }, Some(revision))
        }
        GameEvent::DeadlinePassed { decision, revision } => (Input::Lapse { decision }, Some(revision)),
        GameEvent::SeatReinvited { seat } => (Input::Reinvite { seat }, None),
        GameEvent::CommandGiven { seat, ref command, revision, .. } => {
            (Input::Command { seat, command: command.clone() }, Some(revision))
        }
        _ => return None,
    })
}

fn compare_all(game: &Game, first_seq: u64, expected: &[Body], found: &[Body]) -> Result<(), Fault> {
    let mut numbered = (first_seq..).zip(expected).enumerate();
    numbered.try_for_each(|(nth, (seq, body))| compare(game, seq, body, found.get(nth)))
}

fn compare(game: &Game, seq: u64, expected: &Body, found: Option<&Body>) -> Result<(), Fault> {
    if found == Some(expected) {
        return Ok(());
    }
    let (mut should, mut is) = (game.now().text(expected), described(game, found));
    if let Some(found) = found.filter(|_| should == is)
        && let Some(change) = differences(&wire::json(expected), &wire::json(found)).first()
    {
        should = format!("{should}, with {} = {}", change.path, change.before);
        is = format!("{is}, with {} = {}", change.path, change.after);
    }
    Err(Fault::new(seq, should, is))
}

fn described(game: &Game, body: Option<&Body>) -> String {
    body.map_or_else(|| "the end of the log".to_owned(), |body| game.now().text(body))
}
