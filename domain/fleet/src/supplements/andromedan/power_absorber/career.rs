//! The degradation of panels lasts until any repair. The power in them is shed between battles.

use umpire_kernel::{Served, Work};

use super::{Bank, PowerAbsorber};
use crate::core::setup::{Design, PriorDamage};
use crate::prelude::*;
use crate::veteran::{Career, Condition, Extras, Veteran};

/// More than any bank of panels can hold.
const MOST_DEGRADATION: u32 = 10_000;

/// The degradation of each bank of panels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wear {
    front: u32,
    rear: u32,
}

impl Career for PowerAbsorber {
    fn wear_in(&self, prior_damage: &PriorDamage, unit: &mut Unit) {
        let Wear { front, rear } = prior_damage.systems.power_absorber;
        Bank::Front.charge_mut(unit).degradation = front;
        Bank::Rear.charge_mut(unit).degradation = rear;
    }

    fn check_wear(&self, prior_damage: &PriorDamage, design: &Design) -> Legality {
        let Wear { front, rear } = prior_damage.systems.power_absorber;
        let most = if design.systems.power_absorber.is_some() { MOST_DEGRADATION } else { 0 };
        require!(
            front.max(rear) <= most,
            "fleet.power-absorber",
            "A {} can have at most {most} degradation in a bank",
            design.name
        );
        Ok(())
    }

    fn record(&self, _: &Battle, unit: &Unit, _: &Ship, condition: &mut Condition) {
        let [front, rear] = Bank::ALL.map(|bank| bank.charge(unit).degradation.min(MOST_DEGRADATION));
        condition.damage.systems.power_absorber = Wear { front, rear };
    }

    fn serve(&self, _: &Veteran, work: &Work<'_, Extras>, served: &mut Served<Condition>) -> Legality {
        if matches!(work, Work::Repair { .. }) {
            served.condition.damage.systems.power_absorber = Wear::default();
        }
        Ok(())
    }
}
