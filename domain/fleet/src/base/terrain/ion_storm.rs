//! Ion storms, whose weather is rolled each turn (`fleet.terrain.ion-storm`). They are also radiation zones.

use super::TerrainKind;
use crate::prelude::*;

const RULE: RuleId = rule!("fleet.terrain.ion-storm");
const ECM: i32 = 8;

/// The weather in every ion storm.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shared {
    /// As it was last rolled.
    effects: Vec<StormEffect>,
}

/// Something that an ion storm does for a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StormEffect {
    #[strum(to_string = "no passing of seeker control")]
    NoControlPassing,
    #[strum(to_string = "no transporters or tractors")]
    NoBeams,
    #[strum(to_string = "8 ECM for everyone")]
    Jamming,
}

fn suffers(battle: &Battle, hex: Hex, effect: StormEffect) -> bool {
    battle.systems.ion_storm.effects.contains(&effect) && battle.is_in(TerrainKind::IonStorm, hex)
}

pub(crate) fn roll_weather(play: &mut Play<'_>) -> Step {
    use StormEffect::{Jamming, NoBeams, NoControlPassing};
    if play.state().terrain_of(TerrainKind::IonStorm).next().is_some() {
        let roll = play.roll(1, 6, "the ion storm")?;
        let effects = match roll {
            1 => vec![NoControlPassing],
            2 => vec![NoBeams],
            3 => vec![Jamming],
            _ => vec![NoControlPassing, NoBeams, Jamming],
        };
        play.emit(RULE, Event::IonStormRolled { roll, effects });
    }
    Ok(())
}

pub(crate) fn permits(battle: &Battle, unit: &Unit, attempt: Attempt<'_>) -> Legality {
    let (effect, far_end) = match attempt {
        Attempt::TakeControl => (StormEffect::NoControlPassing, unit.hex),
        Attempt::Transport { hex } => (StormEffect::NoBeams, hex),
        Attempt::Tractor { target } => (StormEffect::NoBeams, target.hex),
        _ => return Ok(()),
    };
    let is_clear = !suffers(battle, unit.hex, effect) && !suffers(battle, far_end, effect);
    require!(is_clear, "fleet.terrain.ion-storm", "This turn the ion storm allows {effect}");
    Ok(())
}

pub(crate) fn jamming_terms(battle: &Battle, aim: &Aim<'_>, terms: &mut Vec<Modifier>) {
    if suffers(battle, aim.target.hex, StormEffect::Jamming) {
        terms.push(Modifier::new(RULE, "ion storm", ECM));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// What ion storms do this turn.
    IonStormRolled { roll: u8, effects: Vec<StormEffect> },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        let Self::IonStormRolled { effects, .. } = self;
        battle.systems.ion_storm.effects.clone_from(effects);
    }
}

impl Narrate for Event {
    fn narrate(&self, _: &Cast) -> String {
        let Self::IonStormRolled { roll, effects } = self;
        format!("On a roll of {roll}, the ion storm brings {}", umpire_kernel::listed(effects))
    }
}
