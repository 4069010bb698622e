//! The default algorithm: multi-start simulated annealing with a Pareto archive, beside which the
//! variations breed from that archive.

mod anneal;
mod cooling;
mod exponential;
mod lines;
mod nearest;
mod neighbourhood;
mod pacify;
mod pieces;
mod planner;
mod territory;
mod view;

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

pub(crate) use self::cooling::Annealing;
use self::planner::Planner;
pub(crate) use self::planner::{Scaled, scale};
use super::context::Context;
use super::{AnyOperator, Breeding, IllegalChild, Operator, OperatorRecord, Random, Variations};
use crate::teams::{Board, Kind, Value};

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
        let scaled = self.scaled.iter().map(|(_, board)| board);
        self.niches.0.values().chain(annealed).chain(scaled)
    }

    pub(super) fn advance(
        &mut self,
        context: &mut Context,
        variations: &Variations,
    ) -> Result<(), IllegalChild> {
        let mut breeders = Vec::new();
        for (operator, share) in context.selection.shares(&context.settings) {
            match operator.built_in().filter(|operator| operator.anneals()) {
                Some(annealer) => {
                    let effort = (share * EFFORT) as u64;
                    let (uses, outcome) = context.record(|it| self.anneal(annealer, effort, it));
                    context.selection.learn(operator, OperatorRecord { uses, ..outcome }, effort);
                }
                None => breeders.push((operator, share)),
            }
        }
        self.breed(&breeders, context, variations)
    }

    /// Returns the number of annealings begun.
    fn anneal(&mut self, operator: Operator, effort: u64, context: &mut Context) -> u64 {
        let plan = if operator == Operator::Pacify { pacify::plan } else { anneal::plan };
        let record = context.selection.record(operator.into());
        let (mut begun, mut spent, mut left) = (0, record.evaluations, effort * STEPS_PER_UNIT);
        while left > 0 {
            let mut annealing = self.annealings.remove(&operator).unwrap_or_else(|| {
                let earlier = record.uses.saturating_add(begun);
                begun += 1;
                plan(&mut Planner {
                    settings: &context.settings,
                    front: context.scorer.front(),
                    scaled: &self.scaled,
                    begun: earlier,
                    spent,
                    random: &mut context.random,
                })
            });
            let cost = annealing.phase.space.cost();
            let steps = annealing.remaining().min(left.div_ceil(cost));
            annealing.advance(steps, operator.name(), context);
            (left, spent) = (left.saturating_sub(steps * cost), spent.saturating_add(steps));
            self.annealings.extend(annealing.onward().map(|annealing| (operator, annealing)));
        }
        begun
    }

    /// The operators take turns at random, so that each builds on the others' children.
    fn breed(
        &mut self,
        breeders: &[(AnyOperator, f64)],
        context: &mut Context,
        variations: &Variations,
    ) -> Result<(), IllegalChild> {
        let cost = 1 + context.settings.start.cells.len() as u64 / SQUARES_PER_UNIT;
        let effort = EFFORT * breeders.iter().map(|(_, share)| share).sum::<f64>();
        let mut outcomes = vec![OperatorRecord::default(); breeders.len()];
        let (places, kinds): (Vec<_>, _) = ((0..breeders.len()).collect(), context.kinds());
        for _ in 0..(effort as u64).div_ceil(cost) {
            let Ok(&at) = places.choose_weighted(&mut context.random, |&at| breeders[at].1) else {
                break;
            };
            let (made, outcome) = context
                .record(|context| self.make_child(breeders[at].0, &kinds, context, variations));
            outcomes[at].add(OperatorRecord { uses: made?.into(), ..outcome });
        }
        for (&(operator, _), outcome) in breeders.iter().zip(outcomes) {
            context.selection.learn(operator, outcome, outcome.evaluations * cost);
        }
        Ok(())
    }

    /// Half of the parents come from the front, and half from the niches. Says whether there was a child.
    fn make_child(
        &mut self,
        operator: AnyOperator,
        kinds: &[Kind],
        Context { settings, random, scorer, .. }: &mut Context,
        variations: &Variations,
    ) -> Result<bool, IllegalChild> {
        let (start, points) = (&settings.start, scorer.front().points());
        let elite = |random: &mut Random| points.choose(random).map_or(start, |(_, board)| board);
        let from_front = random.random();
        let parent = if from_front { elite(random) } else { self.niches.choose(start, random) };
        let breeding = &mut Breeding { kinds, mate: &elite, random };
        let Some(child) = variations.child(operator, parent, breeding)? else { return Ok(false) };
        scorer.score(&child, operator.name());
        if !from_front {
            self.niches.admit(child);
        }
        Ok(true)
    }
}

const NICHES: usize = 32;

/// Descendants of the start that roam free of selection: one for each number of pieces, modulo
/// [`NICHES`].
///
/// A deletion cannot be undone, and the front may have made the wrong one. So the latest descendant
/// with each number of pieces lives on, out of reach of the front's children, which would crowd it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Niches(pub BTreeMap<usize, Board>);

impl Niches {
    /// The start is one of the choices, and is never replaced.
    fn choose<'a>(&'a self, start: &'a Board, random: &mut Random) -> &'a Board {
        self.0.values().nth(random.random_range(0..=self.0.len())).unwrap_or(start)
    }

    /// A board that lacks a team is worth nothing, and does not replace one that has them all.
    fn admit(&mut self, child: Board) {
        let niche = child.occupied().count() % NICHES;
        let lacks_a_team = |board: &Board| board.weakest_value() == Value::default();
        if !lacks_a_team(&child) || self.0.get(&niche).is_none_or(lacks_a_team) {
            self.0.insert(niche, child);
        }
    }
}

#[cfg(test)]
mod tests;
