//! How the built-in bot plays Battle Rider (`game.bot`): it closes with its sensors on, evading as it goes.

use super::fire::FireBatteries;
use super::missiles::GuideSalvos;
use super::orders::{ForceOrder, OrderOptions, OrderTaskForces, ShipOptions, ShipOrder};
use super::plot::CounterKind;
use super::vector::{Track, range};
use super::view::{CounterView, ShipView};
use super::{Battle, Options, Order};

/// How far off an enemy is still worth a salvo.
const MISSILE_RANGE: u16 = 50;

type Briefing<'a> = umpire_kernel::Briefing<'a, Battle>;

pub(crate) fn advise(briefing: &Briefing<'_>) -> Option<Order> {
    match briefing.options.as_ref()? {
        Options::DeployTaskForces(_) => None,
        Options::OrderTaskForces(_) if briefing.view.surprised == Some(briefing.seat.side) => None,
        Options::OrderTaskForces(options) => Some(command(briefing, options).into()),
        Options::GuideSalvos(_) => briefing.listed::<GuideSalvos>("intercept").next().map(Order::from),
        // This choice does the most damage, except that lasers fire at salvos first.
        Options::FireBatteries(_) => briefing.listed::<FireBatteries>("anti_missile").next().map(Order::from),
    }
}

/// The range between two counters once both have coasted.
fn coming_range(one: &CounterView, other: &CounterView) -> u16 {
    range(track(one).coasted().hex, track(other).coasted().hex)
}

fn track(counter: &CounterView) -> Track {
    Track { hex: counter.hex, velocity: counter.velocity }
}

/// The nearest enemy task force, with those that are known to be real before any other.
fn quarry<'a>(briefing: &'a Briefing<'_>, own: &CounterView) -> Option<&'a CounterView> {
    let counters = briefing.view.counters.iter();
    let enemies = counters.filter(|it| it.side != own.side && it.kind == CounterKind::TaskForce);
    enemies.min_by_key(|it| (!it.shown_real && it.sighting.is_none(), coming_range(own, it)))
}

fn command(briefing: &Briefing<'_>, options: &OrderOptions) -> OrderTaskForces {
    let mut order = OrderTaskForces::default();
    for force in &options.forces {
        let Some(own) = briefing.view.counters.iter().find(|it| it.id == force.force) else { continue };
        let Some(quarry) = quarry(briefing, own) else { continue };
        let ships: Vec<_> = briefing.view.ships.iter().filter(|ship| ship.force == Some(own.id)).collect();
        let can_do = options.ships.iter().filter(|it| ships.iter().any(|ship| ship.id == it.ship));
        order.ships.extend(can_do.map(|ship| clear_for_action(ship, coming_range(own, quarry))));

        // Riders leave a tender that would slow them down.
        let riders: Vec<&ShipView> = ships.into_iter().filter(|ship| ship.dock.is_some()).collect();
        let g_turns = |ship: &&ShipView| ship.g.min(ship.fuel.try_into().unwrap_or(u8::MAX));
        if let Some(g_turns) = riders.iter().map(g_turns).min() {
            let detach = riders.iter().map(|ship| ship.id).collect();
            order.forces.push(ForceOrder { detach, ..steer(own, quarry, g_turns) });
        }
        order.forces.push(steer(own, quarry, force.g_turns));
    }
    order
}

/// Nothing can be fired on without a lock, so every sensor runs at full power.
fn clear_for_action(ship: &ShipOptions, range: u16) -> ShipOrder {
    ShipOrder {
        undock: ship.can_undock,
        unfolded: ship.can_fold.then_some(false),
        active: ship.active.last().copied(),
        launch: if range <= MISSILE_RANGE { ship.launch } else { 0 },
        jump: ship.can_cancel_jump.then_some(false),
        ..ShipOrder::carry_on(ship.ship)
    }
}

/// Half the G-turns go to evasion, and the rest to closing.
fn steer(own: &CounterView, quarry: &CounterView, g_turns: u8) -> ForceOrder {
    ForceOrder { intercept: Some(quarry.id), evasion: g_turns / 2, ..ForceOrder::coast(own.id) }
}
