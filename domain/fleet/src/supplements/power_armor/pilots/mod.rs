//! Who is in a suit, and what is done for a suit and its pilot after harm (`fleet.power-armor.repair`,
//! `.healing`).

mod donning;
mod event;

pub(crate) use donning::Action;
pub(crate) use event::Event;

use super::suit::{FATAL, Suit};
use super::{snapshots, suits};
use crate::base::officer::{self, OfficerName};
use crate::base::transporter;
use crate::base::troops::{Site, trooper};
use crate::prelude::*;

const HEALING: RuleId = rule!("fleet.power-armor.healing");
const OFFICERS: RuleId = rule!("fleet.power-armor.officer-pilots");
/// A doctor's turn heals a crew unit, which is this many people.
const REVIVED_A_TURN: usize = 10;

/// Who wears a suit.
#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = SuitPilot)]
pub(crate) enum Pilot {
    /// One who was trained for it.
    Regular {},
    Officer {
        officer: OfficerName,
    },
    /// A member of a prime team, whose five members wear these suits.
    PrimeTeam {
        suits: Vec<UnitId>,
    },
}

/// What has become of a pilot whose suit was destroyed aboard a ship or on a planet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = PilotCasualty)]
pub(crate) enum Casualty {
    Killed,
    /// Only out for the battle.
    Wounded,
    /// A doctor has brought the pilot back.
    Revived,
}

/// Where a destroyed suit lies, if anything is left of it.
fn wreck_site(battle: &Battle, unit: &Unit) -> Option<Site> {
    let is_whole = |host: &Unit| host.ship.is_some() && host.status != Fate::Destroyed;
    trooper::site_of(unit)
        .filter(|site| unit.status == Fate::Destroyed && site.ship(battle).is_none_or(is_whole))
}

/// Settles the fate of the pilot of a suit that has just been destroyed.
fn fall(play: &mut Play<'_>, unit: &Unit, suit: &Suit) {
    let battle = play.state();
    let earlier =
        suits(battle).filter(|(other, suit)| other.side == unit.side && suit.casualty.is_some()).count();
    let is_wounded = battle.setup.systems.crew.wounded && earlier.is_multiple_of(2);
    let casualty = match &suit.pilot {
        Some(Pilot::Officer { officer }) => {
            officer.kill(play, OFFICERS);
            None
        }
        _ if wreck_site(battle, unit).is_none() => None,
        _ => Some(if is_wounded { Casualty::Wounded } else { Casualty::Killed }),
    };
    play.emit(HEALING, Event::SuitPilotFell { suit: unit.id, casualty });
}

fn repair(play: &mut Play<'_>) {
    let battle = play.state().clone();
    for (unit, _) in suits(&battle).filter(|(unit, _)| trooper::is_settled(&battle, unit)) {
        let damage = match unit.status {
            Fate::OffMap => unit.damage,
            _ if wreck_site(&battle, unit).is_some() => FATAL,
            _ => 0,
        };
        for (damage, officer) in (0..damage).rev().zip(officer::menders(&battle, unit)) {
            play.emit(
                rule!("fleet.power-armor.repair"),
                Event::SuitRepaired { suit: unit.id, officer, damage },
            );
        }
    }
}

/// A doctor reaches the fallen aboard the ship, and at any friendly site within transporter range.
fn revive(play: &mut Play<'_>, ship: &Unit) {
    let battle = play.state();
    let is_in_reach = |site: Site| {
        site == Site::Aboard { ship: ship.id }
            || (!site.is_hostile_to(battle, ship.side)
                && site.locate(battle).is_ok_and(|hex| hex.distance(ship.hex) <= transporter::RANGE))
    };
    let fallen = snapshots(battle, |unit, suit| {
        matches!(suit.casualty, Some(Casualty::Killed | Casualty::Wounded))
            && unit.side == ship.side
            && trooper::site_of(unit).is_some_and(is_in_reach)
    });
    for (unit, _) in fallen.into_iter().take(REVIVED_A_TURN) {
        play.emit(HEALING, Event::SuitPilotRevived { suit: unit.id, ship: ship.id });
    }
}

/// Settles the fate of the pilot of each suit that has been destroyed.
pub(super) fn review(play: &mut Play<'_>) {
    for (unit, suit) in
        snapshots(play.state(), |unit, suit| unit.status == Fate::Destroyed && suit.pilot.is_some())
    {
        fall(play, &unit, &suit);
    }
}

/// Officers repair suits, and doctors revive pilots.
pub(super) fn finish_turn(play: &mut Play<'_>) {
    repair(play);
    play.state().snapshots(officer::gives_first_aid).iter().for_each(|ship| revive(play, ship));
}

pub(super) fn offer(battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
    if window == Window::Allocation {
        donning::offer(battle, unit, offers);
    }
}
