//! The default algorithm: multi-start simulated annealing with a Pareto archive, beside which the
//! variations breed from that archive.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::annealing::{Annealing, Context, Planner};
use super::niches::Niches;
use super::operators::{Breeding, Method, Variation};
use super::state::Resources;
use super::transfer::Scaled;
use super::{Operator, OperatorRecord, Random};
use crate::teams::Board;

/// The work of one generation, in units.
const EFFORT: f64 = 50_000.0;
/// Copying and scoring a whole board costs about one unit for this many squares.
const SQUARES_PER_UNIT: u64 = 8;
/// A unit pays for this many of the cheapest steps of annealing.
const STEPS_PER_UNIT: u64 = 3;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MultiStart {
    pub niches: Niches,
    /// Those under way. One may last many generations, or a generation hold many.
    pub annealings: BTreeMap<Operator, Annealing>,
    pub scaled: Vec<Scaled>,
}

impl MultiStart {
    pub(crate) fn boards(&self) -> impl Iterator<Item = &Board> {
        let annealed = self.annealings.values().map(|annealing| &annealing.board);
        let scaled = self.scaled.iter().map(|scaled| &scaled.board);
        self.niches.0.values().chain(annealed).chain(scaled)
    }

    pub(crate) fn advance(&mut self, resources: &mut Resources) {
        let mut breeders = Vec::new();
        for (operator, share) in resources.selection.shares(resources.settings) {
            match operator.definition().method {
                Method::Annealing(plan) => {
                    let effort = (share * EFFORT) as u64;
                    let outcome = resources.record(|it| self.anneal(operator, plan, effort, it));
                    resources.selection.learn(operator, outcome, effort);
                }
                Method::Variation(vary) => breeders.push((operator, vary, share)),
            }
        }
        self.breed(&breeders, resources);
    }

    /// Returns the number of annealings begun.
    fn anneal(
        &mut self,
        operator: Operator,
        plan: fn(&mut Planner) -> Annealing,
        effort: u64,
        resources: &mut Resources,
    ) -> u64 {
        let Resources { settings, kinds, random, gateway, selection } = resources;
        let OperatorRecord { uses, evaluations: mut spent, .. } = selection.record(operator);
        let (mut begun, mut left) = (0, effort * STEPS_PER_UNIT);
        while left > 0 {
            let mut annealing = self.annealings.remove(&operator).unwrap_or_else(|| {
                let earlier = uses.saturating_add(begun);
                begun += 1;
                plan(&mut Planner {
                    settings,
                    front: gateway.front(),
                    scaled: &self.scaled,
                    begun: earlier,
                    spent,
                    random,
                })
            });
            let cost = annealing.phase.space.cost();
            let steps = annealing.remaining().min(left.div_ceil(cost));
            annealing.advance(steps, Context { kinds, operator: operator.name(), gateway, random });
            (left, spent) = (left.saturating_sub(steps * cost), spent.saturating_add(steps));
            self.annealings.extend(annealing.onward().map(|annealing| (operator, annealing)));
        }
        begun
    }

    /// The operators take turns at random, so that each builds on the others' children.
    fn breed(&mut self, breeders: &[(Operator, Variation, f64)], resources: &mut Resources) {
        let cost = 1 + resources.settings.start.cells.len() as u64 / SQUARES_PER_UNIT;
        let effort = EFFORT * breeders.iter().map(|(.., share)| share).sum::<f64>();
        let mut outcomes = vec![OperatorRecord::default(); breeders.len()];
        let places: Vec<usize> = (0..breeders.len()).collect();
        for _ in 0..(effort as u64).div_ceil(cost) {
            let Ok(&at) = places.choose_weighted(resources.random, |&at| breeders[at].2) else {
                break;
            };
            let (operator, vary, _) = breeders[at];
            outcomes[at].add(resources.record(|it| self.make_child(operator, vary, it).into()));
        }
        for (&(operator, ..), outcome) in breeders.iter().zip(outcomes) {
            resources.selection.learn(operator, outcome, outcome.evaluations * cost);
        }
    }

    /// Half of the parents come from the front, and half from the niches. Says whether there was a child.
    fn make_child(
        &mut self,
        operator: Operator,
        vary: Variation,
        resources: &mut Resources,
    ) -> bool {
        let Resources { settings, kinds, random, gateway, .. } = resources;
        let (start, points) = (&settings.start, gateway.front().points());
        let elite = |random: &mut Random| points.choose(random).map_or(start, |(_, board)| board);
        let from_front = random.random();
        let parent = if from_front { elite(random) } else { self.niches.choose(start, random) };
        let Some(child) = vary(parent.clone(), &mut Breeding { kinds, mate: &elite, random })
        else {
            return false;
        };
        gateway.score(&child, operator.name());
        if !from_front {
            self.niches.admit(child);
        }
        true
    }
}
