//! Heat, cold, mud, water and vacuum, and what they do to troops (`ground.environment`).

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Flow, Modifier, Step};

use super::unit::{Place, Unit};
use super::{Battle, Resolution, damage};

/// How hot or cold a battlefield is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Temperature {
    ExtremeCold,
    ExcessiveCold,
    #[default]
    Normal,
    ExcessiveHeat,
    ExtremeHeat,
}

/// What troops stand in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Medium {
    #[default]
    Air,
    Mud,
    Shallows,
    Water,
    Vacuum,
}

impl Medium {
    /// Whether it only comes up to the waist.
    pub(crate) fn is_waded(self) -> bool {
        matches!(self, Self::Mud | Self::Shallows)
    }
}

/// Where a people is at home. One that is not at home in normal air finds everywhere else extreme or
/// foreign.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Habitat {
    pub(crate) temperatures: Vec<Temperature>,
    pub(crate) media: Vec<Medium>,
}

impl Default for Habitat {
    fn default() -> Self {
        Self { temperatures: vec![Temperature::Normal], media: vec![Medium::Air] }
    }
}

/// What an environment is to troops who are not at home in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hazard {
    ExcessiveTemperature,
    ExtremeTemperature,
    Restrictive,
    Foreign,
}

impl Habitat {
    /// What this people suffers somewhere, less what it is `equipped` against.
    pub(crate) fn hazards(
        &self,
        temperature: Temperature,
        medium: Medium,
        equipped: &[Hazard],
    ) -> Vec<Hazard> {
        let is_mild = matches!(temperature, Temperature::ExcessiveCold | Temperature::ExcessiveHeat)
            && self.temperatures.contains(&Temperature::Normal);
        let of_temperature = if is_mild { Hazard::ExcessiveTemperature } else { Hazard::ExtremeTemperature };
        let is_waded = medium.is_waded() && self.media.contains(&Medium::Air);
        let of_medium = if is_waded { Hazard::Restrictive } else { Hazard::Foreign };
        [
            (of_temperature, self.temperatures.contains(&temperature)),
            (of_medium, self.media.contains(&medium)),
        ]
        .into_iter()
        .filter(|(hazard, is_at_home)| !is_at_home && !equipped.contains(hazard))
        .map(|(hazard, _)| hazard)
        .collect()
    }
}

impl Hazard {
    /// What it does to the unit's own rolls to hit.
    pub(crate) fn on_attacking(self) -> Option<Modifier> {
        match self {
            Self::ExcessiveTemperature => modifier("excessive temperature", -1),
            Self::ExtremeTemperature => modifier("extreme temperature", -3),
            Self::Restrictive | Self::Foreign => None,
        }
    }

    /// What it does to rolls to hit the unit.
    pub(crate) fn on_being_attacked(self) -> Option<Modifier> {
        match self {
            Self::Restrictive => modifier("target in a restrictive environment", 1),
            Self::Foreign => modifier("target in a foreign environment", 3),
            Self::ExcessiveTemperature | Self::ExtremeTemperature => None,
        }
    }

    pub(crate) fn on_running(self) -> Option<Modifier> {
        match self {
            Self::Restrictive => modifier("allowance in a restrictive environment", -1),
            Self::Foreign => modifier("allowance in a foreign environment", -2),
            Self::ExcessiveTemperature | Self::ExtremeTemperature => None,
        }
    }
}

fn modifier(reason: &str, value: i32) -> Option<Modifier> {
    Some(Modifier::new(rule!("ground.environment"), reason, value))
}

impl Battle {
    /// What a unit suffers where it is. Vehicles and their passengers suffer nothing.
    pub(crate) fn hazards(&self, unit: &Unit) -> Vec<Hazard> {
        self.hazards_at(unit, unit.place)
    }

    pub(crate) fn hazards_at(&self, unit: &Unit, place: Place) -> Vec<Hazard> {
        let Some(troops) = unit.troops().filter(|troops| !troops.prepared) else { return Vec::new() };
        let (temperature, medium) = match (place, self.ship()) {
            (Place::Hex(hex), _) => self.landscape.conditions(hex),
            (Place::Aboard, Some(ship)) => ship.environment.conditions(),
            _ => return Vec::new(),
        };
        troops.design.habitat.hazards(temperature, medium, &troops.equipped)
    }
}

/// Each unit in an extreme temperature loses a soldier.
pub(crate) fn take_toll(battle: &mut Resolution<'_>) -> Step<Flow> {
    let state = battle.state();
    for unit in state.ids(|unit| state.hazards(unit).contains(&Hazard::ExtremeTemperature)) {
        damage::kill(battle, unit, 1, damage::Cause::Temperature);
    }
    Ok(Flow::Next)
}
