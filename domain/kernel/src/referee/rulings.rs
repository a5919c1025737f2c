//! Disputes and takebacks (`game.dispute`, `game.ruling`, `game.takeback`), and the rewind that both
//! can lead to (`game.rewind`).

use std::ops::RangeInclusive;

use super::{Referee, judge};
use crate::dice::EPOCHS;
use crate::dispute::Ruling;
use crate::position::OpenedDecision;
use crate::{Game, GameEvent, MOST_TURNS, Position, Refusal, SeatId, SideId};

const LONGEST_STATEMENT: usize = 4000;
const MOST_OPEN_DISPUTES_A_SEAT: usize = 5;
const MOST_STATEMENTS: usize = 100;

fn check_statement(statement: &str) -> Result<(), Refusal> {
    let fits = !statement.trim().is_empty() && statement.chars().count() <= LONGEST_STATEMENT;
    require!(fits, "game.dispute", "A statement has 1 to {LONGEST_STATEMENT} characters");
    let is_text = statement.chars().all(|letter| !letter.is_control() || letter.is_whitespace());
    require!(is_text, "game.dispute", "A statement has no control characters but tabs and line breaks");
    Ok(())
}

pub(super) fn check_opening(
    position: &Position,
    seat: SeatId,
    span: RangeInclusive<u64>,
    statement: &str,
) -> Result<(), Refusal> {
    let is_in_log = !span.is_empty() && *span.start() >= 1 && *span.end() <= position.seq;
    require!(
        is_in_log,
        "game.dispute",
        "A dispute runs `from` one entry `to` a later one, within 1 to {}",
        position.seq
    );
    let open = position.disputes.open().filter(|dispute| dispute.seat == seat).count();
    require!(
        open < MOST_OPEN_DISPUTES_A_SEAT,
        "game.dispute",
        "You have {open} disputes open, which is the most"
    );
    check_statement(statement)
}

pub(super) fn check_answer(position: &Position, id: u64, statement: Option<&str>) -> Result<(), Refusal> {
    let dispute = position.disputes.open().find(|dispute| dispute.id == id);
    let dispute = dispute.ok_or_else(|| refusal!("game.dispute", "No open dispute has the id {id}"))?;
    let Some(statement) = statement else { return Ok(()) };
    require!(
        dispute.statements.len() < MOST_STATEMENTS,
        "game.dispute",
        "A dispute holds {MOST_STATEMENTS} statements"
    );
    check_statement(statement)
}

pub(super) fn check_ruling(game: &Game, seat: SeatId, ruling: Ruling) -> Result<(), Refusal> {
    if !game.now().charter.umpire {
        judge::player(game.now(), seat)?;
    } else if seat != SeatId::umpire() {
        return Err(refusal!("game.ruling", "This game has an umpire, who alone settles disputes"));
    }
    match ruling {
        Ruling::Dismiss {} => Ok(()),
        Ruling::Rewind { to } => destination(game, to).map(drop),
    }
}

pub(super) fn check_forfeit(position: &Position, seat: SeatId, side: SideId) -> Result<(), Refusal> {
    require!(seat == SeatId::umpire(), "game.umpire", "Only an umpire can rule that a side concedes");
    require!(
        position.players().any(|player| player.side == side),
        "game.concede",
        "No side `{side}` is still playing"
    );
    Ok(())
}

pub(super) fn check_takeback(game: &Game, seat: SeatId, to: u64) -> Result<(), Refusal> {
    judge::player(game.now(), seat)?;
    require!(
        game.now().disputes.takeback.is_none(),
        "game.takeback",
        "Another takeback is waiting for its answer"
    );
    destination(game, to).map(drop)
}

pub(super) fn check_consent(position: &Position, seat: SeatId) -> Result<(), Refusal> {
    judge::player(position, seat)?;
    require!(
        position.disputes.takeback.is_some(),
        "game.takeback",
        "No takeback is asked for, or play has moved on"
    );
    Ok(())
}

/// The decision that a rewind to `seq` asks again. Play cannot resume in the middle of a resolution.
fn destination(game: &Game, seq: u64) -> Result<OpenedDecision, Refusal> {
    let has_keys = game.now().dice.epoch + MOST_TURNS < EPOCHS;
    require!(has_keys, "game.rewind", "This game has too few dice keys left for another rewind");
    let then = game
        .at(seq)
        .ok_or_else(|| refusal!("game.rewind", "The entries run from 1 to {}", game.now().seq))?;
    let has_same_sides = then.timeline.conceded == game.now().timeline.conceded;
    require!(has_same_sides, "game.rewind", "A side has conceded since entry {seq}, and that is final");
    then.timeline
        .last_decision
        .ok_or_else(|| refusal!("game.rewind", "No decision had been opened by entry {seq}"))
}

impl Referee<'_> {
    pub(super) fn answer_dispute(&mut self, seat: SeatId, dispute: u64, statement: String) {
        self.write(rule!("game.dispute"), GameEvent::DisputeAnswered { dispute, seat, statement });
    }

    pub(super) fn rule_on(&mut self, seat: SeatId, dispute: u64, ruling: Ruling) {
        let (ruling, destination) = match ruling {
            Ruling::Rewind { to } if let Ok(decision) = destination(self.game, to) => {
                (Ruling::Rewind { to: decision.id }, Some(decision))
            }
            _ => (ruling, None),
        };
        if seat != SeatId::umpire() {
            self.write(rule!("game.ruling"), GameEvent::RulingProposed { dispute, seat, ruling });
            if !self
                .position
                .players()
                .all(|player| self.position.disputes.vote(dispute, player.id) == Some(ruling))
            {
                return;
            }
        }
        self.write(rule!("game.ruling"), GameEvent::DisputeSettled { dispute, ruling });
        destination.into_iter().for_each(|decision| self.rewind(decision));
    }

    pub(super) fn request_takeback(&mut self, seat: SeatId, to: u64) {
        let to = destination(self.game, to).map_or(to, |decision| decision.id);
        self.write(rule!("game.takeback"), GameEvent::TakebackRequested { seat, to });
        self.take_back_if_agreed();
    }

    pub(super) fn answer_takeback(&mut self, seat: SeatId, agree: bool) {
        self.write(rule!("game.takeback"), GameEvent::TakebackAnswered { seat, agree });
        self.take_back_if_agreed();
    }

    fn take_back_if_agreed(&mut self) {
        let takeback = self.position.disputes.takeback.as_ref();
        let agreed =
            takeback.filter(|asked| self.position.players().all(|player| asked.agreed.contains(&player.id)));
        if let Some(Ok(decision)) = agreed.map(|takeback| destination(self.game, takeback.to)) {
            self.rewind(decision);
        }
    }

    /// Goes back to a decision and asks it again, with no orders given and with dice that nobody has seen.
    fn rewind(&mut self, decision: OpenedDecision) {
        let Some(earlier) = self.game.at(decision.id) else { return };
        self.end_epoch();
        self.position.timeline = earlier.timeline;
        self.write(rule!("game.rewind"), GameEvent::Rewound { to: decision.id });
        self.play_from(decision.stage);
    }
}
