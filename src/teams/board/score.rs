//! Who attacks whom, the two objectives, and their Pareto front.

use super::{Board, Kind, Piece, Square, Value};

const WIDEST: usize = *Board::SIZES.end();

/// A set of ways in which one square can bear on another, with no piece between.
type Reach = u8;

const STRAIGHT: Reach = 1;
const DIAGONAL: Reach = 2;
const LEAP: Reach = 4;
/// From a diagonal neighbour.
const CORNER: Reach = 8;

const fn reach(piece: Piece) -> Reach {
    match piece.kind {
        Kind::Pawn => CORNER,
        Kind::Knight => LEAP,
        Kind::Bishop => DIAGONAL,
        Kind::Rook => STRAIGHT,
        Kind::Queen => STRAIGHT | DIAGONAL,
    }
}

/// A board's two objectives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Score {
    /// The attack count, to minimise.
    pub attacks: usize,
    /// The weakest team's value, to maximise.
    pub weakest: Value,
}

impl Score {
    /// Whether this score is better in one objective, and no worse in the other.
    #[must_use]
    pub fn dominates(self, other: Self) -> bool {
        self != other && self.attacks <= other.attacks && self.weakest >= other.weakest
    }
}

/// A pair of pieces of different teams, of which at least one attacks the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack {
    /// A piece that attacks: of two that do, the earlier as one reads the board.
    pub attacker: (Square, Piece),
    /// The piece that it attacks.
    pub target: (Square, Piece),
    /// Whether the target attacks it in return.
    pub mutual: bool,
}

impl Board {
    /// The number of [attacking pairs](Board::attacks). A mutual attack counts once.
    #[must_use]
    pub fn attack_count(&self) -> usize {
        let mut count = 0;
        self.for_each_facing_pair(|(_, a), (_, b), ways| {
            count += usize::from(a.team != b.team && (reach(a) | reach(b)) & ways != 0);
        });
        count
    }

    /// Every attacking pair, in the order of the attackers. A piece of any team blocks a slider.
    #[must_use]
    pub fn attacks(&self) -> Vec<Attack> {
        let mut attacks = Vec::new();
        self.for_each_facing_pair(|earlier, later, ways| {
            let hits = |(_, piece): Placed| reach(piece) & ways != 0;
            let (attacker, target) =
                if hits(earlier) { (earlier, later) } else { (later, earlier) };
            if attacker.1.team != target.1.team && hits(attacker) {
                attacks.push(Attack { attacker, target, mutual: hits(target) });
            }
        });
        attacks.sort_unstable_by_key(|attack| (attack.attacker, attack.target));
        attacks
    }

    /// The attack count and the weakest team's value.
    #[must_use]
    pub fn score(&self) -> Score {
        Score { attacks: self.attack_count(), weakest: self.weakest_value() }
    }

    /// Visits once each two pieces that are neighbours on a line or a knight's move apart.
    ///
    /// One pass suffices: a piece looks only at the last piece passed on each of its four lines.
    fn for_each_facing_pair(&self, mut visit: impl FnMut(Placed, Placed, Reach)) {
        let mut columns = [None; WIDEST];
        let mut falling = [None; 2 * WIDEST];
        let mut rising = [None; 2 * WIDEST];
        for (cells, y) in self.rows().zip(1..) {
            let mut row = None;
            for (piece, x) in cells.iter().zip(1..).filter_map(|(cell, x)| Some(((*cell)?, x))) {
                let here: Placed = (Square { y, x }, piece);
                let (column, line) = (usize::from(x - 1), usize::from(y - 1));
                for last in [&mut row, &mut columns[column]] {
                    if let Some(other) = last.replace(here) {
                        visit(other, here, STRAIGHT);
                    }
                }
                for last in [&mut falling[WIDEST + column - line], &mut rising[column + line]] {
                    if let Some(other) = last.replace(here) {
                        let touches = other.0.y + 1 == y;
                        visit(other, here, if touches { DIAGONAL | CORNER } else { DIAGONAL });
                    }
                }
                for (dx, dy) in [(-1, -2), (1, -2), (-2, -1), (2, -1)] {
                    let square =
                        Square { x: x.wrapping_add_signed(dx), y: y.wrapping_add_signed(dy) };
                    if let Some(other) = self.get(square) {
                        visit((square, other), here, LEAP);
                    }
                }
            }
        }
    }
}

