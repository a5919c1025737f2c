//! Boarding parties in a craft (`fleet.shuttle.troops`), and crashing them aboard an enemy
//! (`fleet.shuttle.crash-aboard`).
//!
//! Parties that go aboard in a hangar stay in their ship's count, and so unseen, until they are [`show`]n.

use super::flight::flying;
use super::recovery::check_approach;
use super::{Action, Cargo, Craft, Event, craft, load};
use crate::fleet::prelude::*;
use crate::fleet::systems::shields;
use crate::fleet::systems::terrain::landing::landed_on;
use crate::fleet::systems::troops::{self, Parties, PartyId, Site};
use crate::fleet::unit;

const RULE: RuleId = rule!("fleet.shuttle.troops");
const CRASH: RuleId = rule!("fleet.shuttle.crash-aboard");

fn unseen(unit: &Unit) -> u32 {
    match unit.sealed.systems.shuttle.sortie.cargo {
        Some(Cargo::Marines { parties }) => parties,
        _ => 0,
    }
}

fn carried(unit: &Unit) -> u32 {
    unseen(unit) + craft(unit).map_or(0, |craft| craft.parties)
}

fn counted(ship: &Unit) -> u32 {
    ship.ship.as_ref().map_or(0, |ship| ship.boarding_parties)
}

/// The boarding parties in a ship's count that are really away in its shuttles.
pub(crate) fn away(battle: &Battle, ship: &Unit) -> u32 {
    battle.units().filter(|unit| craft(unit).is_some_and(|craft| craft.home == ship.id)).map(unseen).sum()
}

/// Moves a craft's unseen parties from its ship's count to its own.
pub(super) fn show(play: &mut Play<'_>, unit: &Unit) {
    if let Some(home) =
        craft(unit).filter(|_| unseen(unit) > 0).and_then(|craft| play.state().unit(craft.home))
    {
        let parties = unseen(unit).min(counted(home));
        play.emit(RULE, Event::MarinesShown { unit: unit.id, from: home.id, parties });
    }
}

/// Whether a craft's parties can no longer pass for being at home: they are lost, or would have to fight there.
pub(super) fn are_missed(battle: &Battle, unit: &Unit, craft: &Craft) -> bool {
    !unit.is_in_play() || Site::Aboard { ship: craft.home }.is_hostile_to(battle, unit.side)
}

/// Puts all of a craft's parties down.
pub(super) fn set_down(play: &mut Play<'_>, rule: RuleId, unit: &Unit, site: Site) {
    if let Some(parties @ 1..) = play.state().unit(unit.id).and_then(craft).map(|craft| craft.parties) {
        play.emit(RULE, Event::MarinesAboardCraft { unit: unit.id, parties: 0 });
        troops::arrive(play, rule, site, unit.side, Parties::marines(parties));
    }
}

pub(super) fn check_crash(battle: &Battle, unit: &Unit, ship: &Unit) -> Verdict {
    flying(unit).and(ship.as_ship())?;
    require!(ship.side != unit.side, "fleet.shuttle.crash-aboard", "{unit} can crash only into an enemy");
    check_approach(battle, CRASH, unit, ship)?;
    battle.permits(ship, Deed::BeBoarded)?;
    let (shield, _) = battle.shield_facing(ship, unit);
    require!(
        shields::working_boxes(ship, shield) == 0,
        "fleet.shuttle.crash-aboard",
        "Shield {shield} of {ship} is up"
    );
    Ok(())
}

pub(super) fn crash(play: &mut Play<'_>, unit: &Unit, ship: UnitId) {
    let how = play.state().unit(ship).map(|ship| format!("crashes aboard {ship}")).unwrap_or_default();
    unit::remove(play, CRASH, unit.id, Fate::Destroyed, &how);
    show(play, unit);
    set_down(play, CRASH, unit, Site::Aboard { ship });
}

/// The most parties that a craft could have aboard after a stop on a surface.
fn most_aboard(battle: &Battle, unit: &Unit) -> Result<u32, Refusal> {
    let room = flying(unit)?.kind.troops;
    require!(
        landed_on(battle, unit).is_some(),
        "fleet.shuttle.troops",
        "{unit} is not on a planet or a moon"
    );
    load::check_manned(unit)?;
    let waiting = Site::Surface { hex: unit.hex }.parties(battle, unit.side).count(PartyId::marine());
    Ok(room.min(waiting + carried(unit)))
}

pub(super) fn check_ferrying(battle: &Battle, unit: &Unit, parties: u32) -> Verdict {
    let most = most_aboard(battle, unit)?;
    require!(
        parties <= most && parties != carried(unit),
        "fleet.shuttle.troops",
        "{unit} has {} boarding parties aboard, and can change that to at most {most}",
        carried(unit)
    );
    Ok(())
}

/// Sets parties down on the surface, or takes them up, so that this many are `aboard`.
pub(super) fn ferry(play: &mut Play<'_>, unit: &Unit, aboard: u32) {
    show(play, unit);
    let had = play.state().unit(unit.id).map_or(0, carried);
    let site = Site::Surface { hex: unit.hex };
    let parties = aboard.min(had + site.parties(play.state(), unit.side).count(PartyId::marine()));
    troops::depart(play, RULE, site, unit.side, Parties::marines(parties.saturating_sub(had)));
    play.emit(RULE, Event::MarinesAboardCraft { unit: unit.id, parties });
    troops::arrive(play, RULE, site, unit.side, Parties::marines(had.saturating_sub(parties)));
}

pub(super) fn offer(battle: &Battle, unit: &Unit, offers: &mut Offers) {
    for ship in battle.enemies_of(unit).filter(|ship| ship.hex == unit.hex) {
        offers.add("shuttles", Action::CrashAboard { ship: ship.id }, carried(unit) > 0);
    }
    if let Ok(most) = most_aboard(battle, unit) {
        for aboard in 0..=most {
            offers.add("shuttles", Action::FerryMarines { aboard }, aboard == 0 || aboard == most);
        }
    }
}
