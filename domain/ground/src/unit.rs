//! One unit in play: troops or a vehicle.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{SeatId, SideId, UnitId};

use super::charts::{System, WeaponId};
use super::design::{Chassis, Design, MEGA, Training, TroopDesign, VehicleDesign};
use super::energy::Energy;
use super::environment::Hazard;
use super::intent::Intent;
use super::posture::{Cover, MajorBonus, Mode};
use super::setup::Deployment;
use super::shipboard::ShipSystem;

/// What a reactor hit takes from a vehicle's power.
const REACTOR_LOSS: u8 = 2;

#[derive(Debug, Clone)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    pub(crate) name: Arc<str>,
    pub(crate) side: SideId,
    pub(crate) seat: SeatId,
    pub(crate) place: Place,
    pub(crate) kind: UnitKind,
    /// Its soldiers, or points of hull, when the game began.
    pub(crate) starting_strength: u32,
    /// How often it has used each weapon.
    pub(crate) used: BTreeMap<WeaponId, u8>,
    pub(crate) this_turn: Activity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Hex(Hex),
    CarriedBy(UnitId),
    /// On the ship that is being fought over.
    Aboard,
    /// Ready to beam over to it.
    Waiting,
    Destroyed,
    SelfDestructed,
    /// Its side has conceded.
    Withdrawn,
}

#[derive(Debug, Clone)]
pub(crate) enum UnitKind {
    Troops(Troops),
    Vehicle(Vehicle),
}

#[derive(Debug, Clone)]
pub(crate) struct Troops {
    pub(crate) design: Arc<TroopDesign>,
    pub(crate) soldiers: u8,
    pub(crate) has_major: bool,
    pub(crate) equipped: Vec<Hazard>,
    /// Whether it has spent a turn getting ready for a ship's environment.
    pub(crate) prepared: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Vehicle {
    pub(crate) design: Arc<VehicleDesign>,
    /// In ordinary points.
    pub(crate) armor: u32,
    /// In ordinary points.
    pub(crate) hull: u32,
    /// The oldest first.
    pub(crate) system_hits: Vec<SystemHit>,
}

/// A system of a vehicle that has been knocked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SystemHit {
    pub(crate) system: System,
    /// Which weapon, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) weapon: Option<WeaponId>,
}

/// What a unit has chosen and done this turn.
#[derive(Debug, Clone, Default)]
pub(crate) struct Activity {
    /// Known only to its side.
    pub(crate) energy: Option<Energy>,
    pub(crate) intent: Option<Intent>,
    pub(crate) raiding: Option<ShipSystem>,
    pub(crate) initiative: Option<i32>,
    /// Whether it has had its move, even if it stayed where it was.
    pub(crate) had_move: bool,
    /// The hexes that it has left.
    pub(crate) track: Vec<Hex>,
    pub(crate) broke_contact: bool,
    pub(crate) left_carrier: bool,
    pub(crate) mode: Mode,
    pub(crate) cover: Cover,
    /// The bonus of the Major who is with it.
    pub(crate) major: MajorBonus,
    pub(crate) declined_to_engage: bool,
    /// The points that its shield has stopped.
    pub(crate) absorbed: u32,
}

impl Unit {
    pub(crate) fn deploy(unit: &Deployment, design: &Design) -> Self {
        let kind = match design {
            Design::Troops(design) => UnitKind::Troops(Troops {
                design: design.clone().into(),
                soldiers: unit.soldiers.unwrap_or_default(),
                has_major: unit.major,
                equipped: unit.equipped.clone(),
                prepared: false,
            }),
            Design::Vehicle(design) => {
                let mut vehicle = Vehicle::new(design);
                let on_armor = unit.damage.min(vehicle.armor);
                vehicle.armor -= on_armor;
                vehicle.hull = vehicle.hull.saturating_sub(unit.damage - on_armor);
                vehicle.system_hits.clone_from(&unit.system_hits);
                UnitKind::Vehicle(vehicle)
            }
        };
        let place = match (unit.hex, unit.carrier) {
            (Some(hex), _) => Place::Hex(hex),
            (None, Some(carrier)) => Place::CarriedBy(carrier),
            (None, None) if unit.aboard => Place::Aboard,
            (None, None) => Place::Waiting,
        };
        Self {
            id: unit.id,
            name: unit.name.as_str().into(),
            side: unit.side,
            seat: unit.seat,
            place,
            starting_strength: kind.strength(),
            kind,
            used: BTreeMap::new(),
            this_turn: Activity::default(),
        }
    }

