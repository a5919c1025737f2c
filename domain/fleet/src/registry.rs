//! Every subject of the ruleset, one line each.
//!
//! A line names a module, its [`System`], and which of these types the module has, in this order:
//!
//! | type | what it is | where it is kept |
//! |---|---|---|
//! | `Fitting` | its part of a design | `design.systems.<module>`, optional |
//! | `Terms` | its part of a setup, which is public | `battle.setup.systems.<module>` |
//! | `Outfit` | its part of a ship in a setup, which only [`System::prepare`] sees | `ships[n].systems.<module>` |
//! | `Shared` | public state of the whole battle | `battle.systems.<module>` |
//! | `State` | public state of each unit | `unit.systems.<module>` |
//! | `Sealed` | state of each unit that only its side sees | `unit.sealed.systems.<module>` |
//! | `Wear` | what a ship has lost of it in earlier battles, which is public | `ships[n].damage.systems.<module>` |
//! | `Carryover` | whatever else a campaign keeps for a unit | `condition.systems.<module>` |
//! | `Event`, `Secret` | enums tagged by `type` that implement [`Fold`] and [`Narrate`] | the log |
//! | `Action` | an enum tagged by `type` that implements [`Act`] and [`Narrate`] | the `actions` of an order |
//!
//! A last word, `Career`, says that its system is a [`Career`] too. Hooks are called in the order of the lines.

use crate::base::terrain::{
    self, asteroids, black_hole, gravity_wave, ion_storm, landing, nebula, planet, pulsar, radiation,
};
use crate::base::troops::{self, trooper};
use crate::base::{
    anti_drone, artillery, boarding, boarding_conversion, cloak, crew, crew_quality, crippling, deceleration,
    deck_crew, disengagement, docking, dogfight, electronic_warfare, erratic, esg, explosion, fire_control,
    fusion, hellbore, high_energy_turn, hit_and_run, mine, officer, ppd, purchase, repair, shield_cracker,
    shields, shuttle, small_targets, starbase as base, tactical, tractor, transporter, web, wild_weasel,
};
use crate::core::{clock, damage, energy, movement, policy, relocation, seekers, unit, victory, weapons};
use crate::plan;
use crate::prelude::*;
use crate::supplements::andromedan::{
    displacement_device, disruption, power_absorber, satellite, tractor_repulsor,
};
use crate::supplements::carnivon::{death_bolt, heel_nipper};
use crate::supplements::flivver::{hoverwarp, hyperdrone};
use crate::supplements::frax::{anti_fighter_defense, axion_torpedo, catfish_drone};
use crate::supplements::jindarian::rail_gun;
use crate::supplements::nicozian::{collapsium_armor, nicozian_missile, skipwarp, space_auger};
use crate::supplements::paravian::quantum_wave_torpedo;
use crate::supplements::power_armor::{
    self, airlock, assault, beaming, descent, hiding, homecoming, packs, pilots, reloading, space,
};
use crate::supplements::souldra::{
    dark_matter, dark_matter_bomb, dark_matter_torpedo, phase_device, shard, soul_shield, vampirism,
};
use crate::supplements::vudar::{ion_pulse_generator, ion_storm_generator};
use crate::veteran::Career;

