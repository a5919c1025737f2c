//! The odds of one weapon outside any game, from the tables that real fire reads.

use super::table::Reading;
use super::{Weapon, WeaponId, arming};
use crate::fleet::prelude::*;
use crate::fleet::registry::SYSTEMS;
use crate::fleet::seekers::SeekerKind;
use crate::game::Odds;

/// One weapon at one range. The damage is the total before shields.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Query {
    weapon: WeaponId,
    /// By default, the weapon's first.
    #[serde(default)]
    mode: Option<ModeId>,
    /// For a seeking weapon, the distance flown.
    range: u32,
    /// By default 3.
    #[serde(default)]
    target_size_class: Option<u32>,
    /// The whole electronic-warfare shift.
    #[serde(default)]
    shift: u32,
    /// For a load that takes extra power, all the power in it. By default the most.
    #[serde(default)]
    energy: Option<Energy>,
}

impl Query {
    pub(crate) fn answer(&self) -> Result<Odds, Refusal> {
        if self.mode.is_none_or(|mode| mode.as_ref() == "standard")
            && let Some(odds) =
                SYSTEMS.iter().find_map(|system| system.odds(self.weapon.as_ref(), self.range))
        {
            return odds;
        }
        let (weapon, range) = (Weapon::find(self.weapon)?, self.range);
        let mode = self.mode.or(weapon.modes.first().map(|mode| mode.id));
        let mode = weapon
            .mode(mode.ok_or_else(|| refusal!("fleet.direct-fire", "The {} makes no attack", weapon.id))?)?;
        let size_class = self.target_size_class.unwrap_or(3);
        require!(size_class <= 7, "fleet.design", "Size classes run from 0 to 7");
        let wanted = self.energy.map(|energy| energy - mode.arming_energy());
        let energy = mode.arming_energy() + arming::extra(weapon.rule_of(mode), mode, Energy::ZERO, wanted)?;

        let odds = match (&mode.table, mode.launches.or(weapon.rack.as_ref().map(|rack| rack.usual))) {
            (Some(table), _) => {
                let reading = Reading {
                    true_range: range,
                    effective_range: range,
                    shift: self.shift,
                    size_class,
                    energy,
                };
                table.reaches(range).then(|| table.odds(reading))
            }
            (None, Some(seeker)) => SeekerKind::find(seeker)?.odds(mode, range, size_class, self.shift),
            (None, None) => None,
        };
        odds.ok_or_else(|| {
            Refusal::new(
                weapon.rule_of(mode),
                format!("The {} cannot make its {} attack at range {range}", weapon.id, mode.id),
            )
        })
    }
}
