//! Straight lines between hex centres.

use super::Hex;

/// A hex's corners, in thirds of a hex from its centre.
const CORNERS: [(i64, i64); 6] = [(1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2), (2, -1)];

impl Hex {
    /// The hexes that a line from this centre to `other`'s passes through, without its ends.
    ///
    /// A line that runs along an edge belongs to neither hex there, so it is traced once on each side.
    /// Otherwise the two lists are the same. A hex that it touches only at a corner is in neither.
    pub fn between(self, other: Self) -> [Vec<Self>; 2] {
        let span = |a: i16, b: i16| a.min(b)..=a.max(b);
        [0, 1].map(|trace| {
            span(self.q, other.q)
                .flat_map(|q| span(self.r, other.r).map(move |r| Self::new(q, r)))
                .filter(|hex| hex.lies_between(self, other)[trace])
                .collect()
        })
    }

    /// Whether some of the `obstacles` are on both traces of the line to `other`.
    pub fn is_screened_from(self, other: Self, obstacles: impl IntoIterator<Item = Self>) -> bool {
        let traces = obstacles.into_iter().map(|hex| hex.lies_between(self, other));
        traces.fold([false; 2], |[left, right], on| [left || on[0], right || on[1]]) == [true; 2]
    }

    /// Whether it is on each trace of a line.
    fn lies_between(self, from: Self, to: Self) -> [bool; 2] {
        if self == from || self == to || from.distance(self) + self.distance(to) > from.distance(to) {
            return [false; 2];
        }
        let [along_q, along_r, _] = from.vector_to(to).map(i64::from);
        let [q, r, _] = from.vector_to(self).map(i64::from);
        let sides = CORNERS.map(|(dq, dr)| (along_q * (3 * r + dr) - along_r * (3 * q + dq)).signum());
        let runs_along_edge = sides.iter().filter(|&&side| side == 0).count() == 2;
        [-1, 1].map(|side| sides.contains(&side) && (runs_along_edge || sides.contains(&-side)))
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
