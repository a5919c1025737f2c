//! Commander's Options in a campaign (`campaign.options`). A ship keeps them until they are used, and uses
//! its own stock of anything before what it has bought.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use umpire_kernel::{Served, Work};

use super::Basket;
use crate::base::boarding;
use crate::base::mine::{self, MineKindId};
use crate::base::troops::{self, Parties, PartyId};
use crate::core::setup::Emplacement;
use crate::prelude::*;
use crate::veteran::{Condition, Extras, MusteredShip, Veteran};

/// The options that a ship has yet to use.
pub(crate) type Carryover = Basket;

fn add<K: Ord + Copy>(counts: &mut BTreeMap<K, u32>, more: &BTreeMap<K, u32>) {
    for (&key, &count) in more.iter().filter(|(_, count)| **count > 0) {
        let held = counts.entry(key).or_default();
        *held = held.saturating_add(count);
    }
}

/// Cuts each count down to what is `left` of it, and drops one that is used up.
fn draw_down<K: Ord + Copy>(counts: &mut BTreeMap<K, u32>, mut left: impl FnMut(K, u32) -> u32) {
    counts.retain(|&key, count| {
        let bought = std::mem::replace(count, left(key, *count));
        *count > 0 || bought == 0
    });
}

/// Takes up to so many bought shots out of a weapon, and says how many there were.
fn unstow(unit: &mut Unit, weapon: MountId, bought: u32) -> u32 {
    let drone = unit.mount(weapon).ok().and_then(|mount| Some(mount.weapon().rack.as_ref()?.usual));
    let load = unit.sealed.loads.entry(weapon).or_default();
    let Some(drone) = drone else {
        let left = bought.min(load.rounds);
        load.rounds -= left;
        return left;
    };
    let take = || Some(load.stores.remove(load.stores.iter().rposition(|&held| held == drone)?));
    std::iter::from_fn(take).take(bought as usize).count() as u32
}

impl Basket {
    pub(crate) fn mines(&self) -> &BTreeMap<MineKindId, u32> {
        &self.mines
    }

    /// Takes out up to so many boarding parties, and says how many there were.
    pub(crate) fn give_up_marines(&mut self, most: u32) -> u32 {
        let marines = self.parties.count(PartyId::marine()).min(most);
        self.parties = self.parties.minus(&Parties::marines(marines));
        marines
    }
}

fn equip(veteran: &Veteran, more: &Basket, served: &mut Served<Condition>) -> Legality {
    let design = veteran.design.as_ref();
    let design = design.ok_or_else(|| refusal!("campaign.options", "{} is not a ship", veteran.name))?;
    let nobody = Seat { id: SeatId::service(), side: "buyer".parse().expect("it is an id") };
    let bare = Unit::new(veteran.id, UnitKind::Ship, nobody, Hex::default(), Direction::A);
    let unit = Unit { name: veteran.name.clone(), weapons: Emplacement::mounts(&design.weapons), ..bare };
    let mut quarters = 0_u32;
    for item in more.items(&unit) {
        quarters = quarters.saturating_add(item.terms?.0.0.saturating_mul(item.count));
    }
    served.price = quarters.div_ceil(4);

    let basket = &mut served.condition.systems.purchase;
    basket.parties = basket.parties.clone().plus(&more.parties);
    add(&mut basket.ammunition, &more.ammunition);
    add(&mut basket.mines, &more.mines);
    Ok(())
}

pub(crate) fn muster(ships: &[MusteredShip<'_>], systems: &mut Value) {
    for ship in ships.iter().map(|ship| ship.veteran).filter(|it| !is_default(&it.condition.systems.purchase))
    {
        systems["purchase"][ship.id.as_ref()] = json!(ship.condition.systems.purchase);
    }
}

pub(crate) fn stand_down(unit: &mut Unit, condition: &mut Condition) {
    let basket = &mut condition.systems.purchase;
    if boarding::is_prize(unit) {
        *basket = Basket::default();
    }
    let gone = basket.parties.minus(&troops::aboard(unit));
    if !gone.is_empty() {
        basket.parties = basket.parties.minus(&gone);
    }
    troops::quarter(unit, &troops::aboard(unit).minus(&basket.parties));
    draw_down(&mut basket.ammunition, |weapon, bought| unstow(unit, weapon, bought));
    draw_down(&mut basket.mines, |kind, bought| mine::stock(unit, kind).min(bought));
}

pub(crate) fn serve(veteran: &Veteran, work: &Work<'_, Extras>, served: &mut Served<Condition>) -> Legality {
    let Work::Equip(Extras { parties, ammunition, mines, .. }) = work else { return Ok(()) };
    let more = Basket { parties: parties.clone(), ammunition: ammunition.clone(), mines: mines.clone() };
    if is_default(&more) { Ok(()) } else { equip(veteran, &more, served) }
}
