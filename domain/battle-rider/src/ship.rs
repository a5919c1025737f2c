//! A ship in play, and what it can still do after its critical hits (`battle-rider.critical-hit`).

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use umpire_kernel::UnitId;
use umpire_kernel::wire::ToSchema;

use super::charts::Crew;
use super::condition::{Condition, Critical};
use super::design::{Battery, ShipDesign};
use super::switches::Switches;

/// What one hit takes off fire control, or off each kind of defence.
const LOST_TO_A_HIT: u8 = 2;

/// How a ship's sensors are set.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sensors {
    pub(crate) unfolded: bool,
    /// The short range that the active sensor runs at; 0 is off.
    pub(crate) active: u8,
    pub(crate) jammer: bool,
}

/// How a ship left the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    Destroyed,
    Jumped,
    Withdrew,
}

#[derive(Debug, Clone)]
pub(crate) struct Ship {
    pub(crate) id: UnitId,
    pub(crate) name: String,
    pub(crate) design: Arc<ShipDesign>,
    /// Its crew before any hit.
    pub(crate) mustered_crew: Crew,
    /// The structure that it came to the battle with.
    pub(crate) mustered_structure: u8,
    pub(crate) force: UnitId,
    /// The ship that it is docked with.
    pub(crate) tender: Option<UnitId>,
    pub(crate) sensors: Sensors,
    pub(crate) condition: Condition,
    pub(crate) fate: Option<Fate>,
    /// The turn at whose end it jumps.
    pub(crate) jumps_on: Option<u32>,
    pub(crate) fired_last_turn: bool,
    pub(crate) this_turn: Activity,
}

/// What a ship has done in one turn.
#[derive(Debug, Clone, Default)]
pub(crate) struct Activity {
    pub(crate) launched: bool,
    pub(crate) fired: bool,
    /// The hits that its repair parties are working on.
    pub(crate) repairs: Vec<Critical>,
}

impl Ship {
    pub(crate) fn is_on_map(&self) -> bool {
        self.fate.is_none()
    }

    /// Whether it is on the map and not docked.
    pub(crate) fn is_under_way(&self) -> bool {
        self.is_on_map() && self.tender.is_none()
    }

    fn hits(&self, system: Critical) -> u8 {
        self.condition.hits(system)
    }

    fn worn(&self, rating: u8, system: Critical) -> u8 {
        rating.saturating_sub(self.hits(system).saturating_mul(LOST_TO_A_HIT))
    }

    pub(crate) fn has_power(&self) -> bool {
        self.hits(Critical::Power) < 2
    }

    pub(crate) fn structure(&self) -> u8 {
        self.design.structure.saturating_sub(self.condition.structure_lost)
    }

    pub(crate) fn crew(&self) -> Crew {
        self.mustered_crew.lowered(self.hits(Critical::Crew))
    }

    pub(crate) fn g(&self) -> u8 {
        if self.has_power() { self.design.g.saturating_sub(self.hits(Critical::Drive)) } else { 0 }
    }

    pub(crate) fn fuel(&self) -> u16 {
        self.design.fuel.saturating_sub(self.condition.fuel_spent)
    }

    /// The G-turns that its drive and tanks allow in one turn.
    pub(crate) fn g_turns(&self) -> u8 {
        self.g().min(u8::try_from(self.fuel()).unwrap_or(u8::MAX))
    }

    pub(crate) fn can_jump(&self) -> bool {
        self.design.jump > 0 && self.hits(Critical::JumpDrive) == 0 && self.has_power()
    }

    pub(crate) fn can_emit(&self) -> bool {
        self.hits(Critical::Sensors) == 0 && self.has_power()
    }

    /// The short range that its active sensor is emitting at.
    pub(crate) fn active_range(&self) -> u8 {
        if self.can_emit() { self.sensors.active } else { 0 }
    }

    /// The short range that its jammer is emitting at.
    pub(crate) fn jammer_range(&self) -> u8 {
        if self.can_emit() && self.sensors.jammer { self.design.jammer } else { 0 }
    }

    /// The short range of its passive sensor; 0 if it is blind.
    pub(crate) fn passive_range(&self, rules: Switches) -> u8 {
        match self.design.unfolded {
            _ if self.hits(Critical::Sensors) >= 2 => 0,
            Some(range) if self.sensors.unfolded => range,
            Some(_) if !rules.folding_array => 0,
            _ => self.design.passive,
        }
    }

    pub(crate) fn fire_control(&self) -> u8 {
        self.worn(self.design.fire_control, Critical::FireControl)
    }

    pub(crate) fn overpowering(&self, battery: &Battery) -> u8 {
        if self.hits(Critical::Power) == 0 { battery.overpowering } else { 0 }
    }

    /// Each battery, with the mounts that it has left. Hits take them from the last line of their kind.
    pub(crate) fn batteries(&self) -> Vec<(&Battery, u8)> {
        let (mut fixed, mut turrets) = (self.hits(Critical::FixedMount), self.hits(Critical::Turret));
        let mut batteries = Vec::new();
        for battery in self.design.batteries.iter().rev() {
            let hits = if battery.is_fixed() { &mut fixed } else { &mut turrets };
            let lost = battery.count.min(*hits);
            *hits -= lost;
            batteries.push((battery, battery.count - lost));
        }
        batteries.reverse();
        batteries
    }

    pub(crate) fn missiles(&self) -> u16 {
        self.design.magazine().saturating_sub(self.condition.missiles_spent)
    }

    /// The largest salvo that it can launch.
    pub(crate) fn launches(&self) -> u8 {
        let launchers = self.design.missiles.filter(|_| self.hits(Critical::Launchers) == 0);
        launchers.map_or(0, |it| it.launches.min(u8::try_from(self.missiles()).unwrap_or(u8::MAX)))
    }

    pub(crate) fn screen(&self) -> u8 {
        if self.has_power() { self.worn(self.design.screen, Critical::Defences) } else { 0 }
    }

    pub(crate) fn sandcasters(&self) -> u8 {
        self.worn(self.design.sandcasters, Critical::Defences)
    }

    pub(crate) fn dampers(&self) -> u8 {
        self.worn(self.design.dampers, Critical::Defences)
    }

    /// The hits that a repair party could work on, the oldest first.
    pub(crate) fn repairable(&self) -> Vec<Critical> {
        self.condition.criticals.iter().copied().filter(|hit| hit.is_repairable()).collect()
    }

    /// Whether anything is left for such a hit to strike.
    pub(crate) fn has(&self, system: Critical) -> bool {
        let design = &self.design;
        let has_mount = |fixed| self.batteries().iter().any(|(it, left)| it.is_fixed() == fixed && *left > 0);
        match system {
            Critical::Drive => design.g > self.hits(system),
            Critical::JumpDrive => design.jump > 0 && self.hits(system) == 0,
            Critical::Fuel => self.fuel() > 0,
            Critical::FixedMount => has_mount(true),
            Critical::Turret => has_mount(false),
            Critical::Launchers => design.missiles.is_some() && self.hits(system) == 0,
            Critical::FireControl => self.fire_control() > 0,
            Critical::Defences => {
                self.worn(design.screen.max(design.sandcasters).max(design.dampers), system) > 0
            }
            Critical::Crew => self.crew() > Crew::Green,
            Critical::Power | Critical::Sensors | Critical::HullBreach | Critical::Explosion => true,
        }
    }
}
