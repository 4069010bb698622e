//! The default algorithm: multi-start simulated annealing with a Pareto archive, beside which the
//! variations breed from that archive.

mod cooling;
mod exponential;
mod lines;
mod nearest;
mod neighbourhood;
mod pieces;
mod plans;
mod territory;
mod view;

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use self::cooling::Annealing;
pub(super) use self::plans::scale;
use self::plans::{Planner, Scaled};
use super::Random;
use super::context::{Context, Made, OperatorRecord};
use super::operators::{Annealer, OperatorError, Variations};
use super::search::Search;
use super::variations::Breeding;
use crate::teams::{Board, Kind, Value};

/// The work of one generation, in units.
const EFFORT: f64 = 50_000.0;
/// Copying and scoring a whole board costs about one unit for this many squares.
const SQUARES_PER_UNIT: u64 = 8;
/// A unit pays for this many of the cheapest steps of annealing.
const STEPS_PER_UNIT: u64 = 3;
/// No generation has as many evaluations: a step may bring the first board of a phase with it.
pub(super) const MOST_EVALUATIONS: u64 = 2 * STEPS_PER_UNIT * EFFORT as u64;
/// The turns that each operator takes in the first generation, so that all have worked however soon
/// a run ends. A change of turn takes time, so each later generation has half as many, down to one.
const FIRST_TURNS: u64 = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct MultiStart {
    niches: Niches,
    /// Those under way, by operator. One may last many generations, or a generation hold many.
    annealings: BTreeMap<String, Annealing>,
    scaled: Vec<Scaled>,
}

impl MultiStart {
    pub(super) fn new(scaled: Vec<Scaled>) -> Self {
        Self { niches: Niches::default(), annealings: BTreeMap::new(), scaled }
    }

    /// Checks what has been loaded, but for its [boards](MultiStart::boards).
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let is_sound = self.annealings.values().all(Annealing::is_sound);
        is_sound.then_some(()).ok_or("an annealing has an impossible penalty")
    }

    pub(super) fn boards(&self) -> impl Iterator<Item = &Board> {
        let annealed = self.annealings.values().map(|annealing| &annealing.board);
        let scaled = self.scaled.iter().map(|(_, board)| board);
        self.niches.0.values().chain(annealed).chain(scaled)
    }

    /// Makes the generation after `earlier` others, as far as `limit` evaluations in all allow.
    pub(super) fn advance(
        &mut self,
        search: &Search,
        variations: &Variations,
        context: &mut Context,
        limit: u64,
        earlier: u64,
    ) -> Result<Made, OperatorError> {
        let (before, shares) = (context.selection.clone(), context.selection.shares(search));
        let (mut annealers, mut breeders) = (Vec::new(), Vec::new());
        for &(operator, share) in &shares {
            match Annealer::named(operator) {
                Some(annealer) => annealers.push((annealer, (share * EFFORT) as u64)),
                None => breeders.push((operator, share)),
            }
        }
        let child_cost = 1 + search.start.cells.len() as u64 / SQUARES_PER_UNIT;
        let breeding = EFFORT * breeders.iter().map(|(_, share)| share).sum::<f64>();
        let (children, kinds) = ((breeding as u64).div_ceil(child_cost), search.kinds());
        // `pacify` goes first, as it has nothing to show until a run has cooled.
        annealers.reverse();

        let turns = FIRST_TURNS >> earlier.min(FIRST_TURNS.ilog2().into());
        for turn in 0..turns {
            let part = |all: u64| all * (turn + 1) / turns - all * turn / turns;
            for &(annealer, effort) in &annealers {
                if self.anneal(annealer, part(effort), search, context, limit) == Made::Part {
                    return Ok(Made::Part);
                }
            }
            for _ in 0..part(children) {
                if context.scorer.left_until(limit) == 0 {
                    return Ok(Made::Part);
                }
                self.breed(&breeders, &search.start, &kinds, context, variations)?;
            }
        }

        for (operator, share) in shares {
            let (now, before) = (context.selection.record(operator), before.record(operator));
            let effort = if Annealer::named(operator).is_some() {
                (share * EFFORT) as u64
            } else {
                (now.evaluations - before.evaluations) * child_cost
            };
            context.selection.reward(operator, now.improvements - before.improvements, effort);
        }
        Ok(Made::Whole)
    }

    /// One turn of an annealing operator.
    fn anneal(
        &mut self,
        annealer: Annealer,
        effort: u64,
        search: &Search,
        context: &mut Context,
        limit: u64,
    ) -> Made {
        let plan = match annealer {
            Annealer::Anneal => plans::anneal,
            Annealer::Pacify => plans::pacify,
        };
        let (operator, kinds) = (annealer.name(), search.kinds());
        let mut left = effort * STEPS_PER_UNIT;
        while left > 0 {
            let Some(room) = context.scorer.left_until(limit).checked_sub(1) else {
                return Made::Part;
            };
            let (record, under_way) =
                (context.selection.record(operator), self.annealings.remove(operator));
            let uses = under_way.is_none().into();
            let mut annealing = under_way.unwrap_or_else(|| {
                plan(&mut Planner {
                    search,
                    front: context.scorer.front(),
                    scaled: &self.scaled,
                    begun: record.uses,
                    spent: record.evaluations,
                    random: &mut context.random,
                })
            });
            // The first board of a phase is an evaluation too.
            let (cost, room) = (annealing.phase.space.cost(), room + u64::from(annealing.done > 0));
            let steps = annealing.remaining().min(left.div_ceil(cost));
            let ((), outcome) =
                context.record(|it| annealing.advance(steps.min(room), operator, &kinds, it));
            context.selection.note(operator, OperatorRecord { uses, ..outcome });
            self.annealings
                .extend(annealing.onward().map(|annealing| (operator.into(), annealing)));
            if steps > room {
                return Made::Part;
            }
            left = left.saturating_sub(steps * cost);
        }
        Made::Whole
    }

    /// One try for a child. Its operator is drawn, so that each builds on the others' children.
    fn breed(
        &mut self,
        breeders: &[(&str, f64)],
        start: &Board,
        kinds: &[Kind],
        context: &mut Context,
        variations: &Variations,
    ) -> Result<(), OperatorError> {
        if let Ok(&(operator, _)) = breeders.choose_weighted(&mut context.random, |it| it.1) {
            let (made, outcome) = context
                .record(|context| self.make_child(operator, start, kinds, context, variations));
            context.selection.note(operator, OperatorRecord { uses: made?.into(), ..outcome });
        }
        Ok(())
    }

    /// Half of the parents come from the front, and half from the niches. Says whether there was a child.
    fn make_child(
        &mut self,
        operator: &str,
        start: &Board,
        kinds: &[Kind],
        Context { random, scorer, .. }: &mut Context,
        variations: &Variations,
    ) -> Result<bool, OperatorError> {
        let points = scorer.front().points();
        let elite = |random: &mut Random| points.choose(random).map_or(start, |(_, board)| board);
        let from_front = random.random();
        let parent = if from_front { elite(random) } else { self.niches.choose(start, random) };
        let breeding = &mut Breeding { kinds, mate: &elite, random };
        let Some(child) = variations.child(operator, parent, breeding)? else { return Ok(false) };
        scorer.score(&child, operator);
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
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Niches(BTreeMap<usize, Board>);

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
