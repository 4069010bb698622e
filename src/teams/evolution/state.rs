//! All that an evolution remembers, and one generation of it.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::operator::Experience;
use super::population::{Lineage, Population};
use super::walk::Walk;
use super::{Operator, OperatorRecord, Random, Settings, variation};
use crate::teams::{Board, Error, Kind};

/// The work of one generation. An incremental evaluation is one unit.
const EFFORT: f64 = 50_000.0;
/// Copying and scoring a whole board costs about one unit for this many squares.
const SQUARES_PER_UNIT: u64 = 8;

/// This is a stored format: a change to it, or to a type in it, needs a new format version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    pub settings: Settings,
    pub generation: u64,
    pub random: Random,
    pub population: Population,
    pub experience: Experience,
    /// The walks under way. One may last many generations, or a generation hold many.
    pub walks: BTreeMap<Operator, Walk>,
}

impl State {
    pub(super) fn check(&self) -> Result<(), Error> {
        self.settings.check(self.population.boards().chain(self.walks.values().map(Walk::board)))
    }

    pub(super) fn advance(&mut self) {
        let kinds = self.settings.kinds();
        let mut breeders = Vec::new();
        for (operator, share) in self.experience.shares(&self.settings.operators) {
            if operator.walks() {
                self.walk(operator, &kinds, (share * EFFORT) as u64);
            } else {
                breeders.push((operator, share));
            }
        }
        self.breed(&breeders, &kinds);
        self.generation = self.generation.saturating_add(1);
    }

    fn walk(&mut self, operator: Operator, kinds: &[Kind], effort: u64) {
        let Self { settings, random, population: Population { front, .. }, .. } = self;
        let earlier = self.experience.record(operator).evaluations;
        let mut outcome = OperatorRecord::default();
        while outcome.evaluations < effort {
            let mut walk = self.walks.remove(&operator).unwrap_or_else(|| {
                // The first board of a walk is the one that it scores in full.
                outcome.uses += 1;
                outcome.evaluations += 1;
                let spent = earlier.saturating_add(outcome.evaluations);
                Walk::plan(operator, settings, front, spent, random)
            });
            let steps = walk.remaining().min(effort - outcome.evaluations);
            outcome.improvements += walk.advance(steps, kinds, front, random);
            outcome.evaluations += steps;
            self.walks.extend(walk.onward().map(|walk| (operator, walk)));
        }
        self.experience.learn(operator, outcome, effort);
    }

    /// The operators take turns at random, so that each builds on the others' children.
    fn breed(&mut self, shares: &[(Operator, f64)], kinds: &[Kind]) {
        let cost = 1 + self.settings.start.cells.len() as u64 / SQUARES_PER_UNIT;
        let effort = EFFORT * shares.iter().map(|(_, share)| share).sum::<f64>();
        let mut outcomes: Vec<_> = shares.iter().map(|_| OperatorRecord::default()).collect();
        let places: Vec<usize> = (0..shares.len()).collect();
        for _ in 0..(effort as u64).div_ceil(cost) {
            let Ok(&at) = places.choose_weighted(&mut self.random, |&at| shares[at].1) else {
                break;
            };
            let lineage = if self.random.random() { Lineage::Front } else { Lineage::Brood };
            if let Some(child) = self.child(shares[at].0, lineage, kinds) {
                outcomes[at].uses += 1;
                outcomes[at].evaluations += 1;
                outcomes[at].improvements += u64::from(self.population.admit(child, lineage));
            }
        }
        for (&(operator, _), outcome) in shares.iter().zip(outcomes) {
            self.experience.learn(operator, outcome, outcome.evaluations * cost);
        }
    }

    /// There is none if the operator finds nothing to work on, such as a piece to delete.
    fn child(&mut self, operator: Operator, lineage: Lineage, kinds: &[Kind]) -> Option<Board> {
        let Self { settings: Settings { start, .. }, population, random, .. } = self;
        let parent = population.parent(lineage, start, random).clone();
        match operator {
            Operator::Crossover => Some(variation::crossover(parent, random)),
            Operator::Delete => variation::delete(parent, random),
            Operator::Recombine => Some(variation::recombine(
                parent,
                population.parent(Lineage::Front, start, random),
                random,
            )),
            Operator::Place => variation::place(parent, kinds, random),
            Operator::Move => variation::move_piece(parent, random),
            Operator::Recolour => variation::recolour(parent, random),
            Operator::Anneal | Operator::Pacify => None,
        }
    }
}
