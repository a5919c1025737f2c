//! A snap shot: one that a standing policy makes in the middle of a resolution, and that lands at once.

use super::shot::{CheckedShot, Shot};
use crate::core::damage;
use crate::prelude::*;

/// The weapon's usual shot, without reserve power, if it is legal and could do any harm.
fn aim(battle: &Battle, unit: UnitId, weapon: MountId, target: UnitId) -> Option<CheckedShot> {
    let shot = Shot { unit, weapon, target, mode: None, reserve: false, extra: None, aim: None };
    let aimed = shot.rehearse(&mut battle.clone()).ok();
    aimed.filter(|aimed| aimed.solution.odds().expected_hundredths() > 0)
}

pub(crate) fn can_snap(battle: &Battle, unit: UnitId, weapon: MountId, target: UnitId) -> bool {
    aim(battle, unit, weapon, target).is_some()
}

/// Makes the shot if it can be made, and says whether it was.
pub(crate) fn snap(play: &mut Play<'_>, unit: UnitId, weapon: MountId, target: UnitId) -> Step<bool> {
    let battle = play.state();
    let Some((aimed, unit)) = aim(battle, unit, weapon, target).zip(battle.snapshot(unit)) else {
        return Ok(false);
    };
    let mut hits = Vec::new();
    crate::core::action::seal_for(play, &unit, rule!("fleet.direct-fire"), aimed.spent.clone());
    aimed.fire(play, &mut hits)?;
    damage::strike(play, hits)?;
    Ok(true)
}
