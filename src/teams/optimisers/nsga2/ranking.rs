//! Non-dominated sorting and crowding distance, for two objectives.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::teams::Score;

/// NSGA-II's crowded comparison: the lesser is the better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CrowdedRank {
    /// 0 if no score dominates it, 1 if only those of rank 0 do, and so on.
    rank: usize,
    /// Its crowding distance, times both ranges of its front so as to be a whole number.
    distance: Reverse<u64>,
}

impl CrowdedRank {
    pub(super) fn is_less_crowded_than(self, other: Self) -> bool {
        self.distance < other.distance
    }
}

/// The crowded rank of each score among all.
pub(super) fn crowded_ranks(scores: &[Score]) -> Vec<CrowdedRank> {
    let mut ranks = vec![CrowdedRank { rank: 0, distance: Reverse(0) }; scores.len()];
    for (rank, front) in fronts(scores).into_iter().enumerate() {
        let gaps = |low: usize, high: usize| {
            let (low, high) = (scores[front[low]], scores[front[high]]);
            (
                (high.attacks - low.attacks) as u64,
                u64::from(high.weakest.quarters() - low.weakest.quarters()),
            )
        };
        let last = front.len() - 1;
        let (attack_range, value_range) = gaps(0, last);
        for (place, &member) in front.iter().enumerate() {
            let distance = if place == 0 || place == last {
                u64::MAX
            } else {
                let (attacks, value) = gaps(place - 1, place + 1);
                attacks * value_range + value * attack_range
            };
            ranks[member] = CrowdedRank { rank, distance: Reverse(distance) };
        }
    }
    ranks
}

/// The indices of each front, by attacks. In that order only a front's last member can dominate the
/// next score, so a binary search finds its front (Jensen, 2003).
fn fronts(scores: &[Score]) -> Vec<Vec<usize>> {
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    for at in
        (0..scores.len()).sorted_by_key(|&at| (scores[at].attacks, Reverse(scores[at].weakest)))
    {
        let rank =
            fronts.partition_point(|front| scores[front[front.len() - 1]].dominates(scores[at]));
        match fronts.get_mut(rank) {
            Some(front) => front.push(at),
            None => fronts.push(vec![at]),
        }
    }
    fronts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::teams::Value;

    fn scores(points: &[(usize, u32)]) -> Vec<Score> {
        points
            .iter()
            .map(|&(attacks, quarters)| Score { attacks, weakest: Value::from_quarters(quarters) })
            .collect()
    }

    #[test]
    fn the_ends_of_a_front_are_best_and_then_the_least_crowded() {
        // The distances are 2/10 + 60/100, 4/10 + 20/100 and 8/10 + 40/100.
        let ranks =
            crowded_ranks(&scores(&[(2, 60), (0, 0), (5, 70), (3, 10), (1, 50), (10, 100)]));
        let best_first = (0..6).sorted_by_key(|&at| ranks[at]).collect_vec();
        assert_eq!(best_first, [1, 5, 2, 4, 0, 3]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn a_rank_is_one_more_than_the_worst_that_dominates(
            points in prop::collection::vec((0..8_usize, 0..8_u32), 0..40),
        ) {
            let scores = scores(&points);
            let ranked = scores.iter().zip(crowded_ranks(&scores)).collect_vec();
            for &(&score, crowded) in &ranked {
                let above = ranked.iter().filter(|(other, _)| other.dominates(score));
                prop_assert_eq!(crowded.rank, above.map(|(_, other)| other.rank + 1).max().unwrap_or(0));
            }
        }
    }
}
