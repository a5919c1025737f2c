//! What Battle Rider resolves for a real table: one task (`table.task`).

use serde::Serialize;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Aid, Cast, Narrate, Refusal, Roller, Step};

use super::charts::{Crew, MesonChart};
use super::odds::OddsQuery;
use super::switches::Switches;
use super::task::{Attempt, Situation, Task};

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    /// Rolls one Battle Rider task.
    RollTask {
        task: Situation,
        #[serde(default)]
        crew: Crew,
        #[serde(default)]
        rules: Switches,
        /// A conversion chart of your own, as in a setup.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        meson_chart: Option<MesonChart>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    /// A task is rolled at a table.
    TableTaskRolled { attempt: Attempt },
}

impl Order {
    fn task(&self) -> Result<Task, Refusal> {
        let Self::RollTask { task, crew, rules, meson_chart } = self.clone();
        OddsQuery { task, crew, rules, meson_chart: meson_chart.unwrap_or_default() }.task()
    }
}

impl Aid for Order {
    type Event = Event;

    fn check(&self) -> Result<(), Refusal> {
        self.task().map(drop)
    }

    fn roll(&self, dice: &mut dyn Roller) -> Step<Option<Event>> {
        let attempt = self.task().ok().map(|task| task.attempt(|sides| dice.total(1, sides, &"the task")));
        Ok(attempt.transpose()?.map(|attempt| Event::TableTaskRolled { attempt }))
    }
}

impl Narrate for Order {
    fn narrate(&self, _: &Cast) -> String {
        let Self::RollTask { task, .. } = self;
        format!(
            "Roll a {} task",
            umpire_kernel::wire::json(task)["type"].as_str().unwrap_or_default().replace('_', " ")
        )
    }
}

impl Narrate for Event {
    fn narrate(&self, _: &Cast) -> String {
        let Self::TableTaskRolled { attempt } = self;
        format!("The task at {attempt}")
    }
}
