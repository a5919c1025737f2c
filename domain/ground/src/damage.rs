//! Marking damage off troops (`ground.damage`) and vehicles (`ground.vehicle-damage`).

use serde::{Deserialize, Serialize};
use umpire_kernel::wire::{Tagged, ToSchema};
use umpire_kernel::{Cast, Narrate, RuleId, Step, UnitId, listed};

use super::charts::{System, entry};
use super::design::MEGA;
use super::unit::{Place, SystemHit, Unit};
use super::wording::{soldiers, spoken};
use super::{Battle, Resolution, transport};

/// Damage that has been worked out and not yet marked off.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub(crate) target: UnitId,
    pub(crate) points: u32,
}

/// What soldiers were lost to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Combat,
    Temperature,
    Wreck,
    SelfDestruction,
    Raid,
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// Troops have lost soldiers.
    SoldiersLost { unit: UnitId, cause: Cause, lost: u8, left: u8 },
    /// A vehicle has taken damage: so many ordinary points on each of its layers.
    VehicleDamaged { unit: UnitId, shield: u32, armor: u32, hull: u32 },
    /// A vehicle has lost a hull box, and rolled for what went with it.
    VehicleSystemHit {
        unit: UnitId,
        roll: u8,
        /// Absent if the roll found nothing left to knock out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hit: Option<SystemHit>,
    },
    /// A unit has no soldiers or no hull left.
    UnitEliminated { unit: UnitId },
    /// A vehicle has blown itself up.
    VehicleSelfDestructed { unit: UnitId },
}

impl Event {
    pub(crate) fn apply(&self, battle: &mut Battle) {
        match *self {
            Self::SoldiersLost { unit, left, .. } => battle.change_troops(unit, |it| it.soldiers = left),
            Self::VehicleDamaged { unit, shield, armor, hull } => {
                battle
                    .change(unit, |it| it.this_turn.absorbed = it.this_turn.absorbed.saturating_add(shield));
                battle.change_vehicle(unit, |vehicle| {
                    vehicle.armor = vehicle.armor.saturating_sub(armor);
                    vehicle.hull = vehicle.hull.saturating_sub(hull);
                });
            }
            Self::VehicleSystemHit { unit, hit, .. } => {
                battle.change_vehicle(unit, |it| it.system_hits.extend(hit))
            }
            Self::UnitEliminated { unit } => battle.change(unit, |it| it.place = Place::Destroyed),
            Self::VehicleSelfDestructed { unit } => {
                battle.change(unit, |it| it.place = Place::SelfDestructed)
            }
        }
    }
}

impl Cause {
    fn rule(self) -> RuleId {
        match self {
            Self::Combat => rule!("ground.damage"),
            Self::Temperature => rule!("ground.environment"),
            Self::Wreck => rule!("ground.transport.wreck"),
            Self::SelfDestruction => rule!("ground.self-destruct"),
            Self::Raid => rule!("ground.hit-and-run.chart"),
        }
    }
}

/// Marks off hits that fall at the same moment. Passengers get out of a wreck once they all have.
pub(crate) fn inflict(battle: &mut Resolution<'_>, hits: &[Hit]) -> Step {
    let mut wrecks = Vec::new();
    for id in battle.state().ids(|unit| hits.iter().any(|hit| hit.target == unit.id)) {
        let points = hits.iter().filter(|hit| hit.target == id).map(|hit| hit.points).sum();
        let Some(unit) = battle.state().unit(id).cloned() else { continue };
        if unit.is_troops() {
            kill(battle, id, points, Cause::Combat);
        } else if batter(battle, &unit, points)? == Fate::Destroyed {
            wrecks.push(unit);
        }
    }
    wrecks.iter().try_for_each(|wreck| transport::abandon(battle, wreck))
}

