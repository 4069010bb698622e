use std::collections::HashSet;

use super::{entries, guided, inheriting, player, table, trained};
use crate::endgame::agents::Registry;
use crate::endgame::formats::problems::Problem;
use crate::endgame::formats::sampler::Sampler;
use crate::endgame::rules::{Defender, Game, Placement, Position, Rules, Step, Tablebase};
use crate::endgame::runs::Player;
use crate::endgame::search::{Entry, Heuristic, Role};
use crate::endgame::testing::{assert_mates, random_starts, rules};

fn benchmark() -> Vec<Position> {
    Problem::benchmark().iter().map(|problem| problem.position).collect()
}

fn unseen(rules: Rules, trained: &[Position], count: usize) -> Vec<Position> {
    let problems =
        Sampler::new(rules).excluding(trained.iter().copied()).random(count, 99).unwrap();
    problems.iter().map(|problem| problem.position).collect()
}

/// The share of optimal mates and the mean of positions generated. All must be mated.
fn measure(player: &Player, starts: &[Position]) -> (f64, f64) {
    let rules = player.rules();
    let (game, tablebase) = (Game::new(rules).unwrap(), Tablebase::shared(rules).unwrap());
    let (mut optimal, mut generated) = (0, 0);
    for &start in starts {
        let solution = player.solve(start).unwrap();
        assert_mates(&game, start, &solution);
        optimal += u32::from(solution.moves() == tablebase.mate_in(start));
        generated += solution.generated;
    }
    (f64::from(optimal) / starts.len() as f64, f64::from(generated) / starts.len() as f64)
}

#[test]
fn all_that_the_table_claims_is_true() {
    for (rules, learner) in [
        (rules(8), "learner = 'both'"),
        (rules(6), "learner = 'table'"),
        (rules(7).with_defender(Defender::Perfect), "learner = 'both'"),
    ] {
        let player = trained(player(rules, learner, &random_starts(rules, 60, 0)), 4);
        let (game, tablebase) = (Game::new(rules).unwrap(), Tablebase::shared(rules).unwrap());
        assert!(entries(&player).iter().any(|(_, entry)| entry.at_least >= 4));
        for (position, entry) in entries(&player) {
            let shortest = tablebase.mate_in(position).unwrap();
            assert!(u32::from(entry.at_least) <= shortest, "{position}: {entry:?}");
            if !entry.has_mate() {
                continue;
            }
            let first_move = position.placement().move_to(Placement::from_key(entry.next));
            let rest = match game.play(position, first_move).unwrap() {
                Step::Mate => 0,
                Step::Continues(next) => table(&player).get(next.key()).unwrap().mate_in,
                lost => panic!("{position}: {entry:?} leads to {lost:?}"),
            };
            assert_eq!(entry.mate_in - 1, rest);
        }
    }
}

#[test]
fn a_mate_found_without_experience_or_in_training_never_gets_longer() {
    let starts = random_starts(rules(8), 150, 0);
    for strategy in ["astar", "greedy", "beam"] {
        let settings = format!("strategy = '{strategy}'\nbudget = 1500");
        let mut player = player(rules(8), &settings, &starts);
        let mut shortest = vec![u32::MAX; starts.len()];
        for epoch in 0..6 {
            for (&start, shortest) in starts.iter().zip(&mut shortest) {
                let moves = player.solve(start).unwrap().moves().unwrap_or(u32::MAX);
                assert!(moves <= *shortest, "{strategy}: {start} went from {shortest} to {moves}");
                let is_remembered = table(&player).get(start.key()).is_some_and(Entry::has_mate);
                if epoch == 0 || is_remembered {
                    *shortest = moves;
                }
            }
            player = trained(player, 1);
        }
        assert!(measure(&player, &starts).0 > 0.95);
    }
}

#[test]
fn failed_searches_teach() {
    let rules = rules(8).with_defender(Defender::Perfect);
    let mated = |player: &Player, start| player.solve(start).unwrap().moves().is_some();
    let mut starts = random_starts(rules, 100, 0);
    let blank = player(rules, "budget = 300", &starts);
    starts.retain(|&start| !mated(&blank, start));
    assert!(starts.len() > 50);

    let taught = trained(player(rules, "budget = 300", &starts), 1);
    assert!(starts.iter().all(|&start| table(&taught).get(start.key()).unwrap().at_least > 1));
    let taught = trained(taught, 40);
    assert!(starts.iter().filter(|&&start| mated(&taught, start)).count() > starts.len() / 2);
}

#[test]
fn the_table_helps_on_untrained_starts_before_a_trained_line() {
    let blank = player(rules(8), "learner = 'table'", &benchmark());
    let taught = trained(player(rules(8), "learner = 'table'", &benchmark()), 10);
    let on_lines = entries(&taught).into_iter().filter(|(_, entry)| entry.role != Role::Evictable);
    let lines: HashSet<_> = on_lines.map(|(position, _)| position).collect();
    let game = Game::new(rules(8)).unwrap();
    let leads_in = |&start: &Position| {
        game.successors(start)
            .any(|(_, step)| matches!(step, Step::Continues(next) if lines.contains(&next)))
    };
    let is_unmet = |start: &Position| table(&taught).get(start.key()).is_none();
    let starts: Vec<_> =
        Position::all(game.rules().size).filter(leads_in).filter(is_unmet).collect();
    assert!(starts.len() > 100);
    let (before, after) = (measure(&blank, &starts).1, measure(&taught, &starts).1);
    assert!(after < 0.75 * before, "{before} before, {after} after");
}

