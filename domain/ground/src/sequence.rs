//! The sequence of play for one turn.

use umpire_kernel::Stage;

use super::{
    Battle, damage_control, energy, environment, fire, hand_to_hand, initiative, intent, movement, posture,
    raid, shipboard, victory,
};

pub(crate) const TURN: &[Stage<Battle>] = &[
    // 1. Energy Allocation
    Stage::ask::<energy::Allocating>(),
    // 2. Declare Movement
    Stage::ask::<intent::Declaring>(),
    // 3A. Movement
    Stage::run("beaming", shipboard::beam_in),
    Stage::run("initiative", initiative::roll),
    Stage::ask::<movement::Moving>(),
    // 3B. Combat Activity
    Stage::ask::<posture::Posturing>(),
    Stage::ask::<hand_to_hand::Engaging>(),
    // 3C. Weapons Fire
    Stage::ask::<fire::Attacking>(),
    Stage::ask::<fire::Answering>(),
    Stage::run("weapons_fire", fire::resolve),
    Stage::run("raids", raid::resolve),
    // 4. Damage Control
    Stage::run("damage_control", damage_control::repair),
    Stage::run("preparation", shipboard::finish_preparing),
    Stage::run("temperature", environment::take_toll),
    Stage::run("disengagement", hand_to_hand::lapse),
    Stage::run("victory", victory::judge),
];
