//! Every shot that a seat could fire, and the plans of fire that are worth offering ready-made.

use std::cmp::Reverse;

use serde::Serialize;
use umpire_kernel::UnitId;
use umpire_kernel::wire::ToSchema;

use super::{BatteryFire, FireBatteries, MountLimit, SalvoAttack, Strike, Target, Volley};
use crate::battle::Knowledge;
use crate::design::{Battery, BatteryId};
use crate::ship::Ship;
use crate::squadron::{Force, Salvo};
use crate::task::Task;

const MOST_TARGETS: usize = 8;

/// All that a seat can fire.
#[derive(Serialize, ToSchema)]
pub(crate) struct FireOptions {
    /// Whether a ship may go over its `fixed_limit`, at +1 base level for each mount.
    extra_weapons: bool,
    ships: Vec<ShipFire>,
    salvos: Vec<SalvoFire>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ShipFire {
    ship: UnitId,
    /// Absent without the switch `spinal-limit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed_limit: Option<MountLimit>,
    batteries: Vec<OpenBattery>,
}

/// A battery that has something to fire at.
#[derive(Serialize, ToSchema)]
pub(crate) struct OpenBattery {
    battery: BatteryId,
    fixed: bool,
    mounts: u8,
    /// The most at one target.
    bear: u8,
    targets: Vec<OpenTarget>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct SalvoFire {
    salvo: UnitId,
    targets: Vec<OpenTarget>,
}

/// What one mount or missile can do to one target.
#[derive(Serialize, ToSchema)]
pub(crate) struct OpenTarget {
    target: UnitId,
    /// Of one hit.
    strength: u8,
    task: Task,
    #[serde(skip)]
    is_salvo: bool,
}

impl OpenTarget {
    fn worth(&self) -> u32 {
        u32::from(self.task.percent) * u32::from(self.strength)
    }
}

/// What a plan of fire is after.
#[derive(Clone, Copy, PartialEq)]
enum Priority {
    /// The most damage, with each ship's fixed mounts on one target.
    Best,
    /// The same, with this target before all others.
    At(UnitId),
    /// The same, with salvos before ships.
    Defence,
    /// Fixed mounts at as many targets as the limit allows, and this many mounts more.
    Spread(u8),
}

impl Priority {
    /// The targets that can be hit, the likeliest first.
    fn rank(self, targets: &[OpenTarget]) -> Vec<&OpenTarget> {
        let is_favoured =
            |it: &OpenTarget| self == Self::At(it.target) || (self == Self::Defence) == it.is_salvo;
        let mut ranked: Vec<_> = targets.iter().filter(|it| it.worth() > 0).collect();
        ranked.sort_by_key(|it| Reverse((self == Self::At(it.target), is_favoured(it), it.worth())));
        ranked
    }
}

impl ShipFire {
    fn of(known: Knowledge<'_>, force: &Force, ship: &Ship, targets: &[Target]) -> Self {
        let open = |(battery, mounts): (&Battery, u8)| {
            let volleys = targets.iter().filter_map(|target| target.aim(known, force, ship, battery, 0).ok());
            let open = |Volley { target, strength, task, .. }| OpenTarget {
                target: target.id,
                strength,
                task,
                is_salvo: target.is_salvo(),
            };
            let (fixed, bear, targets) = (battery.is_fixed(), battery.bear, volleys.map(open).collect());
            OpenBattery { battery: battery.id, fixed, mounts, bear, targets }
        };
        let batteries =
            ship.batteries().into_iter().map(open).filter(|it| it.mounts > 0 && !it.targets.is_empty());
        Self {
            ship: ship.id,
            fixed_limit: MountLimit::of(known.rules, force, ship),
            batteries: batteries.collect(),
        }
    }

    fn plan(&self, priority: Priority) -> Vec<BatteryFire> {
        let (mut shots, mut heading) = (Vec::new(), None);
        let mut fixed_left = match (priority, &self.fixed_limit) {
            (Priority::Spread(extra), Some(limit)) => limit.allowed.saturating_add(extra),
            _ => u8::MAX,
        };
        for OpenBattery { battery, fixed, mounts, bear, targets } in &self.batteries {
            let mut ranked = priority.rank(targets);
            if *fixed && matches!(priority, Priority::Spread(_)) {
                let turn = shots.len().checked_rem(ranked.len()).unwrap_or(0);
                ranked.rotate_left(turn);
            } else if *fixed && self.fixed_limit.is_some() {
                heading = heading.or(ranked.first().map(|it| it.target));
                ranked.retain(|it| Some(it.target) == heading);
            }
            let mut left = if *fixed { fixed_left.min(*mounts) } else { *mounts };
            for &OpenTarget { target, .. } in ranked {
                let mounts = left.min(*bear);
                left -= mounts;
                fixed_left -= if *fixed { mounts } else { 0 };
                shots.extend((mounts > 0).then_some(BatteryFire {
                    ship: self.ship,
                    battery: *battery,
                    mounts,
                    target,
                }));
            }
        }
        shots
    }
}

impl SalvoFire {
    fn of(known: Knowledge<'_>, salvo: &Salvo, targets: &[Target]) -> Self {
        let strikes = targets.iter().filter_map(|&target| Strike::of(known, salvo, target).ok());
        let open = |Strike { target, task, .. }| OpenTarget {
            target: target.id,
            strength: salvo.damage,
            task,
            is_salvo: false,
        };
        Self { salvo: salvo.id, targets: strikes.map(open).collect() }
    }

    fn plan(&self, priority: Priority) -> Option<SalvoAttack> {
        priority
            .rank(&self.targets)
            .first()
            .map(|best| SalvoAttack { salvo: self.salvo, target: best.target })
    }
}

pub(super) fn offer(known: Knowledge<'_>) -> (Vec<(&'static str, FireBatteries)>, FireOptions) {
    let (Knowledge { own, seat, rules, .. }, targets) = (known, Target::all(known));
    let able = own.ships_of(seat).filter(|(_, ship)| ship.is_under_way() && ship.has_power());
    let ships = able.map(|(force, ship)| ShipFire::of(known, force, ship, &targets));
    let salvos = own.salvos_of(seat).map(|salvo| SalvoFire::of(known, salvo, &targets));
    let options = FireOptions {
        extra_weapons: rules.extra_weapons,
        ships: ships.filter(|ship| !ship.batteries.is_empty()).collect(),
        salvos: salvos.filter(|salvo| !salvo.targets.is_empty()).collect(),
    };

    let mut priorities =
        vec![("best", Priority::Best), ("anti_missile", Priority::Defence), ("spread", Priority::Spread(0))];
    priorities.extend(rules.extra_weapons.then_some(("spread", Priority::Spread(1))));
    priorities.extend(
        targets
            .iter()
            .filter(|it| !it.is_salvo())
            .take(MOST_TARGETS)
            .map(|it| ("target", Priority::At(it.id))),
    );
    let plan = |priority| FireBatteries {
        shots: options.ships.iter().flat_map(|ship| ship.plan(priority)).collect(),
        attacks: options.salvos.iter().filter_map(|salvo| salvo.plan(priority)).collect(),
    };
    (priorities.into_iter().map(|(group, priority)| (group, plan(priority))).collect(), options)
}
