//! Landing on a planet or a moon, and lifting off (`fleet.power-armor.landing`). A suit comes down as any
//! unit does, and then joins the troops there.

use super::place::{Departure, check_spaceworthy};
use super::{as_suit, change, snapshots, suit};
use crate::base::terrain::landing::{Altitude, landed_on, set_altitude};
use crate::base::troops::{Site, trooper};
use crate::prelude::*;
use crate::registry;

const RULE: RuleId = rule!("fleet.power-armor.landing");

fn surface(unit: &Unit) -> Option<Site> {
    trooper::site_of(unit).filter(|site| matches!(site, Site::Surface { .. }))
}

/// Suits that have landed join the troops on the surface.
pub(super) fn touch_down(play: &mut Play<'_>) {
    let battle = play.state();

    for (unit, _) in snapshots(battle, |unit, _| unit.is_on_map() && landed_on(battle, unit).is_some()) {
        play.emit(RULE, Event::SuitTouchedDown { suit: unit.id });
        trooper::send(play, RULE, &unit, Site::Surface { hex: unit.hex });
    }
}

pub(super) fn offer(battle: &Battle, unit: &Unit, window: Window, offers: &mut Offers) {
    if let Some(site) = surface(unit).filter(|_| window == Window::Allocation && suit(unit).is_some()) {
        offers.add("landing", Action::LiftOff {}, unit.damage > 0 || !site.is_hostile_to(battle, unit.side));
    }
}

pub(super) fn permits(unit: &Unit, attempt: Attempt<'_>) -> Legality {
    require!(
        !(matches!(attempt, Attempt::Land) && suit(unit).is_some_and(|suit| suit.has_landed)),
        "fleet.power-armor.landing",
        "{unit} has made its one landing of the battle"
    );
    Ok(())
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    /// In the allocation: a suit leaves the troops on a surface, and spends the turn climbing.
    LiftOff {},
}

impl Act for Action {
    fn phase(&self) -> Phase {
        Phase::InitialActivity
    }

    fn claim(&self) -> String {
        "the turn".to_owned()
    }

    fn check(&self, battle: &Battle, unit: &Unit, _: &[&registry::Action]) -> Legality {
        let suit = as_suit(unit)?;
        require!(surface(unit).is_some(), "fleet.power-armor.landing", "{unit} is not on a planet or a moon");
        require!(
            !suit.has_lifted,
            "fleet.power-armor.landing",
            "{unit} has made its one lift-off of the battle"
        );
        check_spaceworthy(battle, unit)
    }

    fn perform(&self, play: &mut Play<'_>, unit: &Unit) -> Step {
        let first_impulse = Moment::of(play.state().turn, 1);
        play.emit(RULE, Event::SuitLiftedOff { suit: unit.id });
        Departure { facing: None, stopped: true }.set_out(play, RULE, unit, unit.hex, first_impulse);
        set_altitude(play, unit, Altitude::Climbing);
        Ok(())
    }
}

impl Narrate for Action {
    fn narrate(&self, _: &Cast) -> String {
        "lift off".to_owned()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Tagged, ToSchema, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Event {
    /// A suit has used its one landing.
    SuitTouchedDown { suit: UnitId },
    /// A suit has used its one lift-off.
    SuitLiftedOff { suit: UnitId },
}

impl Fold for Event {
    fn fold(&self, battle: &mut Battle) {
        match *self {
            Self::SuitTouchedDown { suit } => {
                change(battle, suit, |suit| suit.has_landed = true);
                battle.change(suit, |unit| unit.systems.landing = Default::default());
            }
            Self::SuitLiftedOff { suit } => change(battle, suit, |suit| suit.has_lifted = true),
        }
    }
}

impl Narrate for Event {
    fn narrate(&self, _: &Cast) -> String {
        match self {
            Self::SuitTouchedDown { suit } => format!("{suit} has made its one landing"),
            Self::SuitLiftedOff { suit } => format!("{suit} makes its one lift-off"),
        }
    }
}
