//! Seeded sets of distinct, legal problems.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashSet;

use super::problems::Problem;
use crate::endgame::{Error, Position, Rules, Square, Tablebase};

/// Chooses problems. The same choices give the same problems on every machine.
#[derive(Debug, Clone)]
pub(crate) struct Sampler {
    rules: Rules,
    excluded: FxHashSet<Position>,
    mate_in: Option<RangeInclusive<u32>>,
}

impl Sampler {
    /// Chooses among all legal positions on the board of `rules`.
    pub(crate) fn new(rules: Rules) -> Self {
        Self { rules, excluded: FxHashSet::default(), mate_in: None }
    }

    /// Leaves out `positions`, and against the perfect defender their mirror images.
    pub(crate) fn excluding(mut self, positions: impl IntoIterator<Item = Position>) -> Self {
        let rules = self.rules;
        self.excluded.extend(positions.into_iter().flat_map(|it| rules.equivalents(it)));
        self
    }

    /// Keeps to problems whose shortest mate has so many `moves`, and puts the easiest first.
    /// A random set then has the same number of each length, as far as there are enough.
    pub(crate) fn mate_in(self, moves: RangeInclusive<u32>) -> Self {
        Self { mate_in: Some(moves), ..self }
    }

    /// Every position that qualifies.
    ///
    /// # Errors
    /// If they are more than [`Problem::MOST`], or mates are asked for on a board above 16×16.
    pub(crate) fn all(&self) -> Result<Vec<Problem>, Error> {
        match &self.mate_in {
            Some(moves) => named(self.by_length(moves)?.into_iter().flatten()),
            None => named(self.candidates()),
        }
    }

    /// `count` positions that qualify.
    ///
    /// # Errors
    /// As [`Self::all`], and if fewer qualify.
    pub(crate) fn random(&self, count: usize, seed: u64) -> Result<Vec<Problem>, Error> {
        if count > Problem::MOST {
            return Err(Error::TooManyProblems);
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        match &self.mate_in {
            Some(moves) => named(graded(self.by_length(moves)?, count, &mut rng)?),
            None => named(self.uniform(count, &mut rng)?),
        }
    }

    fn candidates(&self) -> impl Iterator<Item = Position> {
        Position::all(self.rules.size).filter(|position| !self.excluded.contains(position))
    }

    fn by_length(&self, moves: &RangeInclusive<u32>) -> Result<Vec<Vec<Position>>, Error> {
        let tablebase = Tablebase::shared(self.rules).ok_or(Error::NoTablebase(self.rules.size))?;
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for position in self.candidates() {
            if let Some(length) =
                tablebase.mate_in(position).filter(|length| moves.contains(length))
            {
                groups.entry(length).or_default().push(position);
            }
        }
        Ok(groups.into_values().collect())
    }

    /// Draws until it has enough, so a larger set starts with the smaller one of the same seed.
    fn uniform(&self, count: usize, rng: &mut Xoshiro256PlusPlus) -> Result<Vec<Position>, Error> {
        check_enough(count, self.candidates().take(count).count())?;
        let size = self.rules.size;
        let mut square =
            || Square::at(rng.random_range(0..size.side()), rng.random_range(0..size.side()));
        let (mut taken, mut chosen) = (self.excluded.clone(), Vec::new());
        while chosen.len() < count {
            if let Ok(position) = Position::new(size, square(), square(), square())
                && taken.insert(position)
            {
                chosen.push(position);
            }
        }
        Ok(chosen)
    }
}

/// Takes one from each group in turn, until it has `count`.
fn graded(
    mut groups: Vec<Vec<Position>>,
    count: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Result<Vec<Position>, Error> {
    check_enough(count, groups.iter().map(Vec::len).sum())?;
    let (mut shares, mut left) = (vec![0; groups.len()], count);
    while left > 0 {
        for (share, group) in shares.iter_mut().zip(&groups) {
            if left > 0 && *share < group.len() {
                *share += 1;
                left -= 1;
            }
        }
    }
    let mut chosen = Vec::new();
    for (group, share) in groups.iter_mut().zip(shares) {
        chosen.extend_from_slice(group.partial_shuffle(rng, share).0);
    }
    Ok(chosen)
}

const fn check_enough(wanted: usize, available: usize) -> Result<(), Error> {
    if available < wanted { Err(Error::TooFewPositions { wanted, available }) } else { Ok(()) }
}

fn named(positions: impl IntoIterator<Item = Position>) -> Result<Vec<Problem>, Error> {
    let positions: Vec<_> = positions.into_iter().take(Problem::MOST + 1).collect();
    if positions.len() > Problem::MOST {
        return Err(Error::TooManyProblems);
    }
    // At least three digits: the course's names have four characters.
    let digits = positions.len().to_string().len().max(3);
    let name = |(number, position): (u32, _)| Problem::new(format!("P{number:0digits$}"), position);
    Ok((1..).zip(positions).map(name).collect())
}
