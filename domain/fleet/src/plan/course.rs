//! A unit's course: legs that it follows in order (`fleet.plan.course`).

use umpire_kernel::hex::Bearing;

use super::orders::{check_impulse, check_length};
use super::quarry::Quarry;
use crate::core::movement::{Manoeuvre, safest_moves};
use crate::prelude::*;

/// A unit that keeps away turns aside when the edge of the map is this near, which is enough for any turn mode.
const SEA_ROOM: usize = 8;

/// One leg of a course. The last three kinds go on until the `at` or `from` of the next leg.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tagged, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum CourseLeg {
    TurnLeft(Timing),
    TurnRight(Timing),
    SlipLeft(Timing),
    SlipRight(Timing),
    /// Brings a unit ahead, and closes on it.
    Pursue(Chase),
    /// Puts a unit astern, and opens the range.
    KeepAway(Chase),
    /// It also ends when the hex is reached.
    HeadFor {
        hex: Hex,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        from: Option<u32>,
    },
}

/// When a turn or a slip is made. With neither field, as soon as possible.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Timing {
    /// In exactly this impulse, or else the plan breaks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at: Option<u32>,
    /// As soon as possible from this impulse on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<u32>,
}

/// The unit to steer by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Chase {
    target: Quarry,
    /// The impulse in which the leg begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<u32>,
}

impl CourseLeg {
    fn manoeuvre(self) -> Option<(Manoeuvre, Timing)> {
        match self {
            Self::TurnLeft(timing) => Some((Manoeuvre::TurnLeft, timing)),
            Self::TurnRight(timing) => Some((Manoeuvre::TurnRight, timing)),
            Self::SlipLeft(timing) => Some((Manoeuvre::SlipLeft, timing)),
            Self::SlipRight(timing) => Some((Manoeuvre::SlipRight, timing)),
            Self::Pursue(_) | Self::KeepAway(_) | Self::HeadFor { .. } => None,
        }
    }

    fn quarry(self) -> Option<Quarry> {
        if let Self::Pursue(chase) | Self::KeepAway(chase) = self { Some(chase.target) } else { None }
    }

    fn start(self) -> Option<u32> {
        match self {
            Self::Pursue(Chase { from, .. })
            | Self::KeepAway(Chase { from, .. })
            | Self::HeadFor { from, .. } => from,
            _ => self.manoeuvre().and_then(|(_, timing)| timing.at.or(timing.from)),
        }
    }

    fn has_begun(self, impulse: u32) -> bool {
        self.start().is_none_or(|start| start <= impulse)
    }
}

pub(super) fn check(battle: &Battle, unit: &Unit, legs: &[CourseLeg]) -> Legality {
    check_length(legs)?;
    require!(legs.is_empty() || unit.seeker.is_none(), "fleet.plan.course", "{unit} cannot be steered");
    for leg in legs {
        let has_both = leg.manoeuvre().is_some_and(|(_, timing)| timing.at.and(timing.from).is_some());
        require!(!has_both, "fleet.plan.course", "A leg of the course of {unit} has both `at` and `from`");
        leg.start().map_or(Ok(()), |impulse| check_impulse(battle, impulse))?;
        let target = leg.quarry().map(|quarry| quarry.find(battle, unit)).transpose()?.flatten();
        require!(
            target.is_none_or(|other| other.id != unit.id),
            "fleet.plan.course",
            "{unit} cannot steer by itself"
        );
    }
    require!(
        legs.iter().filter_map(|leg| leg.start()).is_sorted(),
        "fleet.plan.course",
        "The legs of the course of {unit} are not in the order of their impulses"
    );
    require!(
        legs.windows(2).all(|pair| pair[0].quarry().is_none() || pair[1].start().is_some()),
        "fleet.plan.course",
        "{unit} would pursue or keep away for ever: the next leg needs `at` or `from`"
    );
    Ok(())
}

/// How many of the first legs have given way to a later one.
fn overtaken(legs: &[CourseLeg], impulse: u32) -> usize {
    let gives_way = |pair: &&[CourseLeg]| {
        pair[0].manoeuvre().is_none() && pair[1].start().is_some_and(|start| start <= impulse)
    };
    legs.windows(2).take_while(gives_way).count()
}

/// For a fold: strikes off what a move completes.
pub(super) fn advance(legs: &mut Vec<CourseLeg>, impulse: u32, made: Manoeuvre, entered: Hex) {
    legs.drain(..overtaken(legs, impulse));
    let is_done = |leg: &CourseLeg| match *leg {
        CourseLeg::HeadFor { hex, .. } => hex == entered,
        _ => leg.manoeuvre().is_some_and(|(manoeuvre, _)| manoeuvre == made),
    };
    if legs.first().is_some_and(|leg| leg.has_begun(impulse) && is_done(leg)) {
        legs.remove(0);
    }
}

