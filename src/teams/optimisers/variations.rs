//! Variations: the operators that make one child of a parent in one move.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Random;
use crate::teams::{Board, Kind, Piece};

/// Our own variations, in the order in which they work.
pub(super) const BUILT_IN: &[&dyn Variation] =
    &[&Crossover, &Delete, &Recombine, &Place, &Move, &Recolour];

/// An operator that makes a child in one move. [`Lab::operator`](crate::Lab::operator) adds yours.
///
/// Each child is scored and counted as one evaluation. For the count to be fair, a variation must
/// not score boards itself. For a run to resume exactly, it must keep no state and take all its
/// random choices from [`Breeding`].
///
/// ```
/// use rooklab::teams::{Board, Breeding, Piece, Variation};
///
/// struct Promote;
///
/// impl Variation for Promote {
///     fn name(&self) -> &str {
///         "promote"
///     }
///
///     fn vary(&self, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
///         let pieces: Vec<_> = board.pieces().collect();
///         let (square, piece) = pieces[breeding.random_index(pieces.len())?];
///         let kind = *breeding.kinds().last()?;
///         board.place(square, Piece { kind, ..piece }).ok()?;
///         Some(board)
///     }
/// }
/// ```
pub trait Variation: Send + Sync {
    /// Its name in flags and files.
    fn name(&self) -> &str;

    /// Raise this whenever it comes to give other boards for the same seed.
    fn revision(&self) -> u32 {
        1
    }

    /// Whether it can make nothing of an empty board. A run is refused if it starts from one and
    /// all its operators say so.
    fn needs_pieces(&self) -> bool {
        false
    }

    /// A child of `parent`, or `None` if there is nothing to work on.
    ///
    /// A child of another size or number of teams, or with a kind of piece that is not allowed,
    /// stops the run with an error.
    fn vary(&self, parent: Board, breeding: &mut Breeding) -> Option<Board>;

    /// Whether it has given `None` because it broke down.
    #[doc(hidden)]
    fn has_failed(&self) -> bool {
        false
    }
}

/// What a [`Variation`] may draw on.
pub struct Breeding<'a> {
    pub(super) kinds: &'a [Kind],
    pub(super) mate: &'a dyn Fn(&mut Random) -> &'a Board,
    pub(super) random: &'a mut Random,
}

impl<'a> Breeding<'a> {
    /// The kinds of piece that are allowed, from the cheapest to the dearest.
    #[must_use]
    pub const fn kinds(&self) -> &'a [Kind] {
        self.kinds
    }

    /// A second parent, chosen by the algorithm.
    pub fn mate(&mut self) -> &'a Board {
        (self.mate)(self.random)
    }

    /// A random number below `length`, unless that is 0.
    pub fn random_index(&mut self, length: usize) -> Option<usize> {
        (0..length).choose(self.random)
    }

    /// A seed for a generator of the variation's own.
    pub(crate) fn seed(&mut self) -> u128 {
        self.random.random()
    }

    /// A random one of the squares whose content is `wanted`.
    fn square(&mut self, board: &Board, wanted: fn(&Option<Piece>) -> bool) -> Option<usize> {
        let mut squares = (0..board.cells.len()).filter(|&square| wanted(&board.cells[square]));
        // Counting first costs one random number, where sampling the iterator would cost one a square.
        let position = self.random_index(squares.clone().count())?;
        squares.nth(position)
    }
}

/// The puzzle's own crossover: the two sides of a horizontal or vertical cut change places.
struct Crossover;

impl Variation for Crossover {
    fn name(&self) -> &'static str {
        "crossover"
    }

    fn needs_pieces(&self) -> bool {
        true
    }

    fn vary(&self, board: Board, breeding: &mut Breeding) -> Option<Board> {
        let cut = breeding.random.random_range(1..board.size());
        let is_horizontal = breeding.random.random();
        if is_horizontal {
            board.horizontal_crossover(cut).ok()
        } else {
            board.vertical_crossover(cut).ok()
        }
    }
}

/// The puzzle's own deletion: one piece is taken off.
struct Delete;

impl Variation for Delete {
    fn name(&self) -> &'static str {
        "delete"
    }

    fn needs_pieces(&self) -> bool {
        true
    }

    fn vary(&self, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
        board.cells[breeding.square(&board, Option::is_some)?] = None;
        Some(board)
    }
}

