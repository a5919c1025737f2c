//! Quantum wave torpedoes (`fleet.quantum-wave-torpedo`): their own ECM, and a splash that phasers can
//! strip away. The warheads in the data include the splash.

use crate::base::ppd;
use crate::core::seekers::Flight;
use crate::prelude::*;

const ECM: i32 = 3;
/// What strikes each of the two shields beside the facing one.
const SPLASH: u32 = 1;
/// The damage that strips the splash away.
const STRIPPED_BY: u32 = 6;
const EARLY_STRIPPED_BY: u32 = 4;

fn is_stripped(flight: Flight<'_>) -> bool {
    flight.unit.damage >= if flight.kind.is(Tag::EarlyYears) { EARLY_STRIPPED_BY } else { STRIPPED_BY }
}

pub(crate) struct QuantumWaveTorpedo;

impl Supplement for QuantumWaveTorpedo {
    fn is_in_play(&self, equipment: &Equipment<'_>) -> bool {
        equipment.has(Tag::QuantumWave)
    }

    fn jamming_terms(&self, battle: &Battle, aim: &Aim<'_>, _: u32, terms: &mut Vec<Modifier>) {
        // This tells nothing sealed: the launcher and the year are public, and either load has the same ECM.
        if Flight::of(battle, aim.target)
            .is_some_and(|Flight { kind, .. }| kind.is(Tag::QuantumWave) && !kind.is(Tag::EarlyYears))
        {
            terms.push(Modifier::new(rule!("fleet.quantum-wave-torpedo.ecm"), "the torpedo's own ECM", ECM));
        }
    }

    fn warhead(&self, flight: Flight<'_>, warhead: u32) -> u32 {
        let loses_splash = flight.kind.is(Tag::QuantumWave) && is_stripped(flight) && warhead > 2 * SPLASH;
        if loses_splash { warhead - 2 * SPLASH } else { warhead }
    }

    fn seeker_hit(&self, flight: Flight<'_>, hit: &mut Hit, others: &mut Vec<Hit>) {
        let is_ship = flight.target.is_some_and(|target| target.ship.is_some());
        if flight.kind.is(Tag::QuantumWave) && is_ship && !is_stripped(flight) && hit.damage > 2 * SPLASH {
            others.extend(ppd::splash(hit, &rule!("fleet.quantum-wave-torpedo.splash"), [SPLASH; 2]));
        }
    }
}
