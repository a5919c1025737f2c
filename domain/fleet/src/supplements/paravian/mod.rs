//! The Paravians: quantum wave torpedoes.

pub(crate) mod quantum_wave_torpedo;
