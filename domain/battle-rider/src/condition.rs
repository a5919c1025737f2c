//! What a battle does to a ship that outlasts the battle.

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::ToSchema;

/// How a ship differs from a new one. The state gives it for each ship, and a setup can hand it back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    pub(crate) structure_lost: u8,
    /// The hits that still have an effect on a system or the crew, the oldest first.
    pub(crate) criticals: Vec<Critical>,
    /// In G-turns, burnt or lost.
    pub(crate) fuel_spent: u16,
    pub(crate) missiles_spent: u16,
}

/// What a critical hit strikes.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::VariantArray,
)]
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
    pub(crate) fn lasts(self) -> bool {
        !matches!(self, Self::Fuel | Self::HullBreach | Self::Explosion)
    }

    pub(crate) fn is_repairable(self) -> bool {
        self.lasts() && self != Self::Crew
    }
}

impl Condition {
    pub(crate) fn hits(&self, system: Critical) -> u8 {
        u8::try_from(self.criticals.iter().filter(|&&hit| hit == system).count()).unwrap_or(u8::MAX)
    }
}
