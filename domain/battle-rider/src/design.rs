//! A ship's record as it was built (`battle-rider.ships`).

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::{ToSchema, unknown};
use umpire_kernel::{Refusal, data};

use super::charts::Size;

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
pub struct ShipDesign {
    pub(crate) id: DesignId,
    pub(crate) name: String,
    pub(crate) tech_level: u8,
    pub(crate) size: Size,
    /// How many critical hits destroy it.
    pub(crate) structure: u8,
    #[serde(default)]
    pub(crate) armor: u8,
    /// The G-turns that it can spend in one turn.
    #[serde(default)]
    pub(crate) g: u8,
    /// The G-turns in its tanks.
    #[serde(default)]
    pub(crate) fuel: u16,
    #[serde(default)]
    pub(crate) jump: u8,
    /// The short range of its active sensor.
    #[serde(default)]
    pub(crate) active: u8,
    /// The short range of its passive sensor: the 5 of P:5(8).
    #[serde(default)]
    pub(crate) passive: u8,
    /// For a folding array, its short range when unfolded: the 8 of P:5(8).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unfolded: Option<u8>,
    /// The short range of its jammer.
    #[serde(default)]
    pub(crate) jammer: u8,
    #[serde(default)]
    pub(crate) fire_control: u8,
    #[serde(default)]
    pub(crate) batteries: Vec<Battery>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) missiles: Option<Launchers>,
    /// The rating of its meson screen.
    #[serde(default)]
    pub(crate) screen: u8,
    #[serde(default)]
    pub(crate) sandcasters: u8,
    #[serde(default)]
    pub(crate) dampers: u8,
    #[serde(default)]
    pub(crate) repair_parties: u8,
    /// How many riders can dock with it.
    #[serde(default)]
    pub(crate) carries: u8,
    /// Its price, and what destroying it scores.
    pub(crate) points: u16,
}

/// A line of like weapons.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Battery {
    pub(crate) id: BatteryId,
    /// How many mounts it has.
    pub(crate) count: u8,
    /// How many of them may fire at one target.
    pub(crate) bear: u8,
    pub(crate) weapon: Weapon,
    pub(crate) mount: Mount,
    pub(crate) short_range: u8,
    /// At Short, Medium, Long and Extreme range.
    #[schema(value_type = Vec<u32>, min_items = 4, max_items = 4)]
    pub(crate) damage: [u8; 4],
    #[serde(default)]
    pub(crate) overpowering: u8,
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
    pub(crate) launches: u8,
    pub(crate) magazine: u16,
    /// The strength of each of a warhead's beams: 2 or 3.
    pub(crate) damage: u8,
}

impl Battery {
    pub(crate) fn is_fixed(&self) -> bool {
        self.mount != Mount::Turret
    }
}

impl ShipDesign {
    pub(crate) fn is_rider(&self) -> bool {
        self.jump == 0 && self.carries == 0
    }

    pub(crate) fn magazine(&self) -> u16 {
        self.missiles.map_or(0, |missiles| missiles.magazine)
    }
}

pub(crate) fn standard() -> &'static [ShipDesign] {
    #[derive(Deserialize)]
    struct Page {
        design: Vec<ShipDesign>,
    }

    static PAGE: LazyLock<Page> = LazyLock::new(|| data::file("battle-rider/designs"));
    &PAGE.design
}

/// One of a player's `own` designs, or else a standard one.
pub(crate) fn find<'a>(own: &'a [ShipDesign], id: &str) -> Result<&'a ShipDesign, Refusal> {
    let all = || own.iter().chain(standard());
    all().find(|design| design.id.as_ref() == id).ok_or_else(|| {
        let unknown = unknown("design", id, all().map(|design| design.id));
        refusal!("battle-rider.ships", "A ship needs a design, and {unknown}")
    })
}
