//! Bringing a side's units into line with the parties that it has aboard
//! (`ground.boarding-conversion.muster`).

use umpire_ground::{self as ground, Recruits, parties_from, soldiers_in};
use umpire_kernel::controlling_seat;

use super::{Corps, Event, RULE};
use crate::base::troops::{Parties, Party, PartyId, Site};
use crate::prelude::*;

const MUSTER: RuleId = rule!("ground.boarding-conversion.muster");
/// The units of one side that have room to fight aboard a ship.
const MOST_UNITS: usize = 12;

pub(super) fn muster(play: &mut Play<'_>, ship: &Unit, side: SideId) {
    let (battle, site) = (play.state(), Site::Aboard { ship: ship.id });
    let aboard =
        if battle.conceded.contains(&side) { Parties::default() } else { site.parties(battle, side) };
    let kinds = || Party::all().iter().map(|party| (party.id, aboard.count(party.id)));
    kinds().for_each(|(kind, parties)| detach(play, ship.id, side, kind, parties));
    kinds().for_each(|(kind, parties)| form(play, ship, side, kind, parties));
}

/// Takes out the soldiers that are more than `parties` account for, from the newest unit first.
fn detach(play: &mut Play<'_>, ship: UnitId, side: SideId, kind: PartyId, parties: u32) {
    let Some(action) = play.state().boarding_actions.aboard(ship).cloned() else { return };
    let strength = action.strength(side, kind);
    let mut surplus =
        if parties == 0 { strength } else { soldiers_in(parties_from(strength).saturating_sub(parties)) };
    for squad in action.standing(side).rev().filter(|squad| squad.kind == kind) {
        let had = action.soldiers(squad);
        let gone = had.min(surplus);
        if gone > 0 {
            surplus -= gone;
            let (soldiers, left) = (gone as u8, (had - gone) as u8);
            play.emit(MUSTER, Event::SoldiersDetached { ship, unit: squad.unit, soldiers, left });
        }
    }
}

/// Makes new units of those of `parties` that are in none, as far as there is room.
fn form(play: &mut Play<'_>, ship: &Unit, side: SideId, kind: PartyId, parties: u32) {
    let (battle, corps) = (play.state(), Corps::of(play.state(), side));
    let own_seat = (ship.side == side).then_some(ship.seat);
    let (Some(action), Some(design), Ok(seat)) = (
        battle.boarding_actions.aboard(ship.id),
        corps.design(kind),
        controlling_seat(&battle.setup.sides, side, own_seat),
    ) else {
        return;
    };
    let mut waiting = parties.saturating_sub(parties_from(action.strength(side, kind)));
    for _ in action.standing(side).count()..MOST_UNITS {
        let parties = waiting.min(parties_from(ground::FULL_STRENGTH.into()));
        if parties == 0 {
            break;
        }
        waiting -= parties;
        let unit = fresh_id(play.state(), side, kind);
        let into = Recruits { unit, design, soldiers: soldiers_in(parties) as u8, prepared: corps.prepared };
        play.emit(RULE, Event::PartiesConverted { ship: ship.id, side, seat: seat.id, kind, parties, into });
    }
}

/// Such as `blue-marine-3`.
fn fresh_id(battle: &Battle, side: SideId, kind: PartyId) -> UnitId {
    let numbers = battle.boarding_actions.formed + 1..;
    let mut ids = numbers.filter_map(|number| format!("{side}-{kind:.12}-{number}").parse().ok());
    ids.find(|&id| battle.unit(id).is_none()).expect("some number is free")
}
