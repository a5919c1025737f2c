//! The tables in `data/battle-rider/charts.toml`, and the types that they are looked up by.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Refusal, data};

use super::condition::Critical;

/// The highest damage or screen rating that a design may have.
pub(crate) const HIGHEST_RATING: u8 = 60;

#[derive(Deserialize)]
struct Charts {
    meson: MesonChart,
    criticals: [Critical; 20],
    assets: BTreeMap<Crew, u8>,
    sizes: BTreeMap<Size, SizeRow>,
}

static CHARTS: LazyLock<Charts> = LazyLock::new(|| data::file("battle-rider/charts"));

/// The system that a roll of 1d20 strikes.
pub(crate) fn critical(roll: u8) -> Critical {
    CHARTS.criticals[usize::from(roll.clamp(1, 20) - 1)]
}

/// A crew's quality.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Crew {
    Green,
    #[default]
    Line,
    Veteran,
    Crack,
}

impl Crew {
    /// The target number of a task at level 3.
    pub(crate) fn asset(self) -> u8 {
        CHARTS.assets[&self]
    }

    pub(crate) fn lowered(self, steps: u8) -> Self {
        [Self::Green, Self::Line, Self::Veteran, Self::Crack][(self as usize).saturating_sub(steps.into())]
    }
}

/// A size class. A missile is `sub_micro`; each class is ten times the tonnage of the last.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Size {
    #[strum(to_string = "sub-micro")]
    SubMicro,
    Micro,
    #[strum(to_string = "very small")]
    VerySmall,
    Small,
    Medium,
    Large,
    #[strum(to_string = "very large")]
    VeryLarge,
    Gigantic,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct SizeRow {
    /// The modifier to fire at it.
    pub(crate) fire: i32,
    /// Its signature to each kind of sensor.
    pub(crate) active: i32,
    pub(crate) passive: i32,
    /// The penetration that makes one critical hit.
    pub(crate) threshold: u8,
}

impl Size {
    pub(crate) fn row(self) -> SizeRow {
        CHARTS.sizes[&self]
    }
}

/// The value of each meson gun or screen rating, from 1 upwards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct MesonChart(Vec<u32>);

impl Default for MesonChart {
    fn default() -> Self {
        CHARTS.meson.clone()
    }
}

impl MesonChart {
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let Self(values) = self;
        require!(
            (1..=HIGHEST_RATING.into()).contains(&values.len()),
            "battle-rider.meson-screen",
            "The conversion chart has 1 to {HIGHEST_RATING} values, not {}",
            values.len()
        );
        require!(
            !values.contains(&0) && values.is_sorted(),
            "battle-rider.meson-screen",
            "The values of the conversion chart start above 0 and never fall"
        );
        Ok(())
    }

    pub(crate) fn value(&self, rating: u8) -> Result<u32, Refusal> {
        usize::from(rating).checked_sub(1).and_then(|row| self.0.get(row)).copied().ok_or_else(|| {
            let last = self.0.len();
            refusal!(
                "battle-rider.meson-screen",
                "The conversion chart has ratings 1 to {last}, not {rating}"
            )
        })
    }
}
