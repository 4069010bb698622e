//! Variations: the operators that make one child of a parent in one move.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use strum::VariantArray;

use super::{AnyOperator, Operator, Random};
use crate::teams::{Board, Kind, Piece};

/// An operator of your own, for [`Lab::operator`](crate::Lab::operator).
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

    /// A child of `parent`, or `None` if there is nothing to work on.
    ///
    /// A child of another size or number of teams, or with a kind of piece that is not allowed,
    /// stops the run with an error.
    fn vary(&self, parent: Board, breeding: &mut Breeding) -> Option<Board>;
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

    /// A random one of the squares whose content is `wanted`.
    fn square(&mut self, board: &Board, wanted: fn(&Option<Piece>) -> bool) -> Option<usize> {
        let mut squares = (0..board.cells.len()).filter(|&square| wanted(&board.cells[square]));
        // Counting first costs one random number, where sampling the iterator would cost one a square.
        let position = self.random_index(squares.clone().count())?;
        squares.nth(position)
    }
}

fn vary(operator: Operator, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
    let (size, teams) = (board.size(), board.teams());
    match operator {
        Operator::Crossover => {
            let cut = breeding.random.random_range(1..size);
            let is_horizontal = breeding.random.random();
            let cross =
                if is_horizontal { Board::horizontal_crossover } else { Board::vertical_crossover };
            board = cross(&board, cut).ok()?;
        }
        Operator::Delete => board.cells[breeding.square(&board, Option::is_some)?] = None,
        Operator::Recombine => {
            let mate = breeding.mate();
            let cut = breeding.random.random_range(1..size);
            let (left, top) = if breeding.random.random() { (cut, 0) } else { (0, cut) };
            for (row, source) in board.cells.chunks_exact_mut(size).zip(mate.rows()).skip(top) {
                row[left..].copy_from_slice(&source[left..]);
            }
        }
        Operator::Place => {
            let Breeding { kinds, random, .. } = breeding;
            let piece = Piece { team: *teams.choose(random)?, kind: *kinds.choose(random)? };
            board.cells[random.random_range(0..size * size)] = Some(piece);
        }
        Operator::Move => {
            let from = breeding.square(&board, Option::is_some)?;
            let to = breeding.square(&board, Option::is_none)?;
            board.cells.swap(from, to);
        }
        Operator::Recolour => {
            let piece = board.cells[breeding.square(&board, Option::is_some)?].as_mut()?;
            let shift = breeding.random.random_range(1..teams.len());
            piece.team = teams[(piece.team as usize + shift) % teams.len()];
        }
        Operator::Anneal | Operator::Pacify => return None,
    }
    Some(board)
}

/// The variations that this program has: ours, and those that a user has added.
#[derive(Clone, Default)]
pub(crate) struct Variations(pub Vec<&'static dyn Variation>);

impl Variations {
    /// Every operator that a user can name.
    pub(crate) fn operators(&self) -> Vec<AnyOperator> {
        let custom = self.0.iter().map(|&variation| AnyOperator::Custom(variation.name()));
        Operator::VARIANTS.iter().map(|&operator| operator.into()).chain(custom).collect()
    }

    pub(crate) fn custom(&self, name: &str) -> Option<&'static dyn Variation> {
        self.0.iter().copied().find(|variation| variation.name() == name)
    }

    /// The child that `operator` makes, unless it finds nothing to work on.
    pub(super) fn child(
        &self,
        operator: AnyOperator,
        parent: &Board,
        breeding: &mut Breeding,
    ) -> Result<Option<Board>, IllegalChild> {
        let name = match operator {
            AnyOperator::BuiltIn(operator) => return Ok(vary(operator, parent.clone(), breeding)),
            AnyOperator::Custom(name) => name,
        };
        let Some(child) = self.custom(name).and_then(|it| it.vary(parent.clone(), breeding)) else {
            return Ok(None);
        };
        // A run that held a board of another game could not be opened again.
        if !child.is_same_game(parent) {
            return Err(IllegalChild::OtherGame(name));
        }
        let excluded = child.kinds().find(|kind| !breeding.kinds.contains(kind));
        excluded.map_or(Ok(Some(child)), |kind| Err(IllegalChild::Kind(name, kind)))
    }
}

