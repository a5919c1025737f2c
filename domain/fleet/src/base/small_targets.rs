//! Small targets are harder to hit the further off they are (`fleet.small-target`).

use crate::core::movement::Group;
use crate::prelude::*;

pub(crate) fn jamming_terms(aim: &Aim<'_>, effective_range: u32, terms: &mut Vec<Modifier>) {
    // The ranges from which the target has 2 ECM, and 4.
    let steps = match aim.target.helm.group {
        _ if aim.target.is(UnitKind::Drone) || aim.target.is(UnitKind::Fighter) => [10, 20],
        Group::Shuttle => [12, 25],
        Group::Nimble => [15, 30],
        Group::Ship | Group::Seeker => return,
    };
    let ecm: i32 = steps.iter().filter(|&&from| effective_range >= from).map(|_| 2).sum();
    if ecm > 0 {
        terms.push(Modifier::new(rule!("fleet.small-target"), "small target", ecm));
    }
}
