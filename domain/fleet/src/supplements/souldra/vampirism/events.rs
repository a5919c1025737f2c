//! What the log says of shards that cling and feed.

use super::{Grip, State};
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A black shard takes hold of one facing of a ship.
    ShardAttached { shard: UnitId, ship: UnitId, facing: Shield },
    /// A shard's hold ends.
    ShardDetached { shard: UnitId, ship: UnitId },
    /// A shard goes with the ship that it clings to.
    ShardCarried { shard: UnitId, hex: Hex },
    /// A shard is about to take the damage that falls on its facing of a ship.
    ShardCaught { shard: UnitId, ship: UnitId },
    /// A shard is about to kill a crew unit, for the good of its `home` ship.
    ShardFed { shard: UnitId, ship: UnitId, home: UnitId },
    /// Each crew unit that a ship's shards killed this turn now makes one of its soul shields whole.
    SoulsHarvested { ship: UnitId, crew: u32 },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let since = battle.now();
        let mut change = |ship, change: &dyn Fn(&mut State)| {
            battle.change(ship, |unit| change(&mut unit.systems.vampirism))
        };
        match *self {
            Self::ShardAttached { shard, ship, facing } => {
                change(ship, &|state| state.attached.push(Grip { shard, facing, since }));
            }
            Self::ShardDetached { shard, ship } => {
                change(ship, &|state| state.attached.retain(|grip| grip.shard != shard))
            }
            Self::ShardFed { ship, home, .. } => {
                change(ship, &|state| state.drained = state.drained.saturating_add(1));
                change(home, &|state| state.harvest = state.harvest.saturating_add(1));
            }
            Self::SoulsHarvested { ship, .. } => change(ship, &|state| state.harvest = 0),
            Self::ShardCarried { shard, hex } => {
                battle.change(shard, |unit| (unit.helm.came_from, unit.hex) = (unit.hex, hex));
            }
            Self::ShardCaught { .. } => {}
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let name = |unit| cast.unit(unit);
        match self {
            Self::ShardAttached { shard, ship, facing } => {
                format!("{} attaches to facing {facing} of {}", name(shard), name(ship))
            }
            Self::ShardDetached { shard, ship } => {
                format!("{} no longer clings to {}", name(shard), name(ship))
            }
            Self::ShardCarried { shard, hex } => format!("{} is carried to {hex}", name(shard)),
            Self::ShardCaught { shard, ship } => {
                format!("{} is caught in what strikes {}", name(shard), name(ship))
            }
            Self::ShardFed { shard, ship, .. } => {
                format!("{} feeds on the crew of {}", name(shard), name(ship))
            }
            Self::SoulsHarvested { ship, crew } => {
                format!("The shards of {} bring it {crew} crew units", name(ship))
            }
        }
    }
}