/// A fault of the user's variation with this name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum IllegalChild {
    #[error("the operator {0} changed a board's size or number of teams; it must keep both")]
    OtherGame(&'static str),
    #[error("the operator {0} placed a {1}, which is not allowed; it must keep to Breeding::kinds")]
    Kind(&'static str, Kind),
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::SeedableRng;

    use super::{AnyOperator, Variation, Variations, vary};
    use super::{Board, Breeding, IllegalChild, Kind, Operator, Piece, Random, VariantArray};
    use crate::teams::testing::boards;

    fn changes(parent: &Board, child: &Board) -> Vec<(Option<Piece>, Option<Piece>)> {
        let pairs = parent.cells.iter().copied().zip(child.cells.iter().copied());
        pairs.filter(|(before, after)| before != after).collect()
    }

    fn child(operator: Operator, parent: &Board, random: &mut Random) -> Board {
        let blank = parent.cleared();
        let breeding = &mut Breeding { kinds: &[Kind::Rook], mate: &|_| &blank, random };
        vary(operator, parent.clone(), breeding).unwrap()
    }

    #[test]
    fn an_operator_has_one_name_in_flags_and_in_stored_settings() {
        for &operator in Operator::VARIANTS {
            assert_eq!(serde_json::to_value(operator).unwrap(), operator.name());
            assert_eq!(operator.name().to_uppercase().parse(), Ok(operator));
        }
    }

    struct Always(&'static str);

    impl Variation for Always {
        fn name(&self) -> &'static str {
            "always"
        }

        fn vary(&self, _: Board, _: &mut Breeding) -> Option<Board> {
            self.0.parse().ok()
        }
    }

    #[test]
    fn a_users_child_must_belong_to_the_game() {
        let parent = Board::empty(2, 5).unwrap();
        let child = |variation: &'static Always| {
            let random = &mut Random::seed_from_u64(0);
            let breeding = &mut Breeding { kinds: &[Kind::Rook], mate: &|_| &parent, random };
            Variations(vec![variation]).child(AnyOperator::Custom("always"), &parent, breeding)
        };
        assert_eq!(child(&Always("RR ./. .")), Ok("RR ./. .".parse().ok()));
        assert_eq!(child(&Always("RQ ./. .")), Err(IllegalChild::Kind("always", Kind::Queen)));
        assert_eq!(child(&Always("teams: 2\nRR ./. .")), Err(IllegalChild::OtherGame("always")));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn each_operator_makes_the_change_that_it_names(parent in boards(2..=9_usize), seed: u64) {
            let random = &mut Random::seed_from_u64(seed);
            prop_assume!(!parent.is_empty() && parent.cells.contains(&None));

            let deleted = changes(&parent, &child(Operator::Delete, &parent, random));
            prop_assert!(matches!(deleted[..], [(Some(_), None)]));

            let recoloured = changes(&parent, &child(Operator::Recolour, &parent, random));
            prop_assert!(matches!(recoloured[..], [(Some(a), Some(b))] if a.kind == b.kind));

            let moved = changes(&parent, &child(Operator::Move, &parent, random));
            prop_assert!(matches!(moved[..], [(a, b), (c, d)] if (a, b) == (d, c) && a.xor(b).is_some()));

            let placed = child(Operator::Place, &parent.cleared(), random);
            prop_assert_eq!(placed.value(), Kind::Rook.value());

            let crossed = Ok(child(Operator::Crossover, &parent, random));
            let is_at = |k| crossed == parent.horizontal_crossover(k) || crossed == parent.vertical_crossover(k);
            prop_assert!((1..parent.size()).any(is_at));

            let kept: Vec<_> = child(Operator::Recombine, &parent, random).pieces().collect();
            let within = |x, y| parent.pieces().filter(move |(at, _)| at.x <= x && at.y <= y);
            let is_side = |k| within(k, u8::MAX).eq(kept.clone()) || within(u8::MAX, k).eq(kept.clone());
            prop_assert!((1..parent.size() as u8).any(is_side));
        }
    }
}
