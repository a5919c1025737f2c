//! How a seat may deploy, and a ready-made way to put its ships in each of its counters.

use serde::Serialize;
use strum::VariantArray;
use umpire_kernel::hex::{Direction, Hex};
use umpire_kernel::wire::ToSchema;
use umpire_kernel::{Menu, UnitId};

use super::{DeployTaskForces, Placement, dummies};
use crate::battle::Knowledge;
use crate::charts::Size;
use crate::squadron::Force;
use crate::vector::Vector;
use crate::{Battle, Options};

const MOST_SHUFFLES: usize = 6;

/// How a seat may deploy.
#[derive(Serialize, ToSchema)]
pub(crate) struct DeploymentOptions {
    /// How far each counter may be from its group's hex.
    spread: u8,
    /// How many of the seat's counters must end up with no ship.
    dummies: usize,
    sizes: Vec<Size>,
    groups: Vec<StartingGroup>,
}

/// Counters that start together, and the ships that may be shared out among them.
#[derive(Serialize, ToSchema)]
pub(crate) struct StartingGroup {
    hex: Hex,
    forces: Vec<UnitId>,
    ships: Vec<UnitId>,
}

/// A seat's counters, by the hex and velocity that they start at.
fn groups<'a>(Knowledge { own, seat, .. }: Knowledge<'a>) -> Vec<Vec<&'a Force>> {
    let mut groups: Vec<Vec<&Force>> = Vec::new();
    for force in own.forces_of(seat) {
        match groups.iter_mut().find(|group| group[0].track == force.track) {
            Some(group) => group.push(force),
            None => groups.push(vec![force]),
        }
    }
    groups
}

/// Fans each group out, and hands each counter what the one `shift` places on would have held.
fn shuffled(known: Knowledge<'_>, shift: usize) -> DeployTaskForces {
    let mut forces = Vec::new();
    for group in groups(known) {
        let contents = group.iter().cycle().skip(shift);
        for ((force, held), direction) in group.iter().zip(contents).zip(Direction::ALL.iter().cycle()) {
            let step = Vector::between(Hex::default(), direction.step());
            forces.push(Placement {
                force: force.id,
                hex: Some(force.track.hex + step * known.spread.into()),
                ships: known.own.under_way_in(held.id).map(|ship| ship.id).collect(),
                size: held.dummy,
            });
        }
    }
    DeployTaskForces { forces }
}

pub(super) fn offer(known: Knowledge<'_>) -> Menu<DeployTaskForces, Battle> {
    let groups = groups(known);
    let shuffles = groups.iter().map(Vec::len).max().unwrap_or(0).min(MOST_SHUFFLES);
    let describe = |group: &Vec<&Force>| StartingGroup {
        hex: group[0].track.hex,
        forces: group.iter().map(|force| force.id).collect(),
        ships: group.iter().flat_map(|it| known.own.under_way_in(it.id)).map(|ship| ship.id).collect(),
    };
    let options = DeploymentOptions {
        spread: known.spread,
        dummies: dummies(known.own, known.seat),
        sizes: Size::VARIANTS.to_vec(),
        groups: groups.iter().map(describe).collect(),
    };
    Menu {
        choices: (0..shuffles).map(|shift| ("spread", shuffled(known, shift))).collect(),
        options: Some(Options::DeployTaskForces(options)),
    }
}
