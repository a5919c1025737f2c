//! The ammunition that a weapon carries from one battle to the next.

use std::collections::BTreeMap;

use super::loading::usual_seekers;
use crate::core::seekers::SeekerId;
use crate::prelude::*;

/// What a weapon has left. What is absent is full.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Magazine {
    /// Its rounds, death bolts or plasma decoys.
    #[serde(skip_serializing_if = "Option::is_none")]
    rounds: Option<u32>,
    /// The seeking weapons in its rack.
    #[serde(skip_serializing_if = "Option::is_none")]
    seekers: Option<Vec<SeekerId>>,
    /// Those that the rack can be reloaded with. By default, as many again.
    #[serde(skip_serializing_if = "Option::is_none")]
    stores: Option<Vec<SeekerId>>,
}

impl Magazine {
    /// Brings the magazines with which a ship began up to date.
    pub(crate) fn record(all: &mut BTreeMap<MountId, Self>, unit: &Unit, ship: &Ship) {
        for (mount, built) in unit.weapons.iter().zip(&ship.design.weapons) {
            let (weapon, load) = (mount.weapon(), unit.load(mount.id));
            let usual =
                |boxes| weapon.rack.as_ref().map(|rack| usual_seekers(rack, boxes)).unwrap_or_default();
            let (was, boxes) = (all.get(&mount.id).cloned().unwrap_or_default(), built.boxes());
            let began_with = boxes.saturating_sub(ship.prior_damage.lost_of(mount.id));
            let seekers = was.seekers.unwrap_or_else(|| usual(began_with));
            let stores = was.stores.unwrap_or_else(|| seekers.clone());
            let before = (was.rounds.unwrap_or(weapon.rounds), &seekers, &stores, began_with);
            if before == (load.rounds, &load.seekers, &load.stores, mount.boxes) {
                continue;
            }
            let is_full = load.seekers == usual(boxes) && load.stores == load.seekers;
            let now = Self {
                rounds: (load.rounds < weapon.rounds).then_some(load.rounds),
                seekers: (!is_full).then_some(load.seekers),
                stores: (!is_full).then_some(load.stores),
            };
            if is_default(&now) {
                all.remove(&mount.id);
            } else {
                all.insert(mount.id, now);
            }
        }
    }
}
