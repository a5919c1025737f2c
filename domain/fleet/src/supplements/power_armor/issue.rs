//! Bringing a setup's suits into play, with their ships' stores (`fleet.power-armor.stores`).

use super::place::{Departure, Place};
use super::roster::{Basis, RosterSuit, roster};
use super::{Event, PackKind, Suit, setup, terms};
use crate::base::shuttle::CraftKind;
use crate::base::troops::{self, Parties, Site, trooper};
use crate::prelude::*;

/// The mini-mines that a ship carries for each of its suits, and as many stilettos.
const ROUNDS_A_SUIT: u32 = 2;

/// The kind of craft that a suit is in space.
fn craft() -> &'static CraftKind {
    "power-armor".parse().ok().and_then(|id| CraftKind::find(id).ok()).expect("the data has the craft")
}

pub(super) fn issue(play: &mut Play<'_>) {
    let roster = roster(play.state());
    for unit in play.state().snapshots(|unit| roster.iter().any(|entry| entry.given.ship == unit.id)) {
        let own: Vec<_> = roster.iter().filter(|entry| entry.given.ship == unit.id).collect();
        let swapped = own.iter().filter(|entry| entry.given.basis == Basis::Swapped).count() as u32;
        let (rule, home) = (rule!("fleet.power-armor.troop-transport"), Site::Aboard { ship: unit.id });
        troops::depart(play, rule, home, unit.side, Parties::marines(swapped));
        own.iter().for_each(|entry| issue_one(play, &unit, entry));

        let rounds = ROUNDS_A_SUIT * own.len() as u32;
        let stores = [(PackKind::MiniMine, rounds), (PackKind::Stiletto, rounds)].into();
        play.emit(rule!("fleet.power-armor.stores"), Event::SuitStoresStocked { ship: unit.id, stores });
        let usual = unit.ship.as_ref().and_then(|ship| setup::reload_sites(ship).first().copied());
        if let Some(site) = terms(play.state()).reload_sites.get(&unit.id).copied().or(usual) {
            play.emit(rule!("fleet.power-armor.reload-site"), Event::ReloadSiteNamed { ship: unit.id, site });
        }
    }
}

fn issue_one(play: &mut Play<'_>, ship: &Unit, RosterSuit { id, given, .. }: &RosterSuit) {
    let rule = match given.basis {
        _ if given.hidden => rule!("fleet.power-armor.detection"),
        _ if given.is_bought() => rule!("fleet.power-armor.cost"),
        _ => rule!("fleet.power-armor.records"),
    };
    let record = Suit::new(ship.id, given.basis, &given.packs, ship.sealed.systems.power_armor.charged);
    let (kind, record) = (Box::new(craft().clone()), Box::new(record));
    play.emit(
        rule,
        Event::SuitIssued { suit: *id, kind, record, damage: given.damage, hidden: given.hidden },
    );

    let Some(unit) = play.state().unit(*id).filter(|_| !given.hidden).cloned() else { return };
    let start = given.start.unwrap_or(Place::Aboard { ship: ship.id });
    if let Place::Space { hex, facing, stopped } = start {
        Departure { facing, stopped }.set_out(
            play,
            rule!("fleet.power-armor.movement"),
            &unit,
            hex,
            Moment::default(),
        );
    } else if let Some(site) = start.site() {
        trooper::send(play, rule!("fleet.power-armor.as-boarding-party"), &unit, site);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_has_the_suit_and_its_emitter_pack() {
        let mounts = crate::core::setup::Emplacement::mounts(&craft().weapons);
        assert!(mounts.iter().any(crate::supplements::power_armor::packs::is_emitter_pack));
    }
}
