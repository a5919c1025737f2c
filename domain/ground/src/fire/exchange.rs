//! Rolling the declared attacks. First strikes (`ground.first-strike`) are marked off before anything
//! else is rolled; all other damage is simultaneous (`ground.damage`).

use serde::Serialize;
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Flow, Modifier, Narrate, Step, UnitId};

use super::strike::{Strike, manner};
use crate::attack::{Damage, Solution};
use crate::charts::WeaponId;
use crate::damage::{self, Hit};
use crate::unit::Unit;
use crate::wording::itemised;
use crate::{Battle, Resolution, artillery};

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A unit has declared an attack on another, or with bombs on a hex.
    UnitAttackDeclared {
        unit: UnitId,
        weapon: WeaponId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<UnitId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hex: Option<Hex>,
    },
    /// An attack has been rolled. Its damage is marked off by a later event.
    UnitAttackRolled {
        unit: UnitId,
        weapon: WeaponId,
        target: UnitId,
        range: u32,
        /// Whether it lands before its target can shoot.
        first_strike: bool,
        /// What the roll and its modifiers had to reach.
        needs: u8,
        roll: u8,
        modifiers: Vec<Modifier>,
        /// Absent if it missed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        damage: Option<Damage>,
    },
    /// An attack is not made, because the attacker or its target is already gone.
    AttackForestalled { unit: UnitId, weapon: WeaponId },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        match *self {
            Self::UnitAttackDeclared { unit, weapon, target, hex } => {
                battle.strikes.push(Strike { unit, weapon, target, hex });
            }
            Self::UnitAttackRolled { unit, weapon, .. } => battle.change(unit, |unit| unit.note_use(weapon)),
            Self::AttackForestalled { .. } => {}
        }
    }
}

pub(crate) fn resolve(battle: &mut Resolution<'_>) -> Step<Flow> {
    let state = battle.state();
    let in_order = state.ranking.iter().flat_map(|&id| state.strikes.iter().filter(move |it| it.unit == id));
    let (first, rest): (Vec<Strike>, Vec<Strike>) = in_order.partition(|it| is_first_strike(state, it));

    let hits = roll_all(battle, &first)?;
    damage::inflict(battle, &hits)?;

    let mut hits = roll_all(battle, &rest)?;
    hits.extend(artillery::land(battle)?);
    damage::inflict(battle, &hits)?;
    Ok(Flow::Next)
}

/// Whether it is a blow at troops who have chosen to shoot.
fn is_first_strike(battle: &Battle, strike: &Strike) -> bool {
    let is_shot = |other: &Strike| Some(other.unit) == strike.target && !other.weapon.is_hand_to_hand();
    let is_at_troops = strike.target.and_then(|target| battle.unit(target)).is_some_and(Unit::is_troops);
    strike.weapon.is_hand_to_hand() && is_at_troops && battle.strikes.iter().any(is_shot)
}

fn roll_all(battle: &mut Resolution<'_>, strikes: &[Strike]) -> Step<Vec<Hit>> {
    let mut hits = Vec::new();
    for strike @ &Strike { unit, weapon, target, .. } in strikes {
        let state = battle.state();
        let is_gone = |id| !state.unit(id).is_some_and(Unit::is_fielded);
        if is_gone(unit) || target.is_some_and(is_gone) {
            battle.emit(rule!("ground.damage"), Event::AttackForestalled { unit, weapon });
        } else if let Some(bombs) = strike.bombardment() {
            hits.extend(bombs.resolve(battle)?);
        } else if let Some((target, solution)) = strike.solutions(state).pop() {
            hits.extend(roll(battle, strike, target, solution)?);
        }
    }
    Ok(hits)
}

fn roll(
    battle: &mut Resolution<'_>,
    strike: &Strike,
    target: UnitId,
    solution: Solution,
) -> Step<Option<Hit>> {
    let (state, Strike { unit, weapon, .. }) = (battle.state(), *strike);
    let first_strike = is_first_strike(state, strike);
    let rule = if first_strike { rule!("ground.first-strike") } else { strike.rule(state) };
    let purpose = format!("{} to hit {} {}", state.name(unit), state.name(target), manner(weapon));
    let roll = battle.roll(2, 6, purpose)?;

    let is_hit = solution.hits(roll);
    let Solution { range, needs, modifiers, damage } = solution;
    let damage = is_hit.then_some(damage);
    let hit = damage.as_ref().map(|damage| Hit { target, points: damage.total });
    battle.emit(
        rule,
        Event::UnitAttackRolled { unit, weapon, target, range, first_strike, needs, roll, modifiers, damage },
    );
    Ok(hit)
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            &Self::UnitAttackDeclared { unit, weapon, target, hex } => {
                Strike { unit, weapon, target, hex }.narrate(cast)
            }
            Self::UnitAttackRolled {
                unit,
                weapon,
                target,
                range,
                first_strike,
                needs,
                roll,
                modifiers,
                damage,
            } => {
                let how = match (first_strike, weapon.is_hand_to_hand()) {
                    (true, _) => "hand to hand, striking first".to_owned(),
                    (false, true) => manner(*weapon),
                    (false, false) => format!("{} at range {range}", manner(*weapon)),
                };
                let result = match damage {
                    Some(Damage { terms, total }) => format!("hits for {total}{}", itemised(terms)),
                    None => "misses".to_owned(),
                };
                let (name, target, modifiers) = (cast.unit(unit), cast.unit(target), itemised(modifiers));
                format!("{name} attacks {target} {how}: needs {needs}, rolls {roll}{modifiers} and {result}")
            }
            Self::AttackForestalled { unit, weapon } => {
                format!("The attack of {} {} comes too late", cast.unit(unit), manner(*weapon))
            }
        }
    }
}
