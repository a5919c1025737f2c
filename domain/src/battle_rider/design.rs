//! A ship's record as it was built (`battle-rider.ships`).

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::charts::Size;
use crate::data;
use crate::game::Refusal;
use crate::wire::unknown;

id! {
    /// A class of ship.
    pub(crate) struct DesignId;
}

id! {
    /// One of a ship's lines of weapons.
    pub(crate) struct BatteryId;
}

/// A class of ship. A rating of 0 means that it has no such system.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShipDesign {
    pub(super) id: DesignId,
    pub(super) name: String,
    pub(super) tech_level: u8,
    pub(super) size: Size,
    /// How many critical hits destroy it.
    pub(super) structure: u8,
    #[serde(default)]
    pub(super) armor: u8,
    /// The G-turns that it can spend in one turn.
    #[serde(default)]
    pub(super) g: u8,
    /// The G-turns in its tanks.
    #[serde(default)]
    pub(super) fuel: u16,
    #[serde(default)]
    pub(super) jump: u8,
    /// The short range of its active sensor.
    #[serde(default)]
    pub(super) active: u8,
    /// The short range of its passive sensor: the 5 of P:5(8).
    #[serde(default)]
    pub(super) passive: u8,
    /// For a folding array, its short range when unfolded: the 8 of P:5(8).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unfolded: Option<u8>,
    /// The short range of its jammer.
    #[serde(default)]
    pub(super) jammer: u8,
    #[serde(default)]
    pub(super) fire_control: u8,
    #[serde(default)]
    pub(super) batteries: Vec<Battery>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) missiles: Option<Launchers>,
    /// The rating of its meson screen.
    #[serde(default)]
    pub(super) screen: u8,
    #[serde(default)]
    pub(super) sandcasters: u8,
    #[serde(default)]
    pub(super) dampers: u8,
    #[serde(default)]
    pub(super) repair_parties: u8,
    /// How many riders can dock with it.
    #[serde(default)]
    pub(super) carries: u8,
    /// Its price, and what destroying it scores.
    pub(super) points: u16,
}

/// A line of like weapons.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Battery {
    pub(super) id: BatteryId,
    /// How many mounts it has.
    pub(super) count: u8,
    /// How many of them may fire at one target.
    pub(super) bear: u8,
    pub(super) weapon: Weapon,
    pub(super) mount: Mount,
    pub(super) short_range: u8,
    /// At Short, Medium, Long and Extreme range.
    #[schema(value_type = Vec<u32>, min_items = 4, max_items = 4)]
    pub(super) damage: [u8; 4],
    #[serde(default)]
    pub(super) overpowering: u8,
}

/// A type of beam. A `paw` is a particle accelerator.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Weapon {
    Laser,
    #[strum(to_string = "particle accelerator")]
    Paw,
    Meson,
}

/// Spinal and parallel mounts are fixed: the whole ship turns to aim them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mount {
    Spinal,
    Parallel,
    Turret,
}

/// A ship's missiles.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Launchers {
    /// The most in one salvo.
    pub(super) launches: u8,
    pub(super) magazine: u16,
    /// The strength of each of a warhead's beams: 2 or 3.
    pub(super) damage: u8,
}

impl Battery {
    pub(super) fn is_fixed(&self) -> bool {
        self.mount != Mount::Turret
    }
}

impl ShipDesign {
    pub(super) fn is_rider(&self) -> bool {
        self.jump == 0 && self.carries == 0
    }

    pub(super) fn magazine(&self) -> u16 {
        self.missiles.map_or(0, |missiles| missiles.magazine)
    }
}

pub(super) fn standard() -> &'static [ShipDesign] {
    #[derive(Deserialize)]
    struct Page {
        design: Vec<ShipDesign>,
    }

    static PAGE: LazyLock<Page> = LazyLock::new(|| data::file("battle-rider/designs"));
    &PAGE.design
}

/// One of a player's `own` designs, or else a standard one.
pub(super) fn find<'a>(own: &'a [ShipDesign], id: &str) -> Result<&'a ShipDesign, Refusal> {
    let all = || own.iter().chain(standard());
    all().find(|design| design.id.as_ref() == id).ok_or_else(|| {
        let unknown = unknown("design", id, all().map(|design| design.id));
        refusal!("battle-rider.ships", "A ship needs a design, and {unknown}")
    })
}
