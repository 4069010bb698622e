//! How training scales with threads and with problems.

use rayon::ThreadPoolBuilder;
use rooklab::endgame::{
    BoxHeuristic, Experience, Learner, Rules, Sampler, Strategy, Training, TrainingSettings,
};

use crate::race;

const EPOCHS: usize = 10;

pub(crate) fn compare_threads() {
    let (one, two) = race(3, || train(500, 1), || train(500, 2));
    println!("threads: one {one:.2} s, two {two:.2} s: {:.2} times", one / two);
}

pub(crate) fn compare_practice_threads() {
    let mut settings = TrainingSettings::default();
    (settings.search.strategy, settings.search.learner) = (Strategy::Policy, Learner::Model);
    let (one, two) = race(3, || run(settings, 1, 13, 1), || run(settings, 1, 13, 2));
    let rate = f64::from(settings.practice) / one;
    println!(
        "practice: one thread {one:.2} s ({rate:.0} samples a second), two {two:.2} s: {:.2} times",
        one / two
    );
}

pub(crate) fn compare_sizes() {
    let (few, many) = race(2, || train(200, 1), || train(2000, 1));
    println!(
        "scaling: 200 problems {few:.2} s, 2,000 problems {many:.2} s: {:.1} times",
        many / few
    );
}

fn train(problems: usize, threads: usize) {
    run(TrainingSettings::default(), EPOCHS, problems, threads);
}

fn run(settings: TrainingSettings, epochs: usize, problems: usize, threads: usize) {
    let problems = Sampler::new(Rules::default()).random(problems, 0).unwrap();
    let starts = problems.iter().map(|problem| problem.position).collect();
    let blank = Experience::new(Rules::default());
    let mut training = Training::new(blank, BoxHeuristic, starts, settings).unwrap();
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let generated: u64 = pool.install(|| (0..epochs).map(|_| training.epoch()).sum());
    std::hint::black_box(generated);
}