/// Declares a struct with one field for each subject that has such a part.
macro_rules! slots {
    ($(#[$meta:meta])* $name:ident { $($module:ident: $part:ty,)* }) => {
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub(crate) struct $name {$(
            #[serde(default, skip_serializing_if = "is_default")]
            #[schema(inline)]
            pub(crate) $module: $part,
        )*}
    };
}

// A word such as `State` binds nothing, so each is followed by a token that is never given. Repeating on
// that token is what lets the expansion depend on whether the word was there.
macro_rules! registry {
    ($($module:ident::$system:ident [
        $(Fitting $(@$fitting:tt)?)? $(Terms $(@$terms:tt)?)? $(Outfit $(@$outfit:tt)?)?
        $(Shared $(@$shared:tt)?)? $(State $(@$state:tt)?)? $(Sealed $(@$sealed:tt)?)?
        $(Wear $(@$wear:tt)?)? $(Carryover $(@$keepsake:tt)?)?
        $(Event $(@$event:tt)?)? $(Secret $(@$secret:tt)?)? $(Action $(@$action:tt)?)? $(Career $(@$career:tt)?)?
    ],)+) => {
        pub(crate) const SYSTEMS: &[&dyn System] = &[$(&$module::$system),+];
        pub(crate) const CAREERS: &[&dyn Career] = &[$($(&$module::$system, $($career)?)?)+];

        /// Asks each system in turn until one answers. Given an inlined closure, each call is direct and the
        /// hooks that do nothing cost nothing, which matters to those that a prompt asks of every shot.
        #[inline(always)]
        pub(crate) fn first_answer<T>(mut ask: impl FnMut(&dyn System) -> Option<T>) -> Option<T> {
            $(if let Some(answer) = ask(&$module::$system) {
                return Some(answer);
            })+
            None
        }

        slots!(/** What a design says of special systems. */ Fittings { $($($module: Option<$module::Fitting>, $($fitting)?)?)+ });
        slots!(/** What a setup says of special systems. */ SetupTerms { $($($module: $module::Terms, $($terms)?)?)+ });
        slots!(/** What one ship brings for special systems. */ Outfits { $($($module: $module::Outfit, $($outfit)?)?)+ });
        slots!(/** What each subject knows of the whole battle. */ SharedStates { $($($module: $module::Shared, $($shared)?)?)+ });
        slots!(/** What each subject shows everyone of a unit. */ UnitStates { $($($module: $module::State, $($state)?)?)+ });
        slots!(/** What each subject shows only the unit's side. */ SealedStates { $($($module: $module::Sealed, $($sealed)?)?)+ });
        slots!(/** What a ship has lost of each subject. */ Wear { $($($module: $module::Wear, $($wear)?)?)+ });
        slots!(/** What each subject keeps for a unit between battles. */ #[schema(as = Keepsakes)] Carryovers { $($($module: $module::Carryover, $($keepsake)?)?)+ });

        subjects!(pub enum Event { $($($system($module::Event), $($event)?)?)+ });
        subjects!(pub enum Secret { $($($system($module::Secret), $($secret)?)?)+ });
        subjects!(pub(crate) enum Action { $($($system($module::Action), $($action)?)?)+ });

        impl Fold for Event {
            fn fold(&self, battle: &mut Battle) {
                match self { $($(Self::$system(event) => event.fold(battle), $($event)?)?)+ }
            }
        }

        impl Fold for Secret {
            fn fold(&self, battle: &mut Battle) {
                match self { $($(Self::$system(secret) => secret.fold(battle), $($secret)?)?)+ }
            }
        }

        impl Action {
            pub(crate) fn act(&self) -> &dyn Act {
                match self { $($(Self::$system(action) => action, $($action)?)?)+ }
            }
        }
    };
}

registry! {
    // The core.
    clock::Clock [Event],
    unit::Units [Event],
    policy::Policies [Event Secret],
    plan::Plans [Secret],
    energy::Power [Secret],
    movement::Movement [Event],
    weapons::Weapons [Event Secret],
    // Bases rotate before seekers strike.
    base::Bases [Fitting State Event Action Career],
    seekers::Seekers [Event Secret Action],
    damage::Damage [Event],
    victory::Victory [State Event],

    // The base game's systems.
    fire_control::FireControl [State Event Action],
    electronic_warfare::ElectronicWarfare [State Event Action],
    small_targets::SmallTargets [],
    high_energy_turn::HighEnergyTurn [State Event Action],
    tactical::Tactical [State Event Action],
    deceleration::Deceleration [State Event Action],
    erratic::Erratic [State Event Action],
    crew::Crew [Terms State Wear Event Career],
    hyperdrone::Hyperdrone [State Event Action],
    explosion::Explosion [State Event Action],
    repair::Repair [State Sealed Event Secret Action],
    crippling::Condition [Event],
    disengagement::Disengagement [State Event Action],

    // Terrain.
    terrain::Terrain [Terms Shared Event],
    planet::Planets [Event],
    landing::Landing [State Event Action],
    black_hole::BlackHoles [],
    gravity_wave::GravityWaves [State Event],
    asteroids::Asteroids [Event],
    radiation::Radiation [Event],
    ion_storm::IonStorm [Shared Event],
    pulsar::Pulsars [Event],
    esg::Esg [State Sealed Event Secret Action],
    web::Web [Terms Shared State Event Action],

    // Further systems.
    skipwarp::Skipwarp [Fitting State Event Action],
    tractor::Tractors [State Sealed Event Secret Action],
    docking::Docking [State Event Action],
    shuttle::Shuttles [Fitting Outfit State Sealed Wear Event Secret Action Career],
    deck_crew::DeckCrews [Sealed Event Secret Action],
    dogfight::Dogfights [State Event Action],
    wild_weasel::WildWeasels [State Event Action],
    mine::Mines [Fitting Terms Outfit Shared State Sealed Carryover Event Secret Action Career],
    nicozian_missile::NicozianMissile [State Event],
    collapsium_armor::CollapsiumArmor [Fitting State Wear Event Career],
    space_auger::SpaceAuger [Event],
    hoverwarp::Hoverwarp [Fitting State Event Action],
    ion_pulse_generator::IonPulseGenerator [State Sealed Event Secret Action],
    ion_storm_generator::IonStormGenerator [State Event Action],
    fusion::Fusion [],
    ppd::Ppd [],
    cloak::Cloak [Fitting Terms State Event Action],
    troops::Troops [Terms Shared State Wear Event Career],
    trooper::Troopers [State],

    // Power Armor. Suits join the troops before those fight, and are mended before officers change jobs.
    power_armor::PowerArmor [Fitting Terms Outfit State Sealed Carryover Event Secret Career],
    space::SuitsInSpace [Event Action],
    hiding::HiddenSuits [Action],
    airlock::SuitAirlocks [Event Action],
    beaming::SuitBeaming [Event Action],
    assault::SuitAssaults [Event Action],
    descent::SuitDescents [Event Action],
    packs::SuitPacks [Event Action],
    reloading::SuitReloading [Event Action],
    pilots::SuitPilots [Event Action],
    homecoming::SuitHomecoming [Event],

    // Transporters, and what troops do.
    transporter::Transporter [State Event Action],
    artillery::Artillery [Fitting State Wear Event Action Career],
    boarding::Boarding [Terms State Sealed Event Secret Action],
    boarding_conversion::BoardingConversion [Terms Event],
    hit_and_run::HitAndRun [State Sealed Event Secret Action],
    officer::Officers [Terms State Event Action Career],
    crew_quality::CrewQuality [Terms State Carryover Event Career],
    purchase::Purchase [Terms State Carryover Event Secret Career],

    // The Souldra and the Andromedans. A clinging shard overrules whatever else guards its facing.
    relocation::Relocation [Event],
    disruption::Disruption [State Event],
    vampirism::Vampirism [State Event Action],
    soul_shield::SoulShield [Fitting State Wear Event Action Career],
    dark_matter::DarkMatter [Event],
    dark_matter_bomb::DarkMatterBomb [Sealed Secret],
    dark_matter_torpedo::DarkMatterTorpedo [],
    phase_device::PhaseDevice [Fitting State Sealed Event Secret Action],
    shard::Shards [Event],
    displacement_device::DisplacementDevice [State Event Action],
    power_absorber::PowerAbsorber [Fitting State Wear Event Action Career],
    satellite::Satellite [Fitting Terms State Event Action Career],
    tractor_repulsor::TractorRepulsor [State Event Secret Action],
    // The Jindarians, Paravians, Carnivons and Frax. These follow the cloak, which may blunt a hit or add
    // to a range.
    rail_gun::RailGun [State Event Action],
    quantum_wave_torpedo::QuantumWaveTorpedo [],
    death_bolt::DeathBolt [Outfit State Sealed Event Secret Action],
    heel_nipper::HeelNipper [State Event],
    anti_fighter_defense::AntiFighterDefense [],
    axion_torpedo::AxionTorpedo [Event],
    catfish_drone::CatfishDrone [Event Action],

    // These come last, so that any other defence, or any immunity, is heard first.
    anti_drone::AntiDrone [Event],
    hellbore::Hellbore [],
    shield_cracker::ShieldCracker [],
    shields::Shields [State Sealed Event Secret Action],

    // This cuts down the shields' energy lines, so it follows them.
    nebula::Nebula [Event],
}