/// One-point crossover: one side of a cut comes from the parent, and the other from a mate.
struct Recombine;

impl Variation for Recombine {
    fn name(&self) -> &'static str {
        "recombine"
    }

    fn needs_pieces(&self) -> bool {
        true
    }

    fn vary(&self, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
        let (size, mate) = (board.size(), breeding.mate());
        let cut = breeding.random.random_range(1..size);
        let (left, top) = if breeding.random.random() { (cut, 0) } else { (0, cut) };
        for (row, source) in board.cells.chunks_exact_mut(size).zip(mate.rows()).skip(top) {
            row[left..].copy_from_slice(&source[left..]);
        }
        Some(board)
    }
}

/// Random resetting: a random piece is put on a random square.
struct Place;

impl Variation for Place {
    fn name(&self) -> &'static str {
        "place"
    }

    fn vary(&self, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
        let Breeding { kinds, random, .. } = breeding;
        let piece = Piece { team: *board.teams().choose(random)?, kind: *kinds.choose(random)? };
        let square = random.random_range(0..board.cells.len());
        board.cells[square] = Some(piece);
        Some(board)
    }
}

/// Swap mutation: one piece goes to an empty square.
struct Move;

impl Variation for Move {
    fn name(&self) -> &'static str {
        "move"
    }

    fn needs_pieces(&self) -> bool {
        true
    }

    fn vary(&self, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
        let from = breeding.square(&board, Option::is_some)?;
        let to = breeding.square(&board, Option::is_none)?;
        board.cells.swap(from, to);
        Some(board)
    }
}

/// One piece changes its team.
struct Recolour;

impl Variation for Recolour {
    fn name(&self) -> &'static str {
        "recolour"
    }

    fn needs_pieces(&self) -> bool {
        true
    }

    fn vary(&self, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
        let teams = board.teams();
        let piece = board.cells[breeding.square(&board, Option::is_some)?].as_mut()?;
        let shift = breeding.random.random_range(1..teams.len());
        piece.team = teams[(piece.team as usize + shift) % teams.len()];
        Some(board)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::SeedableRng;

    use super::{Board, Breeding, Kind, Piece, Random, Variation};
    use super::{Crossover, Delete, Move, Place, Recolour, Recombine};
    use crate::teams::testing::boards;

    fn changes(parent: &Board, child: &Board) -> Vec<(Option<Piece>, Option<Piece>)> {
        let pairs = parent.cells.iter().copied().zip(child.cells.iter().copied());
        pairs.filter(|(before, after)| before != after).collect()
    }

    fn child(variation: &dyn Variation, parent: &Board, random: &mut Random) -> Board {
        let blank = parent.cleared();
        let breeding = &mut Breeding { kinds: &[Kind::Rook], mate: &|_| &blank, random };
        variation.vary(parent.clone(), breeding).unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn each_operator_makes_the_change_that_it_names(parent in boards(2..=9_usize), seed: u64) {
            let random = &mut Random::seed_from_u64(seed);
            prop_assume!(!parent.is_empty() && parent.cells.contains(&None));

            let deleted = changes(&parent, &child(&Delete, &parent, random));
            prop_assert!(matches!(deleted[..], [(Some(_), None)]));

            let recoloured = changes(&parent, &child(&Recolour, &parent, random));
            prop_assert!(matches!(recoloured[..], [(Some(a), Some(b))] if a.kind == b.kind));

            let moved = changes(&parent, &child(&Move, &parent, random));
            prop_assert!(matches!(moved[..], [(a, b), (c, d)] if (a, b) == (d, c) && a.xor(b).is_some()));

            let placed = child(&Place, &parent.cleared(), random);
            prop_assert_eq!(placed.value(), Kind::Rook.value());

            let crossed = Ok(child(&Crossover, &parent, random));
            let is_at = |k| crossed == parent.horizontal_crossover(k) || crossed == parent.vertical_crossover(k);
            prop_assert!((1..parent.size()).any(is_at));

            let kept: Vec<_> = child(&Recombine, &parent, random).pieces().collect();
            let within = |x, y| parent.pieces().filter(move |(at, _)| at.x <= x && at.y <= y);
            let is_side = |k| within(k, u8::MAX).eq(kept.clone()) || within(u8::MAX, k).eq(kept.clone());
            prop_assert!((1..parent.size() as u8).any(is_side));
        }
    }
}
