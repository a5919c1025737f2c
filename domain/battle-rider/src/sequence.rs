//! The sequence of play.

use umpire_kernel::Stage;

use super::{Battle, departure, deployment, detection, fire, missiles, orders, repair, surprise, victory};

pub(crate) const PRELUDE: &[Stage<Battle>] = &[Stage::ask::<deployment::Deploying>()];

pub(crate) const TURN: &[Stage<Battle>] = &[
    // 1. Orders, and 2. Ship movement
    Stage::ask::<orders::Ordering>(),
    // 3. Missile orders and movement
    Stage::ask::<missiles::Guiding>(),
    // 4. Detection
    Stage::run("detection", detection::sweep),
    // 5. Fire orders, and 6. Combat
    Stage::ask::<fire::Firing>(),
    // 7. Damage control
    Stage::run("damage_control", repair::work),
    // 8. End
    Stage::run("departures", departure::leave),
    Stage::run("surprise", surprise::wear_off),
    Stage::run("victory", victory::judge),
];
