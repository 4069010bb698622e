//! Fronts against each other. Each is in order of attacks.

use itertools::Itertools;

use crate::teams::board::Front;
use crate::teams::{Score, Value};

/// The empirical attainment surface (Fonseca and Fleming): the best scores that at least `count`
/// of `fronts` match or beat.
pub(crate) fn surface(fronts: &[&[Score]], count: usize) -> Vec<Score> {
    let mut surface = Front::new();
    for attacks in fronts.iter().copied().flatten().map(|score| score.attacks).sorted().dedup() {
        let values = fronts.iter().filter_map(|front| best_within(front, attacks));
        if let Some(weakest) = values.sorted().rev().nth(count.saturating_sub(1)) {
            surface.offer(Score { attacks, weakest }, || ());
        }
    }
    surface.points().iter().map(|&(score, ())| score).collect()
}

/// Whether `front` matches or beats every point of `other`, and is not the same.
pub(crate) fn dominates(front: &[Score], other: &[Score]) -> bool {
    front != other
        && other.iter().all(|score| best_within(front, score.attacks) >= Some(score.weakest))
}

fn best_within(front: &[Score], attacks: usize) -> Option<Value> {
    front[..front.partition_point(|score| score.attacks <= attacks)]
        .last()
        .map(|score| score.weakest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surfaces_and_their_hypervolumes_are_those_of_moocore() {
        let data = include_str!("../../../../tests/statistics/attainment.csv");
        let cases: Vec<(String, usize, String, f64)> =
            csv::Reader::from_reader(data.as_bytes()).deserialize().try_collect().unwrap();
        assert_eq!(cases.len(), 15);
        let front = |text: &str| {
            let numbers = text.split(' ').map(|number| number.parse::<u32>().unwrap());
            let score = |(attacks, quarters)| Score {
                attacks: attacks as usize,
                weakest: Value::from_quarters(quarters),
            };
            numbers.tuples().map(score).collect_vec()
        };
        for (fronts, count, expected, hypervolume) in cases {
            let fronts = fronts.split('/').map(front).collect_vec();
            let found = surface(&fronts.iter().map(Vec::as_slice).collect_vec(), count);
            assert_eq!(found, front(&expected));
            let mut area = Front::new();
            for &score in &found {
                area.offer(score, || ());
            }
            assert!((area.hypervolume(30) - hypervolume).abs() < 1e-9);
            assert!(
                count > 1 || fronts.iter().all(|own| dominates(&found, own) != (found == *own))
            );
        }
    }
}
