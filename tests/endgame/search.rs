use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;
use rooklab::endgame::{
    BoxHeuristic, Defender, Error, Experience, Game, Heuristic, Outcome, Position, Problem, Rules,
    SearchSettings, Size, Solver, Strategy, Tablebase,
};

use crate::naive;
use crate::support::{assert_mates, random_starts, rules};

const STRATEGIES: [Strategy; 4] =
    [Strategy::BreadthFirst, Strategy::Greedy, Strategy::AStar, Strategy::Beam];

fn settings(strategy: Strategy, budget: u32) -> SearchSettings {
    let mut settings = SearchSettings::default();
    (settings.strategy, settings.budget) = (strategy, budget);
    settings
}

#[test]
fn every_position_is_mated_with_the_default_settings() {
    let game = Game::new(Rules::default()).unwrap();
    let solver = Solver::new(&game, SearchSettings::default()).unwrap();
    Position::all(Size::STANDARD)
        .par_bridge()
        .for_each(|start| assert_mates(&game, start, &solver.solve(start).unwrap()));
}

#[test]
fn every_strategy_plays_real_mates_on_other_boards_and_defenders() {
    for rules in [rules(4), rules(7), rules(6).with_defender(Defender::Perfect)] {
        let game = Game::new(rules).unwrap();
        for strategy in STRATEGIES {
            let mut settings = settings(strategy, 2_000_000);
            settings.beam_width = 200;
            let solver = Solver::new(&game, settings).unwrap();
            for start in random_starts(rules, 10, 0) {
                assert_mates(&game, start, &solver.solve(start).unwrap());
            }
        }
    }
}

#[test]
fn breadth_first_finds_the_shortest_mates() {
    let (game, tablebase) = (Game::new(rules(6)).unwrap(), Tablebase::shared(rules(6)).unwrap());
    let solver = Solver::new(&game, settings(Strategy::BreadthFirst, 1_000_000)).unwrap();
    for start in random_starts(rules(6), 100, 0) {
        assert_eq!(solver.solve(start).unwrap().moves(), tablebase.mate_in(start));
    }
}

#[test]
fn a_mate_as_the_last_position_of_the_budget_counts() {
    let game = Game::new(Rules::default()).unwrap();
    let start = Problem::benchmark()[2].position;
    for strategy in STRATEGIES {
        let solve =
            |budget| Solver::new(&game, settings(strategy, budget)).unwrap().solve(start).unwrap();
        let needed = solve(10_000).generated;
        assert_eq!((solve(needed).outcome, solve(needed).generated), (Outcome::Mate, needed));
        assert_eq!(
            (solve(needed - 1).outcome, solve(needed - 1).generated),
            (Outcome::Budget, needed - 1)
        );
    }
}

#[test]
fn every_move_of_an_expanded_position_is_counted_even_if_it_loses() {
    let game = Game::new(Rules::default()).unwrap();
    let mut settings = settings(Strategy::Beam, 10_000);
    settings.beam_width = 1;
    let solver = Solver::new(&game, settings).unwrap();
    let solutions =
        random_starts(game.rules(), 200, 0).into_iter().map(|start| solver.solve(start).unwrap());
    let mated: Vec<_> = solutions.filter(|solution| solution.outcome == Outcome::Mate).collect();
    assert!(mated.len() > 100);
    // A beam of one expands just the positions of its line, and the last only up to the mate.
    for solution in mated {
        let (last, earlier) = solution.turns.split_last().unwrap();
        let before: usize =
            earlier.iter().map(|turn| naive::successors(game.rules(), turn.position).len()).sum();
        let up_to_mate = 1 + last.position.moves().position(|white| white == last.white).unwrap();
        assert_eq!(solution.generated as usize, before + up_to_mate);
    }
}

struct Closure<F>(F);

impl<F: Fn(Position) -> f32 + Sync> Heuristic for Closure<F> {
    fn name(&self) -> &'static str {
        "closure"
    }

    fn estimate(&self, position: Position) -> f32 {
        self.0(position)
    }
}

#[test]
fn the_heuristic_sees_no_position_that_was_not_counted() {
    let game = Game::new(Rules::default()).unwrap();
    let seen = AtomicU32::new(0);
    let counting = Closure(|position| {
        seen.fetch_add(1, Ordering::Relaxed);
        BoxHeuristic.estimate(position)
    });
    for budget in [1, 7, 100, 10_000] {
        let solver = Solver::new(&game, settings(Strategy::AStar, budget))
            .unwrap()
            .with_heuristic(&counting);
        for start in random_starts(game.rules(), 50, 0) {
            let generated = solver.solve(start).unwrap().generated;
            assert!(seen.swap(0, Ordering::Relaxed) <= generated + 1, "the start alone is free");
        }
    }
}

#[test]
fn a_wild_heuristic_slows_a_search_but_does_not_break_it() {
    let game = Game::new(rules(5)).unwrap();
    let wild = Closure(|position: Position| {
        [f32::NAN, f32::INFINITY, -3.0, 1e30, 2.0][usize::from(position.rook().x() - 1)]
    });
    for strategy in [Strategy::Greedy, Strategy::AStar] {
        let solver =
            Solver::new(&game, settings(strategy, 1_000_000)).unwrap().with_heuristic(&wild);
        for start in random_starts(rules(5), 5, 0) {
            assert_mates(&game, start, &solver.solve(start).unwrap());
        }
    }
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    let game = Game::new(rules(6)).unwrap();
    let solver = Solver::new(&game, SearchSettings::default()).unwrap();
    assert!(matches!(
        solver.solve(Problem::benchmark()[0].position),
        Err(Error::OtherBoard { .. })
    ));
    assert!(matches!(
        solver.with_experience(&Experience::new(rules(8))),
        Err(Error::OtherRules { .. })
    ));
    assert!(matches!(
        Solver::new(&game, settings(Strategy::AStar, 0)),
        Err(Error::Setting { name: "budget", .. })
    ));
}
