//! Which of the supplement's rules a game is played with (`battle-rider.switches`).

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Flaws, SideId, listed};

/// The supplement's rules, by their ids in the catalog. The first five are its fixes, which are on by
/// default. The others are off by default, and need all five.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Switches {
    pub(crate) task_difficulty: bool,
    pub(crate) overpowering: bool,
    pub(crate) det_laser: bool,
    pub(crate) outstanding_hit: bool,
    pub(crate) meson_screen: bool,
    pub(crate) automatic_task: bool,
    pub(crate) spinal_limit: bool,
    pub(crate) tracking: bool,
    pub(crate) extra_weapons: bool,
    pub(crate) variable_short_range: bool,
    pub(crate) folding_array: bool,
    pub(crate) going_active: bool,
    pub(crate) past_extreme_lock: bool,
    pub(crate) surprise: bool,
    pub(crate) steady_missiles: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            task_difficulty: true,
            overpowering: true,
            det_laser: true,
            outstanding_hit: true,
            meson_screen: true,
            automatic_task: false,
            spinal_limit: false,
            tracking: false,
            extra_weapons: false,
            variable_short_range: false,
            folding_array: false,
            going_active: false,
            past_extreme_lock: false,
            surprise: false,
            steady_missiles: false,
        }
    }
}

impl Switches {
    pub(crate) fn has_advanced_sensors(self) -> bool {
        self.variable_short_range || self.folding_array || self.going_active || self.past_extreme_lock
    }

    /// Whether a side's counters are kept from its `surprised` enemy.
    pub(crate) fn hides(self, side: SideId, surprised: Option<SideId>) -> bool {
        self.surprise && surprised.is_some_and(|surprised| surprised != side)
    }

    /// Notes each switch that is on without one that it needs.
    pub(crate) fn check(self, flaws: &mut Flaws) {
        let (separate, screen) =
            (("outstanding-hit", self.outstanding_hit), ("meson-screen", self.meson_screen));
        let (limit, surprise) = (("spinal-limit", self.spinal_limit), ("surprise", self.surprise));
        let (tracking, extra) = (("tracking", self.tracking), ("extra-weapons", self.extra_weapons));
        let steady = ("steady-missiles", self.steady_missiles);
        let fixes = [
            ("task-difficulty", self.task_difficulty),
            ("overpowering", self.overpowering),
            ("det-laser", self.det_laser),
            separate,
            screen,
        ];
        let optional = [
            ("automatic-task", self.automatic_task),
            limit,
            tracking,
            extra,
            ("variable-short-range", self.variable_short_range),
            ("folding-array", self.folding_array),
            ("going-active", self.going_active),
            ("past-extreme-lock", self.past_extreme_lock),
            surprise,
            steady,
        ];
        let mut needs = |(name, is_on): (&str, bool), needed: &[(&str, bool)], why: &str| {
            let off = listed(needed.iter().filter(|(_, is_on)| !is_on).map(|(name, _)| format!("`{name}`")));
            if is_on && !off.is_empty() {
                let refusal = refusal!("battle-rider.switches", "`{name}` needs {off}: {why}");
                flaws.add(format!("rules.{name}"), refusal);
            }
        };
        needs(separate, &[screen], "the old screen would stop nearly every separate meson hit");
        needs(screen, &[separate], "the screen task is made against each hit at its ordinary strength");
        for switch in optional {
            needs(switch, &fixes, "the optional rules are written for a game with all five fixes");
        }
        needs(tracking, &[limit], "without the limit there is nothing to raise");
        needs(extra, &[limit], "without the limit no weapon is extra");
        needs(steady, &[surprise], "that is the rule for steady targets");
    }
}
