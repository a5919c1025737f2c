//! The Vudar. Their ion cannon is only data.

pub(crate) mod ion_pulse_generator;
pub(crate) mod ion_storm_generator;
