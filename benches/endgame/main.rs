//! The endgame beside baselines, each figure with its baseline in the same run.
//!
//! `cargo bench --bench endgame` runs all parts; names after `--` choose some.

mod index;
mod near_lines;
mod program;
mod referee;
mod search;
mod tablebase;
mod training;

use std::time::{Duration, Instant};

fn main() {
    let parts: [(&str, fn()); _] = [
        ("index", index::compare),
        ("near-lines", near_lines::compare),
        ("referee", referee::compare),
        ("search", search::compare),
        ("tablebase", tablebase::compare),
        ("threads", training::compare_threads),
        ("practice", training::compare_practice_threads),
        ("scaling", training::compare_sizes),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            part();
        }
    }
}

/// The best time of each of two contestants, who take turns so that both meet the same noise.
fn race(rounds: usize, mut first: impl FnMut(), mut second: impl FnMut()) -> (f64, f64) {
    let time = |work: &mut dyn FnMut()| {
        let started = Instant::now();
        work();
        started.elapsed()
    };
    let mut best = (Duration::MAX, Duration::MAX);
    for _ in 0..rounds {
        best = (best.0.min(time(&mut first)), best.1.min(time(&mut second)));
    }
    (best.0.as_secs_f64(), best.1.as_secs_f64())
}
