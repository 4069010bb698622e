use std::collections::HashSet;

use rooklab::endgame::{
    BoxHeuristic, Defender, Experience, Game, Heuristic, Learner, Position, Problem, Rules,
    Sampler, SearchSettings, Solver, Step, Strategy, Tablebase, Training, TrainingSettings,
};

use crate::support::{assert_mates, random_starts, rules};

fn training(
    rules: Rules,
    starts: &[Position],
    change: impl FnOnce(&mut TrainingSettings),
) -> Training {
    let mut settings = TrainingSettings::default();
    change(&mut settings);
    Training::new(Experience::new(rules), BoxHeuristic, starts.to_vec(), settings).unwrap()
}

fn trained(mut training: Training, epochs: u32) -> Training {
    for _ in 0..epochs {
        training.epoch();
    }
    training
}

fn benchmark() -> Vec<Position> {
    Problem::benchmark().iter().map(|problem| problem.position).collect()
}

fn unseen(rules: Rules, trained: &[Position], count: usize) -> Vec<Position> {
    let problems =
        Sampler::new(rules).excluding(trained.iter().copied()).random(count, 99).unwrap();
    problems.iter().map(|problem| problem.position).collect()
}

/// The share of optimal mates and the mean of positions generated. All must be mated.
fn measure(training: &Training, starts: &[Position]) -> (f64, f64) {
    let rules = training.experience().rules();
    let (game, tablebase) = (Game::new(rules).unwrap(), Tablebase::shared(rules).unwrap());
    let (mut optimal, mut generated) = (0, 0);
    for &start in starts {
        let solution = training.solver().solve(start).unwrap();
        assert_mates(&game, start, &solution);
        optimal += u32::from(solution.moves() == tablebase.mate_in(start));
        generated += solution.generated;
    }
    (f64::from(optimal) / starts.len() as f64, f64::from(generated) / starts.len() as f64)
}

#[test]
fn all_that_the_table_claims_is_true() {
    for (rules, learner) in [
        (rules(8), Learner::Both),
        (rules(6), Learner::Table),
        (rules(7).with_defender(Defender::Perfect), Learner::Both),
    ] {
        let training = trained(
            training(rules, &random_starts(rules, 60, 0), |s| s.search.learner = learner),
            4,
        );
        let (game, tablebase) = (Game::new(rules).unwrap(), Tablebase::shared(rules).unwrap());
        assert!(training.experience().iter().any(|known| known.at_least >= 4));
        for known in training.experience().iter() {
            assert!(known.at_least <= tablebase.mate_in(known.position).unwrap(), "{known:?}");
            let Some(first_move) = known.first_move else { continue };
            let rest = match game.play(known.position, first_move).unwrap() {
                Step::Mate => 0,
                Step::Continues(next) => training.experience().get(next).unwrap().mate_in.unwrap(),
                lost => panic!("{known:?} leads to {lost:?}"),
            };
            assert_eq!(known.mate_in, Some(rest + 1));
        }
    }
}

#[test]
fn a_mate_found_without_experience_or_in_training_never_gets_longer() {
    let starts = random_starts(rules(8), 150, 0);
    for strategy in [Strategy::AStar, Strategy::Greedy, Strategy::Beam] {
        let mut training = training(rules(8), &starts, |s| {
            (s.search.strategy, s.search.budget) = (strategy, 1500);
        });
        let mut shortest = vec![u32::MAX; starts.len()];
        for epoch in 0..6 {
            for (&start, shortest) in starts.iter().zip(&mut shortest) {
                let moves = training.solver().solve(start).unwrap().moves().unwrap_or(u32::MAX);
                assert!(moves <= *shortest, "{strategy}: {start} went from {shortest} to {moves}");
                let is_remembered =
                    training.experience().get(start).is_some_and(|known| known.mate_in.is_some());
                if epoch == 0 || is_remembered {
                    *shortest = moves;
                }
            }
            training.epoch();
        }
        assert!(measure(&training, &starts).0 > 0.95);
    }
}

