//! The two stages around a round of the ground game: picking the next ship, and counting its survivors
//! (`ground.boarding-conversion.survivors`, `ground.boarding-conversion.capture`).

use umpire_ground::{self as ground, parties_from};
use umpire_kernel::Flow;

use super::action::BoardingAction;
use super::muster::muster;
use super::{Corps, Event, RULE, applies};
use crate::base::troops::{self, Parties, Party, Site};
use crate::base::{boarding, officer};
use crate::prelude::*;

const SURVIVORS: RuleId = rule!("ground.boarding-conversion.survivors");

/// Settles every ship that needs no fighting, and then begins the next round of this turn, if there is one.
pub(crate) fn begin_round(play: &mut Play<'_>) -> Step<Flow> {
    let battle = play.state();
    let ships = battle.units().filter(|unit| unit.ship.is_some()).map(|unit| unit.id);
    let ships: Vec<_> = ships.filter(|&ship| applies(battle, Site::Aboard { ship })).collect();
    ships.iter().for_each(|&ship| settle(play, ship));

    let battle = play.state();
    let has_fought = |ship| {
        battle.boarding_actions.aboard(ship).is_some_and(|action| action.fought_in == Some(battle.turn))
    };
    let next = ships.into_iter().find(|&ship| contenders(battle, ship).len() > 1 && !has_fought(ship));
    let Some(unit) = next.and_then(|ship| battle.snapshot(ship)) else {
        return Ok(Flow::To("record_keeping"));
    };
    let (ship, sides) = (unit.id, battle.setup.sides.iter().map(|side| side.id).collect::<Vec<_>>());
    if battle.boarding_actions.aboard(ship).is_none() {
        let setup = terms(battle, &unit).setup();
        play.emit(RULE, Event::BoardingActionBegan { ship, setup });
    }
    sides.iter().for_each(|&side| muster(play, &unit, side));
    let led = sides.iter().filter_map(|&side| led_unit(play.state(), ship, side)).collect();
    play.emit(RULE, Event::BoardingRoundBegan { ship, led });
    Ok(Flow::Next)
}

/// Takes the round's casualties off each side's parties.
pub(crate) fn end_round(play: &mut Play<'_>) -> Step<Flow> {
    let actions = &play.state().boarding_actions;
    if let Some(action) = actions.fighting.and_then(|ship| actions.aboard(ship)).cloned() {
        play.emit(RULE, Event::BoardingRoundEnded { ship: action.ship });
        for side in (Site::Aboard { ship: action.ship }).sides(play.state()) {
            count_survivors(play, &action, side);
        }
    }
    Ok(Flow::To("boarding_round"))
}

fn count_survivors(play: &mut Play<'_>, action: &BoardingAction, side: SideId) {
    let (ship, mut lost) = (action.ship, Parties::default());
    for kind in Party::all().iter().map(|party| party.id) {
        let squads = action.squads.iter().filter(|squad| (squad.side, squad.kind) == (side, kind));
        let (before, soldiers) = (squads.map(|squad| squad.began_with).sum(), action.strength(side, kind));
        if soldiers < before {
            let parties = parties_from(soldiers);
            play.emit(SURVIVORS, Event::SoldiersCounted { ship, side, kind, soldiers, parties });
            lost = lost.plus(&Parties::of(kind, parties_from(before) - parties));
        }
    }
    troops::kill(play, SURVIVORS, Site::Aboard { ship }, side, lost);
}

/// The sides that have a party aboard a ship on the map.
fn contenders(battle: &Battle, ship: UnitId) -> Vec<SideId> {
    let (site, is_on_map) = (Site::Aboard { ship }, battle.unit(ship).is_some_and(Unit::is_on_map));
    site.sides(battle)
        .into_iter()
        .filter(|&side| is_on_map && !site.parties(battle, side).is_empty())
        .collect()
}

/// Ends the fight for a ship that no two sides contend for. Boarders who are alone there take it.
fn settle(play: &mut Play<'_>, ship: UnitId) {
    let contenders = contenders(play.state(), ship);
    if contenders.len() < 2 && play.state().boarding_actions.aboard(ship).is_some() {
        play.emit(RULE, Event::BoardingActionEnded { ship });
    }
    if let [side] = contenders[..]
        && play.state().unit(ship).is_some_and(|unit| unit.side != side)
    {
        boarding::seize(play, rule!("ground.boarding-conversion.capture"), ship, side);
    }
}

fn terms(battle: &Battle, ship: &Unit) -> ground::Boarding {
    let sides = battle.setup.sides.clone();
    let corps = sides.iter().map(|side| Corps::of(battle, side.id));
    let designs = corps.flat_map(|corps| Party::all().iter().filter_map(move |party| corps.design(party.id)));
    let first_owner = battle.setup.ships.iter().find(|other| other.id == ship.id).map(|other| other.side);
    ground::Boarding {
        designs: designs.collect(),
        sides,
        last_turn: battle.setup.turns,
        defender: ship.side,
        builders: Corps::of(battle, first_owner.unwrap_or(ship.side)).people,
    }
}

/// An officer who leads a side's boarding actions is its Major, and goes with its strongest unit.
fn led_unit(battle: &Battle, ship: UnitId, side: SideId) -> Option<UnitId> {
    officer::in_combat(battle, Site::Aboard { ship }, side)?;
    let action = battle.boarding_actions.aboard(ship)?;
    action.standing(side).rev().max_by_key(|squad| action.soldiers(squad)).map(|squad| squad.unit)
}
