//! Shield repair, which takes power (`fleet.shield-repair`), and continuous repair, which takes time
//! (`fleet.continuous-repair`).

use crate::prelude::*;
use crate::registry;

const RULE: RuleId = rule!("fleet.continuous-repair");
const SHIELD_BOX: Energy = Energy::points(2);
const MOST_POINTS_A_TURN: u32 = 5;

/// A ship's continuous repairs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    /// Boxes completed in this battle.
    completed: u32,
}

/// The box that damage control is working on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sealed {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    part: Option<Part>,
    /// The points in each box that has been begun.
    progress: Vec<RepairJob>,
}

/// A lost box, and the points spent on it so far.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RepairJob {
    part: Part,
    points: u32,
}

impl Sealed {
    fn points_in(&self, part: Part) -> u32 {
        self.progress.iter().find(|job| job.part == part).map_or(0, |job| job.points)
    }

    /// Stops work on a box, and forgets what was spent on it.
    fn close(&mut self, part: Option<Part>) {
        self.part.take_if(|current| Some(*current) == part);
        self.progress.retain(|job| Some(job.part) != part);
    }
}

fn shield_line(shield: Shield) -> LineId {
    LineId::of("repair-shield", shield)
}

/// The points that a box takes to repair; `None` if it is not lost, or can never be repaired.
fn cost(unit: &Unit, ship: &Ship, part: Part) -> Option<u32> {
    use BoxKind::*;
    match part {
        Part::Shield { shield } => {
            (ship.shields[shield.index()] < ship.design.shields[shield.index()]).then_some(2)
        }
        Part::Weapon { weapon } => {
            let (mount, built) =
                unit.weapons.iter().zip(&ship.design.weapons).find(|(mount, _)| mount.id == weapon)?;
            (mount.boxes < built.boxes()).then(|| mount.weapon().repair)
        }
        Part::System { system } => (ship.lost(system) > 0).then_some(match system {
            DamageControl | Excess => return None,
            ForwardHull | AftHull | CenterHull | Cargo => 1,
            Battery | Shuttle => 2,
            Transporter | Tractor | Probe | Security => 3,
            Apr => 4,
            Impulse | Lab | Awr | Barracks | Repair | Armor => 5,
            Bridge | Flag | Emergency | Auxiliary => 6,
            LeftWarp | RightWarp | CenterWarp | Sensor | Scanner => 10,
        }),
    }
}

/// Finishes the turn's repairs. Whether a ship is working on a box is secret; whether it could be is not.
pub(crate) fn finish(play: &mut Play<'_>) {
    let (mut secrets, mut could_be_working) = (Secrets::new(), false);
    for unit in play.state().snapshots(|unit| unit.ship.is_some()) {
        let Some(ship) = &unit.ship else { continue };
        could_be_working |= lost_parts(&unit, ship).next().is_some();
        if let Some(part) = unit.sealed.systems.repair.part {
            let points =
                unit.sealed.systems.repair.points_in(part) + ship.damage_control.min(MOST_POINTS_A_TURN);
            let needed = cost(&unit, ship, part);
            if needed.is_some_and(|needed| points >= needed) {
                play.emit(RULE, Event::ShipBoxRepaired { ship: unit.id, part });
            } else {
                secrets.tell(
                    unit.side,
                    RULE,
                    Secret::RepairProgressed { ship: unit.id, part: needed.and(Some(part)), points },
                );
            }
        }
        for shield in Shield::ALL {
            let boxes = unit.sealed.line(shield_line(shield)).buys(SHIELD_BOX);
            if boxes > 0 {
                play.emit(
                    rule!("fleet.shield-repair"),
                    Event::ShieldRepaired { ship: unit.id, shield, boxes },
                );
            }
        }
    }
    if could_be_working {
        play.seal(secrets);
    }
}

/// Each box that could be repaired, and its cost.
pub(crate) fn lost_parts<'a>(unit: &'a Unit, ship: &'a Ship) -> impl Iterator<Item = (Part, u32)> {
    let weapons = unit.weapons.iter().map(|mount| Part::Weapon { weapon: mount.id });
    let systems = ship.boxes.keys().map(|&system| Part::System { system });
    let parts = weapons.chain(systems).chain(Shield::ALL.map(|shield| Part::Shield { shield }));
    parts.filter_map(|part| Some((part, cost(unit, ship, part)?)))
}

