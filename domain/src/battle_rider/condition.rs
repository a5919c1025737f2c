//! What a battle does to a ship that outlasts the battle.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How a ship differs from a new one. The state gives it for each ship, and a setup can hand it back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Condition {
    pub(super) structure_lost: u8,
    /// The hits that still have an effect on a system or the crew, the oldest first.
    pub(super) criticals: Vec<Critical>,
    /// In G-turns, burnt or lost.
    pub(super) fuel_spent: u16,
    pub(super) missiles_spent: u16,
}

/// What a critical hit strikes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Critical {
    Drive,
    Power,
    #[strum(to_string = "jump drive")]
    JumpDrive,
    Fuel,
    #[strum(to_string = "fixed mount")]
    FixedMount,
    Turret,
    Launchers,
    Sensors,
    #[strum(to_string = "fire control")]
    FireControl,
    Defences,
    Crew,
    #[strum(to_string = "hull breach")]
    HullBreach,
    Explosion,
}

impl Critical {
    /// Whether it stays on the record. The others only take fuel or structure.
    pub(super) fn lasts(self) -> bool {
        !matches!(self, Self::Fuel | Self::HullBreach | Self::Explosion)
    }

    pub(super) fn is_repairable(self) -> bool {
        self.lasts() && self != Self::Crew
    }
}

impl Condition {
    pub(super) fn hits(&self, system: Critical) -> u8 {
        u8::try_from(self.criticals.iter().filter(|&&hit| hit == system).count()).unwrap_or(u8::MAX)
    }

    /// The ship after a stay in port, with full tanks and magazines. Each of the yard's `repairs` undoes
    /// one critical hit, the oldest first, and when there are none left restores one point of structure.
    #[cfg_attr(not(test), expect(dead_code, reason = "no battle calls it: it is for the time between two"))]
    pub(crate) fn refitted(&self, repairs: u8) -> Self {
        let undone = repairs.min(u8::try_from(self.criticals.len()).unwrap_or(u8::MAX));
        Self {
            structure_lost: self.structure_lost.saturating_sub(repairs - undone),
            criticals: self.criticals[undone.into()..].to_vec(),
            fuel_spent: 0,
            missiles_spent: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yard_resupplies_and_mends_systems_before_structure() {
        let criticals = vec![Critical::Drive, Critical::Crew];
        let worn = Condition { structure_lost: 5, criticals, fuel_spent: 30, missiles_spent: 8 };
        let left =
            |structure_lost, criticals| Condition { structure_lost, criticals, ..Condition::default() };
        assert_eq!(worn.refitted(1), left(5, vec![Critical::Crew]));
        assert_eq!(worn.refitted(4), left(3, Vec::new()));
        assert_eq!(worn.refitted(99), Condition::default());
    }
}
