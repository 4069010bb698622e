//! How training scales with threads and with problems. Each time is that of a whole command.

use crate::program::Folder;
use crate::race;

const SAMPLES: u32 = 500_000;

pub(crate) fn compare_threads() {
    let (one, two) = race(3, || train(500, 1), || train(500, 2));
    println!("threads: one {one:.2} s, two {two:.2} s: {:.2} times", one / two);
}

pub(crate) fn compare_practice_threads() {
    let (one, two) = race(3, || practise(1), || practise(2));
    let rate = f64::from(SAMPLES) / one;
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
    Folder::train(&format!("--epochs 10 --random {problems} --threads {threads}"));
}

fn practise(threads: usize) {
    let policy = format!("--strategy policy --learner model --practice {SAMPLES}");
    Folder::train(&format!("{policy} --epochs 1 --random 13 --threads {threads}"));
}
