//! What a seat could declare, and the declarations that are worth offering ready-made.

use serde::Serialize;
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Menu, Seat, UnitId};

use super::{Declaration, DeclareIntents, Intent};
use crate::artillery::{self, Battery};
use crate::shipboard::ShipSystem;
use crate::unit::{Place, Unit};
use crate::{Battle, Options, self_destruct};

/// Troops this close to an enemy are better off able to shoot.
const FIGHTING_RANGE: u32 = 4;

/// What each unit can declare.
#[derive(Serialize, ToSchema)]
pub(crate) struct IntentOptions {
    troops: Vec<OpenIntents>,
    /// What a raid can be aimed at.
    systems: Vec<ShipSystem>,
    /// The guns that can each plot one hex of the map.
    artillery: Vec<Battery>,
    /// The vehicles that can self-destruct.
    self_destruct: Vec<UnitId>,
}

/// What one unit of troops can declare. The first is what it does if it is left out.
#[derive(Serialize, ToSchema)]
pub(crate) struct OpenIntents {
    unit: UnitId,
    intents: Vec<Intent>,
}

pub(super) fn offer(battle: &Battle, seat: Seat) -> Menu<DeclareIntents, Battle> {
    let choices = if battle.ship().is_some() { aboard(battle, seat) } else { on_the_surface(battle, seat) };
    let troops = battle.units_of(seat).map(|unit| {
        let intents = Intent::open_to(unit).iter().copied();
        OpenIntents { unit: unit.id, intents: intents.filter(|it| it.check(battle, unit).is_ok()).collect() }
    });
    let options = IntentOptions {
        troops: troops.filter(|open| !open.intents.is_empty()).collect(),
        systems: battle.ship().map(|ship| ship.systems.clone()).unwrap_or_default(),
        artillery: artillery::batteries(battle, seat),
        self_destruct: battle.units_of(seat).filter(|unit| !unit.is_troops()).map(|unit| unit.id).collect(),
    };
    Menu { choices, options: Some(Options::DeclareIntents(options)) }
}

/// Gives `intent` to the units that are `chosen` and can take it, and leaves the rest to their default.
fn declare(battle: &Battle, seat: Seat, intent: Intent, chosen: impl Fn(&Unit) -> bool) -> DeclareIntents {
    let troops = battle.units_of(seat).filter_map(|unit| {
        let takes_it = chosen(unit) && intent.check(battle, unit).is_ok();
        if takes_it { Some(Declaration::new(unit, intent)) } else { Declaration::unordered(unit) }
    });
    DeclareIntents { troops: troops.collect(), ..DeclareIntents::default() }
}

fn on_the_surface(battle: &Battle, seat: Seat) -> Vec<(&'static str, DeclareIntents)> {
    let is_beyond = |range: u32, unit: &Unit| {
        let distance = |enemy: &Unit| Some(enemy.hex()?.distance(unit.hex()?));
        battle.enemies_of(seat.side).filter_map(distance).all(|distance| distance > range)
    };
    let advance = declare(battle, seat, Intent::Advance, |_| true);
    let paces = [
        ("advance", advance.clone()),
        ("run", declare(battle, seat, Intent::Run, |unit| is_beyond(FIGHTING_RANGE, unit))),
        ("run", declare(battle, seat, Intent::Run, |unit| is_beyond(1, unit))),
    ];
    let mut choices = Vec::new();
    for plots in artillery::barrages(battle, seat) {
        let with_plots = |(group, pace)| (group, DeclareIntents { plots: plots.clone(), ..pace });
        choices.extend(paces.clone().map(with_plots));
    }
    for unit in battle.units_of(seat).filter(|unit| self_destruct::is_worthwhile(battle, unit)) {
        choices.push(("self-destruct", DeclareIntents { self_destruct: vec![unit.id], ..advance.clone() }));
    }
    choices
}

fn aboard(battle: &Battle, seat: Seat) -> Vec<(&'static str, DeclareIntents)> {
    let would_suffer = |unit: &Unit| !battle.hazards_at(unit, Place::Aboard).is_empty();
    let mut choices = vec![("prepare", declare(battle, seat, Intent::Prepare, would_suffer))];
    let waiting = || battle.units_of(seat).filter(|unit| unit.place == Place::Waiting);
    let Some(last) = waiting().last() else { return choices };
    choices.push(("reserve", declare(battle, seat, Intent::Wait, |unit| unit.id == last.id)));

    let raider = waiting().find(|unit| unit.is_commando()).unwrap_or(last).id;
    let mut raid = declare(battle, seat, Intent::Raid, |unit| unit.id == raider);
    // Every system scores alike, so one is offered, and another after each success.
    let systems = battle.ship().into_iter().flat_map(|ship| &ship.systems);
    let system = systems.cycle().nth(battle.sabotage.len()).copied();
    raid.troops.iter_mut().filter(|it| it.unit == raider).for_each(|it| it.system = system);
    choices.push(("raid", raid));
    choices
}
