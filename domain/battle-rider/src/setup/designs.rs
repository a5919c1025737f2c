//! Checks a player's own designs.

use std::ops::RangeInclusive;

use umpire_kernel::{Flaws, Refusal, check_id, check_name};

use super::BOUNDS;
use crate::charts::{HIGHEST_RATING, MesonChart};
use crate::design::{ShipDesign, Weapon};

const MOST_DESIGNS: usize = 40;
const MOST_BATTERIES: usize = 8;
const MOST_MOUNTS: u16 = 20;
const LONGEST_SHORT_RANGE: u16 = 60;
pub(super) const MOST_STRUCTURE: u16 = 200;

pub(super) fn check(designs: &[ShipDesign], flaws: &mut Flaws) {
    for (index, (field, design)) in
        BOUNDS.limited(designs, MOST_DESIGNS, "designs", flaws).into_iter().enumerate()
    {
        flaws.check(format!("{field}.id"), check_id(design.id, designs[..index].iter().map(|it| it.id)));
        flaws.check(format!("{field}.name"), check_name(&design.name));
        check_ratings(design, &field, flaws);
        check_batteries(design, &field, flaws);
    }
}

fn check_all<const N: usize>(numbers: [(&str, u16, RangeInclusive<u16>); N], field: &str, flaws: &mut Flaws) {
    for (name, number, limits) in numbers {
        flaws.check(format!("{field}.{name}"), BOUNDS.within(number, limits, &format!("`{name}`")));
    }
}

fn check_ratings(design: &ShipDesign, field: &str, flaws: &mut Flaws) {
    let rating = u16::from(HIGHEST_RATING);
    let ratings = [
        ("tech_level", design.tech_level.into(), 1..=30),
        ("structure", design.structure.into(), 1..=MOST_STRUCTURE),
        ("armor", design.armor.into(), 0..=rating),
        ("g", design.g.into(), 0..=12),
        ("fuel", design.fuel, 0..=2000),
        ("jump", design.jump.into(), 0..=6),
        ("active", design.active.into(), 0..=LONGEST_SHORT_RANGE),
        ("passive", design.passive.into(), 0..=LONGEST_SHORT_RANGE),
        ("jammer", design.jammer.into(), 0..=LONGEST_SHORT_RANGE),
        ("fire_control", design.fire_control.into(), 0..=20),
        ("screen", design.screen.into(), 0..=rating),
        ("sandcasters", design.sandcasters.into(), 0..=60),
        ("dampers", design.dampers.into(), 0..=60),
        ("repair_parties", design.repair_parties.into(), 0..=20),
        ("carries", design.carries.into(), 0..=20),
        ("points", design.points, 1..=10_000),
    ];
    check_all(ratings, field, flaws);
    if let Some(unfolded) = design.unfolded {
        let least = u16::from(design.passive).clamp(1, LONGEST_SHORT_RANGE);
        check_all([("unfolded", unfolded.into(), least..=LONGEST_SHORT_RANGE)], field, flaws);
    }
    if let Some(missiles) = design.missiles {
        let numbers = [
            ("launches", missiles.launches.into(), 1..=24),
            ("magazine", missiles.magazine, 1..=1000),
            ("damage", missiles.damage.into(), 2..=3),
        ];
        check_all(numbers, &format!("{field}.missiles"), flaws);
    }
}

fn check_batteries(design: &ShipDesign, field: &str, flaws: &mut Flaws) {
    let batteries = BOUNDS.limited(&design.batteries, MOST_BATTERIES, &format!("{field}.batteries"), flaws);
    for (index, (field, battery)) in batteries.into_iter().enumerate() {
        let earlier = design.batteries[..index].iter().map(|it| it.id);
        flaws.check(format!("{field}.id"), check_id(battery.id, earlier));
        let numbers = [
            ("count", battery.count.into(), 1..=MOST_MOUNTS),
            ("bear", battery.bear.into(), 1..=battery.count.max(1).into()),
            ("short_range", battery.short_range.into(), 1..=LONGEST_SHORT_RANGE),
            ("damage", battery.damage.into_iter().max().unwrap_or(0).into(), 1..=HIGHEST_RATING.into()),
            ("overpowering", battery.overpowering.into(), 0..=10),
        ];
        check_all(numbers, &field, flaws);
    }
}

/// Checks that the conversion chart has a row for the design's meson guns and screen.
pub(super) fn check_charted(design: &ShipDesign, chart: &MesonChart) -> Result<(), Refusal> {
    let guns = design.batteries.iter().filter(|battery| battery.weapon == Weapon::Meson);
    let highest = guns.flat_map(|battery| battery.damage).fold(design.screen, u8::max);
    if highest == 0 { Ok(()) } else { chart.value(highest).map(drop) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::design;

    #[test]
    fn the_standard_designs_pass_the_checks_for_a_players_own() {
        let mut flaws = Flaws::default();
        check(design::standard(), &mut flaws);
        assert_eq!(flaws.into_vec(), []);
    }
}