pub(crate) fn energy_lines(ship: &Ship, lines: &mut Vec<EnergyLine>) {
    let lost =
        |shield: Shield| ship.design.shields[shield.index()].saturating_sub(ship.shields[shield.index()]);
    let (limit, worst) =
        (Energy::points(ship.damage_control), Shield::ALL.into_iter().max_by_key(|&shield| lost(shield)));
    for shield in Shield::ALL.into_iter().filter(|&shield| lost(shield) > 0) {
        let line = EnergyLine::new(
            shield_line(shield),
            rule!("fleet.shield-repair"),
            PowerKind::Any,
            SHIELD_BOX * lost(shield),
        );
        lines.push(
            line.in_steps_of(SHIELD_BOX)
                .pooled("shield repair", limit)
                .featured(limit, Some(shield) == worst),
        );
    }
}

pub(crate) fn offer(unit: &Unit, offers: &mut Offers) {
    if let Some(ship) = &unit.ship {
        let is_idle = unit.sealed.systems.repair.part.is_none();
        for (place, (part, _)) in lost_parts(unit, ship).enumerate() {
            offers.add("repair", Action::RepairBox { part }, is_idle && place < 2);
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// Sets damage control to work on a lost box until it is done. What was spent on another box is kept.
    RepairBox { part: Part },
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::InitialActivity
    }

    fn claim(&self) -> String {
        "damage control".to_owned()
    }

    fn check(&self, _: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        let (Self::RepairBox { part }, ship) = (*self, unit.as_ship()?);
        require!(cost(unit, ship, part).is_some(), "fleet.continuous-repair", "{unit} cannot repair {part}");
        let most = ship.design.damage_control.first().copied().unwrap_or(0);
        require!(
            unit.systems.repair.completed < most,
            "fleet.continuous-repair",
            "{unit} can repair only {most} boxes in a battle"
        );
        Ok(())
    }

    fn add_secrets(&self, unit: &Unit, secrets: &mut Secrets) {
        let Self::RepairBox { part } = *self;
        if unit.sealed.systems.repair.part != Some(part) {
            secrets.tell(
                unit.side,
                RULE,
                Secret::RepairProgressed {
                    ship: unit.id,
                    part: Some(part),
                    points: unit.sealed.systems.repair.points_in(part),
                },
            );
        }
    }

    fn perform(&self, _: &mut Play<'_>, _: &Unit) -> Step {
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        let Self::RepairBox { part } = self;
        format!("repair {part}")
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// Shield boxes that were bought in the allocation come back.
    ShieldRepaired { ship: UnitId, shield: Shield, boxes: u32 },
    /// Continuous repair completes a box.
    ShipBoxRepaired { ship: UnitId, part: Part },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        match *self {
            Self::ShieldRepaired { ship, shield, boxes } => battle.change_ship(ship, |ship| {
                let index = shield.index();
                ship.shields[index] =
                    ship.shields[index].saturating_add(boxes).min(ship.design.shields[index]);
            }),
            Self::ShipBoxRepaired { ship, part } => battle.change(ship, |unit| {
                unit.adjust(part, 1);
                unit.systems.repair.completed += 1;
                unit.sealed.systems.repair.close(Some(part));
            }),
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::ShieldRepaired { ship, shield, boxes } => {
                format!("{} restores {boxes} to shield {shield}", cast.unit(ship))
            }
            Self::ShipBoxRepaired { ship, part } => format!("{} repairs {part}", cast.unit(ship)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Secret {
    /// The box that a ship is working on, and the points spent on it.
    RepairProgressed {
        ship: UnitId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<Part>,
        points: u32,
    },
}

impl Fold for Secret {
    fn fold(&self, battle: &mut Battle) {
        let Self::RepairProgressed { ship, part, points } = *self;
        battle.change(ship, |unit| {
            let repair = &mut unit.sealed.systems.repair;
            repair.close(part.or(repair.part));
            repair.part = part;
            repair.progress.extend(part.map(|part| RepairJob { part, points }));
        });
    }
}

impl Narrate for Secret {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::RepairProgressed { ship, part: Some(part), points } => {
                format!("{} has put {points} points into {part}", cast.unit(ship))
            }
            Self::RepairProgressed { ship, .. } => format!("{} has nothing under repair", cast.unit(ship)),
        }
    }
}
