//! Checks a setup's counters and ships, and writes what each side is told of its own.

use serde::Deserialize;
use umpire_kernel::hex::Hex;
use umpire_kernel::wire::{ToSchema, unknown};
use umpire_kernel::{
    Flaws, Refusal, RuleId, SeatId, Secrets, SideId, UnitId, check_id, check_name, controlling_seat,
};

use super::designs::{MOST_STRUCTURE, check_charted};
use super::{BOUNDS, Setup};
use crate::Battle;
use crate::charts::{Crew, Size};
use crate::condition::Condition;
use crate::departure::MAP_RADIUS;
use crate::deployment::{Commission, Secret, USUAL_DUMMY};
use crate::design::{self, ShipDesign};
use crate::orders::{formation, sensors};
use crate::plot::{Counter, CounterKind};
use crate::ship::{Sensors, Ship};
use crate::squadron::Squadron;
use crate::vector::Vector;

pub(crate) const MOST_FORCES: usize = 24;
pub(crate) const MOST_SHIPS: usize = 40;
const FASTEST: u32 = 30;

/// A counter. Its id and name are public, so they should not say what it holds.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ForceDraft {
    id: UnitId,
    #[serde(default)]
    name: Option<String>,
    side: SideId,
    /// By default, the side's first.
    #[serde(default)]
    seat: Option<SeatId>,
    hex: Hex,
    #[serde(default)]
    velocity: Vector,
    /// For a dummy, the size that it feigns. By default, medium.
    #[serde(default)]
    size: Option<Size>,
}

/// A ship.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShipDraft {
    pub(super) id: UnitId,
    #[serde(default)]
    name: Option<String>,
    pub(super) design: String,
    /// The counter that it starts in, which gives it its side.
    force: UnitId,
    #[serde(default)]
    crew: Crew,
    /// For a rider, the tender that it starts docked with.
    #[serde(default)]
    dock: Option<UnitId>,
    /// By default a folding array is unfolded if an advanced sensor rule is on, and otherwise folded.
    #[serde(default)]
    unfolded: Option<bool>,
    /// The short range that its active sensor starts at. By default it is off.
    #[serde(default)]
    active: u8,
    #[serde(default)]
    jammer: bool,
    /// What earlier battles have done to it.
    #[serde(default)]
    condition: Condition,
}

/// The squadrons as they are being built, and the secrets that build them.
struct SquadronBuilder<'a> {
    setup: &'a Setup,
    squadrons: Vec<Squadron>,
    secrets: Secrets<Battle>,
}

/// Gives the counters that everyone sees at the start, and each side's secrets.
pub(super) fn muster(
    setup: &Setup,
    designs: &[ShipDesign],
    forces: &[ForceDraft],
    ships: &[ShipDraft],
    flaws: &mut Flaws,
) -> (Vec<Counter>, Secrets<Battle>) {
    let squadrons = setup.sides.iter().map(|side| Squadron::new(side.id)).collect();
    let mut builder = SquadronBuilder { setup, squadrons, secrets: Secrets::new() };
    let forces = BOUNDS.limited(forces, MOST_FORCES, "forces", flaws);
    let ships = BOUNDS.limited(ships, MOST_SHIPS, "ships", flaws);

    let force_names = forces.iter().map(|(field, it)| (field, it.id, &it.name));
    let mut ids = Vec::new();
    for (field, id, name) in force_names.chain(ships.iter().map(|(field, it)| (field, it.id, &it.name))) {
        flaws.check(format!("{field}.id"), check_id(id, ids.clone()).and_then(|()| check_free(id, setup)));
        flaws.check(format!("{field}.name"), name.as_deref().map_or(Ok(()), check_name));
        ids.push(id);
    }
    for (field, force) in &forces {
        builder.add_force(force, ships.iter().all(|(_, ship)| ship.force != force.id), field, flaws);
    }
    let mut manned = Vec::new();
    for (field, ship) in &ships {
        let Some((_, force)) = forces.iter().find(|(_, force)| force.id == ship.force) else {
            let unknown = unknown("task force", ship.force.as_ref(), forces.iter().map(|(_, it)| it.id));
            flaws.add(format!("{field}.force"), refusal!("battle-rider.setup", "In this setup {unknown}"));
            continue;
        };
        manned.push(force.side);
        if let Some(design) = flaws.check(format!("{field}.design"), design::find(designs, &ship.design)) {
            builder.add_ship(ship, force.side, design, field, flaws);
        }
    }
    for (field, ship) in &ships {
        flaws
            .check(format!("{field}.dock"), ship.dock.map_or(Ok(()), |tender| builder.dock(ship.id, tender)));
    }
    for side in setup.sides.iter().filter(|side| !manned.contains(&side.id)) {
        flaws.add("ships", refusal!("battle-rider.setup", "The side `{}` has no ship", side.id));
    }
    let seen = builder.squadrons.iter().filter(|it| !setup.rules.hides(it.side, setup.surprised));
    (seen.flat_map(Squadron::counters).collect(), builder.secrets)
}

