//! Black holes (`fleet.terrain.black-hole`) and neutron stars (`fleet.terrain.neutron-star`), which pull
//! units in and destroy them.

use umpire_kernel::hex::Bearing;

use super::radiation::NEUTRON_STAR_REACH;
use super::{Feature, TerrainKind, planned};
use crate::core::clock::moves_in;
use crate::core::movement::{self, DEADLY};
use crate::core::unit;
use crate::prelude::*;

/// How hard a body pulls.
struct Well {
    body: Feature,
    rule: RuleId,
    /// The hexes a turn that it pulls, after the longest range at which it does.
    pulls: &'static [(u32, u32)],
}

impl Well {
    fn of(&body: &Feature) -> Option<Self> {
        let (rule, pulls): (_, &[_]) = match body.kind {
            TerrainKind::BlackHole => {
                (rule!("fleet.terrain.black-hole"), &[(2, 32), (5, 12), (10, 6), (20, 3), (30, 1)])
            }
            TerrainKind::NeutronStar => (rule!("fleet.terrain.neutron-star"), &[(NEUTRON_STAR_REACH, 1)]),
            _ => return None,
        };
        Some(Self { body, rule, pulls })
    }

    /// The hexes a turn that it pulls whatever is in a hex.
    fn pull(&self, hex: Hex) -> u32 {
        let range = self.body.distance_to(hex);
        self.pulls.iter().find(|(longest, _)| range <= *longest).map_or(0, |(_, pull)| *pull)
    }

    fn draw_in(&self, play: &mut Play<'_>, id: UnitId) -> Step {
        let battle = play.state();
        let is_pulled = |unit: &Unit| {
            moves_in(battle.impulse, self.pull(unit.hex)) && battle.permits(unit, Attempt::BeMoved).is_ok()
        };
        let Some(unit) = battle.snapshot(id).filter(|unit| is_pulled(unit)) else { return Ok(()) };
        let [side, _] = Bearing::of(self.body.hex, unit.hex, Direction::A).sides();
        movement::shift(play, self.rule.clone(), id, unit.hex.neighbour(Direction::A.turned(side.into())))
    }
}

fn wells(battle: &Battle) -> impl Iterator<Item = Well> {
    battle.terrain().filter_map(Well::of)
}

pub(crate) fn prepare(battle: &Battle, flaws: &mut Flaws) {
    for (place, unit) in battle.units().enumerate() {
        if let Some(well) = planned(battle).filter_map(Well::of).find(|well| well.body.covers(unit.hex)) {
            let detail = format!("{unit} cannot start in {}", well.body);
            flaws.add(format!("ships[{place}].hex"), Refusal::new(well.rule, detail));
        }
    }
}

pub(crate) fn pull(play: &mut Play<'_>) -> Step {
    for well in wells(play.state()).collect::<Vec<_>>() {
        play.state().snapshots(|_| true).iter().try_for_each(|unit| well.draw_in(play, unit.id))?;
    }
    Ok(())
}

pub(crate) fn swallow(play: &mut Play<'_>, id: UnitId) {
    let battle = play.state();
    let well = battle.find(id).ok().and_then(|unit| wells(battle).find(|well| well.body.covers(unit.hex)));
    if let Some(Well { body, rule, .. }) = well {
        unit::remove(play, rule, id, Fate::Destroyed, &format!("falls into {body}"));
    }
}

pub(crate) fn hazard(battle: &Battle, unit: &Unit, hex: Hex) -> u32 {
    // Where the pull outruns half of the unit's speed, it is soon too late to turn away.
    let hazard = |well: Well| match well.body.distance_to(hex) {
        0 => 4 * DEADLY,
        range if 2 * well.pull(hex) > unit.speed.max(6) => 4 * DEADLY / range,
        _ => 0,
    };
    wells(battle).map(hazard).sum()
}