#[test]
fn failed_searches_teach() {
    let rules = rules(8).with_defender(Defender::Perfect);
    let small_budget = |settings: &mut TrainingSettings| settings.search.budget = 300;
    let mated =
        |training: &Training, start| training.solver().solve(start).unwrap().moves().is_some();
    let mut starts = random_starts(rules, 100, 0);
    let blank = training(rules, &starts, small_budget);
    starts.retain(|&start| !mated(&blank, start));
    assert!(starts.len() > 50);

    let taught = trained(training(rules, &starts, small_budget), 1);
    assert!(starts.iter().all(|&start| taught.experience().get(start).unwrap().at_least > 1));
    let taught = trained(taught, 40);
    assert!(starts.iter().filter(|&&start| mated(&taught, start)).count() > starts.len() / 2);
}

#[test]
fn the_table_helps_on_untrained_starts_before_a_trained_line() {
    let blank = training(rules(8), &benchmark(), |s| s.search.learner = Learner::Table);
    let taught =
        trained(training(rules(8), &benchmark(), |s| s.search.learner = Learner::Table), 10);
    let lines: HashSet<_> = taught
        .experience()
        .iter()
        .filter(|known| known.trained)
        .map(|known| known.position)
        .collect();
    let game = Game::new(rules(8)).unwrap();
    let leads_in = |&start: &Position| {
        game.successors(start)
            .any(|(_, step)| matches!(step, Step::Continues(next) if lines.contains(&next)))
    };
    let is_unmet = |start: &Position| taught.experience().get(*start).is_none();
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
    let blank = training(rules(8), &starts, |s| s.search.learner = Learner::Model);
    let before = measure(&blank, &test);
    let taught = trained(blank, 2);
    let after = measure(&taught, &test);
    assert_eq!(taught.experience().table_size(), 0);
    assert!(
        after.0 > before.0 + 0.25 && after.1 < 0.75 * before.1,
        "{before:?} before, {after:?} after"
    );
}

#[test]
fn experience_of_the_benchmark_does_no_harm_elsewhere() {
    let test = unseen(rules(8), &benchmark(), 1000);
    let blank = training(rules(8), &benchmark(), |_| ());
    let before = measure(&blank, &test);
    let after = measure(&trained(blank, 10), &test);
    assert!(after.0 >= before.0 && after.1 <= before.1, "{before:?} before, {after:?} after");
}

#[test]
fn a_full_table_keeps_to_its_limit_and_keeps_the_trained_lines() {
    let starts = random_starts(rules(8), 100, 0);
    for (limit, most) in [(2000, 2000), (1, 100 * 12)] {
        let mut training = training(rules(8), &starts, |s| s.table_limit = limit);
        for _ in 0..3 {
            training.epoch();
            assert!(training.experience().table_size() <= most);
            for &start in &starts {
                let solution = training.solver().solve(start).unwrap();
                assert_eq!(solution.moves(), Some(solution.generated), "played from memory");
            }
        }
        assert!(measure(&training, &starts).0 > 0.9);
    }
}

#[test]
fn a_model_for_another_heuristic_is_left_out_and_its_table_kept() {
    struct Flat;
    impl Heuristic for Flat {
        fn name(&self) -> &'static str {
            "flat"
        }
        fn estimate(&self, _: Position) -> f32 {
            1.0
        }
    }
    let experience = trained(training(rules(8), &benchmark(), |_| ()), 2).into_experience();
    assert!(experience.needs_retraining(&Flat) && !experience.needs_retraining(&BoxHeuristic));

    let game = Game::new(rules(8)).unwrap();
    let solve = |learner, start| {
        let mut settings = SearchSettings::default();
        settings.learner = learner;
        Solver::new(&game, settings)
            .unwrap()
            .with_heuristic(&Flat)
            .with_experience(&experience)
            .unwrap()
            .solve(start)
            .unwrap()
    };
    assert_eq!(solve(Learner::Both, benchmark()[0]).generated, 3);
    for start in random_starts(rules(8), 20, 0) {
        assert_eq!(solve(Learner::Both, start), solve(Learner::Table, start));
    }

    let table_size = experience.table_size();
    let retraining =
        Training::new(experience, Flat, benchmark(), TrainingSettings::default()).unwrap();
    assert!(!retraining.experience().needs_retraining(&Flat));
    assert_eq!(retraining.experience().table_size(), table_size);
}

#[test]
fn the_seed_and_nothing_else_decides_the_experience() {
    let starts = random_starts(rules(8), 70, 0);
    let learn = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            trained(training(rules(8), &starts, |s| (s.seed, s.search.budget) = (seed, 1000)), 2)
                .into_experience()
        })
    };
    assert!(learn(1, 1) == learn(1, 4));
    assert!(learn(1, 1) != learn(2, 1));
}