/// Takes soldiers from a unit. Damage beyond its last soldier is lost.
pub(crate) fn kill(battle: &mut Resolution<'_>, unit: UnitId, count: u32, cause: Cause) {
    let Some(troops) = battle.state().unit(unit).and_then(Unit::troops) else { return };
    let lost = troops.soldiers.min(u8::try_from(count).unwrap_or(u8::MAX));
    let left = troops.soldiers - lost;
    battle.emit(cause.rule(), Event::SoldiersLost { unit, cause, lost, left });
    if left == 0 {
        battle.emit(cause.rule(), Event::UnitEliminated { unit });
    }
}

pub(crate) fn wipe_out(battle: &mut Resolution<'_>, unit: UnitId, cause: Cause) {
    kill(battle, unit, u32::MAX, cause);
}

#[derive(PartialEq)]
enum Fate {
    Survived,
    Destroyed,
}

fn batter(battle: &mut Resolution<'_>, unit: &Unit, points: u32) -> Step<Fate> {
    let Some(vehicle) = unit.vehicle().filter(|_| points > 0) else { return Ok(Fate::Survived) };
    let raised = unit.this_turn.energy.as_ref().map_or(0, |energy| u32::from(energy.shield) * MEGA);
    let shield = points.min(raised.saturating_sub(unit.this_turn.absorbed));
    let armor = (points - shield).min(vehicle.armor);
    let hull = (points - shield - armor).min(vehicle.hull);
    battle.emit(rule!("ground.vehicle-damage"), Event::VehicleDamaged { unit: unit.id, shield, armor, hull });
    if hull == vehicle.hull {
        battle.emit(rule!("ground.vehicle-damage"), Event::UnitEliminated { unit: unit.id });
        return Ok(Fate::Destroyed);
    }
    let boxes_lost = vehicle.hull.div_ceil(MEGA) - (vehicle.hull - hull).div_ceil(MEGA);
    for _ in 0..boxes_lost {
        let roll = battle.roll(1, 6, format_args!("a system hit on {}", unit.name))?;
        let state = battle.state();
        let system = entry(&state.charts().system_hits, roll);
        let hit = system.and_then(|system| state.unit(unit.id)?.vehicle()?.hit_on(system));
        battle.emit(
            rule!("ground.vehicle-damage.systems"),
            Event::VehicleSystemHit { unit: unit.id, roll, hit },
        );
    }
    Ok(Fate::Survived)
}

impl SystemHit {
    pub(crate) fn part(self) -> String {
        match self.system {
            System::Drive => "drive".to_owned(),
            System::Reactor => "reactor".to_owned(),
            System::Weapon => self.weapon.map_or("weapon".to_owned(), spoken),
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        match self {
            Self::SoldiersLost { unit, cause, lost, left } => {
                let how = match cause {
                    Cause::Combat => "",
                    Cause::Temperature => " to the temperature",
                    Cause::Wreck => " in the wreck",
                    Cause::SelfDestruction => " in the explosion",
                    Cause::Raid => " on the raid",
                };
                format!("{} loses {}{how}, and has {left} left", cast.unit(unit), soldiers(*lost))
            }
            Self::VehicleDamaged { unit, shield, armor, hull } => {
                let layers = [(*shield, "shield"), (*armor, "armor"), (*hull, "hull")].into_iter();
                let layers = layers.filter(|&(points, _)| points > 0);
                let layers = listed(layers.map(|(points, layer)| format!("{points} on its {layer}")));
                format!("{} takes {layers}", cast.unit(unit))
            }
            Self::VehicleSystemHit { unit, roll, hit } => {
                let result = hit.map(|hit| format!("a hit on its {}", hit.part()));
                let result = result.as_deref().unwrap_or("it has no weapon left to lose");
                format!("{} loses a hull box and rolls {roll}: {result}", cast.unit(unit))
            }
            Self::UnitEliminated { unit } => format!("{} is destroyed", cast.unit(unit)),
            Self::VehicleSelfDestructed { unit } => format!("{} self-destructs", cast.unit(unit)),
        }
    }
}
