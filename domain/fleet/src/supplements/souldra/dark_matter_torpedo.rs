//! Dark matter torpedoes (`fleet.dark-matter-torpedo`) are data, but for being hard to hit from afar.

use crate::core::seekers::Flight;
use crate::prelude::*;

pub(crate) struct DarkMatterTorpedo;

impl Supplement for DarkMatterTorpedo {
    fn is_in_play(&self, equipment: &Equipment<'_>) -> bool {
        equipment.seekers.iter().any(|kind| kind.is(Tag::DarkMatter))
    }

    fn jamming_terms(&self, battle: &Battle, aim: &Aim<'_>, _: u32, terms: &mut Vec<Modifier>) {
        // Everyone saw the tube that it came from, and every load has the tag.
        let is_dark = |flight: Flight<'_>| flight.kind.is(Tag::DarkMatter);
        if aim.true_range > 1 && Flight::of(battle, aim.target).is_some_and(is_dark) {
            let ecm = (aim.true_range - 1).cast_signed();
            terms.push(Modifier::new(rule!("fleet.dark-matter-torpedo.ecm"), "hexes to the torpedo", ecm));
        }
    }
}
