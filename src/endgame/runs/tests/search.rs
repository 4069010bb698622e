use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use super::{guided, inheriting, player, trained, try_player};
use crate::endgame::agents::Registry;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Defender, Game, Position, Rules, Size, Tablebase};
use crate::endgame::search::{BoxHeuristic, Heuristic, Outcome};
use crate::endgame::testing::{assert_mates, naive_successors, random_starts, rules};
use crate::harness::{Blame, Error};

const STRATEGIES: [&str; 4] = ["breadth-first", "greedy", "astar", "beam"];

fn settings(strategy: &str, budget: u32) -> String {
    format!("strategy = '{strategy}'\nbudget = {budget}\n")
}

#[test]
fn every_position_is_mated_with_the_default_settings() {
    let game = Game::new(Rules::default()).unwrap();
    let player = player(game.rules(), "", &[]);
    Position::all(Size::STANDARD)
        .par_bridge()
        .for_each(|start| assert_mates(&game, start, &player.solve(start).unwrap()));
}

#[test]
fn every_strategy_plays_real_mates_on_other_boards_and_defenders() {
    for rules in [rules(4), rules(7), rules(6).with_defender(Defender::Perfect)] {
        let game = Game::new(rules).unwrap();
        for strategy in STRATEGIES {
            let player = player(rules, &(settings(strategy, 2_000_000) + "beam-width = 200"), &[]);
            for start in random_starts(rules, 10, 0) {
                assert_mates(&game, start, &player.solve(start).unwrap());
            }
        }
    }
}

#[test]
fn breadth_first_finds_the_shortest_mates() {
    let tablebase = Tablebase::shared(rules(6)).unwrap();
    let player = player(rules(6), &settings("breadth-first", 1_000_000), &[]);
    for start in random_starts(rules(6), 100, 0) {
        assert_eq!(player.solve(start).unwrap().moves(), tablebase.mate_in(start));
    }
}

#[test]
fn a_mate_as_the_last_position_of_the_budget_counts() {
    let start = Problem::benchmark()[2].position;
    for strategy in STRATEGIES {
        let solve =
            |budget| player(rules(8), &settings(strategy, budget), &[]).solve(start).unwrap();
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
    let player = player(game.rules(), "strategy = 'beam'\nbeam-width = 1", &[]);
    let solutions =
        random_starts(game.rules(), 200, 0).into_iter().map(|start| player.solve(start).unwrap());
    let mated: Vec<_> = solutions.filter(|solution| solution.outcome == Outcome::Mate).collect();
    assert!(mated.len() > 100);
    // A beam of one expands just the positions of its line, and the last only up to the mate.
    for solution in mated {
        let (last, earlier) = solution.turns.split_last().unwrap();
        let before: usize =
            earlier.iter().map(|turn| naive_successors(game.rules(), turn.position).len()).sum();
        let up_to_mate = 1 + last.position.moves().position(|white| white == last.white).unwrap();
        assert_eq!(solution.generated as usize, before + up_to_mate);
    }
}

struct Estimate(fn(Position) -> f32);

impl Heuristic for Estimate {
    fn name(&self) -> &'static str {
        "own"
    }

    fn estimate(&self, position: Position) -> f32 {
        self.0(position)
    }
}

#[test]
fn the_heuristic_sees_no_position_that_was_not_counted() {
    static SEEN: AtomicU32 = AtomicU32::new(0);
    static COUNTING: Estimate = Estimate(|position| {
        SEEN.fetch_add(1, Ordering::Relaxed);
        BoxHeuristic.estimate(position)
    });
    for budget in [1, 7, 100, 10_000] {
        let player = guided(&COUNTING, rules(8), &settings("astar", budget), &[]);
        for start in random_starts(rules(8), 50, 0) {
            let generated = player.solve(start).unwrap().generated;
            assert!(SEEN.swap(0, Ordering::Relaxed) <= generated + 1, "the start alone is free");
        }
    }
}

#[test]
fn a_wild_heuristic_slows_a_search_but_does_not_break_it() {
    static WILD: Estimate = Estimate(|position| {
        [f32::NAN, f32::INFINITY, -3.0, 1e30, 2.0][usize::from(position.rook().x() - 1)]
    });
    let game = Game::new(rules(5)).unwrap();
    for strategy in ["greedy", "astar"] {
        let player = guided(&WILD, rules(5), &settings(strategy, 1_000_000), &[]);
        for start in random_starts(rules(5), 5, 0) {
            assert_mates(&game, start, &player.solve(start).unwrap());
        }
    }
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    let blame = |result| match result {
        Err(Error::Refused { blame, .. }) => blame,
        other => panic!("{other:?}"),
    };
    let source = trained(player(rules(8), "", &random_starts(rules(8), 1, 0)), 1);
    for other in [rules(6), rules(8).with_defender(Defender::Perfect)] {
        assert!(matches!(blame(inheriting(player(other, "", &[]), &source)), Blame::Inputs));
    }
    let no_budget = try_player(&Registry::default(), rules(6), "budget = 0", &[]);
    assert!(matches!(blame(no_budget), Blame::Setting("budget")));
}

#[test]
fn a_player_solves_on_any_board_that_its_defender_plays_on() {
    let perfect = |side| rules(side).with_defender(Defender::Perfect);
    let player = trained(player(perfect(5), "", &random_starts(perfect(5), 5, 0)), 1);
    let [small, large] = [4, 17].map(|side| random_starts(rules(side), 1, 0)[0]);
    assert_mates(&Game::new(perfect(4)).unwrap(), small, &player.solve(small).unwrap());
    assert!(player.solve(large).is_err());
}
