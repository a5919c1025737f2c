//! What a vehicle's energy buys, and the ready-made ways of spending it.

use serde::Serialize;
use umpire_kernel::UnitId;
use umpire_kernel::wire::ToSchema;

use super::{Allocation, Energy};
use crate::Battle;
use crate::charts::{Delivery, WeaponId};
use crate::unit::Unit;
use crate::wording::spoken;

const DAMAGE_CONTROL: u8 = 2;

/// What one vehicle can spend. Any allocation within these limits is legal.
#[derive(Serialize, ToSchema)]
pub(crate) struct Budget {
    pub(super) unit: UnitId,
    /// The most that it can spend in all.
    pub(super) power: u8,
    pub(super) most_movement: u8,
    /// The movement points that each point of `movement` buys, up to `speed`.
    points_per_energy: u8,
    pub(super) speed: u8,
    pub(super) most_shield: u8,
    weapons: Vec<Arming>,
    damage_control_cost: u8,
}

/// A weapon that can be armed.
#[derive(Serialize, ToSchema)]
pub(crate) struct Arming {
    weapon: WeaponId,
    cost: u8,
}

/// What a ready-made allocation pays for.
#[derive(Clone, Copy)]
pub(super) enum Need {
    Repairs,
    Weapons,
    Shield,
    Movement,
}

/// The ready-made allocations, each with the most pressing need first. The first is the default.
pub(super) const PLANS: [(&str, &[Need]); 3] = [
    ("fight", &[Need::Weapons, Need::Shield, Need::Movement, Need::Repairs]),
    ("dash", &[Need::Movement, Need::Weapons, Need::Shield]),
    ("repair", &[Need::Repairs, Need::Weapons, Need::Shield, Need::Movement]),
];

impl Budget {
    /// `None` for troops.
    pub(super) fn of(battle: &Battle, unit: &Unit) -> Option<Self> {
        let vehicle = unit.vehicle()?;
        let points_per_energy = if unit.flies() { 4 } else { 2 };
        let ready = vehicle.working_weapons().filter(|&weapon| battle.uses_left(unit, weapon) != Some(0));
        let weapons = ready.filter_map(|weapon| battle.charts().heavy_weapon(weapon));
        Some(Self {
            unit: unit.id,
            power: vehicle.power(),
            most_movement: vehicle.speed().div_ceil(points_per_energy),
            points_per_energy,
            speed: vehicle.speed(),
            most_shield: vehicle.design.shield,
            weapons: weapons.map(|weapon| Arming { weapon: weapon.id, cost: weapon.energy }).collect(),
            damage_control_cost: DAMAGE_CONTROL,
        })
    }

    /// Each use of energy in an allocation, with its cost.
    pub(super) fn bill(&self, allocation: &Allocation) -> Vec<(String, u8)> {
        let armed = self.weapons.iter().filter(|arming| allocation.weapons.contains(&arming.weapon));
        let others = [
            ("movement", allocation.movement),
            ("shield", allocation.shield),
            ("damage control", if allocation.damage_control { DAMAGE_CONTROL } else { 0 }),
        ];
        let others = others.into_iter().filter(|&(_, cost)| cost > 0).map(|(item, cost)| (item.into(), cost));
        armed.map(|arming| (spoken(arming.weapon), arming.cost)).chain(others).collect()
    }

    pub(super) fn buy(&self, allocation: &Allocation) -> Energy {
        Energy {
            movement_points: allocation.movement.saturating_mul(self.points_per_energy).min(self.speed),
            armed: allocation.weapons.clone(),
            shield: allocation.shield,
            damage_control: allocation.damage_control,
        }
    }

    /// Pays for each need in turn, as far as the power goes. Artillery is never both armed and moved.
    pub(super) fn spend(&self, battle: &Battle, needs: &[Need]) -> Allocation {
        let (unit, mut left) = (self.unit, self.power);
        let mut plan =
            Allocation { unit, movement: 0, weapons: Vec::new(), shield: 0, damage_control: false };
        let mut pay = |cost: u8| left.checked_sub(cost).map(|rest| left = rest).is_some();
        let vehicle = battle.unit(unit).and_then(Unit::vehicle);
        let is_damaged = vehicle.is_some_and(|vehicle| !vehicle.system_hits.is_empty());
        let is_gun = |weapon| matches!(battle.charts().delivery(weapon), Some(Delivery::Artillery { .. }));
        for need in needs {
            match need {
                Need::Repairs => plan.damage_control = is_damaged && pay(DAMAGE_CONTROL),
                Need::Weapons => {
                    let usable = self.weapons.iter().filter(|it| plan.movement == 0 || !is_gun(it.weapon));
                    plan.weapons = usable.filter(|it| pay(it.cost)).map(|it| it.weapon).collect();
                }
                Need::Shield => plan.shield = (0..self.most_shield).map(|_| u8::from(pay(1))).sum(),
                Need::Movement if plan.weapons.iter().copied().any(is_gun) => {}
                Need::Movement => plan.movement = (0..self.most_movement).map(|_| u8::from(pay(1))).sum(),
            }
        }
        plan
    }
}
