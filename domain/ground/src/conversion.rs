//! Boarding parties as soldiers, and back (`ground.boarding-conversion`).

use super::design::FULL_STRENGTH;
use super::shipboard::UNITS_PER_MEGABOX;

const PARTIES_IN_A_MEGABOX: u32 = 10;
const SOLDIERS_IN_A_PARTY: u32 = (UNITS_PER_MEGABOX * FULL_STRENGTH) as u32 / PARTIES_IN_A_MEGABOX;

/// The soldiers in so many boarding parties.
pub const fn soldiers_in(parties: u32) -> u32 {
    parties.saturating_mul(SOLDIERS_IN_A_PARTY)
}

/// The boarding parties that so many soldiers form. Half of one is enough to make a whole.
pub const fn parties_from(soldiers: u32) -> u32 {
    soldiers.saturating_add(SOLDIERS_IN_A_PARTY / 2) / SOLDIERS_IN_A_PARTY
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_party_is_four_soldiers_and_two_are_enough_to_form_one() {
        assert_eq!([0, 1, 5, 10].map(soldiers_in), [0, 4, 20, 40]);
        assert_eq!([0, 1, 2, 5, 6, 17, 18, 20].map(parties_from), [0, 0, 1, 1, 2, 4, 5, 5]);
    }
}
