//! Ready-made orders. Each is one doctrine, followed by all of a seat's counters, dummies included.

use umpire_kernel::UnitId;

use super::formation::check_docking;
use super::movement::drive_limit;
use super::{ForceOrder, Merge, OrderTaskForces, ShipOrder};
use crate::battle::Knowledge;
use crate::plot::Counter;
use crate::ship::Ship;
use crate::squadron::Force;
use crate::vector::range;

/// How far off an enemy is still worth a salvo.
const MISSILE_REACH: u16 = 50;
/// Leaving is offered only once there has been time to meet the enemy.
const FIRST_TURN_TO_LEAVE: u32 = 4;
const MOST_TARGETS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Helm {
    Intercept,
    /// Closes with half its G-turns, and evades with the rest.
    Weave,
    Evade,
    Track,
    /// Coasts with arrays unfolded.
    Listen,
    Withdraw,
}

#[derive(Clone, Copy, PartialEq)]
enum Emissions {
    Silent,
    /// Only as strong as is needed to put the enemy at Medium range, if the rules allow a choice.
    Low,
    Full,
    Jamming,
}

#[derive(Clone, Copy)]
struct Doctrine<'a> {
    helm: Helm,
    emissions: Emissions,
    launches: bool,
    /// Whether riders leave their tender's counter.
    detaches: bool,
    /// By default, each counter's own quarry.
    target: Option<&'a Counter>,
}

pub(super) fn offer(known: Knowledge<'_>) -> Vec<(&'static str, OrderTaskForces)> {
    use Emissions::{Full, Jamming, Low, Silent};
    let doctrine =
        |helm, emissions| Doctrine { helm, emissions, launches: false, detaches: false, target: None };
    let launching = |helm, emissions| Doctrine { launches: true, ..doctrine(helm, emissions) };
    let mut doctrines = vec![
        ("intercept", doctrine(Helm::Intercept, Full)),
        ("intercept", doctrine(Helm::Intercept, Silent)),
        ("intercept", doctrine(Helm::Weave, Low)),
        ("intercept", doctrine(Helm::Weave, Jamming)),
        ("intercept", Doctrine { detaches: true, ..doctrine(Helm::Intercept, Full) }),
        ("launch", launching(Helm::Intercept, Full)),
        ("launch", launching(Helm::Evade, Low)),
        ("hold", doctrine(Helm::Evade, Full)),
        ("hold", doctrine(Helm::Listen, Silent)),
        ("hold", doctrine(Helm::Track, Full)),
    ];
    let targets = known.enemy_forces().take(MOST_TARGETS).map(Some);
    doctrines
        .extend(targets.map(|target| ("intercept", Doctrine { target, ..doctrine(Helm::Intercept, Full) })));
    if known.turn >= FIRST_TURN_TO_LEAVE {
        doctrines.push(("withdraw", doctrine(Helm::Withdraw, Silent)));
    }
    if known.is_surprised {
        doctrines.clear();
    }
    let mut orders: Vec<_> = doctrines.into_iter().map(|(group, it)| (group, it.order(known))).collect();
    orders.retain(|(group, order)| *group != "launch" || order.ships.iter().any(|ship| ship.launch > 0));
    orders.extend([("formation", regroup(known)), ("jump", jump(known)), ("jump", stay(known))]);
    orders
}

