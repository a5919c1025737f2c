//! How many spinal and parallel mounts a ship can aim in one turn (`battle-rider.spinal-limit`).

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Modifier, Refusal, UnitId};

use crate::ship::Ship;
use crate::squadron::Force;
use crate::switches::Switches;

/// The most fixed mounts that a ship may spread over several targets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MountLimit {
    /// The sum of the terms, and at least 1.
    pub(crate) allowed: u8,
    terms: Vec<Modifier>,
}

impl MountLimit {
    pub(super) fn of(rules: Switches, force: &Force, ship: &Ship) -> Option<Self> {
        let limit = || rule!("battle-rider.spinal-limit");
        let mut terms = vec![
            Modifier::new(limit(), "G", ship.g().into()),
            Modifier::new(limit(), "thrust", -i32::from(force.burn.manoeuvre)),
            Modifier::new(limit(), "evasion", -i32::from(force.burn.evasion)),
            Modifier::new(rule!("battle-rider.tracking"), "tracking", force.burn.tracking.into()),
        ];
        terms.retain(|term| term.value != 0);
        let allowed = u8::try_from(Modifier::total(&terms)).unwrap_or(0).max(1);
        rules.spinal_limit.then_some(Self { allowed, terms })
    }

    /// By how many a ship's `fixed` shots, each some mounts at a target, are over the limit.
    pub(super) fn excess(&self, rules: Switches, ship: &Ship, fixed: &[(u8, UnitId)]) -> Result<u8, Refusal> {
        if fixed.windows(2).all(|pair| pair[0].1 == pair[1].1) {
            return Ok(0);
        }
        let mounts: u8 = fixed.iter().map(|(mounts, _)| mounts).sum();
        require!(
            mounts <= self.allowed || rules.extra_weapons,
            "battle-rider.spinal-limit",
            "{} may fire {} of its fixed mounts this turn, not {mounts}, unless all are aimed at one ship",
            ship.name,
            self.allowed
        );
        Ok(mounts.saturating_sub(self.allowed))
    }
}
