//! One ruleset playing stages of another.
//!
//! The host keeps a whole state of the other ruleset inside its own, and lists the stages that it borrows
//! with [`Stage::guest`](super::Stage::guest). The guest's orders, events and secrets stay its own, on the wire
//! too, and the kernel hands them to whichever state [`Ruleset::guest`] gives at that moment. So the host opens,
//! picks and closes its guest in its own `apply`, and the log folds as it was played.

use super::board::{Board, StageIndex};
use super::{Ruleset, Viewer};
use crate::wire::View;

/// The state of another ruleset, held by a host.
pub(crate) struct Guest<'a>(&'a dyn Board);

/// The same, for the kernel to fold entries into and to play.
pub(crate) struct GuestMut<'a>(pub(super) &'a mut dyn Board);

impl<'a> Guest<'a> {
    pub(crate) fn of(state: &'a impl Ruleset) -> Self {
        Self(state)
    }

    /// What a game of its own would show, for the host to put in its view.
    pub(crate) fn view(&self, viewer: Viewer) -> View {
        self.0.view(viewer)
    }

    /// Its board, and the place there of a stage that the host has borrowed.
    pub(super) fn at(self, name: &str) -> (&'a dyn Board, StageIndex) {
        (self.0, self.0.find_stage(name).expect("the name of one of the guest's stages"))
    }
}

impl<'a> GuestMut<'a> {
    pub(crate) fn of(state: &'a mut impl Ruleset) -> Self {
        Self(state)
    }
}
