//! The supplementary systems, by the people who use them, and Power Armor.
//!
//! A supplement may use anything in `core` and `base`. Those reach it only through [`Supplement`].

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

use crate::core::in_play::Point;
use crate::prelude::*;

/// Every supplement that has behaviour, and the point in the base game's lists before which it comes. Those
/// with the same point are called in this order.
pub(crate) const ALL: &[(Point, &dyn Supplement)] = &[
    (Point::Explosions, &flivver::hyperdrone::Hyperdrone),
    (Point::Towing, &nicozian::skipwarp::Skipwarp),
    (Point::Cloaks, &nicozian::nicozian_missile::NicozianMissile),
    (Point::Cloaks, &nicozian::collapsium_armor::CollapsiumArmor),
    // An auger doubles what has passed every kind of armour.
    (Point::Cloaks, &nicozian::space_auger::SpaceAuger),
    (Point::Cloaks, &flivver::hoverwarp::Hoverwarp),
    (Point::Cloaks, &vudar::ion_pulse_generator::IonPulseGenerator),
    (Point::Cloaks, &vudar::ion_storm_generator::IonStormGenerator),
    (Point::Boarding, &power_armor::PowerArmor),
    // A clinging shard overrules whatever else guards its facing.
    (Point::End, &souldra::vampirism::Vampirism),
    (Point::End, &souldra::soul_shield::SoulShield),
    (Point::End, &souldra::dark_matter::DarkMatter),
    (Point::End, &souldra::dark_matter_bomb::DarkMatterBomb),
    (Point::End, &souldra::dark_matter_torpedo::DarkMatterTorpedo),
    (Point::End, &souldra::phase_device::PhaseDevice),
    (Point::End, &souldra::shard::Shards),
    (Point::End, &andromedan::displacement_device::DisplacementDevice),
    (Point::End, &andromedan::power_absorber::PowerAbsorber),
    (Point::End, &andromedan::satellite::Satellite),
    (Point::End, &andromedan::tractor_repulsor::TractorRepulsor),
    (Point::End, &jindarian::rail_gun::RailGun),
    (Point::End, &paravian::quantum_wave_torpedo::QuantumWaveTorpedo),
    (Point::End, &carnivon::death_bolt::DeathBolt),
    (Point::End, &carnivon::heel_nipper::HeelNipper),
    (Point::End, &frax::anti_fighter_defense::AntiFighterDefense),
    (Point::End, &frax::axion_torpedo::AxionTorpedo),
    (Point::End, &frax::catfish_drone::CatfishDrone),
];
