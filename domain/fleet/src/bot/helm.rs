//! The bot's moves: close with the weapons bearing, behind a strong shield.

use umpire_kernel::hex::Bearing;

use super::Briefing;
use crate::core::movement::{Course, MoveOrder};

/// How many hexes of a course are searched for the edge of the map.
const LOOKOUT: usize = 4;

/// The best of the ready-made moves, which already keep clear of terrain and mines.
pub(super) fn steer(briefing: &Briefing<'_>, courses: &[Course]) -> Option<MoveOrder> {
    let cost = |order: &MoveOrder| -> i64 {
        courses.iter().filter(|course| order.takes(course)).filter_map(|course| cost(briefing, course)).sum()
    };
    briefing.listed("moves").min_by_key(cost)
}

/// What is wrong with a course, in boxes of shield. Anywhere within 30 degrees of the bow is as good as ahead.
fn cost(briefing: &Briefing<'_>, course: &Course) -> Option<i64> {
    let unit = briefing.view.unit(course.unit)?;
    let enemy = briefing.view.quarry(unit)?;
    let bearing = Bearing::of(enemy.hex, course.hex, course.facing);
    let shield = unit.ship.as_ref().map_or(0, |ship| ship.shields[usize::from(bearing.sides()[0])]);
    let ahead = (0..LOOKOUT).map(|hexes| course.hex.moved(course.facing, hexes));
    let off_the_map = ahead.filter(|&hex| briefing.view.map.is_some_and(|map| !map.contains(hex))).count();
    let (off_the_bow, range) = (bearing.off_the_bow().max(2), course.hex.distance(enemy.hex));
    Some(100 * off_the_map as i64 + 4 * i64::from(off_the_bow) + 2 * i64::from(range) - i64::from(shield))
}
