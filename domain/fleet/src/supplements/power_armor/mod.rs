//! Power Armor (`fleet.power-armor.*`).
//!
//! A suit is one unit with one damage track. At a site it is a [`trooper`](crate::base::troops::trooper), and in
//! space a small craft of the kind `power-armor`. This file's subject issues suits and fights with them as
//! troops; each public module is a subject of its own, over the same [`Suit`].

pub(crate) mod airlock;
pub(crate) mod assault;
pub(crate) mod beaming;
mod career;
pub(crate) mod descent;
mod event;
pub(crate) mod hiding;
pub(crate) mod homecoming;
mod infantry;
mod issue;
pub(crate) mod packs;
pub(crate) mod pilots;
mod place;
pub(crate) mod reloading;
mod roster;
mod setup;
pub(crate) mod space;
mod suit;

use std::collections::BTreeMap;

pub(crate) use career::Carryover;
pub(crate) use event::Event;
pub(crate) use hiding::{Outfit, Sealed, Secret};
pub(crate) use roster::{Fitting, Terms};
pub(crate) use suit::PackKind;
use suit::Suit;

use crate::base::troops::{Harm, Trooper};
use crate::core::setup::Draft;
use crate::prelude::*;

/// A suit's record, or what a ship keeps for suits.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct State {
    #[serde(skip_serializing_if = "Option::is_none")]
    suit: Option<Suit>,
    /// A ship's spare rounds, by the pack that takes them.
    #[serde(skip_serializing_if = "is_default")]
    stores: BTreeMap<PackKind, u32>,
    /// Where its suits reload.
    #[serde(skip_serializing_if = "Option::is_none")]
    reload_site: Option<BoxKind>,
    /// The pilots aboard who have no suit.
    #[serde(skip_serializing_if = "is_default")]
    spare_pilots: u32,
    /// The suits that have lately passed through its bays.
    #[serde(skip_serializing_if = "is_default")]
    passages: Vec<airlock::Passage>,
}

fn suit(unit: &Unit) -> Option<&Suit> {
    unit.systems.power_armor.suit.as_ref()
}

fn suits(battle: &Battle) -> impl Iterator<Item = (&Unit, &Suit)> {
    battle.units().filter_map(|unit| Some((unit, suit(unit)?)))
}

/// Some suits as they are now, to be read while events are emitted.
fn snapshots(battle: &Battle, wanted: impl Fn(&Unit, &Suit) -> bool) -> Vec<(Unit, Suit)> {
    let chosen = suits(battle).filter(|(unit, suit)| wanted(unit, suit));
    chosen.map(|(unit, suit)| (unit.clone(), suit.clone())).collect()
}

/// The record of a suit that an order is given to.
fn as_suit(unit: &Unit) -> Result<&Suit, Refusal> {
    suit(unit).ok_or_else(|| refusal!("fleet.command", "{unit} is not a suit of Power Armor"))
}

/// The same, for an order that it can carry out only in space.
fn flying(unit: &Unit) -> Result<&Suit, Refusal> {
    let suit = as_suit(unit)?;
    require!(unit.is_on_map(), "fleet.power-armor.movement", "{unit} is not in space");
    Ok(suit)
}

/// One of a side's suits that an order names.
fn own_suit(battle: &Battle, side: SideId, id: UnitId) -> Result<(&Unit, &Suit), Refusal> {
    let found = suits(battle).find(|(unit, _)| unit.id == id && unit.side == side && unit.is_in_play());
    found.ok_or_else(|| refusal!("fleet.command", "Your side has no suit `{id}` that is still in play"))
}

/// For a fold: changes a suit's record, if there is one.
fn change(battle: &mut Battle, id: UnitId, change: impl FnOnce(&mut Suit)) {
    battle.change(id, |unit| unit.systems.power_armor.suit.as_mut().map_or((), change));
}

fn terms(battle: &Battle) -> &Terms {
    &battle.setup.systems.power_armor
}

pub(crate) struct PowerArmor;

impl System for PowerArmor {
    fn prepare(&self, battle: &Battle, draft: &Draft, flaws: &mut Flaws, secrets: &mut Secrets) {
        setup::check(battle, flaws);
        hiding::prepare(battle, draft, flaws, secrets);
    }

    fn at(&self, play: &mut Play<'_>, phase: Phase) -> Step {
        if phase == Phase::Prelude {
            issue::issue(play);
        }
        infantry::review(play);
        Ok(())
    }

    fn trooper(&self, battle: &Battle, unit: &Unit) -> Option<Trooper> {
        Some(infantry::trooper(battle, unit, suit(unit)?))
    }

    fn trooper_harmed(&self, play: &mut Play<'_>, unit: &Unit, harm: Harm, points: u32) {
        if let Some(suit) = suit(unit) {
            infantry::suffer(play, unit, suit, harm, points);
        }
    }

    fn raider_lost(&self, play: &mut Play<'_>, unit: &Unit, target: UnitId) -> Step {
        if suit(unit).is_some() { infantry::fight_clear(play, unit, target) } else { Ok(()) }
    }

    fn maker(&self, unit: &Unit) -> Option<UnitId> {
        suit(unit).map(|suit| suit.ship)
    }

    fn options_bought(&self, battle: &Battle, ship: UnitId) -> u32 {
        setup::spent_by(battle, ship)
    }

    fn bonus(&self, battle: &Battle, side: SideId) -> u32 {
        let lost = suits(battle).filter(|(unit, _)| unit.side != side && unit.status == Fate::Destroyed);
        (lost.count() as u32 * setup::HALF_POINTS_OF_VALUE).div_ceil(2)
    }
}
