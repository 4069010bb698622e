//! A* beside that of the `pathfinding` crate, with the same moves, heuristic and weight.

use std::cell::Cell;
use std::hint::black_box;

use rooklab::endgame::{
    BoxHeuristic, Game, Heuristic, Position, Rules, Sampler, SearchSettings, Solver, Step,
};

use crate::race;

/// `pathfinding` needs whole numbers. Our frontier tells as many scores apart in a move.
const COST_OF_A_MOVE: u32 = 16;
const RUNS: usize = 5;

pub(crate) fn compare() {
    let game = Game::new(Rules::default()).unwrap();
    let problems = Sampler::new(game.rules()).random(2000, 0).unwrap();
    for weight in [SearchSettings::default().weight, 1.0] {
        let mut settings = SearchSettings::default();
        (settings.weight, settings.budget) = (weight, 1_000_000);
        let solver = Solver::new(&game, settings).unwrap();
        let mut ratios = [0.0; RUNS].map(|_| {
            let (mut ours, mut theirs, mut our_time, mut their_time) = (0, 0, 0.0, 0.0);
            // Short races, so that the best of each is one that nothing has interrupted.
            for share in problems.chunks(25) {
                let starts = || share.iter().map(|problem| problem.position);
                let solve = |start| solver.solve(start).unwrap().generated;
                let solve_ours = || starts().map(solve).sum::<u32>();
                let solve_theirs = || starts().map(|start| baseline(&game, start, weight as f32)).sum::<u32>();
                let times = race(10, || _ = black_box(solve_ours()), || _ = black_box(solve_theirs()));
                (ours, theirs) = (ours + solve_ours(), theirs + solve_theirs());
                (our_time, their_time) = (our_time + times.0, their_time + times.1);
            }
            let [ours, theirs] =
                [f64::from(ours) / our_time / 1e6, f64::from(theirs) / their_time / 1e6];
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
