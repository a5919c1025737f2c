//! What legendary officers do (`fleet.officer.engineer`, `.marines`, `.doctor` and `.captain`).

use super::{Event, Officer, RULE, Role, serving};
use crate::fleet::prelude::*;
use crate::fleet::registry;
use crate::fleet::systems::troops::Site;
use crate::fleet::systems::{repair, transporter};

const DOUBLED_BOXES: u32 = 4;
/// A free repair works on this or less.
const REPAIR_ROLL: u8 = 4;

/// What an officer spends a turn on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, derive_more::Display)]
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
}

impl Role {
    pub(super) fn own_job(self) -> Job {
        match self {
            Self::Engineer => Job::Power {},
            Self::Captain | Self::MarineMajor => Job::Boarding {},
            Self::GroundForces => Job::Ground {},
            Self::Doctor => Job::Healing {},
        }
    }
}

impl Job {
    pub(super) fn check(self, unit: &Unit, role: Role) -> Verdict {
        let is_able = match (role, self) {
            (Role::Captain, Self::Healing {}) => {
                return Err(refusal!("fleet.officer.captain", "A captain can do any job but the doctor's"));
            }
            (Role::Captain, _) | (Role::Engineer, Self::Repair { .. }) => true,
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

pub(super) fn doubled_power(unit: &Unit, ship: &Ship) -> Energy {
    let engineers = serving(unit).filter(|officer| officer.job == Job::Power {}).count() as u32;
    Energy::points(ship.total(Source::Any.boxes()).min(DOUBLED_BOXES * engineers))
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

pub(super) fn offer(unit: &Unit, offers: &mut Offers) {
    for officer in serving(unit) {
        let repairs = lost_parts(unit).map(|part| Job::Repair { part });
        let jobs = [Job::Power {}, Job::Boarding {}, Job::Ground {}].into_iter().chain(repairs);
        let open = jobs.filter(|job| *job != officer.job && job.check(unit, officer.role).is_ok());
        for (place, job) in open.enumerate() {
            offers.add("officers", Action::AssignOfficer { role: officer.role, job }, place == 0);
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, VariantNames)]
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

    fn check(&self, _: &Battle, unit: &Unit, _: &[&registry::Action]) -> Verdict {
        let Self::AssignOfficer { role, job } = *self;
        require!(
            serving(unit).any(|one| one.role == role),
            "fleet.officer",
            "No legendary {role} serves on {unit}"
        );
        job.check(unit, role)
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
