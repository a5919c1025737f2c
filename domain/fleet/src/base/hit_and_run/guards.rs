//! Guards (`fleet.hit-and-run.guards`): boarding parties posted in secret on a ship's boxes.

use super::{Action, Event, check_target, targets};
use crate::base::shuttle::marines;
use crate::base::transporter;
use crate::base::troops::{self, Parties, Site};
use crate::prelude::*;

pub(super) const RULE: RuleId = rule!("fleet.hit-and-run.guards");
/// A guard dies with its box on this or less.
const DEADLY: u8 = 3;

/// Where a ship's guards stand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sealed {
    /// With too few boarding parties left, the last posts are empty.
    pub(super) guards: Vec<Part>,
}

/// The posts that are manned.
pub(super) fn posts(unit: &Unit) -> &[Part] {
    let guards = &unit.sealed.systems.hit_and_run.guards;
    &guards[..guards.len().min(unit.ship.as_ref().map_or(0, |ship| ship.boarding_parties as usize))]
}

/// A side's parties at a site that are free to fight or to leave. Only that side knows this.
pub(crate) fn off_guard(battle: &Battle, site: Site, side: SideId) -> Parties {
    let busy = site.ship(battle).filter(|unit| unit.side == side).map_or(0, |unit| busy(battle, unit));
    let free = site.parties(battle, side).minus(&Parties::marines(busy));
    free.filtered(|id| id.trooper(battle).is_none_or(|trooper| trooper.busy.is_none()))
}

/// A ship's ordinary parties that are on guard or in its shuttles.
fn busy(battle: &Battle, unit: &Unit) -> u32 {
    posts(unit).len() as u32 + marines::away(battle, unit)
}

/// A ship's ordinary parties that are free to leave it.
pub(crate) fn free_marines(battle: &Battle, unit: &Unit) -> u32 {
    unit.ship.as_ref().map_or(0, |ship| ship.boarding_parties).saturating_sub(busy(battle, unit))
}

pub(super) fn check(battle: &Battle, unit: &Unit, posts: &[Part]) -> Legality {
    let parties = unit.as_ship()?.boarding_parties.saturating_sub(marines::away(battle, unit));
    require!(
        posts.len() <= parties as usize,
        "fleet.hit-and-run.guards",
        "{unit} has {parties} boarding parties to post"
    );
    for (place, &part) in posts.iter().enumerate() {
        check_target(unit, part)?;
        require!(
            !posts[..place].contains(&part),
            "fleet.hit-and-run.guards",
            "Only one guard stands on {part}"
        );
    }
    Ok(())
}

pub(super) fn offer(battle: &Battle, unit: &Unit, offers: &mut Offers) {
    let is_threatened = battle.enemies_of(unit).any(transporter::is_assault_ship);
    for count in 0..=2 {
        let posts: Vec<_> = targets(unit).take(count).collect();
        if posts != unit.sealed.systems.hit_and_run.guards {
            offers.add("troops", Action::PostGuards { posts }, is_threatened);
        }
    }
}

/// Rolls for any guard on a box that has just been destroyed.
pub(super) fn endanger(play: &mut Play<'_>, ship: UnitId, part: Part) -> Step {
    let Some(unit) = play.state().snapshot(ship).filter(|unit| posts(unit).contains(&part)) else {
        return Ok(());
    };
    let roll = play.roll(1, 6, format_args!("the escape of a guard of {unit}"))?;
    let killed = roll <= DEADLY;
    play.emit(RULE, Event::GuardPostLost { ship, part, roll, killed });
    troops::kill(play, RULE, Site::Aboard { ship }, unit.side, Parties::marines(killed.into()));
    Ok(())
}

pub(super) fn describe(posts: &[Part]) -> String {
    if posts.is_empty() { "nothing".to_owned() } else { umpire_kernel::listed(posts) }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Secret {
    /// These are now a ship's guards.
    GuardsPosted { ship: UnitId, posts: Vec<Part> },
}

impl Fold for Secret {
    fn fold(&self, battle: &mut Battle) {
        let Self::GuardsPosted { ship, posts } = self;
        battle.change(*ship, |unit| unit.sealed.systems.hit_and_run.guards = posts.clone());
    }
}

impl Narrate for Secret {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::GuardsPosted { ship, posts } = self;
        format!("{} guards {}", cast.unit(ship), describe(posts))
    }
}
