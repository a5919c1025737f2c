//! Which way one hex lies from another, exactly enough for firing arcs and for the side of a hex struck.

use super::{Direction, Hex};

/// An angle, clockwise. Even values are exact multiples of 30 degrees, and each odd value stands for
/// everything between its neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bearing(u8);

impl Bearing {
    /// The bearing of `to`, for something in `from` that faces `facing`. Dead ahead if they are one hex.
    pub fn of(to: Hex, from: Hex, facing: Direction) -> Self {
        let [q, r, _] = from.vector_to(to);
        let in_sextant = |sextant: u8| {
            let (near, far) =
                (facing.turned(sextant.into()).step(), facing.turned(i32::from(sextant) + 1).step());
            let along_near = q * i32::from(far.r) - r * i32::from(far.q);
            let along_far = r * i32::from(near.q) - q * i32::from(near.r);
            let within = if along_far == 0 { 0 } else { (2 + (along_far - along_near).signum()) as u8 };
            (along_near > 0 && along_far >= 0).then_some(Self(sextant * 4 + within))
        };
        (0..6).find_map(in_sextant).unwrap_or(Self(0))
    }

    /// Whether it lies clockwise from `from` to `to` degrees, borders included. Both are multiples of 30.
    pub fn is_within(self, from: u16, to: u16) -> bool {
        let past_start = |degrees: u16| (degrees + 360 - from) % 360;
        past_start(u16::from(self.0) * 15) <= past_start(to)
    }

    /// The side of the hex that the line crosses, from 0 ahead. Two different sides for a line along a spine.
    pub fn sides(self) -> [u8; 2] {
        [(self.0 + 1) / 4 % 6, (self.0 + 2) / 4 % 6]
    }

    /// How far it is from dead ahead, to either hand, in steps of about 15 degrees.
    pub fn off_the_bow(self) -> u8 {
        self.0.min(24 - self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bearing(q: i16, r: i16) -> Bearing {
        Bearing::of(Hex::new(q, r), Hex::new(0, 0), Direction::A)
    }

    #[test]
    fn each_neighbour_lies_across_its_own_side() {
        for (side, direction) in (0..).zip(Direction::ALL) {
            assert_eq!(Bearing::of(direction.step(), Hex::new(0, 0), Direction::A).sides(), [side, side]);
        }
    }

    #[test]
    fn a_spine_lies_between_two_sides() {
        assert_eq!(bearing(1, -2).sides(), [0, 1]);
        assert_eq!(bearing(-1, -1).sides(), [5, 0]);
        assert_eq!(bearing(1, -3).sides(), [0, 0]);
        assert_eq!(bearing(2, -3).sides(), [1, 1]);
    }

    #[test]
    fn a_border_belongs_to_both_arcs() {
        assert!(bearing(3, -3).is_within(300, 60) && bearing(3, -3).is_within(60, 120));
        assert!(!bearing(4, -3).is_within(300, 60));
    }
}
