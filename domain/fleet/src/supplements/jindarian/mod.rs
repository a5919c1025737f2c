//! The Jindarians: rail guns.

pub(crate) mod rail_gun;
