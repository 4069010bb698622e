//! A* beside that of the `pathfinding` crate, with the same moves, heuristic and weight.

use std::cell::Cell;
use std::time::Instant;

use rooklab::endgame::{BoxHeuristic, Game, Heuristic, Position, Rules, SearchSettings, Step};

use crate::program::{Folder, random_starts};

/// `pathfinding` needs whole numbers. Our frontier tells as many scores apart in a move.
const COST_OF_A_MOVE: u32 = 16;
const RUNS: usize = 5;

pub(crate) fn compare() {
    let game = Game::new(Rules::default()).unwrap();
    let starts = random_starts(2000);
    for weight in [SearchSettings::default().weight, 1.0] {
        // An untrained model leaves the heuristic alone, and there is no table to look in.
        let flags = format!("--epochs 0 --learner model --weight {weight} --budget 1000000");
        let player = Folder::train(&flags).player();
        let solve_ours = |start| player.solve(start).unwrap().generated;
        let solve_theirs = |start| baseline(&game, start, weight as f32);
        let mut ratios = [0.0; RUNS].map(|_| {
            let (ours, theirs) = (rate(&starts, solve_ours), rate(&starts, solve_theirs));
            (ours / theirs, ours, theirs)
        });
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((least, ..), (median, ours, theirs), (most, ..)) =
            (ratios[0], ratios[RUNS / 2], ratios[RUNS - 1]);
        println!(
            "search, weight {weight}: {ours:.1} million positions a second, pathfinding {theirs:.1}: \
             {median:.2} times ({least:.2} to {most:.2})"
        );
    }
}

/// Millions of positions a second. Each few problems count with their best time in ten rounds, which
/// is one that nothing has interrupted.
fn rate(starts: &[Position], solve: impl Fn(Position) -> u32) -> f64 {
    const TIMED_TOGETHER: usize = 25;
    let mut best = vec![f64::INFINITY; starts.len().div_ceil(TIMED_TOGETHER)];
    let mut generated = 0;
    for _ in 0..10 {
        generated = 0;
        for (share, best) in starts.chunks(TIMED_TOGETHER).zip(&mut best) {
            let started = Instant::now();
            generated += share.iter().copied().map(&solve).sum::<u32>();
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    f64::from(generated) / best.iter().sum::<f64>() / 1e6
}

/// The positions that it generates on its way to a mate, which is the node `None`.
fn baseline(game: &Game, start: Position, weight: f32) -> u32 {
    let generated = Cell::new(0);
    let successors = |node: &Option<Position>| {
        game.successors(node.expect("the search ends at a mate")).filter_map(|(_, step)| {
            generated.set(generated.get() + 1);
            match step {
                Step::Continues(next) => Some((Some(next), COST_OF_A_MOVE)),
                Step::Mate => Some((None, COST_OF_A_MOVE)),
                Step::Stalemate | Step::RookLost => None,
            }
        })
    };
    let scale = weight * COST_OF_A_MOVE as f32;
    let estimate = |node: &Option<Position>| {
        node.map_or(0, |position| (scale * BoxHeuristic.estimate(position)) as u32)
    };
    pathfinding::directed::astar::astar(&Some(start), successors, estimate, Option::is_none)
        .expect("a mate");
    generated.get()
}