#[test]
fn the_model_alone_carries_over_to_unseen_problems() {
    let starts = random_starts(rules(8), 300, 0);
    let test = unseen(rules(8), &starts, 300);
    let blank = player(rules(8), "learner = 'model'", &starts);
    let before = measure(&blank, &test);
    let taught = trained(blank, 2);
    let after = measure(&taught, &test);
    assert_eq!(table(&taught).len(), 0);
    assert!(
        after.0 > before.0 + 0.25 && after.1 < 0.75 * before.1,
        "{before:?} before, {after:?} after"
    );
}

#[test]
fn experience_of_the_benchmark_does_no_harm_elsewhere() {
    let test = unseen(rules(8), &benchmark(), 1000);
    let blank = player(rules(8), "", &benchmark());
    let before = measure(&blank, &test);
    let after = measure(&trained(blank, 10), &test);
    assert!(after.0 >= before.0 && after.1 <= before.1, "{before:?} before, {after:?} after");
}

#[test]
fn a_full_table_keeps_to_its_limit_and_keeps_the_trained_lines() {
    let starts = random_starts(rules(8), 100, 0);
    for (limit, most) in [(2000, 2000), (1, 100 * 12)] {
        let mut player = player(rules(8), &format!("table-limit = {limit}"), &starts);
        for _ in 0..3 {
            player = trained(player, 1);
            assert!(table(&player).len() <= most);
            for &start in &starts {
                let solution = player.solve(start).unwrap();
                assert_eq!(solution.moves(), Some(solution.generated), "played from memory");
            }
        }
        assert!(measure(&player, &starts).0 > 0.9);
    }
}

/// A heuristic of this revision.
struct Flat(u32);

impl Heuristic for Flat {
    fn name(&self) -> &'static str {
        "flat"
    }

    fn revision(&self) -> u32 {
        self.0
    }

    fn estimate(&self, _: Position) -> f32 {
        1.0
    }
}

fn needs_new_model(player: &Player) -> bool {
    player.agent.caveat(&player.task).is_some()
}

#[test]
fn a_model_for_another_heuristic_is_left_out_and_its_table_kept() {
    let source = trained(player(rules(8), "", &benchmark()), 2);
    let heir = |settings| inheriting(guided(&Flat(1), rules(8), settings, &benchmark()), &source);
    let [both, table_alone] = ["", "learner = 'table'"].map(|settings| heir(settings).unwrap());
    assert!(needs_new_model(&both) && !needs_new_model(&source));
    assert!(table(&both) == table(&source));

    assert_eq!(both.solve(benchmark()[0]).unwrap().generated, 3);
    for start in random_starts(rules(8), 20, 0) {
        assert_eq!(both.solve(start), table_alone.solve(start));
    }

    let retrained = trained(both, 1);
    assert!(!needs_new_model(&retrained));
    assert!(entries(&source).iter().all(|(met, _)| table(&retrained).get(met.key()).is_some()));
}

#[test]
fn a_new_revision_of_a_users_heuristic_changes_the_runs_revisions_and_needs_a_new_model() {
    let blank = |heuristic| guided(heuristic, rules(8), "", &benchmark()[..1]);
    let revisions = |heuristic| {
        let mut registry = Registry::default();
        registry.add_heuristic(heuristic);
        let revisions = registry.algorithms(&blank(heuristic).task.settings).unwrap().revisions;
        let users = revisions.into_iter().filter(|revision| revision.is_users);
        users.map(|revision| (revision.algorithm, revision.number)).collect::<Vec<_>>()
    };
    assert_eq!(revisions(&Flat(1)), [("flat heuristic".to_owned(), 1)]);
    assert_eq!(revisions(&Flat(2)), [("flat heuristic".to_owned(), 2)]);

    let source = trained(blank(&Flat(1)), 1);
    let heir = |heuristic| inheriting(blank(heuristic), &source).unwrap();
    assert!(needs_new_model(&heir(&Flat(2))) && !needs_new_model(&heir(&Flat(1))));
}

#[test]
#[should_panic = "is taken"]
fn a_name_is_given_once() {
    let mut registry = Registry::default();
    registry.add_heuristic(&Flat(1));
    registry.add_heuristic(&Flat(2));
}

#[test]
fn the_seed_and_nothing_else_decides_the_experience() {
    let starts = random_starts(rules(8), 70, 0);
    let learn = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut player = player(rules(8), "budget = 1000", &starts);
        player.task.seed = seed;
        pool.install(|| trained(player, 2).save())
    };
    assert!(learn(1, 1) == learn(1, 4));
    assert!(learn(1, 1) != learn(2, 1));
}
