//! Artillery (`ground.artillery`): a gun plots a hex in secret, and its shell lands there a turn later.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Narrate, Prospect, Refusal, Seat, Secrets, SideId, Step, UnitId};

use super::area::Bombardment;
use super::battle::repeated;
use super::charts::{Delivery, WeaponId};
use super::damage::Hit;
use super::unit::Unit;
use super::wording::spoken;
use super::{Battle, Resolution};

/// From how far a unit can spot for a shell.
const SPOTTING_RANGE: u32 = 12;
/// How many ready-made sets of plots a seat is offered.
const BARRAGES: usize = 3;

/// Where a gun fires.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Plot {
    unit: UnitId,
    weapon: WeaponId,
    hex: Hex,
}

/// A shell on its way.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub(crate) struct Shell {
    pub(crate) side: SideId,
    pub(crate) unit: UnitId,
    pub(crate) weapon: WeaponId,
    pub(crate) hex: Hex,
    /// The turn in which it lands.
    pub(crate) lands: u32,
}

/// A gun that can fire this turn, at any hex of the map within these ranges.
#[derive(Serialize, ToSchema)]
pub(crate) struct Battery {
    unit: UnitId,
    weapon: WeaponId,
    from: Hex,
    min_range: u8,
    max_range: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Secret {
    /// A gun has fired at a hex.
    ShellPlotted {
        side: SideId,
        unit: UnitId,
        weapon: WeaponId,
        hex: Hex,
        /// The turn in which the shell lands.
        lands: u32,
    },
}

impl Secret {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        let Self::ShellPlotted { side, unit, weapon, hex, lands } = *self;
        battle.shells.push(Shell { side, unit, weapon, hex, lands });
    }
}

impl Battery {
    /// A unit's gun, whether or not it is ready.
    fn of(battle: &Battle, unit: &Unit, weapon: WeaponId) -> Option<Self> {
        let &Delivery::Artillery { min_range, max_range, .. } = battle.charts().delivery(weapon)? else {
            return None;
        };
        Some(Self { unit: unit.id, weapon, from: unit.hex()?, min_range, max_range })
    }

    fn ready(battle: &Battle, unit: &Unit, weapon: WeaponId) -> Result<Self, Refusal> {
        battle.check_weapon(unit, weapon)?;
        let battery = Self::of(battle, unit, weapon).ok_or_else(|| {
            refusal!("ground.artillery", "Only artillery is plotted, not {}", spoken(weapon))
        })?;
        unit.check_armed(weapon)?;
        let name = &unit.name;
        require!(unit.movement_points() == 0, "ground.artillery", "{name} bought movement, and cannot fire");
        Ok(battery)
    }

    fn check_range(&self, hex: Hex) -> Result<(), Refusal> {
        check_range(self.weapon, self.min_range..=self.max_range, self.from.distance(hex))
    }
}

pub(crate) fn check_range(weapon: WeaponId, ranges: RangeInclusive<u8>, range: u32) -> Result<(), Refusal> {
    let (least, most) = (ranges.start(), ranges.end());
    require!(
        u8::try_from(range).is_ok_and(|range| ranges.contains(&range)),
        "ground.artillery",
        "The range is {range}, and that of the {} is {least} to {most}",
        spoken(weapon)
    );
    Ok(())
}

pub(crate) fn batteries(battle: &Battle, seat: Seat) -> Vec<Battery> {
    let mounts = battle.units_of(seat).flat_map(|unit| unit.weapons().into_iter().map(move |it| (unit, it)));
    mounts.filter_map(|(unit, weapon)| Battery::ready(battle, unit, weapon).ok()).collect()
}

