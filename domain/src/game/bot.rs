//! The built-in bot (`game.bot`). Its orders are logged like anyone's, so an audit never depends on it.

use super::{GameCommand, Input, Position, SeatId};
use crate::Command;

impl Position {
    /// The next thing that a bot has to say, if one is waited for. A bot agrees to any takeback.
    pub fn bot_input(&self) -> Option<Input> {
        let seat = self.waiting_bot()?;
        let consent =
            self.wants_consent_of(seat).then(|| Command(GameCommand::AnswerTakeback { agree: true }.into()));
        Some(Input::Command { seat, command: consent.or_else(|| self.advice(seat))? })
    }

    /// A seat that the bot plays, and that has something to answer.
    pub fn waiting_bot(&self) -> Option<SeatId> {
        self.seats.iter().filter(|seat| seat.bot).map(|seat| seat.seat).find(|&seat| self.waits_for(seat))
    }

    /// The order that the bot would give in a seat's place, if that seat is asked.
    pub fn advice(&self, seat: SeatId) -> Option<Command> {
        self.default_order(seat).ok()
    }
}
