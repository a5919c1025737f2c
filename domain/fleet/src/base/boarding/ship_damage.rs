//! Troops killed by damage to the ship that they are on (`fleet.boarding.ship-damage`,
//! `fleet.boarding.barracks`), or by shells.

use super::casualties;
use super::tactics::Tactics;
use crate::base::crew::SAFE_PARTIES;
use crate::base::troops::{Harm, PartyId, Site};
use crate::prelude::*;

const PARTIES_IN_A_BARRACKS: u32 = 10;

/// Whether a ship's own side would rather lose one of its ordinary parties than anything that it has named.
pub(crate) fn loses_marine_first(battle: &Battle, unit: &Unit) -> bool {
    let aboard = Site::Aboard { ship: unit.id }.parties(battle, unit.side);
    let named = Tactics::of(battle, unit.side).lose_first.into_iter().find(|&id| aboard.count(id) > 0);
    named.is_none_or(|id| id == PartyId::marine())
}

/// Internal damage has reached a point that kills a party: each side aboard loses one, but for any `spared`.
pub(crate) fn suffer_casualty(play: &mut Play<'_>, ship: UnitId, spared: Option<SideId>) {
    let site = Site::Aboard { ship };
    for side in site.sides(play.state()).into_iter().filter(|&side| Some(side) != spared) {
        let exposed = site.parties(play.state(), side).total().saturating_sub(SAFE_PARTIES);
        lose_parties(
            play,
            rule!("fleet.boarding.ship-damage"),
            Harm::ShipDamage,
            (site, side),
            exposed.min(1),
        );
    }
}

/// A ship has lost its emptiest barracks box. While it is boarded, its troops are all out fighting.
pub(super) fn lose_barracks(play: &mut Play<'_>, id: UnitId) {
    let (battle, site) = (play.state(), Site::Aboard { ship: id });
    let Some(unit) = battle.unit(id).filter(|unit| !site.is_hostile_to(battle, unit.side)) else { return };
    let room = unit.ship.as_ref().map_or(0, |ship| ship.count(BoxKind::Barracks)) * PARTIES_IN_A_BARRACKS;
    let inside = site.parties(battle, unit.side).total().saturating_sub(room).min(PARTIES_IN_A_BARRACKS);
    lose_parties(play, rule!("fleet.boarding.barracks"), Harm::Barracks, (site, unit.side), inside);
}

/// Kills so many of a side's parties, chosen by its tactics.
fn lose_parties(play: &mut Play<'_>, rule: RuleId, harm: Harm, (site, side): (Site, SideId), count: u32) {
    let parties = site.parties(play.state(), side).first(count, &Tactics::of(play.state(), side).lose_first);
    casualties::inflict(play, rule, (site, side), harm, &parties);
}

/// Scores casualty points on a side's parties, which its tactics share out.
pub(crate) fn shell(play: &mut Play<'_>, rule: RuleId, site: Site, side: SideId, points: u32) {
    let battle = play.state();
    let stamina = casualties::stamina(battle, &site.parties(battle, side));
    let shares = casualties::share_out(battle, &stamina, points, &Tactics::of(battle, side).lose_first);
    casualties::inflict(play, rule, (site, side), Harm::Shelling, &shares);
}
