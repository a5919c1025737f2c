//! What the log says of pilots, and of the repair of suits.

use super::{Casualty, Pilot};
use crate::base::officer::OfficerName;
use crate::prelude::*;
use crate::supplements::power_armor::change;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// The pilot of a destroyed suit falls. With no `casualty`, no doctor can help.
    SuitPilotFell {
        suit: UnitId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        casualty: Option<Casualty>,
    },
    /// A ship's doctor revives the pilot of a suit, who joins its spare pilots.
    SuitPilotRevived { suit: UnitId, ship: UnitId },
    /// An officer repairs one point, which leaves this much `damage`. A wreck is then a suit again.
    SuitRepaired { suit: UnitId, officer: OfficerName, damage: u32 },
    /// This is now who wears a suit.
    SuitPilotChanged {
        suit: UnitId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pilot: Option<Pilot>,
    },
    /// A ship now has this many pilots with no suit.
    SparePilotsCounted { ship: UnitId, pilots: u32 },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        match *self {
            Self::SuitPilotFell { suit, casualty } => {
                change(battle, suit, |suit| (suit.pilot, suit.casualty) = (None, casualty.or(suit.casualty)));
            }
            Self::SuitPilotRevived { suit, ship } => {
                change(battle, suit, |suit| suit.casualty = Some(Casualty::Revived));
                battle.change(ship, |unit| {
                    let pilots = &mut unit.systems.power_armor.spare_pilots;
                    *pilots = pilots.saturating_add(1);
                });
            }
            Self::SuitRepaired { suit, officer, damage } => {
                if battle.unit(suit).is_some_and(|unit| unit.status == Fate::Destroyed) {
                    change(battle, suit, |suit| suit.rebuilder = Some(officer));
                }
                battle.change(suit, |unit| (unit.status, unit.damage) = (Fate::OffMap, damage));
            }
            Self::SuitPilotChanged { suit, ref pilot } => {
                change(battle, suit, |suit| suit.pilot = pilot.clone())
            }
            Self::SparePilotsCounted { ship, pilots } => {
                battle.change(ship, |unit| unit.systems.power_armor.spare_pilots = pilots);
            }
        }
    }
}

impl Narrate for Pilot {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::Regular {} => "a spare pilot".to_owned(),
            Self::Officer { officer } => officer.narrate(cast),
            Self::PrimeTeam { .. } => "a member of a prime team".to_owned(),
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::SuitPilotFell { suit, casualty: Some(casualty) } => {
                format!("The pilot of {suit} is {casualty}")
            }
            Self::SuitPilotFell { suit, casualty: None } => format!("The pilot of {suit} is beyond help"),
            Self::SuitPilotRevived { suit, ship } => {
                format!("The doctor of {} revives the pilot of {suit}", cast.unit(ship))
            }
            Self::SuitRepaired { suit, officer, damage } => {
                format!("{suit} is mended by {}, and has {damage} damage left", officer.narrate(cast))
            }
            Self::SuitPilotChanged { suit, pilot: Some(pilot) } => {
                format!("{suit} is now worn by {}", pilot.narrate(cast))
            }
            Self::SuitPilotChanged { suit, pilot: None } => format!("{suit} stands empty"),
            Self::SparePilotsCounted { ship, pilots } => {
                format!("The spare pilots of {} now number {pilots}", cast.unit(ship))
            }
        }
    }
}
