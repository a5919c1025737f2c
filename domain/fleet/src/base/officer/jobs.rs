//! What legendary officers do (`fleet.officer.engineer`, `.marines`, `.doctor` and `.captain`).

use super::{Event, Officer, RULE, Role, serving, working};
use crate::base::troops::{Site, trooper};
use crate::base::{repair, shuttle, transporter};
use crate::prelude::*;
use crate::registry;

const DOUBLED_BOXES: u32 = 4;
/// A free repair works on this or less.
const REPAIR_ROLL: u8 = 4;

/// What an officer spends a turn on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tagged, ToSchema, derive_more::Display)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = OfficerJob)]
pub(crate) enum Job {
    /// Doubles the output of four power boxes.
    #[display("double four power boxes")]
    Power {},
    /// Tries to repair a box at the end of each turn, until it is done.
    #[display("repair {part}")]
    Repair { part: Part },
    /// Adds 1 to the dice of troops aboard ships.
    #[display("lead boarding actions")]
    Boarding {},
    /// Adds 1 to the dice of troops on planets.
    #[display("lead ground combat")]
    Ground {},
    /// Returns a crew unit at the end of each turn.
    #[display("tend the casualties")]
    Healing {},
    /// Tends fallen pilots, even while crew units wait.
    #[display("tend fallen pilots")]
    FirstAid {},
    /// Mends a unit that is a party itself and is in the same place, until that is done.
    #[display("mend {unit}")]
    Mend { unit: UnitId },
    /// Does nothing until there is something to pilot.
    #[display("stand by")]
    StandBy {},
}

impl Role {
    pub(super) fn own_job(self) -> Job {
        match self {
            Self::Engineer => Job::Power {},
            Self::Captain | Self::MarineMajor => Job::Boarding {},
            Self::GroundForces => Job::Ground {},
            Self::Doctor => Job::Healing {},
            Self::Ace => Job::StandBy {},
        }
    }
}

impl Job {
    pub(super) fn check(self, unit: &Unit, role: Role) -> Legality {
        let is_able = match (role, self) {
            (Role::Captain, Self::Healing {} | Self::FirstAid {}) => {
                return Err(refusal!("fleet.officer.captain", "A captain can do any job but the doctor's"));
            }
            (Role::Captain, _) | (Role::Engineer, Self::Repair { .. }) => true,
            (Role::Engineer | Role::MarineMajor | Role::GroundForces, Self::Mend { .. }) => true,
            (Role::Doctor, Self::FirstAid {}) => true,
            _ => self == role.own_job(),
        };
        require!(is_able, "fleet.officer", "A legendary {role} cannot {self}");
        if let Self::Repair { part } = self {
            require!(is_lost(unit, part), "fleet.officer.engineer", "{unit} cannot repair {part}");
        }
        Ok(())
    }
}

fn lost_parts(unit: &Unit) -> impl Iterator<Item = Part> {
    unit.ship.iter().flat_map(|ship| repair::lost_parts(unit, ship)).map(|(part, _)| part)
}

fn is_lost(unit: &Unit, part: Part) -> bool {
    lost_parts(unit).any(|lost| lost == part)
}

pub(crate) fn doubled_power(unit: &Unit, ship: &Ship) -> Energy {
    let engineers = serving(unit).filter(|officer| officer.job == Job::Power {}).count() as u32;
    Energy::points(ship.total(PowerKind::Any.boxes()).min(DOUBLED_BOXES * engineers))
}

/// An officer leads the side's troops anywhere within transporter range. Two give no more than one.
pub(crate) fn in_combat(battle: &Battle, site: Site, side: SideId) -> Option<Modifier> {
    let job = if matches!(site, Site::Aboard { .. }) { Job::Boarding {} } else { Job::Ground {} };
    let hex = site.locate(battle).ok()?;
    let near =
        battle.on_map().filter(|unit| unit.side == side && unit.hex.distance(hex) <= transporter::RANGE);
    let leader = near.flat_map(serving).find(|officer| officer.job == job)?;
    Some(Modifier::new(rule!("fleet.officer.marines"), format!("its legendary {}", leader.role), 1))
}

