//! Fusion beams (`fleet.fusion`): a suicide overload wrecks the weapon, and hurts the ship that fires it.

use crate::core::damage::{self, Internals};
use crate::core::weapons::Mode;
use crate::prelude::*;

pub(crate) fn burn_out(play: &mut Play<'_>, unit: UnitId, weapon: MountId, mode: &Mode) -> Step {
    let Some(firer) = play.state().snapshot(unit).filter(|_| mode.is(Tag::SuicideOverload)) else {
        return Ok(());
    };
    if firer.mount(weapon).is_ok_and(|mount| mount.boxes > 0) {
        damage::destroy_box(play, rule!("fleet.fusion.suicide"), unit, Part::Weapon { weapon })?;
    }
    Internals::new(unit, None).roll(play, 1)
}
