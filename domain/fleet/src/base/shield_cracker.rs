//! Shield crackers (`fleet.shield-cracker`): a hit wears a shield down, and goes no further.

use crate::base::{shields, shuttle};
use crate::prelude::*;

pub(crate) fn permits(attempt: Attempt<'_>) -> Legality {
    if let Attempt::Fire { mode, target } = attempt {
        let is_shielded_craft = shuttle::craft(target).is_some_and(|craft| craft.kind.is(Tag::Shielded));
        let can_hurt = !mode.is(Tag::ShieldsOnly) || shields::has_shields(target) || is_shielded_craft;
        require!(can_hurt, "fleet.shield-cracker", "{target} has no shields to crack");
    }
    Ok(())
}

pub(crate) fn absorb(play: &mut Play<'_>, volley: &Volley) -> Option<u32> {
    let hit = volley.hits.first().filter(|_| volley.hits.iter().all(|hit| hit.is(Tag::ShieldsOnly)));
    let (hit, target) = hit.zip(play.state().snapshot(volley.target))?;
    let damage = shields::meet_general_reinforcement(play, target.id, volley.damage());
    shields::mark(play, hit, volley.shield, damage.min(shields::strength(&target, volley.shield)));
    Some(0)
}
