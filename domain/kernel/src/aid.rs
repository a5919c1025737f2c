//! What a ruleset offers to players who keep their own counters and paper.

use std::fmt::Display;

use crate::{Refusal, Resolution, Ruleset, Step};

/// An order that resolves one thing from plain numbers, with no map and no units, by the code of real games.
pub trait Aid {
    type Event;

    fn check(&self) -> Result<(), Refusal>;

    /// Called only for an order that `check` has passed.
    fn roll(&self, dice: &mut dyn Roller) -> Step<Option<Self::Event>>;
}

/// Open dice, whatever game they are rolled in.
pub trait Roller {
    fn total(&mut self, dice: u8, sides: u8, purpose: &dyn Display) -> Step<u8>;
}

impl<R: Ruleset> Roller for Resolution<'_, R> {
    fn total(&mut self, dice: u8, sides: u8, purpose: &dyn Display) -> Step<u8> {
        self.roll(dice, sides, purpose)
    }
}
