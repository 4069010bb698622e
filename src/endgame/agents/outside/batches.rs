//! The game as an outside agent learns in it: requests for whole batches of positions, as bytes.
//!
//! A position is six bytes, x and y of the white king, the rook and the black king. An action is one
//! byte, as [`Move::action`] numbers them.

use std::ops::ControlFlow;

use rand::SeedableRng;

use super::messages::{Base64, LearningRequest, ToSolver};
use crate::endgame::{Env, IllegalPosition, Move, Position, Size, Square, Step};

/// The replies to larger batches could fill the memory.
const MOST_ROWS: usize = 10_000_000;

/// The message that begins the epoch of `env`, in a run with this `seed`.
pub(super) fn opening(env: &Env, seed: u64) -> ToSolver<'static> {
    let problems = env.problems().iter().flat_map(|problem| bytes(problem.position)).collect();
    let (size, epoch, left) = (env.rules().size.get(), env.epoch(), env.left());
    ToSolver::Learn { size, seed, epoch, left, problems: Base64(problems) }
}

/// The reply to `request`, or the agent's state if the epoch is over. A batch that is refused costs
/// nothing, and the agent may go on.
pub(super) fn answer(
    env: &mut Env,
    request: LearningRequest,
) -> ControlFlow<Vec<u8>, ToSolver<'static>> {
    let size = env.rules().size;
    let reply = match request {
        LearningRequest::Starts { count, seed } => starts(env, count, seed),
        LearningRequest::Legal { positions } => read(size, &positions.0).map(|it| legal(size, &it)),
        LearningRequest::Step { positions, actions } => {
            read(size, &positions.0).and_then(|positions| step(env, &positions, &actions.0))
        }
        LearningRequest::Learnt { state } => return ControlFlow::Break(state.0),
    };
    ControlFlow::Continue(reply.unwrap_or_else(|cause| ToSolver::Refused { cause }))
}

fn starts(env: &Env, count: usize, seed: u64) -> Result<ToSolver<'static>, String> {
    check_rows(count)?;
    let mut rng = SeedableRng::seed_from_u64(seed);
    let starts: Option<Vec<_>> = (0..count).map(|_| env.draw_start(&mut rng).map(bytes)).collect();
    let starts = starts.ok_or("every position is a test start; use fewer test problems")?;
    Ok(ToSolver::Starts { positions: Base64(starts.into_flattened()) })
}

fn legal(size: Size, positions: &[Position]) -> ToSolver<'static> {
    let actions = size.actions();
    let mut legal = vec![0; positions.len() * actions];
    for (&position, row) in positions.iter().zip(legal.chunks_mut(actions)) {
        position.moves().for_each(|white| row[white.action(position)] = 1);
    }
    ToSolver::Legal { legal: Base64(legal) }
}

fn step(
    env: &mut Env,
    positions: &[Position],
    actions: &[u8],
) -> Result<ToSolver<'static>, String> {
    if actions.len() != positions.len() {
        return Err(format!("{} positions came with {} actions", positions.len(), actions.len()));
    }
    // A test start has no move, as none may be played there.
    let chosen = |(row, (&position, &given)): (usize, (&Position, &u8))| match position
        .moves()
        .find(|&white| white.action(position) == usize::from(given))
    {
        Some(white) => Ok((!env.is_held_out(position)).then_some(white)),
        None => Err(format!("row {row}: the action {given} is illegal in {:?}", bytes(position))),
    };
    let moves = positions.iter().zip(actions).enumerate().map(chosen);
    let moves = moves.collect::<Result<Vec<_>, _>>()?;
    let cost = moves.iter().flatten().count() as u64;
    if cost > env.left() {
        return Ok(ToSolver::OutOfBudget { cost });
    }
    let play = |(&position, white): (&Position, Option<Move>)| {
        let step = white.and_then(|white| env.play(position, white));
        let outcome: u8 = match step {
            Some(Step::Continues(_)) => 0,
            Some(Step::Mate) => 1,
            Some(Step::Stalemate) => 2,
            Some(Step::RookLost) => 3,
            None => 4,
        };
        (bytes(step.and_then(Step::next).unwrap_or(position)), outcome)
    };
    let (after, outcomes): (Vec<_>, _) = positions.iter().zip(moves).map(play).unzip();
    let (after, outcomes) = (Base64(after.into_flattened()), Base64(outcomes));
    Ok(ToSolver::Stepped { left: env.left(), after, outcomes })
}

fn bytes(position: Position) -> [u8; 6] {
    let [king, rook, black] = [position.white_king(), position.rook(), position.black_king()];
    [king.x(), king.y(), rook.x(), rook.y(), black.x(), black.y()]
}

fn read(size: Size, bytes: &[u8]) -> Result<Vec<Position>, String> {
    let (rows, []) = bytes.as_chunks::<6>() else {
        return Err(format!("a position has 6 bytes, and {} is no multiple of 6", bytes.len()));
    };
    check_rows(rows.len())?;
    let position = |row: &[u8; 6]| {
        let square = |at: usize| Square::new(row[at], row[at + 1]).ok_or(IllegalPosition::OffBoard);
        Position::new(size, square(0)?, square(2)?, square(4)?)
    };
    let named = |(number, row)| {
        position(row).map_err(|cause| format!("row {number}: {row:?} is illegal, as {cause}"))
    };
    rows.iter().enumerate().map(named).collect()
}

fn check_rows(count: usize) -> Result<(), String> {
    if count > MOST_ROWS {
        return Err(format!("a batch may have {MOST_ROWS} rows, not {count}; split it"));
    }
    Ok(())
}
