//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002) over the variations.
//!
//! A generation makes as many children as the population has places, each by one operator. Parents
//! win a binary tournament by dominance and then crowding distance, as in pymoo, and the best of
//! parents and children survive.

use std::cmp::{Ordering, Reverse};

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::context::Context;
use super::context::Made;
use super::{AnyOperator, Breeding, IllegalChild, Operator, OperatorRecord, Random, Variations};
use crate::teams::{Board, Kind, Piece, Score};

/// It goes up with every change that gives other boards for the same seed.
pub(crate) const REVISION: u32 = 2;

#[derive(Debug, Clone)]
pub(crate) struct Population {
    pub boards: Vec<Board>,
    /// Those of the first boards. Scoring a large population takes seconds, so that waits for a
    /// generation, which can be stopped, and a run opens quickly.
    scores: Vec<Score>,
}

impl PartialEq for Population {
    fn eq(&self, other: &Self) -> bool {
        self.boards == other.boards
    }
}

impl Population {
    /// The boards that a search is given, or has paid for before, cost nothing.
    pub(crate) fn new(boards: impl IntoIterator<Item = Board>) -> Self {
        Self { boards: boards.into_iter().collect(), scores: Vec::new() }
    }

    /// Makes a generation, as far as `limit` evaluations in all allow.
    pub(super) fn advance(
        &mut self,
        limit: u64,
        context: &mut Context,
        variations: &Variations,
        stop: &dyn Fn() -> bool,
    ) -> Result<Made, IllegalChild> {
        for board in &self.boards[self.scores.len()..] {
            if stop() {
                return Ok(Made::Nothing);
            }
            self.scores.push(board.score());
        }
        let (places, mut random) = (context.settings.population, context.random.clone());
        let wanted = context.scorer.left_until(limit).min(places as u64) as usize;
        let children = self.children(context, variations, &mut random);
        let children: Vec<_> = children.take(wanted).take_while(|_| !stop()).try_collect()?;
        let boards = children.iter().map(|(operator, child)| (child, operator.name()));
        let has_all = children.len() == wanted;
        let Some(scores) = has_all.then(|| context.scorer.score_all(boards, stop)).flatten() else {
            return Ok(Made::Nothing);
        };
        context.random = random;
        let scored = children.into_iter().zip(scores).map(|((operator, child), (score, added))| {
            let outcome = OperatorRecord { uses: 1, evaluations: 1, improvements: added.into() };
            context.selection.note(operator, outcome);
            (score, child)
        });
        // Children go first and win ties, so that the population drifts across plateaus.
        let all = scored.chain(self.scores.drain(..).zip(self.boards.drain(..))).collect_vec();
        let ranks = crowded_ranks(&all.iter().map(|&(score, _)| score).collect_vec());
        let ranked = ranks.into_iter().zip(all).sorted_by(|(a, _), (b, _)| a.compare(b));
        (self.scores, self.boards) = ranked.take(places).map(|(_, member)| member).unzip();
        Ok(if wanted == places { Made::Whole } else { Made::Part })
    }

    /// Children without end, each after the operator that made it. An operator that finds nothing
    /// to work on gives a copy of the parent.
    fn children(
        &self,
        context: &Context,
        variations: &Variations,
        random: &mut Random,
    ) -> impl Iterator<Item = Result<(AnyOperator, Board), IllegalChild>> {
        let (ranks, kinds) = (crowded_ranks(&self.scores), context.kinds());
        let shares = context.selection.shares(&context.settings);
        std::iter::repeat_with(move || {
            if self.boards.is_empty() {
                let board = random_board(&context.settings.start, &kinds, random);
                return Ok((Operator::Place.into(), board));
            }
            let &(operator, _) =
                shares.choose_weighted(random, |&(_, share)| share).expect("shares sum to 1");
            let tournament = |random: &mut Random| self.tournament(&ranks, random);
            let parent = tournament(random);
            let breeding = &mut Breeding { kinds: &kinds, mate: &tournament, random };
            let child = variations.child(operator, parent, breeding)?;
            Ok((operator, child.unwrap_or_else(|| parent.clone())))
        })
    }

    fn tournament(&self, ranks: &[CrowdedRank], random: &mut Random) -> &Board {
        let [a, b] = [(); 2].map(|()| random.random_range(0..self.boards.len()));
        let beats = |one: usize, other: usize| self.scores[one].dominates(self.scores[other]);
        let b_wins = beats(b, a) || (!beats(a, b) && ranks[b].distance > ranks[a].distance);
        &self.boards[if b_wins { b } else { a }]
    }
}

/// A member of the first population, when there is no board to start from. It may be of any density.
fn random_board(game: &Board, kinds: &[Kind], random: &mut Random) -> Board {
    let (density, teams) = (random.random(), game.teams());
    game.filled(|_| {
        let piece = Piece { team: *teams.choose(random)?, kind: *kinds.choose(random)? };
        random.random_bool(density).then_some(piece)
    })
}

#[derive(Debug, Clone, Copy, Default)]
struct CrowdedRank {
    /// 0 if no score dominates it, 1 if only those of rank 0 do, and so on.
    rank: usize,
    /// The gaps between its two neighbours on its front, each as a part of that front's range.
    distance: f64,
}

impl CrowdedRank {
    /// NSGA-II's crowded comparison: the lesser is the better.
    fn compare(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank).then(other.distance.total_cmp(&self.distance))
    }
}

/// The crowded rank of each score among all.
fn crowded_ranks(scores: &[Score]) -> Vec<CrowdedRank> {
    let mut ranks = vec![CrowdedRank::default(); scores.len()];
    for (rank, front) in fronts(scores).into_iter().enumerate() {
        let gaps = |low: usize, high: usize| {
            let (low, high) = (scores[front[low]], scores[front[high]]);
            ((high.attacks - low.attacks) as f64, high.weakest.points() - low.weakest.points())
        };
        let last = front.len() - 1;
        let (attack_range, value_range) = gaps(0, last);
        for (place, &member) in front.iter().enumerate() {
            let distance = if place == 0 || place == last {
                f64::INFINITY
            } else if attack_range > 0.0 {
                // One division of exact numbers keeps equal distances equal.
                let (attacks, value) = gaps(place - 1, place + 1);
                (attacks * value_range + value * attack_range) / (attack_range * value_range)
            } else {
                0.0
            };
            ranks[member] = CrowdedRank { rank, distance };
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
        let best_first = (0..6).sorted_by(|&a, &b| ranks[a].compare(&ranks[b])).collect_vec();
        assert_eq!(best_first, [1, 5, 2, 4, 0, 3]);
    }

    /// pymoo gives half of each distance, as it takes the mean over the objectives.
    #[test]
    fn distances_are_pymoos_on_fronts_of_any_extent() {
        let wide = [(0, 1000), (100, 2000), (110, 2100), (120, 2200), (400, 5000)];
        let (narrow, one_point) = ([(11, 1), (12, 2), (13, 3)], [(500, 0); 3]);
        let ranks = crowded_ranks(&scores(&[&wide[..], &narrow, &one_point].concat()));
        let inner = [1, 2, 3, 6, 9].map(|at| (ranks[at].rank, ranks[at].distance / 2.0));
        assert_eq!(inner, [(0, 0.275), (0, 0.05), (0, 0.725), (1, 1.0), (2, 0.0)]);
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
