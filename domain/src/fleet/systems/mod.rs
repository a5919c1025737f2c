//! The subjects that the core does not need to name. Each has a line in the registry.

pub(crate) mod anti_drone;
pub(crate) mod cloak;
pub(crate) mod condition;
pub(crate) mod crew;
pub(crate) mod deceleration;
pub(crate) mod deck_crew;
pub(crate) mod disengagement;
pub(crate) mod docking;
pub(crate) mod dogfight;
pub(crate) mod electronic_warfare;
pub(crate) mod erratic;
pub(crate) mod explosion;
pub(crate) mod fire_control;
pub(crate) mod fusion;
pub(crate) mod hellbore;
pub(crate) mod high_energy_turn;
pub(crate) mod ppd;
pub(crate) mod repair;
pub(crate) mod shield_cracker;
pub(crate) mod shields;
pub(crate) mod shuttle;
pub(crate) mod small_targets;
pub(crate) mod tactical;
pub(crate) mod terrain;
pub(crate) mod tractor;
pub(crate) mod wild_weasel;
