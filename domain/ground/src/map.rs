//! The battlefield: its terrain (`ground.terrain`) and what can be seen across it (`ground.line-of-sight`).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use umpire_kernel::Refusal;
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::ToSchema;

use super::charts::{Sight, Terrain, TerrainId};
use super::environment::{Medium, Temperature};
use super::posture::Cover;

/// A hexagon of hexes around `(0, 0)`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Map {
    /// How far its edge is from the centre.
    pub(crate) radius: u8,
    /// The terrain of each hex that no feature covers.
    pub(crate) terrain: TerrainId,
    pub(crate) features: Vec<Feature>,
    /// The hexes that score for the side that holds them at the end.
    pub(crate) objectives: Vec<Hex>,
    pub(crate) temperature: Temperature,
    pub(crate) medium: Medium,
}

impl Default for Map {
    fn default() -> Self {
        Self {
            radius: 8,
            terrain: "clear".parse().expect("a valid id"),
            features: Vec::new(),
            objectives: Vec::new(),
            temperature: Temperature::Normal,
            medium: Medium::Air,
        }
    }
}

/// Hexes of one terrain.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Feature {
    pub(crate) terrain: TerrainId,
    pub(crate) hexes: Vec<Hex>,
}

impl Map {
    fn contains(&self, hex: Hex) -> bool {
        hex.distance(Hex::default()) <= self.radius.into()
    }

    pub(crate) fn check_contains(&self, hex: Hex) -> Result<(), Refusal> {
        let radius = self.radius;
        require!(self.contains(hex), "ground.terrain", "{hex} is off the map, whose radius is {radius}");
        Ok(())
    }
}

/// A map laid out with its terrain chart.
#[derive(Debug)]
pub(crate) struct Landscape {
    pub(crate) map: Map,
    chart: Vec<Terrain>,
    features: BTreeMap<Hex, TerrainId>,
}

impl Landscape {
    pub(crate) fn new(map: Map, chart: &[Terrain]) -> Self {
        let features = map.features.iter();
        let features = features.flat_map(|feature| feature.hexes.iter().map(|&hex| (hex, feature.terrain)));
        Self { features: features.collect(), chart: chart.to_vec(), map }
    }

    /// `None` off the map.
    pub(crate) fn terrain(&self, hex: Hex) -> Option<&Terrain> {
        let id = self.features.get(&hex).unwrap_or(&self.map.terrain);
        self.chart.iter().find(|terrain| terrain.id == *id).filter(|_| self.map.contains(hex))
    }

    /// The best cover that a hex offers.
    pub(crate) fn cover(&self, hex: Hex) -> Cover {
        self.terrain(hex).map_or(Cover::None, |terrain| terrain.cover)
    }

    pub(crate) fn conditions(&self, hex: Hex) -> (Temperature, Medium) {
        // Under water or in a vacuum, the map's medium overrides one that is only waded, such as mud.
        let is_enveloping = matches!(self.map.medium, Medium::Water | Medium::Vacuum);
        let local = self.terrain(hex).and_then(|terrain| terrain.medium);
        let local = local.filter(|medium| !(is_enveloping && medium.is_waded()));
        (self.map.temperature, local.unwrap_or(self.map.medium))
    }

    /// Whether one hex can be seen from another, at ground level.
    pub(crate) fn is_in_sight(&self, from: Hex, to: Hex) -> bool {
        let obstruction = |hex: &Hex| match self.terrain(*hex).map(|terrain| terrain.sight) {
            Some(Sight::Blocks) => 2,
            Some(Sight::Hinders) => 1,
            Some(Sight::Open) | None => 0,
        };
        from.between(to).iter().any(|line| line.iter().map(obstruction).sum::<u32>() < 2)
    }
}
