//! What the log says of the issue of suits, of their going into space, and of the harm done to them.

use std::collections::BTreeMap;

use umpire_kernel::listed;

use super::suit::{PackState, Suit};
use super::{PackKind, change, packs};
use crate::base::shuttle::{self, CraftKind};
use crate::base::troops::trooper::Post;
use crate::core::movement::{Group, Helm};
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A suit comes into play. If it is `hidden`, its hex is sealed.
    SuitIssued { suit: UnitId, kind: Box<CraftKind>, record: Box<Suit>, damage: u32, hidden: bool },
    /// The spare rounds that a ship starts with, by the pack that takes them.
    SuitStoresStocked { ship: UnitId, stores: BTreeMap<PackKind, u32> },
    /// Where a ship's suits reload.
    ReloadSiteNamed { ship: UnitId, site: BoxKind },
    /// A suit appears in space. Its weapons are delayed from `since`, unless that is 0.
    SuitEnteredSpace { suit: UnitId, hex: Hex, facing: Direction, speed: u32, since: Moment },
    /// A suit has been crippled, which destroys its packs.
    SuitPacksDestroyed { suit: UnitId },
    /// Troops who fight to stun can do nothing to a suit.
    SuitUnshaken { suit: UnitId },
    /// A suit rolls for the damage that it takes, from a raid that would have killed a party.
    SuitRaidRolled { suit: UnitId, roll: u8, damage: u32 },
}

fn build(id: UnitId, ship: &Unit, kind: &CraftKind, record: &Suit, hidden: bool) -> Unit {
    let mut unit = shuttle::build(id, ship, kind);
    let has_pack = record.packs.iter().any(|pack| pack.kind == PackKind::Emitter);
    unit.weapons.retain(|mount| has_pack || !packs::is_emitter_pack(mount));
    (unit.systems.power_armor.suit, unit.systems.trooper) = (Some(record.clone()), Some(Post::default()));
    unit.status = if hidden { Fate::Hidden } else { Fate::OffMap };
    unit.hex = ship.sealed.systems.power_armor.hideouts.get(&id).copied().unwrap_or(ship.hex);
    unit
}

fn enter_space(battle: &mut Battle, id: UnitId, hex: Hex, facing: Direction, speed: u32) {
    battle.hexes_entered = battle.hexes_entered.saturating_add(1);
    let arrival = battle.hexes_entered;
    battle.change(id, |unit| {
        let behind = Helm::new(Group::Shuttle, unit.helm.category, hex.neighbour(facing.turned(3)));
        shuttle::take_wing(unit, hex, &Helm { arrival, ..behind });
        // Its first move need not be straight ahead, so it can slip at once.
        (unit.facing, unit.speed, unit.helm.slip_count) = (facing, speed, 1);
        (unit.systems.trooper, unit.systems.landing) = (Some(Post::default()), Default::default());
    });
    change(battle, id, |suit| suit.assault = None);
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        match *self {
            Self::SuitIssued { suit, ref kind, ref record, damage, hidden } => {
                if let Some(unit) =
                    battle.unit(record.ship).map(|ship| build(suit, ship, kind, record, hidden))
                {
                    battle.add(Unit { damage, ..unit });
                }
            }
            Self::SuitStoresStocked { ship, ref stores } => {
                battle.change(ship, |unit| unit.systems.power_armor.stores = stores.clone());
            }
            Self::ReloadSiteNamed { ship, site } => {
                battle.change(ship, |unit| unit.systems.power_armor.reload_site = Some(site));
            }
            Self::SuitEnteredSpace { suit, hex, facing, speed, since } => {
                enter_space(battle, suit, hex, facing, speed);
                shuttle::change_craft(battle, suit, |craft| craft.since = since);
            }
            Self::SuitPacksDestroyed { suit } => change(battle, suit, |suit| {
                suit.packs.iter_mut().for_each(|pack| pack.state = PackState::Destroyed);
            }),
            Self::SuitUnshaken { .. } | Self::SuitRaidRolled { .. } => {}
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::SuitIssued { suit, record, damage, hidden, .. } => {
                let packs = record.packs.iter().map(|pack| format!("one {} pack", pack.kind));
                let extras: Vec<_> = packs.chain((*damage > 0).then(|| format!("{damage} damage"))).collect();
                let with =
                    if extras.is_empty() { String::new() } else { format!(", with {}", listed(extras)) };
                let seen = if *hidden { "hidden " } else { "" };
                format!("{} has the {seen}suit {suit}{with}", cast.unit(&record.ship))
            }
            Self::SuitStoresStocked { ship, stores } => {
                let rounds = stores.iter().map(|(kind, count)| format!("{count} {kind}s"));
                format!("{} stores {} for suits", cast.unit(ship), listed(rounds))
            }
            Self::ReloadSiteNamed { ship, site } => {
                format!("The suits of {} reload in its {site}", cast.unit(ship))
            }
            Self::SuitEnteredSpace { suit, hex, facing, speed, .. } => {
                format!("{suit} is in space at {hex}, facing {facing} at speed {speed}")
            }
            Self::SuitPacksDestroyed { suit } => format!("The packs of {suit} are destroyed"),
            Self::SuitUnshaken { suit } => format!("{suit} cannot be stunned"),
            Self::SuitRaidRolled { suit, roll, damage } => {
                format!("The armour of {suit} takes the blow: die {roll}, {damage} damage")
            }
        }
    }
}
