//! Straight lines between hex centres.

use super::Hex;

/// A hex's corners, in thirds of a hex from its centre.
const CORNERS: [(i64, i64); 6] = [(1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2), (2, -1)];

impl Hex {
    /// The hexes that a line from this centre to `other`'s passes through, without its ends.
    ///
    /// A line that runs along an edge belongs to neither hex there, so it is traced once on each side.
    /// Otherwise the two lists are the same. A hex that it touches only at a corner is in neither.
    pub(crate) fn between(self, other: Self) -> [Vec<Self>; 2] {
        let [along_q, along_r, _] = self.vector_to(other).map(i64::from);
        let [mut left, mut right] = [Vec::new(), Vec::new()];
        for hex in self.on_the_way_to(other) {
            let [q, r, _] = self.vector_to(hex).map(i64::from);
            let sides = CORNERS.map(|(dq, dr)| (along_q * (3 * r + dr) - along_r * (3 * q + dq)).signum());
            let runs_along_edge = sides.iter().filter(|&&side| side == 0).count() == 2;
            if sides.contains(&-1) && (runs_along_edge || sides.contains(&1)) {
                left.push(hex);
            }
            if sides.contains(&1) && (runs_along_edge || sides.contains(&-1)) {
                right.push(hex);
            }
        }
        [left, right]
    }

    /// The hexes of every shortest path to `other`, without its ends.
    fn on_the_way_to(self, other: Self) -> impl Iterator<Item = Self> {
        let span = |a: i16, b: i16| a.min(b)..=a.max(b);
        span(self.q, other.q)
            .flat_map(move |q| span(self.r, other.r).map(move |r| Self::new(q, r)))
            .filter(move |&hex| hex != self && hex != other)
            .filter(move |&hex| self.distance(hex) + hex.distance(other) == self.distance(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORIGIN: Hex = Hex::new(0, 0);

    #[test]
    fn a_line_along_a_row_crosses_that_row() {
        let row = vec![Hex::new(1, 0), Hex::new(2, 0)];
        assert_eq!(ORIGIN.between(Hex::new(3, 0)), [row.clone(), row]);
    }

    #[test]
    fn a_line_along_an_edge_is_traced_on_each_side() {
        assert_eq!(ORIGIN.between(Hex::new(1, 1)), [[Hex::new(1, 0)], [Hex::new(0, 1)]]);
    }

    #[test]
    fn a_clipped_hex_counts_and_a_touched_corner_does_not() {
        let [clipping, _] = ORIGIN.between(Hex::new(3, 1));
        assert_eq!(clipping, [Hex::new(1, 0), Hex::new(1, 1), Hex::new(2, 0), Hex::new(2, 1)]);
        // This one goes through the corners at (4/3, 1/3) and (8/3, 2/3).
        let touching = vec![Hex::new(1, 0), Hex::new(2, 0), Hex::new(2, 1), Hex::new(3, 1)];
        assert_eq!(ORIGIN.between(Hex::new(4, 1)), [touching.clone(), touching]);
    }

    #[test]
    fn a_line_is_the_same_from_either_end() {
        for (q, r) in (-6..=6).flat_map(|q| (-6..=6).map(move |r| (q, r))) {
            let [left, right] = ORIGIN.between(Hex::new(q, r));
            assert_eq!(Hex::new(q, r).between(ORIGIN), [right, left]);
        }
    }
}
