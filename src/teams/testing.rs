//! What the tests share: a plain search, random boards, and a scorer that follows the rules word for
//! word.

use proptest::prelude::*;
use strum::VariantArray;

use super::optimisers::{Algorithm, Search, Weights};
use super::{Board, Kind, Piece, Score, Square, Team, Value};

impl Search {
    /// Every kind of piece, the algorithm's default operators, and seed 0.
    pub(super) fn new(start: Board, algorithm: Algorithm) -> Self {
        Self {
            start,
            pieces: Kind::VARIANTS.iter().copied().collect(),
            algorithm,
            operators: algorithm.default_operators(),
            weights: Weights::default(),
            population: Self::DEFAULT_POPULATION,
            seed: 0,
        }
    }
}

/// Boards of every number of teams, from nearly empty to nearly full.
pub(super) fn boards(sizes: impl Strategy<Value = usize>) -> impl Strategy<Value = Board> {
    (sizes, Board::TEAMS, 0.02..0.98).prop_flat_map(|(size, teams, density)| {
        let piece = (0..teams, 0..Kind::VARIANTS.len())
            .prop_map(|(t, k)| Piece { team: Team::VARIANTS[t], kind: Kind::VARIANTS[k] });
        let cells = prop::collection::vec(prop::option::weighted(density, piece), size * size);
        cells.prop_map(move |cells| {
            let mut board = Board::empty(size, teams).unwrap();
            board.cells = cells.into();
            board
        })
    })
}

pub(super) fn naive_score(board: &Board) -> Score {
    let pieces: Vec<_> = board.pieces().collect();
    let mut attacks = 0;
    for (i, &(from, a)) in pieces.iter().enumerate() {
        for &(to, b) in &pieces[..i] {
            let either = naive_hits(board, a.kind, from, to) || naive_hits(board, b.kind, to, from);
            attacks += usize::from(a.team != b.team && either);
        }
    }
    let value_of = |&team: &Team| -> Value {
        pieces.iter().filter(|(_, p)| p.team == team).map(|(_, p)| p.kind.value()).sum()
    };
    Score { attacks, weakest: board.teams().iter().map(value_of).min().unwrap() }
}

pub(super) fn naive_hits(board: &Board, kind: Kind, from: Square, to: Square) -> bool {
    let (dx, dy) = (to.x as i8 - from.x as i8, to.y as i8 - from.y as i8);
    let (straight, diagonal) = (dx == 0 || dy == 0, dx.abs() == dy.abs());
    let along = |step: i8| Square {
        x: from.x.wrapping_add_signed(step * dx.signum()),
        y: from.y.wrapping_add_signed(step * dy.signum()),
    };
    let clear = || (1..dx.abs().max(dy.abs())).all(|step| board.get(along(step)).is_none());
    match kind {
        Kind::Pawn => diagonal && dx.abs() == 1,
        Kind::Knight => matches!((dx.abs(), dy.abs()), (1, 2) | (2, 1)),
        Kind::Bishop => diagonal && clear(),
        Kind::Rook => straight && clear(),
        Kind::Queen => (straight || diagonal) && clear(),
    }
}
