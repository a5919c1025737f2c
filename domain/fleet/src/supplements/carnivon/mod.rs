//! The Carnivons. Their disruptor cannon is only data.

pub(crate) mod death_bolt;
pub(crate) mod heel_nipper;
