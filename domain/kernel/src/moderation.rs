//! Proceedings that a moderator runs (`game.moderated`), such as a campaign.
//!
//! They differ from a game in how orders are taken. Any seat may give one at any time, it is carried out at
//! once, and the decision stays open until an order moves play on. Nothing is ever taken back.

use std::sync::Arc;

use crate::{Position, Ruleset, Seat, SeatId, SeatSummary, Side, SideId};

/// What the kernel must know of a moderated ruleset.
///
/// Its `Decision::asks` says only who is waited for, and `Flow::Again` leaves the decision open.
pub struct Moderation<R: Ruleset> {
    /// The side that sees everything. It has one seat of the same id, whose claim starts play.
    pub side: fn() -> SideId,
    /// Whether an order is kept from the other sides.
    pub conceals: fn(&R, &R::Order) -> bool,
    /// The side, old or new, to which an event adds seats.
    pub enrols: fn(&R::Event) -> Option<Side>,
}

impl SeatId {
    /// The seat in whose name the service tells moderated proceedings what has happened outside them.
    /// Nobody can claim it.
    #[doc(hidden)]
    pub fn service() -> Self {
        "service".parse().expect("a valid id")
    }
}

impl Position {
    pub(crate) fn moderator(&self) -> Option<SideId> {
        self.line.board.moderator()
    }

    /// Whether a seat runs the proceedings, and so may issue invites.
    pub fn is_moderator(&self, seat: SeatId) -> bool {
        self.moderator().map(SeatId::from) == Some(seat)
    }

    /// The service as a player, where it is one.
    pub(crate) fn service(&self) -> Option<Seat> {
        self.moderator().map(|side| Seat { id: SeatId::service(), side })
    }

    pub(crate) fn enrol(&mut self, newcomers: Side) {
        let side = Some(newcomers.id);
        self.seats.extend(newcomers.seats.iter().map(|&seat| SeatSummary {
            seat,
            side,
            claimed: false,
            name: None,
            bot: false,
        }));
        let sides = &mut Arc::make_mut(&mut self.charter).cast.sides;
        match sides.iter_mut().find(|side| side.id == newcomers.id) {
            Some(side) => side.seats.extend(newcomers.seats),
            None => sides.push(newcomers),
        }
    }
}
