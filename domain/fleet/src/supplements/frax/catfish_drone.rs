//! A submarine's drones: the catfish, which flies cloaked (`fleet.catfish-drone`), and the ordinary kind,
//! which gives its ship away (`fleet.catfish-drone.submarine-drone`).

use crate::base::{cloak, starbase};
use crate::core::action::seal_for;
use crate::core::seekers::{self, Flight, Launched, Payload};
use crate::core::setup::Draft;
use crate::core::unit;
use crate::prelude::*;
use crate::registry;

const RULE: RuleId = rule!("fleet.catfish-drone");
const ACTIVATION: RuleId = rule!("fleet.catfish-drone.activation");
const TRACKING_RANGE: u32 = 4;
const STABILIZER_RANGE: u32 = 3;

/// The range within which it could find a target once activated.
const ACTIVE_RANGE: u32 = 8;

/// *Public*, since no other seeker has a cloak.
fn is_catfish(unit: &Unit) -> bool {
    unit.seeker.is_some() && cloak::is_cloaked(unit)
}

/// Whether activating it would let it see an enemy ship that it does not see now. *Public.*
fn would_see_further(battle: &Battle, unit: &Unit) -> bool {
    let is_far_ahead = |enemy: &Unit| {
        (TRACKING_RANGE + 1..=ACTIVE_RANGE).contains(&unit.range_to(enemy))
            && FiringArc::Fa.covers(unit.bearing_of(enemy))
    };
    is_catfish(unit) && battle.nearest_enemy_ship(unit).is_some_and(is_far_ahead)
}

fn void_near_stabilizers(play: &mut Play<'_>, drone: &Unit) {
    let is_near = |other: &Unit| starbase::is_base(other) && drone.range_to(other) <= STABILIZER_RANGE;
    if let Some(base) = play.state().snapshots(is_near).first() {
        let rule = rule!("fleet.catfish-drone.stabilizer");
        play.emit(rule.clone(), Event::CatfishVoided { drone: drone.id, base: base.id });
        cloak::expose(play, drone.id, rule);
    }
}

pub(crate) struct CatfishDrone;

impl Supplement for CatfishDrone {
    fn is_in_play(&self, equipment: &Equipment<'_>) -> bool {
        equipment.has(Tag::Catfish) || equipment.has(Tag::Submarine)
    }

    fn phases(&self) -> &'static [Phase] {
        &[Phase::Tracking]
    }

    fn prepare(&self, battle: &Battle, _: &Draft, flaws: &mut Flaws, _: &mut Secrets) {
        for (place, (unit, ship)) in battle.ships().enumerate() {
            let mut modes = unit.weapons.iter().flat_map(|mount| &mount.weapon().modes);
            if modes.any(|mode| mode.is(Tag::Submarine)) && ship.design.systems.cloak.is_none() {
                let flaw = refusal!("fleet.catfish-drone", "Only a ship with a cloak has submarine racks");
                flaws.add(format!("ships[{place}].design"), flaw);
            }
        }
    }

    fn at(&self, play: &mut Play<'_>, _: Phase) -> Step {
        for drone in play.state().snapshots(is_catfish) {
            let target = Flight::of(play.state(), &drone).and_then(|flight| flight.target);
            if target.is_some_and(|target| drone.range_to(target) > TRACKING_RANGE) {
                let rule = rule!("fleet.catfish-drone.tracking");
                unit::remove(play, rule, drone.id, Fate::Spent, "loses track of its target");
            } else {
                void_near_stabilizers(play, &drone);
            }
        }
        Ok(())
    }

    fn is_worth_asking(&self, battle: &Battle, unit: &Unit, window: Window) -> bool {
        window == Window::Activity && would_see_further(battle, unit)
    }

    fn offer(&self, battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
        if window == Window::Activity && is_catfish(unit) {
            offers.add("control", Action::ActivateCatfish {}, would_see_further(battle, unit));
        }
    }

    fn seeker_launched(&self, play: &mut Play<'_>, launched: &Launched) -> Step {
        let (battle, Launched { seeker, kind, launcher, .. }) = (play.state(), *launched);
        if kind.is(Tag::Submarine) {
            cloak::expose(play, launcher, kind.rule.clone());
        } else if let Some(drone) = battle.snapshot(seeker).filter(|_| kind.is(Tag::Catfish)) {
            let was_in_view = !battle.unit(launcher).is_some_and(cloak::is_cloaked);
            cloak::veil(play, RULE, seeker, was_in_view)?;
            void_near_stabilizers(play, &drone);
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// An order to the drone itself: it drops its cloak, and is an ordinary Tame Boar from then on.
    ActivateCatfish {},
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::Cloaks
    }

    fn claim(&self) -> String {
        "the cloak".to_owned()
    }

    fn check(&self, _: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        require!(is_catfish(unit), "fleet.catfish-drone.activation", "{unit} is not a cloaked catfish drone");
        Ok(())
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let Some(Flight { payload, kind, .. }) = Flight::of(play.state(), unit) else { return Ok(()) };
        let payload = Payload { kind: kind.becomes.unwrap_or(kind.id), ..payload.clone() };
        cloak::switch_at_once(play, ACTIVATION, unit.id, false);
        let briefed =
            seekers::Secret::SeekerBriefed { seeker: unit.id, payload, toughness: unit.sealed.toughness };
        seal_for(play, unit, ACTIVATION, briefed);
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        "activate, and drop the cloak".to_owned()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A base's positional stabilizers void a catfish's cloak for this impulse.
    CatfishVoided { drone: UnitId, base: UnitId },
}

impl Fold for Event {
    fn fold(&self, _: &mut Battle) {}
}

impl Narrate for Event {
    fn narrate(&self, cast: &Cast) -> String {
        let Self::CatfishVoided { drone, base } = self;
        format!("The stabilizers of {} void the cloak of {drone}", cast.unit(base))
    }
}
