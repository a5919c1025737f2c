//! The whole space of a turn's orders.

use serde::Serialize;
use umpire_kernel::UnitId;
use umpire_kernel::wire::ToSchema;

use super::formation::check_docking;
use super::movement::drive_limit;
use super::sensors::{check_active, check_jammer};
use crate::battle::Knowledge;
use crate::condition::Critical;
use crate::detection::{self, LockEstimate};
use crate::ship::Ship;
use crate::squadron::Force;

/// What a seat's counters and ships can be ordered to do.
#[derive(Serialize, ToSchema)]
pub(crate) struct OrderOptions {
    /// Whether G-turns can go to tracking.
    tracking: bool,
    /// The enemy counters that can be intercepted.
    contacts: Vec<UnitId>,
    pub(crate) forces: Vec<ForceOptions>,
    pub(crate) ships: Vec<ShipOptions>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ForceOptions {
    pub(crate) force: UnitId,
    /// For thrust, evasion and tracking together, with the ships that are now undocked in it.
    pub(crate) g_turns: u8,
    /// Ships that must fold an array or cancel a jump before it can spend any.
    held_by: Vec<UnitId>,
    merges_with: Vec<UnitId>,
    /// Any of these but all can be detached.
    detachable: Vec<UnitId>,
    can_withdraw: bool,
    /// The locks that it would try if everything coasted, with the modifiers that its side knows of.
    locks: Vec<LockEstimate>,
}

/// What a ship can do. One that is docked must undock in the same order to do any of it.
#[derive(Serialize, ToSchema)]
pub(crate) struct ShipOptions {
    pub(crate) ship: UnitId,
    pub(crate) can_undock: bool,
    /// The tenders that have a berth for it.
    docks_with: Vec<UnitId>,
    /// Whether it has an array that it can fold or unfold.
    pub(crate) can_fold: bool,
    /// The short ranges that its active sensor can be set to.
    #[schema(value_type = Vec<u32>)]
    pub(crate) active: Vec<u8>,
    can_jam: bool,
    /// The most missiles that it can launch.
    pub(crate) launch: u8,
    can_jump: bool,
    pub(crate) can_cancel_jump: bool,
    repair_parties: u8,
    repairable: Vec<Critical>,
}

impl OrderOptions {
    pub(super) fn of(known: Knowledge<'_>) -> Self {
        let Knowledge { own, seat, .. } = known;
        Self {
            tracking: known.rules.tracking,
            contacts: known.contacts().map(|counter| counter.id).collect(),
            forces: own.forces_of(seat).map(|force| ForceOptions::of(known, force)).collect(),
            ships: own.ships_of(seat).map(|(_, ship)| ShipOptions::of(known, ship)).collect(),
        }
    }
}

impl ForceOptions {
    fn of(known: Knowledge<'_>, force: &Force) -> Self {
        let Knowledge { own, seat, is_surprised, .. } = known;
        let ships = || own.under_way_in(force.id);
        let alongside =
            own.forces_of(seat).filter(|other| other.id != force.id && other.track == force.track);
        Self {
            force: force.id,
            g_turns: if is_surprised { 0 } else { drive_limit(ships()) },
            held_by: ships()
                .filter(|it| it.sensors.unfolded || it.jumps_on.is_some())
                .map(|it| it.id)
                .collect(),
            merges_with: alongside.map(|other| other.id).collect(),
            detachable: ships().map(|ship| ship.id).collect(),
            can_withdraw: !is_surprised,
            locks: detection::estimates(known, own, force.id, force.track.coasted().hex),
        }
    }
}

impl ShipOptions {
    fn of(Knowledge { own, rules, is_surprised, .. }: Knowledge<'_>, ship: &Ship) -> Self {
        let is_alert = !is_surprised;
        let tenders = own.ships_in(ship.force).map(|tender| tender.id);
        let can_run = |&range: &u8| range == 0 || (is_alert && check_active(ship, range, rules).is_ok());
        Self {
            ship: ship.id,
            can_undock: ship.tender.is_some(),
            docks_with: tenders.filter(|&tender| check_docking(own, ship, tender).is_ok()).collect(),
            can_fold: is_alert && ship.design.unfolded.is_some(),
            active: (0..=ship.design.active).filter(can_run).collect(),
            can_jam: is_alert && check_jammer(ship, true).is_ok(),
            launch: if is_alert { ship.launches() } else { 0 },
            can_jump: is_alert && ship.can_jump() && ship.jumps_on.is_none(),
            can_cancel_jump: ship.jumps_on.is_some(),
            repair_parties: ship.design.repair_parties,
            repairable: ship.repairable(),
        }
    }
}