type Placed = (Square, Piece);

/// The scores that no other beats in both objectives, each with something that achieves it.
///
/// Points are in order of attacks, and so also in order of value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Front<T> {
    points: Vec<(Score, T)>,
}

impl<T> Front<T> {
    pub(crate) const fn new() -> Self {
        Self { points: Vec::new() }
    }

    pub(crate) fn points(&self) -> &[(Score, T)] {
        &self.points
    }

    /// Adds the score unless a point is at least as good, and says whether it did.
    pub(crate) fn offer(&mut self, score: Score, item: impl FnOnce() -> T) -> bool {
        let after = self.points.partition_point(|(known, _)| known.attacks <= score.attacks);
        let rival = self.points[..after].last().map(|(known, _)| *known);
        if rival.is_some_and(|rival| rival.weakest >= score.weakest) {
            return false;
        }
        let start = after - usize::from(rival.is_some_and(|rival| rival.attacks == score.attacks));
        let beaten =
            self.points[after..].partition_point(|(known, _)| known.weakest <= score.weakest);
        self.points.splice(start..after + beaten, [(score, item())]);
        true
    }

    /// What achieves exactly this score, if it is on the front.
    pub(crate) fn get_mut(&mut self, score: Score) -> Option<&mut T> {
        let at =
            self.points.binary_search_by_key(&score.attacks, |(known, _)| known.attacks).ok()?;
        let (known, item) = &mut self.points[at];
        (*known == score).then_some(item)
    }

    /// The area, in attacks × points, that the front dominates up to `(reference_attacks, 0)`.
    pub(crate) fn hypervolume(&self, reference_attacks: usize) -> f64 {
        let (mut area, mut below) = (0.0, 0.0);
        for (score, _) in &self.points {
            let width = reference_attacks.saturating_sub(score.attacks);
            area += width as f64 * (score.weakest.points() - below);
            below = score.weakest.points();
        }
        area
    }
}

/// The attack count of the hypervolume's reference point, whose value is 0.
///
/// It is about the attacks on a board full of queens with a band of rows for each team. So it depends
/// on the game alone, and lies beyond any good front.
pub(crate) const fn reference_attacks(size: usize, teams: usize) -> usize {
    3 * size * (teams - 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Front, Score, Value};
    use crate::teams::testing::{boards, naive_hits, naive_score};

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn the_one_pass_score_is_the_naive_score(
            board in boards(prop_oneof![15 => 2..=12_usize, 1 => Just(64)]),
        ) {
            prop_assert_eq!(board.score(), naive_score(&board));
        }

        #[test]
        fn each_listed_attack_is_real_and_none_is_missing(board in boards(2..=12_usize)) {
            let attacks = board.attacks();
            prop_assert_eq!(attacks.len(), naive_score(&board).attacks);
            for attack in attacks {
                let ((from, attacker), (to, target)) = (attack.attacker, attack.target);
                prop_assert!(naive_hits(&board, attacker.kind, from, to));
                prop_assert_eq!(attack.mutual, naive_hits(&board, target.kind, to, from));
            }
        }

        #[test]
        fn the_front_and_its_area_are_those_of_the_definition(
            offered in prop::collection::vec((0..12_usize, 0..12_u32), 0..30),
        ) {
            let mut front = Front::new();
            for &(attacks, quarters) in &offered {
                front.offer(Score { attacks, weakest: Value::from_quarters(quarters) }, || ());
            }
            let covers = |a: (usize, u32), b: (usize, u32)| a.0 <= b.0 && a.1 >= b.1;
            let mut unbeaten = offered.clone();
            unbeaten.retain(|&b| offered.iter().all(|&a| a == b || !covers(a, b)));
            unbeaten.sort_unstable();
            unbeaten.dedup();
            let kept = front.points().iter().map(|(s, ())| (s.attacks, s.weakest.quarters()));
            prop_assert_eq!(kept.collect::<Vec<_>>(), unbeaten);

            let cells = (0..10).flat_map(|attacks| (1..12).map(move |quarters| (attacks, quarters)));
            let covered = cells.filter(|&cell| offered.iter().any(|&a| covers(a, cell))).count();
            prop_assert_eq!((front.hypervolume(10) * 4.0) as usize, covered);
        }
    }
}
