//! What everyone is told of mines.

use super::secrets::Address;
use super::{BayDrop, Marker, MarkerId, MineKindId};
use crate::base::tractor;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A ship beams a mine out, or drops it from a `bay`. Its kind and setting are sealed.
    MineLaid {
        mine: MarkerId,
        layer: UnitId,
        hex: Hex,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bay: Option<u32>,
        arming: Moment,
    },
    /// A mine that was laid before the battle appears on the map.
    MineMarked { mine: MarkerId, layer: UnitId, hex: Hex },
    /// Everyone learns what a mine is.
    MineIdentified { mine: MarkerId, kind: MineKindId },
    /// A mine is armed, whatever its setting.
    MineArmed { mine: MarkerId },
    /// A mine goes off, and is spent. Its `damage` is by range from its hex.
    MineExploded { mine: MarkerId, damage: Vec<u32> },
    /// A mine takes so much off a plasma torpedo's warhead, and is spent.
    MineAbsorbed { mine: MarkerId, seeker: UnitId, warhead: u32 },
    /// A ship looks for mines, and detects those whose secret number it rolls.
    MinesSought { ship: UnitId, roll: u8 },
    /// A ship aims a tractor beam at a mine, and rolls to lock on.
    MineTargeted { ship: UnitId, mine: MarkerId, rating: u32, roll: u8, locked: bool },
    /// A phaser fires at a mine.
    MineShot {
        ship: UnitId,
        weapon: MountId,
        mine: MarkerId,
        jamming: Vec<Modifier>,
        shift: u32,
        roll: u8,
        damage: u32,
    },
    /// A shuttle tries to sweep a mine.
    MineApproached { shuttle: UnitId, mine: MarkerId, roll: u8 },
    /// A mine is removed safely.
    MineSwept { mine: MarkerId },
}

fn mark(battle: &mut Battle, id: MarkerId, layer: UnitId, hex: Hex, arming: Option<Moment>) {
    let Some(side) = battle.unit(layer).map(|layer| layer.side) else { return };
    battle.systems.mine.marked = id.0;
    battle.systems.mine.markers.push(Marker { id, layer, side, hex, kind: None, arming });
}

/// Changes a marker, and gives the address of its mine.
fn change(battle: &mut Battle, id: MarkerId, change: impl FnOnce(&mut Marker)) -> Option<Address> {
    let marker = battle.systems.mine.markers.iter_mut().find(|marker| marker.id == id)?;
    change(marker);
    Some(Address { layer: marker.layer, hex: marker.hex, marker: Some(id) })
}

fn remove(battle: &mut Battle, id: MarkerId) {
    let Ok(Marker { layer, .. }) = Marker::find(battle, id) else { return };
    battle.systems.mine.markers.retain(|marker| marker.id != id);
    battle.change(layer, |unit| unit.sealed.systems.mine.laid.retain(|mine| mine.marker != Some(id)));
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let now = battle.now();
        match *self {
            Self::MineLaid { mine, layer, hex, bay, arming } => {
                mark(battle, mine, layer, hex, Some(arming));
                let Some(bay) = bay else { return };
                battle.change(layer, |unit| {
                    unit.systems.mine.dropped.retain(|drop| drop.bay != bay);
                    unit.systems.mine.dropped.push(BayDrop { bay, moment: now });
                    unit.systems.shuttle.hangar.mark_used(bay, now);
                });
            }
            Self::MineMarked { mine, layer, hex } => {
                mark(battle, mine, layer, hex, None);
                Address { layer, hex, marker: None }.change(battle, |unmarked| unmarked.marker = Some(mine));
            }
            Self::MineIdentified { mine, kind } => {
                _ = change(battle, mine, |marker| marker.kind = Some(kind))
            }
            Self::MineArmed { mine } => {
                if let Some(address) = change(battle, mine, |marker| marker.arming = None) {
                    address.change(battle, |mine| mine.armed = true);
                }
            }
            Self::MineExploded { mine, .. } | Self::MineAbsorbed { mine, .. } | Self::MineSwept { mine } => {
                remove(battle, mine);
            }
            Self::MinesSought { ship, .. } => {
                battle.change(ship, |unit| unit.systems.mine.last_try = Some(now))
            }
            Self::MineApproached { shuttle, mine, .. } => battle.change(shuttle, |unit| {
                (unit.systems.mine.last_try, unit.systems.mine.last_swept) = (Some(now), Some(mine));
            }),
            Self::MineShot { ship, weapon, .. } => battle.change(ship, |unit| unit.mark_used(weapon, now, 1)),
            Self::MineTargeted { ship, .. } => battle.change(ship, tractor::use_beam),
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::MineLaid { mine, layer, hex, bay, .. } => {
                format!(
                    "{} {} mine {mine} into {hex}",
                    cast.unit(layer),
                    if bay.is_some() { "drops" } else { "beams" }
                )
            }
            Self::MineMarked { mine, hex, .. } => format!("Mine {mine} lies in {hex}"),
            Self::MineIdentified { mine, kind } => format!("Mine {mine} is a {kind}"),
            Self::MineArmed { mine } => format!("Mine {mine} is armed"),
            Self::MineExploded { mine, damage } => match damage.first() {
                Some(strength) => format!("Mine {mine} explodes with strength {strength}"),
                None => format!("Mine {mine} breaks up harmlessly"),
            },
            Self::MineAbsorbed { mine, seeker, warhead } => {
                format!("Mine {mine} takes {warhead} off the warhead of {seeker}")
            }
            Self::MinesSought { ship, roll } => format!("{} searches for mines: die {roll}", cast.unit(ship)),
            Self::MineTargeted { ship, mine, rating, roll, locked } => format!(
                "{} {} to mine {mine}: sensor rating {rating}, die {roll}",
                cast.unit(ship),
                if *locked { "locks on" } else { "fails to lock on" }
            ),
            Self::MineShot { ship, weapon, mine, shift, roll, damage, .. } => {
                format!(
                    "{} fires {weapon} at mine {mine}: die {roll}, shift {shift}, {damage} damage",
                    cast.unit(ship)
                )
            }
            Self::MineApproached { shuttle, mine, roll } => {
                format!("{} tries to sweep mine {mine}: die {roll}", cast.unit(shuttle))
            }
            Self::MineSwept { mine } => format!("Mine {mine} is swept"),
        }
    }
}
