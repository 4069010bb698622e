use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand_distr::{Distribution, StandardNormal};

use super::*;
use crate::harness::compare::{Direction, Judged};

const FIRST: Measure = Measure {
    id: "first",
    name: "first",
    meaning: "",
    better: Direction::Higher,
    judged: Judged::ByDifference,
};
const SECOND: Measure = Measure { name: "second", better: Direction::Lower, ..FIRST };

/// Ranks arms that have, for each of the two measures, a value for each seed.
fn ranked(arms: &[[Vec<f64>; 2]]) -> Ranking {
    let samples = |at: usize| {
        arms.iter()
            .map(|arm| Some(Sample { by_seed: arm[at].clone(), ..Sample::default() }))
            .collect()
    };
    Ranking::of(arms.len(), &[(&FIRST, samples(0)), (&SECOND, samples(1))])
}

/// Of 500 studies of 12 cells, the first of them `ahead` by so many standard deviations: those
/// that name a sole winner, and those that call one of the equal cells worse than another.
fn simulate(seeds: usize, ahead: f64) -> (usize, usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut sole, mut wrong) = (0, 0);
    for _ in 0..500 {
        let mut values = |mean: f64| {
            let noise = Distribution::<f64>::sample_iter(StandardNormal, &mut random);
            noise.take(seeds).map(|noise| mean + noise).collect_vec()
        };
        let cell = |cell| [values(if cell == 0 { ahead } else { 0.0 }), values(0.0)];
        let ranking = ranked(&(0..12).map(cell).collect_vec());
        let beaten = ranking.places.iter().filter(|own| own.verdict == Some(Verdict::Worse));
        let beaten = beaten.count();
        sole += usize::from(beaten == 11);
        wrong += usize::from(beaten > 0 && (ahead == 0.0 || ranking.leader() != 0));
    }
    println!("{seeds} seeds, {ahead} ahead: {sole} sole winners, {wrong} with a wrong verdict");
    (sole, wrong)
}

#[test]
fn equal_cells_seldom_have_a_winner_and_a_clear_winner_is_named() {
    for seeds in [3, 5, 10] {
        let (sole, wrong) = simulate(seeds, 0.0);
        assert!(sole <= 5 && wrong <= 35, "{sole} and {wrong} of 500");
    }
    assert!(simulate(10, 4.0).0 > 475);
}

#[test]
fn a_later_criterion_breaks_ties() {
    let near = |mean: f64, wobble: f64| vec![mean - wobble, mean, mean + wobble, mean, mean];
    let ranking = ranked(&[
        [near(5.0, 0.1), near(1.0, 0.1)],
        [near(9.0, 0.0), near(7.0, 0.2)],
        [near(9.0, 0.0), near(4.0, 0.3)],
        [near(9.0, 0.0), near(4.0, 0.3)],
    ]);
    let places = ranking.places.iter().map(|place| (place.arm, place.rank, place.verdict));
    let (same, worse) = (Some(Verdict::Same), Some(Verdict::Worse));
    assert_eq!(places.collect_vec(), [(2, 1, None), (3, 1, same), (1, 3, worse), (0, 4, worse)]);
    let reasons = ranking.places.iter().map(|place| (place.decided_by, place.losses.clone()));
    assert_eq!(
        reasons.collect_vec(),
        [(None, vec![]), (None, vec![]), (Some(1), vec!["second"]), (Some(0), vec!["first"])]
    );
}
