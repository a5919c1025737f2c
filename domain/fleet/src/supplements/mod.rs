//! The supplementary systems, by the people who use them, and Power Armor.

pub(crate) mod andromedan;
pub(crate) mod carnivon;
pub(crate) mod flivver;
pub(crate) mod frax;
pub(crate) mod jindarian;
pub(crate) mod nicozian;
pub(crate) mod paravian;
pub(crate) mod power_armor;
pub(crate) mod souldra;
pub(crate) mod vudar;
