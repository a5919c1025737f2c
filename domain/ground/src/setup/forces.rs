//! Checks a setup's units against its sides, its battlefield and each other.

use umpire_kernel::wire::unknown;
use umpire_kernel::{Flaws, Refusal, SeatId, Side, check_id, check_name, controlling_seat};

use super::BOUNDS;
use super::roster::{Deployment, MOST_MEGABOXES, UnitDraft};
use crate::design::{self, Chassis, Design, VehicleDesign};
use crate::map::Landscape;
use crate::movement::MOST_IN_A_HEX;
use crate::shipboard::Ship;
use crate::wording::spoken;

pub(crate) const MOST_UNITS: usize = 64;

/// What units are checked against.
pub(super) struct UnitChecker<'a> {
    pub(super) sides: &'a [Side],
    pub(super) designs: &'a [Design],
    pub(super) ship: Option<&'a Ship>,
    pub(super) landscape: Landscape,
}

impl UnitChecker<'_> {
    /// Gives the units, and the designs that they use.
    pub(super) fn check(&self, drafts: &[UnitDraft], flaws: &mut Flaws) -> (Vec<Deployment>, Vec<Design>) {
        let (mut units, mut designs) = (Vec::new(), Vec::<Design>::new());
        for (index, (field, draft)) in
            BOUNDS.limited(drafts, MOST_UNITS, "units", flaws).into_iter().enumerate()
        {
            let (earlier, at) = (&drafts[..index], |name: &str| format!("{field}.{name}"));
            let seat = self.check_identity(draft, earlier, &field, flaws);
            flaws.check(at("hex"), self.check_place(draft, earlier));
            flaws.check(at("carrier"), self.check_carrier(draft, earlier, drafts));
            flaws.check(at("megaboxes"), self.check_megaboxes(draft, drafts));
            if let Some(design) = flaws.check(at("design"), self.check_design(draft)) {
                units.extend(draft.deploy(seat, design, &field, flaws));
                if designs.iter().all(|other| other.id() != design.id()) {
                    designs.push(design.clone());
                }
            }
        }
        units.iter_mut().for_each(|unit| unit.aboard |= self.ship.is_some_and(|ship| ship.side == unit.side));
        flaws.check("units", BOUNDS.within(units.len(), 0..=MOST_UNITS, "The number of units"));
        for side in self.sides.iter().filter(|side| drafts.iter().all(|unit| unit.side != side.id)) {
            flaws.add("units", refusal!("ground.setup", "The side `{}` has no unit", side.id));
        }
        (units, designs)
    }

    /// Gives the seat that controls it.
    fn check_identity(
        &self,
        unit: &UnitDraft,
        earlier: &[UnitDraft],
        field: &str,
        flaws: &mut Flaws,
    ) -> SeatId {
        flaws.check(format!("{field}.id"), check_id(unit.id, earlier.iter().map(|other| other.id)));
        flaws.check(format!("{field}.name"), unit.name.as_deref().map_or(Ok(()), check_name));
        if unit.major && earlier.iter().any(|other| other.major && other.side == unit.side) {
            let refusal = refusal!("ground.marine-major.command", "A side has at most one Major");
            flaws.add(format!("{field}.major"), refusal);
        }
        let at_fault = if self.sides.iter().any(|side| side.id == unit.side) { "seat" } else { "side" };
        let seat =
            flaws.check(format!("{field}.{at_fault}"), controlling_seat(self.sides, unit.side, unit.seat));
        seat.map_or(unit.side.into(), |seat| seat.id)
    }

    fn check_design(&self, unit: &UnitDraft) -> Result<&Design, Refusal> {
        let design = design::find(self.designs, &unit.design)?;
        let is_allowed = self.ship.is_none() || matches!(design, Design::Troops(_));
        require!(is_allowed, "ground.shipboard", "Vehicles are not used aboard ship");
        Ok(design)
    }

    fn design(&self, unit: &UnitDraft) -> Option<&Design> {
        design::find(self.designs, &unit.design).ok()
    }

    fn check_place(&self, unit: &UnitDraft, earlier: &[UnitDraft]) -> Result<(), Refusal> {
        let places = u8::from(unit.hex.is_some()) + u8::from(unit.carrier.is_some());
        if self.ship.is_some() {
            require!(places == 0, "ground.shipboard", "Aboard ship a unit has no `hex` and no `carrier`");
            return Ok(());
        }
        require!(!unit.aboard, "ground.shipboard", "This battle has no ship to be aboard");
        require!(places == 1, "ground.setup", "A unit starts in either a `hex` or a `carrier`");
        let Some(hex) = unit.hex else { return Ok(()) };
        self.landscape.map.check_contains(hex)?;
        let grounded = self.design(unit).filter(|design| !design.flies());
        let Some((design, terrain)) = grounded.zip(self.landscape.terrain(hex)) else { return Ok(()) };
        let cost = match design {
            Design::Vehicle(VehicleDesign { chassis: Chassis::Surface, .. }) => terrain.vehicle_cost,
            _ => terrain.troop_cost,
        };
        require!(
            cost.is_some(),
            "ground.terrain",
            "`{}` cannot start in the {} at {hex}",
            unit.id,
            spoken(terrain.id)
        );
        let friends = earlier.iter().filter(|other| other.side == unit.side && other.hex == unit.hex);
        require!(
            friends.filter(|other| !self.design(other).is_some_and(Design::flies)).count() < MOST_IN_A_HEX,
            "ground.stacking",
            "{hex} already holds {MOST_IN_A_HEX} units of this side"
        );
        Ok(())
    }

    fn check_carrier(
        &self,
        unit: &UnitDraft,
        earlier: &[UnitDraft],
        all: &[UnitDraft],
    ) -> Result<(), Refusal> {
        let Some(id) = unit.carrier else { return Ok(()) };
        let friends = || all.iter().take(MOST_UNITS).filter(|other| other.side == unit.side);
        let Some(carrier) = friends().find(|other| other.id == id) else {
            let unknown = unknown("unit", id.as_ref(), friends().map(|other| other.id));
            return Err(refusal!("ground.transport", "On this side {unknown}"));
        };
        let room = match self.design(carrier) {
            Some(Design::Vehicle(design)) => design.carries.into(),
            Some(Design::Troops(_)) => 0,
            None => return Ok(()),
        };
        let taken = earlier.iter().filter(|other| other.carrier == unit.carrier).count();
        require!(taken < room, "ground.transport", "`{id}` has no room for `{}`", unit.id);
        Ok(())
    }

    fn check_megaboxes(&self, unit: &UnitDraft, all: &[UnitDraft]) -> Result<(), Refusal> {
        let Some(megaboxes) = unit.megaboxes else { return Ok(()) };
        require!(
            self.ship.is_some(),
            "ground.boarding-party",
            "On a map, list a megabox's two units, each with its hex"
        );
        require!(unit.soldiers.is_none(), "ground.boarding-party", "A megabox makes two full units");
        BOUNDS.within(megaboxes, 1..=MOST_MEGABOXES, "The number of megaboxes")?;
        let taken = unit.parts().into_iter().find(|(id, _)| all.iter().any(|other| other.id == *id));
        taken.map_or(Ok(()), |(id, _)| Err(refusal!("game.name", "The id `{id}` is used twice")))
    }
}
