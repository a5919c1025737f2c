//! Which suits come home from a battle, repaired in full, and which are lost
//! (`fleet.power-armor.campaign-repair`).

use super::roster::Basis;
use super::suit::Suit;
use super::{PackKind, suits};
use crate::base::troops::{Site, trooper};
use crate::prelude::*;

/// What becomes of one suit after a battle. One that comes home has no damage, and all of its `packs`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SuitHomecoming)]
pub(crate) struct Homecoming {
    pub(crate) suit: UnitId,
    pub(crate) side: SideId,
    /// The ship that it belongs to, which may itself have been lost.
    pub(crate) ship: UnitId,
    pub(crate) basis: Basis,
    pub(crate) packs: Vec<PackKind>,
    /// Absent if it comes home.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lost: Option<Loss>,
}

/// Why a suit does not come home.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[schema(as = SuitLoss)]
pub(crate) enum Loss {
    #[strum(to_string = "it was destroyed in space")]
    DestroyedInSpace,
    #[strum(to_string = "the ship or shuttle that carried it was destroyed")]
    DestroyedAboard,
    #[strum(to_string = "it is in enemy hands")]
    InEnemyHands,
    #[strum(to_string = "no ship of its side stayed to pick it up")]
    LeftBehind,
}

/// The verdict on every suit, as if the battle ended now.
pub(crate) fn homecomings(battle: &Battle) -> Vec<Homecoming> {
    let verdict = |(unit, suit): (&Unit, &Suit)| Homecoming {
        suit: unit.id,
        side: unit.side,
        ship: suit.ship,
        basis: suit.basis,
        packs: suit.packs.iter().map(|pack| pack.kind).collect(),
        lost: loss(battle, unit, suit),
    };
    suits(battle).map(verdict).collect()
}

fn loss(battle: &Battle, unit: &Unit, suit: &Suit) -> Option<Loss> {
    let has_ship_near = battle.crewed_ships().any(|(ship, _)| ship.side == unit.side);
    let unless_picked_up = (!has_ship_near).then_some(Loss::LeftBehind);
    match trooper::site_of(unit) {
        None if unit.status == Fate::Destroyed => Some(Loss::DestroyedInSpace),
        None => unless_picked_up.filter(|_| !suit.escaped),
        Some(Site::Aboard { ship }) => match battle.unit(ship)? {
            host if matches!(host.status, Fate::Destroyed | Fate::Spent) => Some(Loss::DestroyedAboard),
            host if host.side != unit.side => Some(Loss::InEnemyHands),
            host => unless_picked_up.filter(|_| host.ship.is_none() && host.is_on_map()),
        },
        Some(surface) if surface.is_hostile_to(battle, unit.side) => Some(Loss::InEnemyHands),
        Some(surface) => unless_picked_up.filter(|_| surface.parties(battle, unit.side).is_empty()),
    }
}

pub(super) fn account_for_all(play: &mut Play<'_>) {
    for verdict in homecomings(play.state()) {
        play.emit(rule!("fleet.power-armor.campaign-repair"), Event::SuitAccountedFor(verdict));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// As the game ends, a suit comes home or is lost.
    SuitAccountedFor(Homecoming),
}

impl Fold for Event {
    fn fold(&self, _: &mut Battle) {}
}

impl Narrate for Event {
    fn narrate(&self, _: &Cast) -> String {
        match self {
            Self::SuitAccountedFor(Homecoming { suit, lost: Some(why), .. }) => {
                format!("{suit} is lost: {why}")
            }
            Self::SuitAccountedFor(Homecoming { suit, .. }) => {
                format!("{suit} comes home, and is repaired in full")
            }
        }
    }
}