/// Finishes an officer's work for the turn, and starts the next job.
pub(super) fn finish_turn(play: &mut Play<'_>, ship: UnitId, officer: &Officer) -> Step {
    let (Some(unit), Officer { role, job, mut next, .. }) = (play.state().snapshot(ship), *officer) else {
        return Ok(());
    };
    match job {
        Job::Mend { unit } => {
            let is_done = play.state().unit(unit).is_none_or(|unit| unit.damage == 0);
            next = next.or(is_done.then(|| role.own_job()));
        }
        _ if officer.away.is_some() => {}
        Job::Healing {} if unit.systems.crew.lost > 0 => {
            play.emit(rule!("fleet.officer.doctor"), Event::CrewUnitHealed { ship });
        }
        Job::Repair { part } => {
            let mut repaired = true;
            if is_lost(&unit, part) {
                let roll = play.roll(1, 6, format_args!("the repair by the {role} of {unit}"))?;
                repaired = roll <= REPAIR_ROLL;
                play.emit(
                    rule!("fleet.officer.engineer"),
                    Event::OfficerTriedRepair { ship, role, part, roll, repaired },
                );
            }
            next = next.or(repaired.then(|| role.own_job()));
        }
        _ => {}
    }
    if let Some(job) = next {
        play.emit(RULE, Event::OfficerBeganJob { ship, role, job });
    }
    Ok(())
}

pub(crate) fn offer(battle: &Battle, unit: &Unit, offers: &mut Offers) {
    for officer in working(unit) {
        let is_near = |other: &&Unit| other.damage > 0 && trooper::site_of(other) == officer.site(unit);
        let mending = battle.units().filter(is_near).map(|other| Job::Mend { unit: other.id });
        for (place, job) in mending.filter(|job| *job != officer.job).enumerate() {
            offers.add("officers", Action::AssignOfficer { role: officer.role, job }, place == 0);
        }
        let has_pilot = |other: &Unit| other.side == unit.side && other.systems.trooper.is_some();
        if officer.job == (Job::Healing {}) && battle.units().any(has_pilot) {
            offers.add(
                "officers",
                Action::AssignOfficer { role: officer.role, job: Job::FirstAid {} },
                false,
            );
        }
        let repairs = lost_parts(unit).map(|part| Job::Repair { part });
        let jobs =
            [Job::Power {}, Job::Boarding {}, Job::Ground {}, Job::Healing {}].into_iter().chain(repairs);
        let open = jobs.filter(|job| *job != officer.job && job.check(unit, officer.role).is_ok());
        for (place, job) in open.enumerate() {
            offers.add("officers", Action::AssignOfficer { role: officer.role, job }, place == 0);
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// Gives a legendary officer another job, from the next turn.
    AssignOfficer { role: Role, job: Job },
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::InitialActivity
    }

    fn claim(&self) -> String {
        let Self::AssignOfficer { role, .. } = self;
        format!("the {role}")
    }

    fn check(&self, battle: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        let Self::AssignOfficer { role, job } = *self;
        require!(
            working(unit).any(|one| one.role == role),
            "fleet.officer",
            "No legendary {role} serves on {unit}"
        );
        let Job::Mend { unit: patient } = job else { return job.check(unit, role) };
        let is_trooper = |other: &&Unit| other.side == unit.side && other.systems.trooper.is_some();
        let Some(patient) = battle.unit(patient).filter(is_trooper).filter(|other| other.damage > 0) else {
            return Err(refusal!("fleet.officer", "Among your parties there is no damaged unit `{patient}`"));
        };
        job.check(unit, role)
            .map_err(|refusal| Refusal::new(shuttle::cite(patient, refusal.rule), refusal.detail))
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let Self::AssignOfficer { role, job } = *self;
        let rule = if role == Role::Captain { rule!("fleet.officer.captain") } else { RULE };
        play.emit(rule, Event::OfficerAssigned { ship: unit.id, role, job });
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        let Self::AssignOfficer { role, job } = self;
        format!("have the {role} {job} from next turn")
    }
}
