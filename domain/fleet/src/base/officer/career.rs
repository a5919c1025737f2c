//! Legendary officers in a campaign (`campaign.passengers`).

use serde_json::{Value, json};
use umpire_kernel::Goods;

use super::{Appointment, Health, Role};
use crate::prelude::*;
use crate::veteran::{MusteredShip, Veteran};

/// Each role's id in a market, its price, and the post that it would choose.
const TERMS: [(Role, &str, u32, BoxKind); 6] = [
    (Role::Captain, "legendary-captain", 25, BoxKind::Bridge),
    (Role::Engineer, "legendary-engineer", 15, BoxKind::Impulse),
    (Role::MarineMajor, "legendary-marine-major", 8, BoxKind::Transporter),
    (Role::GroundForces, "legendary-ground-forces-officer", 8, BoxKind::Transporter),
    (Role::Doctor, "legendary-doctor", 6, BoxKind::Lab),
    (Role::Ace, "legendary-ace", 6, BoxKind::Shuttle),
];

fn role_and_post(passenger: &Veteran) -> Option<(Role, BoxKind)> {
    TERMS.iter().find(|(_, id, ..)| *id == passenger.kind).map(|&(role, .., post)| (role, post))
}

/// On a ship with no box left to serve in, an officer is only carried.
fn appointment(ship: &MusteredShip<'_>, passenger: &Veteran) -> Option<Appointment> {
    let (role, usual) = role_and_post(passenger)?;
    let mut posts = [usual].into_iter().chain(BoxKind::CONTROL).chain(ship.design.boxes.keys().copied());
    let post = posts.find(|&post| post.is_interior() && ship.count(post) > 0)?;
    Some(Appointment { ship: ship.veteran.id, role, post, job: None })
}

pub(crate) fn passengers() -> Vec<Goods> {
    let goods = |(role, id, price, _): (Role, &str, u32, BoxKind)| Goods {
        id: id.to_owned(),
        name: format!("Legendary {role}"),
        price,
        class: "officer".to_owned(),
        repairs: false,
    };
    TERMS.map(goods).into()
}

pub(crate) fn muster(ships: &[MusteredShip<'_>], systems: &mut Value) {
    let all = ships.iter().flat_map(|ship| ship.passengers.iter().filter_map(|one| appointment(ship, one)));
    systems["officer"] = json!(all.collect::<Vec<_>>());
}

pub(crate) fn has_lost(battle: &Battle, side: SideId, passenger: &Veteran) -> bool {
    let Some((role, _)) = role_and_post(passenger) else { return false };
    let ship = passenger.aboard.and_then(|id| battle.survivor(id)).filter(|ship| ship.side == side);
    ship.is_none_or(|ship| {
        ship.systems.officer.iter().any(|one| (one.role, one.health) == (role, Health::Killed))
    })
}
