//! The supplements that a battle holds, and where they come among the base game's own steps.
//!
//! Wherever the order of steps is a rule, one function lists them. It calls the base game's parts by name, and
//! lets the supplements in at the landmarks that matter to it, with [`Supplements::before`].

use std::sync::LazyLock;

use crate::prelude::*;
use crate::supplements::ALL;

/// A step in the base game's lists. Each supplement comes before one of them, wherever a list marks it.
#[derive(Clone, Copy)]
pub(crate) enum Landmark {
    /// Wrecks explode: a weapon that strikes in a phase of its own comes before that.
    Explosions,
    /// Tractors set their towing speeds: whatever breaks a link comes before that.
    Towing,
    /// Cloaks blunt a hit or are exposed by it: armour, and whatever stops a hit, come before that.
    Cloaks,
    /// Troops are beamed and fight: whatever adds to them comes before that.
    Boarding,
    /// The usual place, after all the base game's steps but those that must have the last word.
    End,
}

/// A set of supplements, which it yields in the order of [`ALL`]. Each bit is a place in that list.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Supplements(u64);

/// For each [`Landmark`], the supplements that come before it.
const BEFORE: [u64; Landmark::End as usize + 1] = {
    let (mut before, mut place) = ([0; _], 0);
    while place < ALL.len() {
        let mut landmark = ALL[place].0 as usize;
        while landmark < before.len() {
            before[landmark] |= 1 << place;
            landmark += 1;
        }
        place += 1;
    }
    before
};

impl Supplements {
    pub(crate) const fn all() -> Self {
        Self(BEFORE[Landmark::End as usize])
    }

    fn those(is_wanted: impl Fn(&dyn Supplement) -> bool) -> Self {
        Self((0..).zip(ALL).map(|(place, (_, it))| u64::from(is_wanted(*it)) << place).sum())
    }

    pub(crate) fn needed_for(equipment: &Equipment<'_>) -> Self {
        Self::those(|it| it.is_in_play(equipment))
    }

    pub(crate) fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// Those of them that want a phase.
    pub(crate) fn wanting(self, phase: Phase) -> Self {
        static WANTING: LazyLock<Vec<Supplements>> = LazyLock::new(|| {
            Phase::ALL.iter().map(|phase| Supplements::those(|it| it.phases().contains(phase))).collect()
        });
        Self(self.0 & WANTING[phase as usize].0)
    }

    /// Takes out those that come before a landmark.
    pub(crate) fn before(&mut self, landmark: Landmark) -> Self {
        let taken = self.0 & BEFORE[landmark as usize];
        self.0 ^= taken;
        Self(taken)
    }
}

impl Iterator for Supplements {
    type Item = &'static dyn Supplement;

    fn next(&mut self) -> Option<Self::Item> {
        let (_, next) = ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(*next)
    }
}
