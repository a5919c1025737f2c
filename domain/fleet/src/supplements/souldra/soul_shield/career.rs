//! What soul shields have lost in earlier battles. Any repair restores them.

use umpire_kernel::{Served, Work};

use super::{SoulShield, souls};
use crate::core::setup::{Design, PriorDamage};
use crate::prelude::*;
use crate::veteran::{Career, Condition, Extras, Veteran};

/// What a ship's soul shields have lost.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wear {
    /// The boxes lost from each, in the order of their numbers. One past the end of the list is whole.
    boxes: Vec<u32>,
}

impl Wear {
    /// Of the shield with this number.
    pub(super) fn lost(&self, number: u32) -> u32 {
        self.boxes.get(number as usize - 1).copied().unwrap_or(0)
    }
}

impl Career for SoulShield {
    fn check_wear(&self, prior_damage: &PriorDamage, design: &Design) -> Legality {
        let (lost, built) =
            (&prior_damage.systems.soul_shield.boxes, design.systems.soul_shield.clone().unwrap_or_default());
        require!(
            lost.len() <= built.shields as usize && lost.iter().all(|&boxes| boxes <= built.boxes),
            "fleet.soul-shield",
            "A {} has {} soul shields of {} boxes to lose",
            design.name,
            built.shields,
            built.boxes
        );
        Ok(())
    }

    fn record(&self, _: &Battle, unit: &Unit, ship: &Ship, condition: &mut Condition) {
        let (wear, mut souls) = (&mut condition.damage.systems.soul_shield, souls(unit).to_vec());
        let built = ship.design.systems.soul_shield.as_ref().map_or(0, |fitting| fitting.boxes);
        if souls.iter().any(|soul| soul.boxes + wear.lost(soul.number) != built) {
            souls.sort_by_key(|soul| soul.number);
            let worn = souls.iter().rposition(|soul| soul.boxes < built).map_or(0, |last| last + 1);
            wear.boxes = souls[..worn].iter().map(|soul| built.saturating_sub(soul.boxes)).collect();
        }
    }

    fn serve(&self, _: &Veteran, work: &Work<'_, Extras>, served: &mut Served<Condition>) -> Legality {
        if matches!(work, Work::Repair { .. }) {
            served.condition.damage.systems.soul_shield = Wear::default();
        }
        Ok(())
    }
}
