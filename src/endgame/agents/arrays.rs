//! The game in arrays of numbers, for the protocol and for Python. A position is x and y of the white
//! king, the rook and the black king, and an action is what [`Move::action`] gives. This is a format.

use rand::SeedableRng;

use super::env::Env;
use crate::endgame::rules::{IllegalPosition, Move, Placement, Position, Size, Square, Step};

/// Larger batches could fill the memory.
const MOST_ROWS: usize = 10_000_000;

/// Why a batch was not played. It has then cost nothing.
pub(crate) enum Refusal {
    OutOfBudget { cost: u64 },
    Illegal(String),
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Illegal(cause)
    }
}

pub(crate) fn row(Placement { white_king, rook, black_king }: Placement) -> [u8; 6] {
    [white_king.x(), white_king.y(), rook.x(), rook.y(), black_king.x(), black_king.y()]
}

pub(crate) fn rows<T: From<u8>>(positions: impl IntoIterator<Item = Position>) -> Vec<T> {
    positions.into_iter().flat_map(|position| row(position.placement()).map(T::from)).collect()
}

/// The position in the row with this `number`.
#[inline]
pub(crate) fn position<T: Copy + Into<i64>>(
    size: Size,
    number: usize,
    row: [T; 6],
) -> Result<Position, String> {
    let row = row.map(T::into);
    let square = |at: usize| Square::new(row[at].try_into().ok()?, row[at + 1].try_into().ok()?);
    let read = match [square(0), square(2), square(4)] {
        [Some(king), Some(rook), Some(black)] => Position::new(size, king, rook, black),
        _ => Err(IllegalPosition::OffBoard),
    };
    read.map_err(|cause| match row.iter().find(|&&it| it < 1 || it > size.get().into()) {
        Some(wrong) => {
            format!(
                "row {number}: coordinates must be from 1 to {}, but one is {wrong}",
                size.get()
            )
        }
        None => format!("row {number}: {row:?} is illegal, as {cause}"),
    })
}

pub(crate) fn positions<T: Copy + Into<i64>>(
    size: Size,
    numbers: &[T],
) -> Result<Vec<Position>, String> {
    let (rows, []) = numbers.as_chunks() else {
        return Err(format!("a position has 6 numbers, and {} is no multiple of 6", numbers.len()));
    };
    check_rows(rows.len())?;
    let mut positions = Vec::with_capacity(rows.len());
    for (number, &row) in rows.iter().enumerate() {
        positions.push(position(size, number, row)?);
    }
    Ok(positions)
}

pub(crate) fn check_rows(count: usize) -> Result<(), String> {
    if count > MOST_ROWS {
        return Err(format!("a batch may have {MOST_ROWS} rows, not {count}; split it"));
    }
    Ok(())
}

/// Random positions, none of which is a test start.
pub(crate) fn starts(env: &Env, count: usize, seed: u64) -> Result<Vec<Position>, String> {
    check_rows(count)?;
    let mut rng = SeedableRng::seed_from_u64(seed);
    let starts: Option<_> = (0..count).map(|_| env.draw_start(&mut rng)).collect();
    starts.ok_or_else(|| "every position is a test start; use fewer test problems".to_owned())
}

/// For each set of [legal actions](Position::legal_actions), a row that says which they are.
pub(crate) fn masks<T: From<bool> + Clone>(
    size: Size,
    legal: impl ExactSizeIterator<Item = u64>,
) -> Vec<T> {
    let mut masks = vec![T::from(false); legal.len() * size.actions()];
    for (mask, legal) in masks.chunks_exact_mut(size.actions()).zip(legal) {
        for (action, is_legal) in mask.iter_mut().enumerate() {
            *is_legal = T::from(legal >> action & 1 == 1);
        }
    }
    masks
}

/// The move of the row with this `number`, unless it is illegal. Fails if there is no such action.
#[inline]
pub(crate) fn move_of(
    position: Position,
    number: usize,
    action: i64,
) -> Result<Option<Move>, String> {
    let last = position.size().actions() - 1;
    match usize::try_from(action) {
        Ok(action) if action <= last => Ok(position.move_of(action)),
        _ => Err(format!("row {number}: actions must be from 0 to {last}, but one is {action}")),
    }
}

/// Plays an action in each position. Gives the positions after that, and the number of each outcome.
pub(crate) fn step<T: Copy + Into<i64>>(
    env: &mut Env,
    positions: &[Position],
    actions: &[T],
) -> Result<(Vec<Position>, Vec<u8>), Refusal> {
    if actions.len() != positions.len() {
        return Err(
            format!("{} positions came with {} actions", positions.len(), actions.len()).into()
        );
    }
    // A test start has no move, as none may be played there.
    let mut moves = Vec::with_capacity(positions.len());
    for (number, (&position, action)) in
        positions.iter().zip(actions.iter().map(|&it| it.into())).enumerate()
    {
        let Some(white) = move_of(position, number, action)? else {
            let row = row(position.placement());
            return Err(format!("row {number}: the action {action} is illegal in {row:?}").into());
        };
        moves.push((!env.is_held_out(position)).then_some(white));
    }
    let cost = moves.iter().flatten().count() as u64;
    if cost > env.left() {
        return Err(Refusal::OutOfBudget { cost });
    }
    let (mut after, mut outcomes) =
        (Vec::with_capacity(moves.len()), Vec::with_capacity(moves.len()));
    for (&position, white) in positions.iter().zip(moves) {
        let step = white.and_then(|white| env.play(position, white));
        outcomes.push(step.map_or(HELD_OUT, outcome));
        after.push(step.and_then(Step::next).unwrap_or(position));
    }
    Ok((after, outcomes))
}

/// It follows the numbers that [`outcome`] gives.
pub(crate) const HELD_OUT: u8 = 4;

pub(crate) const fn outcome(step: Step) -> u8 {
    match step {
        Step::Continues(_) => 0,
        Step::Mate => 1,
        Step::Stalemate => 2,
        Step::RookLost => 3,
    }
}
