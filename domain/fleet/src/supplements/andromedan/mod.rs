//! The Andromedans: displacement, absorber panels, satellite ships and tractor-repulsors.

pub(crate) mod displacement_device;
pub(crate) mod disruption;
pub(crate) mod power_absorber;
pub(crate) mod satellite;
pub(crate) mod tractor_repulsor;
