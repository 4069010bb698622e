//! The operators that make one child in one move.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Random;
use crate::teams::{Board, Kind, Piece};

pub(super) fn crossover(mut board: Board, random: &mut Random) -> Board {
    let cut = random.random_range(1..board.size());
    if random.random() {
        board.swap_rows_at(cut);
    } else {
        board.swap_columns_at(cut);
    }
    board
}

pub(super) fn delete(mut board: Board, random: &mut Random) -> Option<Board> {
    board.cells[any_square(&board, Option::is_some, random)?] = None;
    Some(board)
}

pub(super) fn recombine(mut board: Board, other: &Board, random: &mut Random) -> Board {
    let size = board.size();
    let cut = random.random_range(1..size);
    let (left, top) = if random.random() { (cut, 0) } else { (0, cut) };
    for (row, source) in board.cells.chunks_exact_mut(size).zip(other.rows()).skip(top) {
        row[left..].copy_from_slice(&source[left..]);
    }
    board
}

pub(super) fn place(mut board: Board, kinds: &[Kind], random: &mut Random) -> Option<Board> {
    let piece = Piece { team: *board.teams().choose(random)?, kind: *kinds.choose(random)? };
    board.cells[random.random_range(0..board.cells.len())] = Some(piece);
    Some(board)
}

pub(super) fn move_piece(mut board: Board, random: &mut Random) -> Option<Board> {
    let from = any_square(&board, Option::is_some, random)?;
    let to = any_square(&board, Option::is_none, random)?;
    board.cells.swap(from, to);
    Some(board)
}

pub(super) fn recolour(mut board: Board, random: &mut Random) -> Option<Board> {
    let teams = board.teams();
    let piece = board.cells[any_square(&board, Option::is_some, random)?].as_mut()?;
    piece.team = teams[(piece.team as usize + random.random_range(1..teams.len())) % teams.len()];
    Some(board)
}

fn any_square(
    board: &Board,
    wanted: fn(&Option<Piece>) -> bool,
    random: &mut Random,
) -> Option<usize> {
    let mut squares = (0..board.cells.len()).filter(|&square| wanted(&board.cells[square]));
    // Counting first costs one random number, where sampling the iterator would cost one a square.
    let position = (0..squares.clone().count()).choose(random)?;
    squares.nth(position)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::SeedableRng;

    use super::*;
    use crate::teams::testing::boards;

    fn changes(parent: &Board, child: &Board) -> Vec<(Option<Piece>, Option<Piece>)> {
        let pairs = parent.cells.iter().copied().zip(child.cells.iter().copied());
        pairs.filter(|(before, after)| before != after).collect()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn each_operator_makes_the_change_that_it_names(parent in boards(2..=9_usize), seed: u64) {
            let random = &mut Random::seed_from_u64(seed);
            prop_assume!(!parent.is_empty() && parent.cells.contains(&None));

            let deleted = changes(&parent, &delete(parent.clone(), random).unwrap());
            prop_assert!(matches!(deleted[..], [(Some(_), None)]));

            let recoloured = changes(&parent, &recolour(parent.clone(), random).unwrap());
            prop_assert!(matches!(recoloured[..], [(Some(a), Some(b))] if a.kind == b.kind));

            let moved = changes(&parent, &move_piece(parent.clone(), random).unwrap());
            prop_assert!(matches!(moved[..], [(a, b), (c, d)] if (a, b) == (d, c) && a.xor(b).is_some()));

            let placed = place(parent.cleared(), &[Kind::Rook], random).unwrap();
            prop_assert_eq!(placed.value(), Kind::Rook.value());

            let crossed = Ok(crossover(parent.clone(), random));
            let is_at = |k| crossed == parent.horizontal_crossover(k) || crossed == parent.vertical_crossover(k);
            prop_assert!((1..parent.size()).any(is_at));

            let kept: Vec<_> = recombine(parent.clone(), &parent.cleared(), random).pieces().collect();
            let within = |x, y| parent.pieces().filter(move |(at, _)| at.x <= x && at.y <= y);
            let is_side = |k| within(k, u8::MAX).eq(kept.clone()) || within(u8::MAX, k).eq(kept.clone());
            prop_assert!((1..parent.size() as u8).any(is_side));
        }
    }
}
