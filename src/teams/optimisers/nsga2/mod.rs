//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002) over the variations.
//!
//! A generation makes as many children as the population has places, each by one operator. Parents
//! win a binary tournament by dominance and then crowding distance, as in pymoo, and the best of
//! parents and children survive.

mod ranking;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use self::ranking::{CrowdedRank, crowded_ranks};
use super::operators::{Breeding, Method};
use super::state::Resources;
use super::{Operator, Random};
use crate::teams::{Board, Piece, Score};

/// It goes up with every change that gives other boards for the same seed.
pub(crate) const REVISION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Population(Vec<(Score, Board)>);

impl Population {
    /// The boards that a search is given, or has paid for before, cost nothing.
    pub(crate) fn new(boards: impl IntoIterator<Item = Board>) -> Self {
        Self(boards.into_iter().map(|board| (board.score(), board)).collect())
    }

    pub(crate) fn boards(&self) -> impl Iterator<Item = &Board> {
        self.0.iter().map(|(_, board)| board)
    }

    pub(crate) fn advance(&mut self, resources: &mut Resources) {
        let (settings, ranks) = (resources.settings, self.crowded_ranks());
        let shares = resources.selection.shares(settings);
        let mut next = Vec::with_capacity(settings.population + self.0.len());
        for _ in 0..settings.population {
            let (operator, child) = if self.0.is_empty() {
                (Operator::Place, random_board(resources))
            } else {
                self.child(&ranks, &shares, resources)
            };
            let outcome = resources.record(|resources| {
                next.push((resources.gateway.score(&child, operator.name()), child));
                1
            });
            resources.selection.note(operator, outcome);
        }
        // Children go first and win ties, so that the population drifts across plateaus.
        self.0.splice(..0, next);
        self.keep_best(settings.population);
    }

    /// An operator that finds nothing to work on gives a copy of the parent.
    fn child(
        &self,
        ranks: &[CrowdedRank],
        shares: &[(Operator, f64)],
        resources: &mut Resources,
    ) -> (Operator, Board) {
        let Resources { kinds, random, .. } = resources;
        let tournament = |random: &mut Random| {
            let [a, b] = [(); 2].map(|()| random.random_range(0..self.0.len()));
            let beats = |one: usize, other: usize| self.0[one].0.dominates(self.0[other].0);
            let b_wins = beats(b, a) || (!beats(a, b) && ranks[b].is_less_crowded_than(ranks[a]));
            &self.0[if b_wins { b } else { a }].1
        };
        let &(operator, _) =
            shares.choose_weighted(random, |&(_, share)| share).expect("shares sum to 1");
        let parent = tournament(random);
        let child = match operator.definition().method {
            Method::Variation(vary) => {
                vary(parent.clone(), &mut Breeding { kinds, mate: &tournament, random })
            }
            Method::Annealing(_) => unreachable!("settings allow NSGA-II no annealing"),
        };
        (operator, child.unwrap_or_else(|| parent.clone()))
    }

    fn crowded_ranks(&self) -> Vec<CrowdedRank> {
        crowded_ranks(&self.0.iter().map(|&(score, _)| score).collect_vec())
    }

    fn keep_best(&mut self, places: usize) {
        let ranked = self.crowded_ranks().into_iter().zip(self.0.drain(..));
        self.0 = ranked
            .sorted_by_key(|&(crowded, _)| crowded)
            .take(places)
            .map(|(_, member)| member)
            .collect();
    }
}

/// A member of the first population, when there is no board to start from. It may be of any density.
fn random_board(Resources { settings, kinds, random, .. }: &mut Resources) -> Board {
    let (density, teams) = (random.random(), settings.start.teams());
    settings.start.filled(|_| {
        let piece = Piece { team: *teams.choose(random)?, kind: *kinds.choose(random)? };
        random.random_bool(density).then_some(piece)
    })
}
