//! The questions that are put to every system at once, many times for each prompt.

use crate::core::hooks::DamageDie;
use crate::core::weapons::Mode;
use crate::prelude::*;
use crate::registry::first_answer;

/// The first `Some` that a system gives.
macro_rules! first {
    ($system:ident => $answer:expr) => {
        first_answer(
            #[inline(always)]
            |$system| $answer,
        )
    };
}

/// The terms that the systems add to a list.
macro_rules! terms {
    ($system:ident, $terms:ident => $add:expr) => {{
        let mut list = Vec::new();
        let $terms = &mut list;
        first!($system => { $add; None::<()> });
        list
    }};
}

impl Battle {
    pub(crate) fn permits(&self, unit: &Unit, attempt: Attempt<'_>) -> Legality {
        self.permits_despite(&[], unit, attempt)
    }

    /// As `permits`, but for the rules from which a weapon's mode is exempt.
    pub(crate) fn permits_with(&self, unit: &Unit, mode: &Mode, attempt: Attempt<'_>) -> Legality {
        self.permits_despite(&mode.despite, unit, attempt)
    }

    fn permits_despite(&self, rules: &[RuleId], unit: &Unit, attempt: Attempt<'_>) -> Legality {
        let refusal = first!(system => match system.permits(self, unit, attempt) {
            Err(refusal) if !rules.contains(&refusal.rule) => Some(refusal),
            _ => None,
        });
        refusal.map_or(Ok(()), Err)
    }

    pub(crate) fn permits_in_secret(&self, unit: &Unit, attempt: Attempt<'_>) -> Legality {
        first!(system => system.permits_in_secret(unit, attempt).err()).map_or(Ok(()), Err)
    }

    pub(crate) fn is_worth_asking(&self, unit: &Unit, window: Window) -> bool {
        first!(system => system.is_worth_asking(self, unit, window).then_some(())).is_some()
    }

    pub(crate) fn damage_die(&self, target: &Unit) -> Option<DamageDie> {
        first!(system => system.damage_die(target))
    }

    /// What is added to the true range of an attack.
    pub(crate) fn range_terms(&self, aim: &Aim<'_>) -> Vec<Modifier> {
        terms!(system, terms => system.range_terms(self, aim, terms))
    }

    /// The ECM and ECCM that bear on an attack.
    pub(crate) fn jamming(&self, aim: &Aim<'_>, effective_range: u32) -> Vec<Modifier> {
        if self.damage_die(aim.target).is_some() || aim.mode.is_some_and(|mode| mode.is(Tag::IgnoresEw)) {
            return Vec::new();
        }
        terms!(system, terms => system.jamming_terms(self, aim, effective_range, terms))
    }

    /// What a seeker that is aimed at `target` flies at.
    pub(crate) fn lure_of<'a>(&'a self, target: &'a Unit) -> &'a Unit {
        first!(system => system.lure(target).and_then(|lure| self.unit(lure))).unwrap_or(target)
    }

    pub(crate) fn has_lock_on(&self, unit: &Unit, target: &Unit) -> bool {
        first!(system => system.denies_lock_on(self, unit, target).then_some(())).is_none()
    }
}
