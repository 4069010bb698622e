//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002) over the variations.
//!
//! A generation makes as many children as the population has places, each by one operator. Parents
//! win a binary tournament by dominance and then crowding distance, as in pymoo, and the best of
//! parents and children survive.

use std::cmp::{Ordering, Reverse};

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Random;
use super::context::{Context, Made, OperatorRecord};
use super::operators::{OperatorError, Variations};
use super::search::Search;
use super::variations::Breeding;
use crate::teams::{Board, Kind, Piece, Score};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Population {
    pub boards: Vec<Board>,
    /// Those of the first boards. Scoring a large population takes seconds, so that waits for a
    /// generation, which can be stopped, and a run opens quickly.
    #[serde(skip)]
    scores: Vec<Score>,
}

impl PartialEq for Population {
    fn eq(&self, other: &Self) -> bool {
        self.boards == other.boards
    }
}

impl Population {
    /// The boards that a search is given, or has paid for before, cost nothing.
    pub(super) fn new(boards: impl IntoIterator<Item = Board>) -> Self {
        Self { boards: boards.into_iter().collect(), scores: Vec::new() }
    }

    /// Makes a generation, as far as `limit` evaluations in all allow.
    pub(super) fn advance(
        &mut self,
        search: &Search,
        variations: &Variations,
        context: &mut Context,
        limit: u64,
        stop: &dyn Fn() -> bool,
    ) -> Result<Made, OperatorError> {
        for board in &self.boards[self.scores.len()..] {
            if stop() {
                return Ok(Made::Nothing);
            }
            self.scores.push(board.score());
        }
        // Nothing changes until all the children are made and scored.
        let mut random = context.random.clone();
        let wanted = context.scorer.left_until(limit).min(search.population as u64) as usize;
        let breeder = Breeder {
            population: self,
            ranks: crowded_ranks(&self.scores),
            shares: context.selection.shares(search),
            kinds: search.kinds(),
        };
        let mut children = Vec::with_capacity(wanted);
        for _ in 0..wanted {
            if stop() {
                return Ok(Made::Nothing);
            }
            children.push(breeder.child(&search.start, variations, &mut random)?);
        }
        let Some(scores) = context.scorer.score_all(&children, stop) else {
            return Ok(Made::Nothing);
        };
        context.random = random;

        let mut scored = Vec::with_capacity(wanted + self.boards.len());
        for ((operator, child), (score, is_added)) in children.into_iter().zip(scores) {
            let outcome = OperatorRecord { uses: 1, evaluations: 1, improvements: is_added.into() };
            context.selection.note(operator, outcome);
            scored.push((score, child));
        }
        self.select_survivors(scored, search.population);
        Ok(if wanted == search.population { Made::Whole } else { Made::Part })
    }

    /// Fills its `places` with the best of its members and their `children`.
    fn select_survivors(&mut self, children: Vec<(Score, Board)>, places: usize) {
        // Children go first and win ties, so that the population drifts across plateaus.
        let mut all = children;
        all.extend(self.scores.drain(..).zip(self.boards.drain(..)));
        let ranks = crowded_ranks(&all.iter().map(|&(score, _)| score).collect_vec());
        let ranked = ranks.into_iter().zip(all).sorted_by(|(a, _), (b, _)| a.compare(b));
        (self.scores, self.boards) = ranked.take(places).map(|(_, member)| member).unzip();
    }
}

/// What the children of one generation are made from.
struct Breeder<'a, 's> {
    population: &'a Population,
    ranks: Vec<CrowdedRank>,
    shares: Vec<(&'s str, f64)>,
    kinds: Vec<Kind>,
}

impl<'s> Breeder<'_, 's> {
    /// A child, after the name of the operator that made it. An operator that finds nothing to work
    /// on gives a copy of the parent.
    fn child(
        &self,
        game: &Board,
        variations: &Variations,
        random: &mut Random,
    ) -> Result<(&'s str, Board), OperatorError> {
        if self.population.boards.is_empty() {
            return Ok(("place", random_board(game, &self.kinds, random)));
        }
        let &(operator, _) =
            self.shares.choose_weighted(random, |&(_, share)| share).expect("shares sum to 1");
        let parent = self.tournament(random);
        let mate = &|random: &mut Random| self.tournament(random);
        let breeding = &mut Breeding { kinds: &self.kinds, mate, random };
        let child = variations.child(operator, parent, breeding)?;
        Ok((operator, child.unwrap_or_else(|| parent.clone())))
    }

    fn tournament(&self, random: &mut Random) -> &Board {
        let (Population { boards, scores }, ranks) = (self.population, &self.ranks);
        let [a, b] = [(); 2].map(|()| random.random_range(0..boards.len()));
        let beats = |one: usize, other: usize| scores[one].dominates(scores[other]);
        let b_wins = beats(b, a) || (!beats(a, b) && ranks[b].distance > ranks[a].distance);
        &boards[if b_wins { b } else { a }]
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
