//! One ruleset playing stages of another.
//!
//! The host keeps a whole state of the other ruleset inside its own, and lists the stages that it borrows
//! with [`Stage::guest`](super::Stage::guest). The guest's orders, events and secrets stay its own, on the wire
//! too, and the kernel hands them to whichever state [`Ruleset::guest`] gives at that moment. So the host opens,
//! picks and closes its guest in its own `apply`, and the log folds as it was played.

use crate::board::{Board, StageIndex};
use crate::wire::View;
use crate::{Ruleset, Viewer, library};

const LISTED: &str = "a program that lists a ruleset lists those that it draws on";

/// The state of another ruleset, held by a host.
pub struct Guest<'a>(pub(crate) &'a dyn Board);

/// The same, for the kernel to fold entries into and to play.
pub struct GuestMut<'a>(pub(crate) &'a mut dyn Board);

impl<'a> Guest<'a> {
    /// It goes by way of the guest's rulebook, so that the guest's rules are not compiled again in the host's crate.
    pub fn of<R: Ruleset>(state: &'a R) -> Self {
        library::rulebook(R::ID).and_then(|rulebook| rulebook.guest(state)).expect(LISTED)
    }

    /// What a game of its own would show, for the host to put in its view.
    pub fn view(&self, viewer: Viewer) -> View {
        self.0.view(viewer)
    }

    /// Its board, and the place there of a stage that the host has borrowed.
    pub(crate) fn at(self, name: &str) -> (&'a dyn Board, StageIndex) {
        (self.0, self.0.find_stage(name).expect("the name of one of the guest's stages"))
    }
}

impl<'a> GuestMut<'a> {
    pub fn of<R: Ruleset>(state: &'a mut R) -> Self {
        library::rulebook(R::ID).and_then(|rulebook| rulebook.guest_mut(state)).expect(LISTED)
    }
}
