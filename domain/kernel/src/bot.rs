//! The built-in bot (`game.bot`). Its orders are logged like anyone's, so an audit never depends on it.

use crate::board::StageIndex;
use crate::{Command, Forecast, GameCommand, Input, Position, Ruleset, Seat, SeatId};

/// All that a ruleset's bot is told: what a player in its seat gets from the state, the prompt and previews.
pub struct Briefing<'a, R: Ruleset> {
    pub seat: Seat,
    pub view: R::View,
    pub options: Option<R::Options>,
    pub(crate) choices: Vec<(&'static str, R::Order)>,
    pub(crate) check: &'a dyn Fn(R::Order) -> bool,
    pub(crate) forecast: &'a dyn Fn(R::Order) -> Option<Forecast>,
}

impl<R: Ruleset> Briefing<'_, R> {
    /// The ready-made orders of one group, as they are listed. Each is legal.
    pub fn listed<O: TryFrom<R::Order>>(&self, group: &str) -> impl Iterator<Item = O> {
        let orders = self.choices.iter().filter(move |(listed, _)| *listed == group);
        orders.filter_map(|(_, order)| order.clone().try_into().ok())
    }

    pub fn allows<O: Clone + Into<R::Order>>(&self, order: &O) -> bool {
        (self.check)(order.clone().into())
    }

    /// Makes a change to an order, unless that would make it illegal.
    pub fn amend<O: Clone + Into<R::Order>>(&self, order: &mut O, change: impl FnOnce(&mut O)) {
        let mut changed = order.clone();
        change(&mut changed);
        if self.allows(&changed) {
            *order = changed;
        }
    }

    /// The mean damage of an order's attacks, in hundredths of a point; 0 if it is not legal.
    pub fn expects<O: Clone + Into<R::Order>>(&self, order: &O) -> u32 {
        let forecast = self.allows(order).then(|| (self.forecast)(order.clone().into())).flatten();
        let attacks = forecast.unwrap_or_default().attacks;
        attacks.iter().map(|attack| attack.odds.expected_hundredths()).sum()
    }
}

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
        let is_legal = |order: &Command| {
            let verdict = self
                .asked_at(seat)
                .and_then(|(stage, seat)| self.timeline.board.check(stage, seat, &order.0));
            verdict == Some(Ok(()))
        };
        self.bot_proposal(seat).filter(is_legal).or_else(|| self.default_order(seat).ok())
    }

    /// What the ruleset's bot makes of the open decision, before it is checked. With none, and for a roll,
    /// the [advice](Self::advice) is the default order.
    #[doc(hidden)]
    pub fn bot_proposal(&self, seat: SeatId) -> Option<Command> {
        let (stage, seat) = self.asked_at(seat)?;
        self.timeline.board.advise(stage, seat).map(Command)
    }

    /// The stage that has put a decision to a seat.
    fn asked_at(&self, seat: SeatId) -> Option<(StageIndex, Seat)> {
        let open = self
            .timeline
            .pending
            .as_ref()
            .filter(|open| open.roll.is_none() && open.seats.contains(&seat))?;
        Some((open.stage, self.charter.cast.seat(seat)?))
    }
}
