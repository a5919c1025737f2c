//! The Flivvers: hoverwarp and hyperdrones.

pub(crate) mod hoverwarp;
pub(crate) mod hyperdrone;
