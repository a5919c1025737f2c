//! Shells and bombs (`ground.area-attack`): they strike a hex, and everyone on the ground in it.

use serde::Serialize;
use umpire_kernel::hex::{Direction, Hex};
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Modifier, Narrate, Prospect, RuleId, Step, UnitId};

use super::attack::{Damage, Solution, Target, heavy_damage};
use super::charts::{Delivery, HeavyWeapon, WeaponId, entry};
use super::damage::Hit;
use super::posture::Cover;
use super::wording::{itemised, spoken};
use super::{Battle, Resolution};

/// Where a miss lands, for each face of a die.
const SCATTER: [Direction; 6] =
    [Direction::C, Direction::B, Direction::A, Direction::F, Direction::E, Direction::D];

/// A shell or a load of bombs, about to come down.
pub(crate) struct Bombardment {
    pub(crate) unit: UnitId,
    pub(crate) weapon: WeaponId,
    pub(crate) hex: Hex,
    pub(crate) spotter: Option<UnitId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A shell or a load of bombs has come down.
    HexBombarded {
        unit: UnitId,
        weapon: WeaponId,
        /// What it was aimed at.
        hex: Hex,
        /// Who guided a shell in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        spotter: Option<UnitId>,
        roll: u8,
        needs: u8,
        /// Where it landed.
        struck: Hex,
    },
    /// A unit is caught by a shell, bombs or a vehicle that self-destructs.
    UnitBlasted {
        /// Whose doing it is.
        unit: UnitId,
        target: UnitId,
        damage: Damage,
    },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        if let Self::HexBombarded { unit, weapon, .. } = *self {
            let turn = battle.turn;
            battle.shells.retain(|shell| (shell.unit, shell.weapon, shell.lands) != (unit, weapon, turn));
            battle.change(unit, |unit| unit.note_use(weapon));
        }
    }
}

/// The rule of an area weapon, and the roll that puts it on its hex. `None` for direct fire.
pub(crate) fn accuracy(weapon: &HeavyWeapon, is_spotted: bool) -> Option<(RuleId, u8)> {
    match weapon.delivery {
        Delivery::Artillery { to_hit, to_hit_spotted, .. } => {
            Some((rule!("ground.artillery"), if is_spotted { to_hit_spotted } else { to_hit }))
        }
        Delivery::Bombs { to_hit, .. } => Some((rule!("ground.air.bombs"), to_hit)),
        Delivery::Direct { .. } => None,
    }
}

/// An area attack, as it bears on one unit in the hex that it is aimed at.
pub(crate) fn solve(weapon: &HeavyWeapon, needs: u8, target: &Target<'_>) -> Solution {
    let is_sheltered = matches!(target, Target::Troops(troops) if troops.cover == Cover::Full);
    let spared = i32::from(weapon.damage.div_ceil(2));
    let shelter = is_sheltered.then(|| Modifier::new(rule!("ground.cover"), "halved by full cover", -spared));
    Solution { range: 0, needs, modifiers: Vec::new(), damage: heavy_damage(weapon, target, shelter) }
}

impl Bombardment {
    fn accuracy(&self, battle: &Battle) -> Option<(RuleId, u8)> {
        accuracy(battle.charts().heavy_weapon(self.weapon)?, self.spotter.is_some())
    }

    /// Everyone on the ground in a hex, and what coming down there would do to them.
    pub(crate) fn victims(&self, battle: &Battle, hex: Hex) -> Vec<(UnitId, Solution)> {
        let weapon = battle.charts().heavy_weapon(self.weapon);
        let Some((weapon, (_, needs))) = weapon.zip(self.accuracy(battle)) else { return Vec::new() };
        battle.standing_in(hex).map(|unit| (unit.id, solve(weapon, needs, &battle.as_target(unit)))).collect()
    }

    pub(crate) fn prospects(&self, battle: &Battle) -> Vec<Prospect> {
        let (rule, name) = (rule!("ground.area-attack"), battle.name(self.unit));
        let victims = self.victims(battle, self.hex).into_iter();
        victims
            .map(|(target, it)| it.prospect(rule.clone(), &name, self.weapon, &battle.name(target)))
            .collect()
    }

    pub(crate) fn resolve(&self, battle: &mut Resolution<'_>) -> Step<Vec<Hit>> {
        let Self { unit, weapon, hex, spotter } = *self;
        let Some((rule, needs)) = self.accuracy(battle.state()) else { return Ok(Vec::new()) };
        let what = format!("the {} of {}", spoken(weapon), battle.state().name(unit));
        let roll = battle.roll(2, 6, format_args!("{what} to hit {hex}"))?;
        let mut struck = hex;
        if roll < needs {
            let face = battle.roll(1, 6, format_args!("the scatter of {what}"))?;
            struck = entry(&SCATTER, face).map_or(hex, |direction| hex.neighbour(direction));
        }
        battle.emit(rule, Event::HexBombarded { unit, weapon, hex, spotter, roll, needs, struck });
        let victims = self.victims(battle.state(), struck).into_iter();
        let rule = rule!("ground.area-attack");
        Ok(victims.map(|(target, it)| blast(battle, rule.clone(), unit, target, it.damage)).collect())
    }
}

/// Records a hit that needed no roll of its own.
pub(crate) fn blast(
    battle: &mut Resolution<'_>,
    rule: RuleId,
    unit: UnitId,
    target: UnitId,
    damage: Damage,
) -> Hit {
    let hit = Hit { target, points: damage.total };
    battle.emit(rule, Event::UnitBlasted { unit, target, damage });
    hit
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::HexBombarded { unit, weapon, hex, spotter, roll, needs, struck } => {
                let spotted =
                    spotter.map(|it| format!(", spotted by {}", cast.unit(&it))).unwrap_or_default();
                let result =
                    if struck == hex { "hits".to_owned() } else { format!("strikes {struck} instead") };
                let (name, weapon) = (cast.unit(unit), spoken(weapon));
                format!(
                    "{name} attacks {hex} with {weapon}{spotted}: needs {needs}, rolls {roll} and {result}"
                )
            }
            Self::UnitBlasted { target, damage: Damage { terms, total }, .. } => {
                format!("{} is caught in the blast for {total}{}", cast.unit(target), itemised(terms))
            }
        }
    }
}