pub(crate) fn check(battle: &Battle, seat: Seat, plots: &[Plot]) -> Result<(), Refusal> {
    if let Some((unit, weapon)) = repeated(plots.iter().map(|plot| (plot.unit, plot.weapon))) {
        let (weapon, name) = (spoken(weapon), battle.name(unit));
        return Err(refusal!("ground.artillery", "The {weapon} of {name} fires once a turn"));
    }
    plots.iter().try_for_each(|plot| {
        let battery = Battery::ready(battle, battle.find_own(seat, plot.unit)?, plot.weapon)?;
        battle.landscape.map.check_contains(plot.hex)?;
        battery.check_range(plot.hex)
    })
}

/// Ready-made plots on the enemy hexes that are farthest from friends. There is always at least one set,
/// which is empty if no gun can fire.
pub(crate) fn barrages(battle: &Battle, seat: Seat) -> Vec<Vec<Plot>> {
    let friends = || battle.units.iter().filter(|unit| unit.side == seat.side).filter_map(Unit::hex);
    let grounded = battle.enemies_of(seat.side).filter(|enemy| !enemy.flies());
    let mut targets: Vec<_> = grounded.filter_map(Unit::hex).collect();
    targets.sort_by_key(|&hex| (Reverse(friends().map(|friend| friend.distance(hex)).min()), hex));
    targets.dedup();
    let batteries = batteries(battle, seat);
    let plot = |battery: &Battery, nth: usize| {
        let in_range = targets.iter().copied().filter(|&hex| battery.check_range(hex).is_ok());
        Some(Plot { unit: battery.unit, weapon: battery.weapon, hex: in_range.take(nth).last()? })
    };
    (1..=BARRAGES).map(|nth| batteries.iter().filter_map(|battery| plot(battery, nth)).collect()).collect()
}

/// Seals the plots whenever any gun is on the map, so that nobody learns whether one has fired.
pub(crate) fn fire(battle: &mut Resolution<'_>, plots: impl Iterator<Item = (SideId, Plot)>) {
    let state = battle.state();
    let has_gun = |unit: &Unit| unit.weapons().into_iter().any(|it| Battery::of(state, unit, it).is_some());
    if state.units.iter().any(has_gun) {
        let mut secrets = Secrets::new();
        for (side, Plot { unit, weapon, hex }) in plots {
            let plotted = Secret::ShellPlotted { side, unit, weapon, hex, lands: state.turn + 1 };
            secrets.tell(side, rule!("ground.artillery"), plotted);
        }
        battle.seal(secrets);
    }
}

/// Rolls for the shells that are due.
pub(crate) fn land(battle: &mut Resolution<'_>) -> Step<Vec<Hit>> {
    let mut hits = Vec::new();
    for Shell { side, unit, weapon, hex, lands } in battle.state().shells.clone() {
        if lands == battle.state().turn {
            hits.extend(Plot { unit, weapon, hex }.bombardment(battle.state(), side).resolve(battle)?);
        }
    }
    Ok(hits)
}

impl Plot {
    fn bombardment(self, battle: &Battle, side: SideId) -> Bombardment {
        let Self { unit, weapon, hex } = self;
        let can_spot = |unit: &&Unit| {
            let from = unit.hex().filter(|from| unit.side == side && from.distance(hex) <= SPOTTING_RANGE);
            from.is_some_and(|from| unit.flies() || battle.landscape.is_in_sight(from, hex))
        };
        Bombardment { unit, weapon, hex, spotter: battle.units.iter().find(can_spot).map(|unit| unit.id) }
    }

    /// What the shell would do if nobody moved before it landed.
    pub(crate) fn prospects(&self, battle: &Battle) -> Vec<Prospect> {
        let gun = battle.unit(self.unit);
        gun.map(|gun| self.bombardment(battle, gun.side).prospects(battle)).unwrap_or_default()
    }
}

impl Narrate for Plot {
    fn narrate(&self, cast: &Cast) -> String {
        format!("{} will fire its {} at {}", cast.unit(&self.unit), spoken(self.weapon), self.hex)
    }
}

impl Narrate for Secret {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::ShellPlotted { unit, weapon, hex, lands, .. } = self;
        format!("{} fires its {} at {hex}, to land in turn {lands}", cast.unit(unit), spoken(weapon))
    }
}