impl SquadronBuilder<'_> {
    fn tell(&mut self, side: SideId, rule: RuleId, secret: impl Into<crate::Secret>) {
        let secret = secret.into();
        self.squadrons.iter_mut().for_each(|squadron| _ = secret.apply(squadron));
        self.secrets.tell(side, rule, secret);
    }

    fn add_force(&mut self, force: &ForceDraft, is_dummy: bool, field: &str, flaws: &mut Flaws) {
        let ForceDraft { id, side, hex, velocity, size, .. } = *force;
        let distance = Hex::default().distance(hex);
        flaws.check(
            format!("{field}.hex"),
            BOUNDS.within(distance, 0..=MAP_RADIUS, "The distance from (0, 0)"),
        );
        flaws.check(format!("{field}.velocity"), BOUNDS.within(velocity.length(), 0..=FASTEST, "The speed"));
        if size.is_some() && !is_dummy {
            let refusal =
                refusal!("battle-rider.task-force", "Only a dummy is given a size, and `{id}` has ships");
            flaws.add(format!("{field}.size"), refusal);
        }
        let seat = controlling_seat(&self.setup.sides, side, force.seat);
        if let Some(seat) = flaws.check(format!("{field}.side"), seat) {
            let name = force.name.clone().unwrap_or_else(|| id.to_string());
            let dummy = is_dummy.then_some(size.unwrap_or(USUAL_DUMMY));
            let secret =
                Secret::TaskForceMustered { side, seat: seat.id, force: id, name, hex, velocity, dummy };
            self.tell(side, rule!("battle-rider.task-force"), secret);
        }
    }

    fn add_ship(
        &mut self,
        draft: &ShipDraft,
        side: SideId,
        design: &ShipDesign,
        field: &str,
        flaws: &mut Flaws,
    ) {
        let rules = self.setup.rules;
        let starts_unfolded = rules.has_advanced_sensors() && design.unfolded.is_some();
        let unfolded = draft.unfolded.unwrap_or(starts_unfolded);
        let commission = Commission {
            id: draft.id,
            name: draft.name.clone().unwrap_or_else(|| draft.id.to_string()),
            design: design.clone().into(),
            force: draft.force,
            crew: draft.crew,
            sensors: Sensors { unfolded, active: draft.active, jammer: draft.jammer },
            condition: draft.condition.clone(),
        };
        let ship = commission.ship();
        if rules.meson_screen {
            flaws.check(format!("{field}.design"), check_charted(design, &self.setup.meson_chart));
        }
        flaws.check(format!("{field}.unfolded"), sensors::check_array(&ship, unfolded));
        flaws.check(format!("{field}.active"), sensors::check_active(&ship, draft.active, rules));
        flaws.check(format!("{field}.jammer"), sensors::check_jammer(&ship, draft.jammer));
        if self.setup.surprised == Some(side) && (draft.active > 0 || draft.jammer) {
            flaws.add(field, refusal!("battle-rider.surprised-side", "A surprised side cannot go active"));
        }
        flaws.check(format!("{field}.condition"), check_condition(ship));
        let is_by_rule = starts_unfolded && draft.unfolded.is_none();
        let rule =
            if is_by_rule { rule!("battle-rider.starting-state") } else { rule!("battle-rider.ships") };
        self.tell(side, rule, Secret::WarshipMustered { side, ship: commission });
    }

    fn dock(&mut self, ship: UnitId, tender: UnitId) -> Result<(), Refusal> {
        // A rider that is missing has a flaw of its own already.
        let Some((own, rider)) = self.squadrons.iter().find_map(|own| Some((own, own.ship(ship)?))) else {
            return Ok(());
        };
        formation::check_docking(own, rider, tender)?;
        let Sensors { active, jammer, .. } = rider.sensors;
        require!(
            active == 0 && !jammer,
            "battle-rider.docking",
            "{} cannot go active while it is docked",
            rider.name
        );
        self.tell(own.side, rule!("battle-rider.docking"), formation::Secret::RiderDocked { ship, tender });
        Ok(())
    }
}

/// Refuses an id that a counter made in play could come to have.
fn check_free(id: UnitId, setup: &Setup) -> Result<(), Refusal> {
    for side in &setup.sides {
        for prefix in [CounterKind::TaskForce, CounterKind::Salvo].map(|kind| kind.id_prefix(side.id)) {
            require!(
                !id.as_ref().starts_with(&prefix),
                "game.name",
                "Ids that begin `{prefix}` are kept for counters made in play"
            );
        }
    }
    Ok(())
}

/// Checks that battles could have left the ship so, and still fit to fight.
fn check_condition(mut ship: Ship) -> Result<(), Refusal> {
    let (condition, design) = (std::mem::take(&mut ship.condition), ship.design.clone());
    BOUNDS.within(condition.structure_lost, 0..=design.structure.saturating_sub(1), "`structure_lost`")?;
    BOUNDS.within(condition.fuel_spent, 0..=design.fuel, "`fuel_spent`")?;
    BOUNDS.within(condition.missiles_spent, 0..=design.magazine(), "`missiles_spent`")?;
    BOUNDS.within(condition.criticals.len(), 0..=MOST_STRUCTURE.into(), "The number of `criticals`")?;
    for hit in condition.criticals {
        require!(
            hit.lasts(),
            "battle-rider.ships",
            "A hit of the kind `{hit}` is recorded only as the fuel or structure that it took"
        );
        require!(ship.has(hit), "battle-rider.ships", "`{}` has more {hit} hits than it can take", ship.id);
        ship.condition.criticals.push(hit);
    }
    Ok(())
}