    pub(crate) fn troops(&self) -> Option<&Troops> {
        if let UnitKind::Troops(troops) = &self.kind { Some(troops) } else { None }
    }

    pub(crate) fn vehicle(&self) -> Option<&Vehicle> {
        if let UnitKind::Vehicle(vehicle) = &self.kind { Some(vehicle) } else { None }
    }

    pub(crate) fn hex(&self) -> Option<Hex> {
        if let Place::Hex(hex) = self.place { Some(hex) } else { None }
    }

    /// Whether it is still in the game, wherever that is.
    pub(crate) fn survives(&self) -> bool {
        !matches!(self.place, Place::Destroyed | Place::SelfDestructed | Place::Withdrawn)
    }

    /// Whether it is where it can attack and be attacked.
    pub(crate) fn is_fielded(&self) -> bool {
        matches!(self.place, Place::Hex(_) | Place::Aboard)
    }

    pub(crate) fn is_troops(&self) -> bool {
        self.troops().is_some()
    }

    pub(crate) fn is_commando(&self) -> bool {
        self.troops().is_some_and(|troops| troops.design.training == Training::Commando)
    }

    pub(crate) fn has_major(&self) -> bool {
        self.troops().is_some_and(|troops| troops.has_major)
    }

    pub(crate) fn flies(&self) -> bool {
        self.vehicle().is_some_and(|vehicle| vehicle.design.chassis == Chassis::Aircraft)
    }

    /// The weapons that it has, less any that are knocked out.
    pub(crate) fn weapons(&self) -> Vec<WeaponId> {
        match &self.kind {
            UnitKind::Troops(troops) => troops.design.armament(),
            UnitKind::Vehicle(vehicle) => vehicle.working_weapons().collect(),
        }
    }

    pub(crate) fn note_use(&mut self, weapon: WeaponId) {
        let used = self.used.entry(weapon).or_default();
        *used = used.saturating_add(1);
    }
}

impl UnitKind {
    /// Its soldiers, or its points of hull.
    pub(crate) fn strength(&self) -> u32 {
        match self {
            Self::Troops(troops) => troops.soldiers.into(),
            Self::Vehicle(vehicle) => vehicle.hull,
        }
    }
}

impl Vehicle {
    pub(crate) fn new(design: &VehicleDesign) -> Self {
        let (armor, hull) = (u32::from(design.armor) * MEGA, u32::from(design.hull) * MEGA);
        Self { design: design.clone().into(), armor, hull, system_hits: Vec::new() }
    }

    fn hits_on(&self, system: System) -> impl Iterator<Item = &SystemHit> {
        self.system_hits.iter().filter(move |hit| hit.system == system)
    }

    pub(crate) fn speed(&self) -> u8 {
        self.hits_on(System::Drive).fold(self.design.speed, |speed, _| speed / 2)
    }

    pub(crate) fn power(&self) -> u8 {
        self.hits_on(System::Reactor).fold(self.design.power, |power, _| power.saturating_sub(REACTOR_LOSS))
    }

    pub(crate) fn working_weapons(&self) -> impl Iterator<Item = WeaponId> {
        let works = |weapon: &WeaponId| self.system_hits.iter().all(|hit| hit.weapon != Some(*weapon));
        self.design.weapons.iter().copied().filter(works)
    }

    /// What a hit on a system knocks out. With no weapon left, a hit on one finds nothing.
    pub(crate) fn hit_on(&self, system: System) -> Option<SystemHit> {
        let weapon = if system == System::Weapon { Some(self.working_weapons().next()?) } else { None };
        Some(SystemHit { system, weapon })
    }
}