impl Doctrine<'_> {
    fn order(self, known: Knowledge<'_>) -> OrderTaskForces {
        let mut order = OrderTaskForces::default();
        for force in known.own.forces_of(known.seat) {
            let quarry = self.target.or_else(|| known.quarry(force.track.hex));
            let distance = quarry.map_or(u16::MAX, |quarry| range(force.track.hex, quarry.hex));
            let is_out = |ship: &&Ship| ship.is_under_way() || self.undocks(known, ship);
            let ships: Vec<_> = known.own.ships_in(force.id).filter(is_out).collect();
            order.ships.extend(ships.iter().map(|ship| self.ship_order(known, ship, distance)));

            let can_split = self.detaches && ships.iter().any(|ship| !ship.design.is_rider());
            let (riders, rest): (Vec<_>, Vec<_>) =
                ships.iter().partition(|it| can_split && it.design.is_rider());
            order.forces.push(self.force_order(known, force, &rest, quarry));
            if !riders.is_empty() {
                let detach = riders.iter().map(|ship| ship.id).collect();
                order.forces.push(ForceOrder { detach, ..self.force_order(known, force, &riders, quarry) });
            }
        }
        order.forces.retain(|it| *it != ForceOrder::coast(it.force));
        order.ships.retain(|it| *it != ShipOrder::carry_on(it.ship));
        order
    }

    fn undocks(self, known: Knowledge<'_>, rider: &Ship) -> bool {
        let tender = rider.tender.and_then(|tender| known.own.ship(tender));
        self.helm != Helm::Withdraw && tender.is_some_and(|tender| tender.jumps_on.is_none())
    }

    fn ship_order(self, known: Knowledge<'_>, ship: &Ship, distance: u16) -> ShipOrder {
        let (design, now) = (&ship.design, ship.sensors);
        let active = match self.emissions {
            _ if !ship.can_emit() => 0,
            Emissions::Silent => 0,
            Emissions::Low if known.rules.variable_short_range => {
                u8::try_from(distance / 2 + 1).unwrap_or(u8::MAX).min(design.active)
            }
            _ => design.active,
        };
        let jammer = self.emissions == Emissions::Jamming && design.jammer > 0 && ship.can_emit();
        let unfolded = self.helm == Helm::Listen && design.unfolded.is_some();
        ShipOrder {
            undock: ship.tender.is_some(),
            unfolded: (unfolded != now.unfolded).then_some(unfolded),
            active: (active != now.active).then_some(active),
            jammer: (jammer != now.jammer).then_some(jammer),
            launch: if self.launches && distance <= MISSILE_REACH { ship.launches() } else { 0 },
            ..ShipOrder::carry_on(ship.id)
        }
    }

    fn force_order(
        self,
        known: Knowledge<'_>,
        force: &Force,
        ships: &[&Ship],
        quarry: Option<&Counter>,
    ) -> ForceOrder {
        let coast = ForceOrder::coast(force.id);
        if ships.iter().any(|ship| ship.jumps_on.is_some()) {
            return coast;
        }
        let (g_turns, intercept) = (drive_limit(ships.iter().copied()), quarry.map(|quarry| quarry.id));
        // A dummy that outran its side's ships would give itself away, so it spends the difference on evasion.
        let fleet = known.own.ships.iter().filter(|ship| ship.is_under_way());
        let pace = if force.dummy.is_some() { g_turns.min(drive_limit(fleet)) } else { g_turns };
        match self.helm {
            Helm::Intercept => ForceOrder { intercept, evasion: g_turns - pace, ..coast },
            Helm::Weave => ForceOrder { intercept, evasion: g_turns - pace.div_ceil(2), ..coast },
            Helm::Evade => ForceOrder { evasion: g_turns, ..coast },
            Helm::Track if known.rules.tracking => ForceOrder { tracking: g_turns.min(2), ..coast },
            Helm::Track | Helm::Listen => coast,
            Helm::Withdraw => {
                let thrust = quarry.map(|quarry| force.track.flee(quarry.track(), pace)).unwrap_or_default();
                ForceOrder { thrust, withdraw: true, ..coast }
            }
        }
    }
}

/// Merges the real counters that can merge, and docks a rider with each tender that has one beside it.
fn regroup(Knowledge { own, seat, .. }: Knowledge<'_>) -> OrderTaskForces {
    let real = || own.forces_of(seat).filter(|force| force.dummy.is_none());
    let merge = |force: &Force| {
        let into = real().find(|first| first.track == force.track)?.id;
        (into != force.id).then_some(Merge { force: force.id, into })
    };
    let dock = |(force, tender): (&Force, &Ship)| {
        let rider = own.ships_in(force.id).find(|rider| check_docking(own, rider, tender.id).is_ok())?;
        Some(ShipOrder { dock: Some(tender.id), ..ShipOrder::carry_on(rider.id) })
    };
    let mut ships: Vec<_> = own.ships_of(seat).filter_map(dock).collect();
    ships.dedup_by_key(|order| order.ship);
    OrderTaskForces { merges: real().filter_map(merge).collect(), forces: Vec::new(), ships }
}

/// Every ship that has lost a third of its structure jumps, if it can.
fn jump(known: Knowledge<'_>) -> OrderTaskForces {
    let is_hurt = |ship: &Ship| ship.condition.structure_lost >= ship.design.structure.div_ceil(3);
    jump_orders(known, true, |ship| is_hurt(ship) && ship.can_jump() && ship.jumps_on.is_none())
}

fn stay(known: Knowledge<'_>) -> OrderTaskForces {
    jump_orders(known, false, |ship| ship.jumps_on.is_some())
}

fn jump_orders(known: Knowledge<'_>, jump: bool, applies: impl Fn(&Ship) -> bool) -> OrderTaskForces {
    let order = |ship: UnitId| ShipOrder { jump: Some(jump), ..ShipOrder::carry_on(ship) };
    let ships = known.own.ships_of(known.seat).filter(|(_, ship)| applies(ship));
    OrderTaskForces { ships: ships.map(|(_, ship)| order(ship.id)).collect(), ..OrderTaskForces::default() }
}
