//! The odds of one task, described without a game.

use serde::Deserialize;
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Flaws, Odds, Refusal};

use super::charts::{Crew, MesonChart};
use super::switches::Switches;
use super::task::{Situation, Task};

/// One task. For a shot or a missile, `damage` in the reply is the strength of all its hits before any
/// defence. For any other task it is 0 for a failure, 1 for a success and 2 for an outstanding one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OddsQuery {
    pub(crate) task: Situation,
    #[serde(default)]
    pub(crate) crew: Crew,
    #[serde(default)]
    pub(crate) rules: Switches,
    /// A conversion chart of your own, as in a setup.
    #[serde(default)]
    pub(crate) meson_chart: MesonChart,
}

impl OddsQuery {
    pub(crate) fn task(&self) -> Result<Task, Refusal> {
        let mut flaws = Flaws::default();
        self.rules.check(&mut flaws);
        if let Some(flaw) = flaws.into_vec().into_iter().next() {
            return Err(Refusal::new(flaw.rule, flaw.detail));
        }
        self.meson_chart.check()?;
        self.task.task(self.rules, &self.meson_chart, self.crew)
    }

    pub(crate) fn answer(&self) -> Result<Odds, Refusal> {
        let task = self.task()?;
        Ok(match &self.task {
            Situation::Shot(shot) => task.odds(shot.strength()),
            Situation::MissileAttack(attack) => attack.odds(&task),
            _ => task.odds(1),
        })
    }
}
