//! One round of combat between troops: casualty points are rolled, and then settled.

use std::sync::LazyLock;

use umpire_kernel::{Roller, data};

use super::rooms::{self, Room};
use super::tactics::{Objective, Tactics};
use super::{Event, casualties};
use crate::base::troops::{Harm, Parties, PartyId, Site};
use crate::base::{crew_quality, hit_and_run, officer};
use crate::prelude::*;

const OBJECTIVES: RuleId = rule!("fleet.boarding.objectives");
/// One die is rolled for each group of this much offensive potential.
const GROUP: u32 = 10;
const MOST_SECURITY_BONUS: usize = 2;
/// The casualty points that it takes to kill a party of the scorer's choice.
const NAMED_PARTY: u32 = 2;

fn casualty_points(die: i32, potential: u32) -> u32 {
    #[derive(Deserialize)]
    struct Chart {
        casualties: [[u32; GROUP as usize]; 6],
    }
    static CHART: LazyLock<Chart> = LazyLock::new(|| data::file("fleet/boarding"));
    CHART.casualties[die.clamp(1, 6) as usize - 1][potential as usize - 1]
}

/// The dice that so much offensive potential rolls, and the casualty points that they score.
pub(crate) fn roll_casualties(
    dice: &mut dyn Roller,
    whose: &str,
    potential: u32,
    modifier: i32,
) -> Step<(Vec<u8>, u32)> {
    let (mut rolls, mut points) = (Vec::new(), 0);
    for counted in (0..potential).step_by(GROUP as usize) {
        let roll = dice.total(1, 6, &format_args!("the parties of {whose} in combat"))?;
        points += casualty_points(i32::from(roll) + modifier, GROUP.min(potential - counted));
        rolls.push(roll);
    }
    Ok((rolls, points))
}

/// Fights out a site. Aboard a ship each side of boarders fights the defenders; on a planet, every pair fights.
pub(super) fn fight(play: &mut Play<'_>, site: Site) -> Step {
    let (sides, holder) = (site.sides(play.state()), site.ship(play.state()).map(|unit| unit.side));
    for (place, &one) in sides.iter().enumerate() {
        for &other in &sides[place + 1..] {
            let is_present = |side| site.sides(play.state()).contains(&side);
            if holder.is_none_or(|holder| holder == one || holder == other)
                && is_present(one)
                && is_present(other)
            {
                let (by_one, by_other) = (roll(play, site, one)?, roll(play, site, other)?);
                Casualties { site, scorer: one, loser: other, points: by_one }.settle(play);
                Casualties { site, scorer: other, loser: one, points: by_other }.settle(play);
            }
        }
    }
    Ok(())
}

/// Rolls a side's casualty points.
fn roll(play: &mut Play<'_>, site: Site, side: SideId) -> Step<u32> {
    let potential = site.potential(play.state(), &hit_and_run::off_guard(play.state(), site, side));
    if potential == 0 {
        return Ok(0);
    }
    let modifiers = modifiers(play.state(), site, side);
    let (rolls, points) = roll_casualties(play, side.as_ref(), potential, Modifier::total(&modifiers))?;
    let rule = match site {
        Site::Aboard { .. } => rule!("fleet.boarding"),
        Site::Surface { .. } => rule!("fleet.boarding.surface"),
    };
    play.emit(rule, Event::PartiesFought { site, side, potential, modifiers, rolls, points });
    Ok(points)
}

fn modifiers(battle: &Battle, site: Site, side: SideId) -> Vec<Modifier> {
    let held = site.ship(battle).filter(|unit| unit.side == side).map(rooms::defended).unwrap_or_default();
    let stations = held.into_iter().filter(|&room| room == Room::Security).take(MOST_SECURITY_BONUS).count();
    let security = (stations > 0)
        .then(|| Modifier::new(rule!("fleet.boarding.security"), "security stations", stations as i32));
    [security, crew_quality::in_combat(battle, site, side), officer::in_combat(battle, site, side)]
        .into_iter()
        .flatten()
        .collect()
}

/// Casualty points that one side has yet to make good against another.
struct Casualties {
    site: Site,
    scorer: SideId,
    loser: SideId,
    points: u32,
}

impl Casualties {
    /// The scorer buys what it wants, and the loser pays the rest. Points that settle nothing are lost.
    fn settle(mut self, play: &mut Play<'_>) {
        let (attack, defence) =
            (Tactics::of(play.state(), self.scorer), Tactics::of(play.state(), self.loser));
        let (losers, harm) =
            ((self.site, self.loser), if attack.non_violent { Harm::Stun } else { Harm::Combat });
        match attack.objective {
            // With no party to stop them, boarders need not pay double.
            Objective::ControlRooms {} if !self.fighters(play.state()).is_empty() => {
                self.take_rooms(play, OBJECTIVES, 2, 0);
            }
            Objective::Party { kind } => {
                let points = self.exposed(play.state(), harm).count(kind).min(self.points / NAMED_PARTY);
                self.points -= points * NAMED_PARTY;
                casualties::inflict(play, OBJECTIVES, losers, harm, &Parties::of(kind, points));
            }
            Objective::ControlRooms {} | Objective::Casualties {} => {}
        }
        if defence.give_ground {
            self.take_rooms(play, rooms::RULE, 1, 1);
        }
        let exposed = self.exposed(play.state(), harm);
        let shares = casualties::share_out(play.state(), &exposed, self.points, &defence.lose_first);
        self.points -= shares.total();
        casualties::inflict(play, rule!("fleet.boarding"), losers, harm, &shares);
        // Points are left over with parties still fighting only if those cannot be stunned.
        let unshaken = self.fighters(play.state());
        if unshaken.is_empty() {
            self.take_rooms(play, rooms::RULE, 1, 0);
        } else if self.points > 0 {
            let troopers = unshaken.minus(&unshaken.counted(play.state()));
            casualties::inflict(play, rule!("fleet.boarding"), losers, harm, &troopers);
        }
    }

    fn fighters(&self, battle: &Battle) -> Parties {
        hit_and_run::off_guard(battle, self.site, self.loser)
    }

    /// The points that each of the loser's parties could take, a busy trooper included.
    fn exposed(&self, battle: &Battle, harm: Harm) -> Parties {
        let troopers = self.site.parties(battle, self.loser).filtered(|id| id.unit(battle).is_some());
        let is_exposed = |id: PartyId| harm != Harm::Stun || !casualties::is_armored(battle, id);
        casualties::stamina(
            battle,
            &self.fighters(battle).counted(battle).plus(&troopers).filtered(is_exposed),
        )
    }

    /// Takes the rooms that the points will buy at so many `times` their worth, leaving the last `kept`.
    fn take_rooms(&mut self, play: &mut Play<'_>, rule: RuleId, times: u32, kept: usize) {
        let Some(unit) = self.site.ship(play.state()).filter(|unit| unit.side == self.loser) else { return };
        let (ship, rooms) = (unit.id, rooms::defended(unit));
        for &room in &rooms[..rooms.len().saturating_sub(kept)] {
            let points = room.worth() * times;
            if points <= self.points {
                self.points -= points;
                play.emit(rule.clone(), Event::ControlRoomTaken { ship, room, side: self.scorer, points });
            }
        }
    }
}