/// Refuses to go on once a turn or a slip has missed its impulse.
pub(super) fn check_on_time(battle: &Battle, unit: &Unit, legs: &[CourseLeg], window: Window) -> Legality {
    let has_moved = window != Window::Movement;
    for (manoeuvre, timing) in legs.iter().filter_map(|leg| leg.manoeuvre()) {
        if let Some(at) = timing.at.filter(|&at| at < battle.impulse + u32::from(has_moved)) {
            let (verb, way) = manoeuvre.words();
            return Err(refusal!("fleet.plan.course", "{unit} could not {verb} {way} in impulse {at}"));
        }
    }
    Ok(())
}

/// For a plan that is resumed: what is late is done as soon as possible, and what has gone is not steered by.
pub(super) fn mend(battle: &Battle, legs: &mut Vec<CourseLeg>) {
    legs.retain(|leg| !leg.quarry().is_some_and(|quarry| quarry.is_gone(battle)));
    for leg in legs {
        use CourseLeg::{SlipLeft, SlipRight, TurnLeft, TurnRight};
        if let TurnLeft(timing) | TurnRight(timing) | SlipLeft(timing) | SlipRight(timing) = leg
            && timing.at.is_some_and(|at| at <= battle.impulse)
        {
            timing.from = timing.at.take();
        }
    }
}

/// The move that a course calls for in this impulse, if any. One with `at` is given even if it is illegal.
pub(super) fn next_move(
    battle: &Battle,
    unit: &Unit,
    legs: &[CourseLeg],
) -> Result<Option<Manoeuvre>, Refusal> {
    let Some(&leg) = legs.get(overtaken(legs, battle.impulse)).filter(|leg| leg.has_begun(battle.impulse))
    else {
        return Ok(None);
    };
    Ok(match leg {
        CourseLeg::Pursue(chase) => {
            chase.target.find(battle, unit)?.and_then(|it| towards(battle, unit, it.hex))
        }
        CourseLeg::KeepAway(chase) => {
            chase.target.find(battle, unit)?.and_then(|it| away(battle, unit, it.hex))
        }
        CourseLeg::HeadFor { hex, .. } => towards(battle, unit, hex),
        _ => leg.manoeuvre().and_then(|(manoeuvre, timing)| {
            let is_possible = battle.check_due(unit).is_ok() && manoeuvre.check(unit).is_ok();
            (is_possible || timing.at.is_some()).then_some(manoeuvre)
        }),
    })
}

/// Of the safest moves, the first with the least `fault`, which is given the hex entered and the heading there.
fn best<F: Ord>(battle: &Battle, unit: &Unit, fault: impl Fn(Hex, Direction) -> F) -> Option<Manoeuvre> {
    safest_moves(battle, unit).into_iter().min_by_key(|manoeuvre| {
        let (hex, facing) = manoeuvre.destination(unit);
        (!battle.setup.contains(hex), fault(hex, facing.turned(if unit.helm.reverse { 3 } else { 0 })))
    })
}

fn towards(battle: &Battle, unit: &Unit, goal: Hex) -> Option<Manoeuvre> {
    // Within 30 degrees no other heading is better, and only the range counts.
    best(battle, unit, |hex, heading| {
        (Bearing::of(goal, hex, heading).off_the_bow().max(2), hex.distance(goal))
    })
}

fn away(battle: &Battle, unit: &Unit, threat: Hex) -> Option<Manoeuvre> {
    best(battle, unit, |hex, heading| {
        let cramped =
            (1..=SEA_ROOM).filter(|&ahead| !battle.setup.contains(hex.moved(heading, ahead))).count();
        let off_the_stern = Bearing::of(threat, hex, heading.turned(3)).off_the_bow().max(2);
        (cramped, off_the_stern, std::cmp::Reverse(hex.distance(threat)))
    })
}

impl Narrate for CourseLeg {
    fn narrate(&self, cast: &Cast) -> String {
        let exact = self.manoeuvre().is_some_and(|(_, timing)| timing.at.is_some());
        let when =
            self.start().map(|start| format!(" {} impulse {start}", if exact { "in" } else { "from" }));
        let what = match self {
            Self::TurnLeft(_) => "turn left".to_owned(),
            Self::TurnRight(_) => "turn right".to_owned(),
            Self::SlipLeft(_) => "slip left".to_owned(),
            Self::SlipRight(_) => "slip right".to_owned(),
            Self::Pursue(chase) => format!("pursue {}", chase.target.narrate(cast)),
            Self::KeepAway(chase) => format!("keep away from {}", chase.target.narrate(cast)),
            Self::HeadFor { hex, .. } => format!("head for {hex}"),
        };
        what + &when.unwrap_or_default()
    }
}
