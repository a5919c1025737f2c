//! Time limits (`game.deadline`). The domain has no clock: it is told the time of each input, and the
//! service says when a limit has passed.

use chrono::{DateTime, TimeDelta, Utc};

use super::{Referee, judge};
use crate::{GameEvent, Position, Proxy, Refusal};

/// A year.
const LONGEST_LIMIT: u32 = 366 * 24 * 60 * 60;

pub fn check_limit(seconds: u32) -> Result<(), Refusal> {
    require!(
        (1..=LONGEST_LIMIT).contains(&seconds),
        "game.deadline",
        "A decision has from 1 to {LONGEST_LIMIT} seconds"
    );
    Ok(())
}

impl Position {
    /// When the open decision takes its default orders, in a game with a time limit.
    pub fn deadline(&self) -> Option<DateTime<Utc>> {
        let limit = TimeDelta::seconds(self.charter.decision_seconds?.into());
        self.timeline.pending.as_ref()?.opened_at.checked_add_signed(limit)
    }

    /// Whether the open decision's time is up.
    pub fn is_overdue(&self, at: DateTime<Utc>) -> bool {
        self.deadline().is_some_and(|deadline| at >= deadline)
    }
}

impl Referee<'_> {
    /// Gives the default order of each seat that has not answered.
    pub(super) fn lapse(&mut self, decision: u64) -> Result<(), Refusal> {
        let before = self.game.now();
        let is_due = before.decision_id() == Some(decision) && before.is_overdue(self.at);
        require!(is_due, "game.deadline", "Decision {decision} is not open, or its time is not up");
        self.write(rule!("game.deadline"), GameEvent::DeadlinePassed { decision, revision: self.revision });
        for seat in before.waiting_for() {
            // One seat's answer is enough for a roll.
            if self.position.decision_id() == Some(decision) {
                let command = before.default_order(seat)?;
                let accepted = judge::command(self.game, seat, &command.0)?;
                self.obey(seat, command, accepted, Some(Proxy::Deadline));
            }
        }
        Ok(())
    }
}
