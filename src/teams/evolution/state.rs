//! All that an evolution remembers, and one generation of it.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::annealing::{Annealing, Planner};
use super::gateway::Gateway;
use super::niches::Niches;
use super::operators::{Breeding, Method, Variation};
use super::selection::OperatorSelection;
use super::{Operator, OperatorRecord, Random, Settings};
use crate::teams::{Error, Kind};

/// The work of one generation. An incremental evaluation is one unit.
const EFFORT: f64 = 50_000.0;
/// Copying and scoring a whole board costs about one unit for this many squares.
const SQUARES_PER_UNIT: u64 = 8;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct State {
    pub settings: Settings,
    pub generation: u64,
    pub random: Random,
    pub gateway: Gateway,
    pub niches: Niches,
    pub selection: OperatorSelection,
    /// Those under way. One may last many generations, or a generation hold many.
    pub annealings: BTreeMap<Operator, Annealing>,
}

impl State {
    pub(super) fn check(&self) -> Result<(), Error> {
        let annealed = self.annealings.values().map(|annealing| &annealing.board);
        self.settings.check(self.gateway.boards().chain(self.niches.0.values()).chain(annealed))
    }

    pub(super) fn advance(&mut self) {
        let kinds = self.settings.kinds();
        let mut breeders = Vec::new();
        for (operator, share) in self.selection.shares(&self.settings.operators) {
            match operator.definition().method {
                Method::Annealing(plan) => {
                    self.anneal(operator, plan, &kinds, (share * EFFORT) as u64);
                }
                Method::Variation(vary) => breeders.push((operator, vary, share)),
            }
        }
        self.breed(&breeders, &kinds);
        self.generation = self.generation.saturating_add(1);
    }

    /// Does `work`, and adds to `record` what the gateway saw of it.
    fn charge(&mut self, record: &mut OperatorRecord, work: impl FnOnce(&mut Self)) {
        let reading = |gateway: &Gateway| (gateway.count().total(), gateway.improvements().len());
        let before = reading(&self.gateway);
        work(self);
        let after = reading(&self.gateway);
        record.evaluations += after.0 - before.0;
        record.improvements += (after.1 - before.1) as u64;
    }

    fn anneal(
        &mut self,
        operator: Operator,
        plan: fn(&mut Planner) -> Annealing,
        kinds: &[Kind],
        effort: u64,
    ) {
        let mut spent = self.selection.record(operator).evaluations;
        let (mut outcome, mut uses, mut left) = (OperatorRecord::default(), 0, effort);
        self.charge(&mut outcome, |Self { settings, random, gateway, annealings, .. }| {
            while left > 0 {
                let mut annealing = annealings.remove(&operator).unwrap_or_else(|| {
                    gateway.count_start();
                    (uses, left, spent) = (uses + 1, left - 1, spent.saturating_add(1));
                    plan(&mut Planner { settings, front: gateway.front(), spent, random })
                });
                let steps = annealing.remaining().min(left);
                annealing.advance(steps, kinds, gateway, operator.name(), random);
                (left, spent) = (left - steps, spent.saturating_add(steps));
                annealings.extend(annealing.onward().map(|annealing| (operator, annealing)));
            }
        });
        self.selection.learn(operator, OperatorRecord { uses, ..outcome }, effort);
    }

    /// The operators take turns at random, so that each builds on the others' children.
    fn breed(&mut self, breeders: &[(Operator, Variation, f64)], kinds: &[Kind]) {
        let cost = 1 + self.settings.start.cells.len() as u64 / SQUARES_PER_UNIT;
        let effort = EFFORT * breeders.iter().map(|(.., share)| share).sum::<f64>();
        let mut outcomes = vec![OperatorRecord::default(); breeders.len()];
        let places: Vec<usize> = (0..breeders.len()).collect();
        for _ in 0..(effort as u64).div_ceil(cost) {
            let Ok(&at) = places.choose_weighted(&mut self.random, |&at| breeders[at].2) else {
                break;
            };
            let (operator, vary, _) = breeders[at];
            self.charge(&mut outcomes[at], |state| state.make_child(operator, vary, kinds));
        }
        for (&(operator, ..), outcome) in breeders.iter().zip(outcomes) {
            let outcome = OperatorRecord { uses: outcome.evaluations, ..outcome };
            self.selection.learn(operator, outcome, outcome.evaluations * cost);
        }
    }

    /// Half of the parents come from the front, and half from the niches.
    fn make_child(&mut self, operator: Operator, vary: Variation, kinds: &[Kind]) {
        let Self { settings: Settings { start, .. }, gateway, niches, random, .. } = self;
        let (start, points) = (&*start, gateway.front().points());
        let elite = |random: &mut Random| points.choose(random).map_or(start, |(_, board)| board);
        let from_front = random.random();
        let parent = if from_front { elite(random) } else { niches.choose(start, random) };
        if let Some(child) = vary(parent.clone(), &mut Breeding { kinds, mate: &elite, random }) {
            gateway.score(&child, operator.name());
            if !from_front {
                niches.admit(child);
            }
        }
    }
}
