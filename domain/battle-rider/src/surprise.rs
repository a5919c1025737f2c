//! The end of surprise (`battle-rider.surprised-side`).

use serde::Serialize;
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Flow, Narrate, SideId, Step};

use super::{Battle, Resolution, plot};

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    SurpriseEnded { side: SideId },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        battle.surprised = None;
    }
}

pub(crate) fn wear_off(battle: &mut Resolution<'_>) -> Step<Flow> {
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
