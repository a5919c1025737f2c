//! Plans (`game.plan`): a seat seals one, and the ruleset gives the seat's orders from it until it breaks.
//!
//! The ruleset keeps the plan, and says what it orders. The kernel checks that order like any other, and keeps
//! track of whose plan is halted. A break writes no entry of its own, since the other sides could count it. It
//! is worked out while the seat is waited for, and recorded in the seat's next order.

use crate::erased::AnyCommand;
use crate::{Position, Refusal, Ruleset, Seat, SeatId};

/// What a plan makes of a decision: an order, or the reason why it breaks. `None` if the seat has no plan, or
/// plans do not answer that kind of decision.
pub type Planned<O> = Option<Result<O, Refusal>>;

/// What the kernel must know of a ruleset's plans. Each function that is given the `kind` of the open decision
/// reads only what that seat may know.
pub struct Planning<R: Ruleset> {
    pub order: fn(&R, &str, Seat) -> Planned<R::Order>,
    /// Standing orders to list among a decision's choices.
    pub ready_made: fn(&R, &str, Seat) -> Vec<R::Order>,
    /// Whether a standing order seals or resumes a plan.
    pub sets_going: fn(&R::Order) -> bool,
}

/// The group of the choices that seal, resume or cancel a plan.
pub(crate) const GROUP: &str = "plans";

/// Why every plan is halted after a rewind, and in a fork. It would otherwise play the same moves again at once.
pub(crate) fn gone_back() -> Refusal {
    refusal!("game.plan", "Play has gone back to an earlier decision")
}

impl Position {
    /// What a seat's plan makes of the open decision, if that waits for the seat.
    pub(crate) fn planned(&self, seat: SeatId) -> Planned<AnyCommand> {
        let pending = self.timeline.pending.as_ref().filter(|pending| {
            pending.roll.is_none() && pending.seats.contains(&seat) && !pending.orders.contains_key(&seat)
        })?;
        let (board, player) = (&self.timeline.board, self.charter.cast.seat(seat)?);
        let planned = board.planned(pending.stage, player)?;
        if let Some(halt) = self.timeline.halts.get(&seat) {
            return Some(Err(halt.clone()));
        }
        match planned {
            Ok(order) => Some(board.check(pending.stage, player, &order)?.map(|()| order)),
            Err(reason) => Some(Err(reason)),
        }
    }

    /// Why a seat is waited for although it has a plan.
    pub(crate) fn plan_break(&self, seat: SeatId) -> Option<Refusal> {
        self.planned(seat)?.err()
    }
}
