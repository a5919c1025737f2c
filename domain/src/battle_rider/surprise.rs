//! The end of surprise (`battle-rider.surprised-side`).

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Battle, Resolution, plot};
use crate::game::{Cast, Flow, Narrate, SideId, Step};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    SurpriseEnded { side: SideId },
}

impl Event {
    pub(super) fn apply(&self, battle: &mut Battle) {
        battle.surprised = None;
    }
}

pub(super) fn wear_off(battle: &mut Resolution<'_>) -> Step<Flow> {
    let state = battle.state();
    if let Some(side) = state.surprised.filter(|&side| state.squadron(side).is_alerted) {
        battle.emit(rule!("battle-rider.surprised-side"), Event::SurpriseEnded { side });
        plot::refresh(battle);
    }
    Ok(Flow::Next)
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::SurpriseEnded { side } = self;
        format!("Surprise ends for {}", cast.side(side))
    }
}
