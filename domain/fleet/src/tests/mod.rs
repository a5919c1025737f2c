//! Tests of how the crate is put together. Its rules are tested by cases.

pub(crate) mod in_play;
mod layers;
