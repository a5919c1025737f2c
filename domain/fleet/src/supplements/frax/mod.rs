//! The Frax. Their missile rack is only data.

pub(crate) mod anti_fighter_defense;
pub(crate) mod axion_torpedo;
pub(crate) mod catfish_drone;
