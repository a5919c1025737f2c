//! One unit of a setup, and the state that it starts in.

use serde::{Deserialize, Serialize};
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Flaws, Refusal, SeatId, SideId, UnitId};

use super::BOUNDS;
use crate::charts::System;
use crate::design::{Design, DesignId, FULL_STRENGTH, VehicleDesign};
use crate::environment::Hazard;
use crate::shipboard::UNITS_PER_MEGABOX;
use crate::unit::{SystemHit, Vehicle};

pub(super) const MOST_MEGABOXES: u8 = 16;
const MOST_SYSTEM_HITS: usize = 8;
const HAZARDS: usize = 4;

/// A unit. On a map it needs a `hex` or a `carrier`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UnitDraft {
    pub(super) id: UnitId,
    /// By default, its id.
    #[serde(default)]
    pub(super) name: Option<String>,
    pub(super) side: SideId,
    /// By default, its side's first.
    #[serde(default)]
    pub(super) seat: Option<SeatId>,
    /// The id of a standard design or of one of the setup's own.
    pub(super) design: String,
    #[serde(default)]
    pub(super) hex: Option<Hex>,
    /// The vehicle that troops start in.
    #[serde(default)]
    pub(super) carrier: Option<UnitId>,
    /// Whether boarders are already on the ship. Its defenders always are.
    #[serde(default)]
    pub(super) aboard: bool,
    /// By default, 20.
    #[serde(default)]
    pub(super) soldiers: Option<u8>,
    /// Aboard ship: stands for this many megaboxes of boarding parties, each of which makes two full units.
    /// Their ids are this one's with `-1`, `-2` and so on.
    #[serde(default)]
    pub(super) megaboxes: Option<u8>,
    /// Whether the side's Legendary Marine Major is with these troops.
    #[serde(default)]
    pub(super) major: bool,
    /// What these troops are equipped against.
    #[serde(default)]
    equipped: Vec<Hazard>,
    /// The ordinary points that a vehicle has already lost, from its armor and then its hull.
    #[serde(default)]
    damage: u32,
    /// The hits that a vehicle's systems have already taken, the oldest first.
    #[serde(default)]
    system_hits: Vec<System>,
}

/// A unit as it starts. With no `hex` or `carrier` it is `aboard` the ship, or waiting to beam in.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Deployment {
    pub(crate) id: UnitId,
    pub(crate) name: String,
    pub(crate) side: SideId,
    pub(crate) seat: SeatId,
    pub(crate) design: DesignId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hex: Option<Hex>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) carrier: Option<UnitId>,
    pub(crate) aboard: bool,
    /// Absent for a vehicle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) soldiers: Option<u8>,
    pub(crate) major: bool,
    pub(crate) equipped: Vec<Hazard>,
    /// The ordinary points that a vehicle has already lost.
    pub(crate) damage: u32,
    pub(crate) system_hits: Vec<SystemHit>,
}

pub(crate) fn check_soldiers(soldiers: u8) -> Result<u8, Refusal> {
    BOUNDS.within(soldiers, 1..=FULL_STRENGTH, "The number of soldiers").map(|()| soldiers)
}

impl UnitDraft {
    /// The id and name of each unit that it stands for.
    pub(super) fn parts(&self) -> Vec<(UnitId, String)> {
        let name = self.name.clone().unwrap_or_else(|| self.id.to_string());
        let Some(megaboxes) = self.megaboxes else { return vec![(self.id, name)] };
        let part = |nth| Some((format!("{}-{nth}", self.id).parse().ok()?, format!("{name} {nth}")));
        (1..=megaboxes.min(MOST_MEGABOXES) * UNITS_PER_MEGABOX).filter_map(part).collect()
    }

    /// Checks the state that it starts in, and gives the units that it stands for.
    pub(super) fn deploy(
        &self,
        seat: SeatId,
        design: &Design,
        field: &str,
        flaws: &mut Flaws,
    ) -> Vec<Deployment> {
        let (soldiers, system_hits) = match design {
            Design::Troops(_) => (self.check_troops(field, flaws), Vec::new()),
            Design::Vehicle(design) => (None, self.check_vehicle(design, field, flaws)),
        };
        let deploy = |(nth, (id, name))| Deployment {
            id,
            name,
            side: self.side,
            seat,
            design: design.id(),
            hex: self.hex,
            carrier: self.carrier,
            aboard: self.aboard,
            soldiers,
            major: self.major && nth == 0,
            equipped: self.equipped.clone(),
            damage: self.damage,
            system_hits: system_hits.clone(),
        };
        self.parts().into_iter().enumerate().map(deploy).collect()
    }

    /// Gives their number.
    fn check_troops(&self, field: &str, flaws: &mut Flaws) -> Option<u8> {
        let misplaced = [("damage", self.damage > 0), ("system_hits", !self.system_hits.is_empty())];
        for (name, _) in misplaced.into_iter().filter(|&(_, is_given)| is_given) {
            flaws.add(format!("{field}.{name}"), refusal!("ground.setup", "Only a vehicle has `{name}`"));
        }
        BOUNDS.limited(&self.equipped, HAZARDS, &format!("{field}.equipped"), flaws);
        flaws.check(format!("{field}.soldiers"), check_soldiers(self.soldiers.unwrap_or(FULL_STRENGTH)))
    }

    /// Gives what its system hits have knocked out.
    fn check_vehicle(&self, design: &VehicleDesign, field: &str, flaws: &mut Flaws) -> Vec<SystemHit> {
        let misplaced = [
            ("soldiers", self.soldiers.is_some()),
            ("carrier", self.carrier.is_some()),
            ("major", self.major),
            ("equipped", !self.equipped.is_empty()),
        ];
        for (name, _) in misplaced.into_iter().filter(|&(_, is_given)| is_given) {
            flaws.add(format!("{field}.{name}"), refusal!("ground.setup", "Only troops have `{name}`"));
        }
        let mut vehicle = Vehicle::new(design);
        let most = (vehicle.armor + vehicle.hull).saturating_sub(1);
        flaws.check(format!("{field}.damage"), BOUNDS.within(self.damage, 0..=most, "This vehicle's damage"));
        let field = format!("{field}.system_hits");
        for (field, &system) in BOUNDS.limited(&self.system_hits, MOST_SYSTEM_HITS, &field, flaws) {
            match vehicle.hit_on(system) {
                Some(hit) => vehicle.system_hits.push(hit),
                None => flaws.add(field, refusal!("ground.setup", "No weapon is left to knock out")),
            }
        }
        vehicle.system_hits
    }
}
