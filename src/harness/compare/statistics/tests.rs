use rand::distr::Open01;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use statrs::distribution::{ContinuousCDF, Normal};

use super::*;
use crate::harness::compare::{Direction, Judged, Measure};

const POINTS: Measure = Measure {
    id: "points",
    name: "points",
    meaning: "",
    better: Direction::Higher,
    judged: Judged::ByDifference,
};
const AREA: Measure = Measure { judged: Judged::ByRatio, ..POINTS };

fn seeds(values: &[f64]) -> Sample {
    let seeds = (0..values.len() as u64).collect();
    Sample { seeds, by_seed: values.to_vec(), ..Sample::default() }
}

fn one_run(by_problem: &[f64]) -> Sample {
    Sample { by_problem: by_problem.to_vec(), ..seeds(&[mean(by_problem.iter().copied())]) }
}

/// The verdict on `other`, where more is better.
fn verdict(first: &Sample, other: &Sample) -> Verdict {
    Summary::of(&POINTS, other, Some(first)).contrast.unwrap().verdict
}

#[test]
fn intervals_over_seeds_are_those_of_scipy() {
    type Case = (bool, usize, String, String, [[f64; 3]; 3]);
    let data = include_str!("../../../../tests/statistics/over-seeds.csv");
    let cases: Vec<Case> =
        csv::Reader::from_reader(data.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(cases.len(), 5);
    for (paired, repeats, first, other, expected) in cases {
        let [first, other] = [first, other].map(|text| {
            seeds(&text.split(' ').map(|v| v.parse().unwrap()).collect::<Vec<_>>().repeat(repeats))
        });
        assert_eq!(first.pairs_with(&other, Basis::Seeds), paired);
        let figure = Summary::of(&AREA, &other, Some(&first));
        let Contrast { difference, ratio, .. } = figure.contrast.unwrap();
        for (found, [value, low, high]) in
            [figure.estimate, difference, ratio.unwrap()].into_iter().zip(expected)
        {
            let ends = found.interval.unwrap();
            let error = (ends.low - low).abs().max((ends.high - high).abs()) / (high - low);
            assert!((found.value / value - 1.0).abs() < 1e-7, "{found:?}, not {value}");
            // Five seeds have so few resamples that chance can move an end to its neighbour.
            let tolerance = if first.by_seed.len() == 5 { 0.07 } else { 0.03 };
            assert!(error < tolerance, "{found:?}, not {low} to {high}");
        }
    }
}

#[test]
fn noise_passes_for_a_difference_about_one_time_in_twenty() {
    const TRIALS: usize = 500;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for units in [3, 5, 10] {
        let misses = (0..TRIALS).filter(|_| {
            let mut noise = || Normal::standard().inverse_cdf(random.sample(Open01));
            let [a, b] = [(); 2].map(|()| (0..units).map(|_| noise()).collect::<Vec<_>>());
            let ends = Bootstrap::paired(&a, &b).estimate(|a, b| b - a).interval.unwrap();
            ends.low > 0.0 || ends.high < 0.0
        });
        let misses = misses.count();
        println!("{units} seeds: {misses} of {TRIALS}");
        // Three standard deviations each side of 5%.
        assert!((10..=40).contains(&misses), "{units} seeds: {misses} of {TRIALS}");
    }
}

#[test]
fn pairing_by_seed_finds_a_gain_that_the_spread_of_the_seeds_hides() {
    let (first, other) = (seeds(&[10.0, 20.0, 30.0, 40.0]), seeds(&[11.0, 21.2, 30.9, 41.1]));
    assert_eq!(verdict(&first, &other), Verdict::Better);
    assert_eq!(verdict(&other, &first), Verdict::Worse);
    assert_eq!(verdict(&first, &first), Verdict::Same);
    assert_eq!(verdict(&first, &Sample { seeds: vec![4, 5, 6, 7], ..other }), Verdict::WithinNoise);
}

#[test]
fn few_or_identical_seeds_give_no_verdict() {
    assert_eq!(verdict(&seeds(&[1.0, 2.0]), &seeds(&[91.0, 93.0])), Verdict::TooFewSeeds);
    assert_eq!(verdict(&seeds(&[1.0; 5]), &seeds(&[9.0; 5])), Verdict::IdenticalSeeds);
    assert_eq!(verdict(&seeds(&[1.0, 2.0, 3.0]), &seeds(&[2.0, 3.0, 4.0])), Verdict::TooFewSeeds);
}

#[test]
fn one_run_stands_for_every_seed_only_if_it_is_untrained() {
    let (single, several) = (seeds(&[1.0]), seeds(&[9.0, 9.5, 10.0]));
    assert_eq!(verdict(&single, &several), Verdict::TooFewSeeds);
    assert_eq!(verdict(&Sample { is_untrained: true, ..single }, &several), Verdict::Better);
}

#[test]
fn a_verdict_over_problems_needs_six_that_differ() {
    let winning = |won| one_run(&(0..13).map(|at| f64::from(at < won)).collect::<Vec<_>>());
    assert_eq!(verdict(&winning(0), &winning(1)), Verdict::WithinNoise);
    assert_eq!(verdict(&winning(0), &winning(5)), Verdict::TooFewProblems);
    assert_eq!(verdict(&winning(0), &winning(6)), Verdict::Better);
    assert_eq!(verdict(&winning(0), &winning(13)), Verdict::Better);
}

#[test]
fn p_values_are_those_of_scipy() {
    let data = include_str!("../../../../tests/statistics/p-values.csv");
    let cases: Vec<(String, String, String, f64)> =
        csv::Reader::from_reader(data.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(cases.len(), 22);
    for (over, first, other, expected) in cases {
        let values = [first, other]
            .map(|text| text.split(' ').map(|v| v.parse().unwrap()).collect::<Vec<_>>());
        let [first, other] =
            values.each_ref().map(|own| if over == "problems" { one_run(own) } else { seeds(own) });
        assert_eq!(first.pairs_with(&other, Basis::Seeds), over != "unpaired");
        let found = Test::of(&POINTS, &first, &other).p.unwrap();
        // Differences that are not whole numbers are rounded for the exact test.
        let is_rounded = over == "problems" && values[0].iter().any(|value| value.fract() != 0.0);
        let tolerance = if is_rounded { 0.02 } else { 1e-6 };
        assert!((found / expected - 1.0).abs() < tolerance, "{values:?}: {found}, not {expected}");
    }
}

#[test]
fn small_counts_are_judged_exactly() {
    let [first, other] = [0, 1].map(|side| {
        one_run(&(0..8).map(|at| f64::from((at < 7) == (side == 1))).collect::<Vec<_>>())
    });
    assert_eq!(verdict(&first, &other), Verdict::WithinNoise);
    assert_eq!(verdict(&seeds(&[0.0; 60]), &seeds(&[10.0; 60])), Verdict::Better);
    assert_eq!(verdict(&seeds(&[10.0; 60]), &seeds(&[0.0; 50])), Verdict::Worse);
}

#[test]
fn the_correction_steps_down_over_the_pairs_that_are_left() {
    let mut tests =
        [Ok(0.04), Ok(0.001), Err(Verdict::Same), Ok(0.0012)].map(|p| Test { p, is_better: false });
    correct(&mut tests);
    let corrected = tests.map(|test| test.p.ok().map(|p| (p * 1e4).round()));
    assert_eq!(corrected, [Some(1200.0), Some(100.0), None, Some(100.0)]);
}
