//! Screen tasks: meson screens, sandcasters and dampers (`battle-rider.defences`).

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Modifier, Refusal};

use super::Task;
use crate::charts::{Crew, MesonChart};
use crate::switches::Switches;

fn base(defence: &str) -> Vec<Modifier> {
    vec![Modifier::new(rule!("battle-rider.defences"), defence, 2)]
}

impl Task {
    pub(crate) fn sandcaster(rules: Switches, crew: Crew) -> Self {
        Self::in_combat(rules, crew, base("sandcaster"), Vec::new())
    }

    pub(crate) fn damper(rules: Switches, crew: Crew) -> Self {
        Self::in_combat(rules, crew, base("damper"), Vec::new())
    }
}

/// A meson screen's attempt to stop one hit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MesonScreen {
    /// The gun's damage in the band fired at.
    pub(crate) gun: u8,
    /// The screen's rating after any damage.
    pub(crate) screen: u8,
}

impl MesonScreen {
    pub(crate) fn task(self, rules: Switches, chart: &MesonChart, crew: Crew) -> Result<Task, Refusal> {
        let mut modifiers = Vec::new();
        if rules.meson_screen {
            let (gun, screen) = (u64::from(chart.value(self.gun)?), u64::from(chart.value(self.screen)?));
            let table = [(gun >= 4 * screen, 2), (gun >= 2 * screen, 1), (screen >= 4 * gun, -1)];
            let value = table.into_iter().find(|(fits, _)| *fits).map_or(0, |(_, value)| value);
            let reason = format!("a gun of {gun} against a screen of {screen}");
            modifiers.push(Modifier::new(rule!("battle-rider.meson-screen"), reason, value));
        }
        Ok(Task::in_combat(rules, crew, base("meson screen"), modifiers))
    }
}
