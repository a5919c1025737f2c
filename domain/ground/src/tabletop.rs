//! What `ground` resolves for a real table: one attack (`table.ground-attack`).

use serde::Serialize;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Aid, Cast, Modifier, Narrate, Refusal, Roller, Step};

use super::attack::{Damage, Solution};
use super::charts::{Charts, WeaponId};
use super::environment::Temperature;
use super::odds::{Combatant, OddsQuery};
use super::wording::spoken;

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    /// Rolls one attack between units of standard designs.
    RollGroundAttack {
        attacker: Combatant,
        weapon: WeaponId,
        target: Combatant,
        /// In hexes, without what an aircraft's height adds.
        #[serde(default)]
        range: u8,
        #[serde(default)]
        temperature: Temperature,
        /// Whether a friend of an artillery piece can see the target's hex.
        #[serde(default)]
        spotted: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    /// A ground attack is rolled at a table.
    TableAttackRolled {
        needs: u8,
        roll: u8,
        modifiers: Vec<Modifier>,
        /// In soldiers, or for a vehicle in ordinary points before its shield. Absent for a miss.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        damage: Option<Damage>,
    },
}

impl Order {
    fn solve(&self) -> Result<Solution, Refusal> {
        let Self::RollGroundAttack { attacker, weapon, target, range, temperature, spotted } = self.clone();
        OddsQuery {
            attacker,
            weapon,
            target,
            range,
            temperature,
            spotted,
            designs: Vec::new(),
            charts: Charts::default(),
        }
        .solve()
    }
}

impl Aid for Order {
    type Event = Event;

    fn check(&self) -> Result<(), Refusal> {
        self.solve().map(drop)
    }

    fn roll(&self, dice: &mut dyn Roller) -> Step<Option<Event>> {
        let Ok(solution) = self.solve() else { return Ok(None) };
        let roll = dice.total(2, 6, &"the attack to hit")?;
        let (is_hit, Solution { needs, modifiers, damage, .. }) = (solution.hits(roll), solution);
        Ok(Some(Event::TableAttackRolled { needs, roll, modifiers, damage: is_hit.then_some(damage) }))
    }
}

impl Narrate for Order {
    fn narrate(&self, _: &Cast) -> String {
        let Self::RollGroundAttack { attacker, weapon, target, range, .. } = self;
        format!(
            "Roll an attack by {} with {} on {} at range {range}",
            attacker.design,
            spoken(weapon),
            target.design
        )
    }
}

impl Narrate for Event {
    fn narrate(&self, _: &Cast) -> String {
        let Self::TableAttackRolled { needs, roll, modifiers, damage } = self;
        let terms: String =
            modifiers.iter().map(|term| format!(", {:+} for {}", term.value, term.reason)).collect();
        let end = damage.as_ref().map_or("misses".to_owned(), |damage| format!("hits for {}", damage.total));
        format!("The attack needs {needs}, and with a roll of {roll}{terms} it {end}")
    }
}
