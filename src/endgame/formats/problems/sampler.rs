//! Seeded sets of distinct, legal problems.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashSet;

use super::Problem;
use crate::endgame::{Error, Position, Rules, Square, Tablebase};

/// Chooses problems. The same choices give the same problems on every machine.
///
/// ```
/// use rooklab::endgame::{Rules, Sampler};
///
/// let train = Sampler::new(Rules::default()).random(100, 1)?;
/// let test = Sampler::new(Rules::default())
///     .excluding(train.iter().map(|problem| problem.position))
///     .random(50, 2)?;
/// assert!(test.iter().all(|a| train.iter().all(|b| a.position != b.position)));
/// # Ok::<(), rooklab::endgame::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sampler {
    rules: Rules,
    excluded: FxHashSet<Position>,
    mate_in: Option<RangeInclusive<u32>>,
}

impl Sampler {
    /// Chooses among all legal positions on the board of `rules`.
    #[must_use]
    pub fn new(rules: Rules) -> Self {
        Self { rules, excluded: FxHashSet::default(), mate_in: None }
    }

    /// Leaves out `positions`, and against the perfect defender their mirror images.
    #[must_use]
    pub fn excluding(mut self, positions: impl IntoIterator<Item = Position>) -> Self {
        let rules = self.rules;
        self.excluded.extend(positions.into_iter().flat_map(|it| rules.equivalents(it)));
        self
    }

    /// Keeps to problems whose shortest mate has so many `moves`, and puts the easiest first.
    /// A random set then has the same number of each length, as far as there are enough.
    #[must_use]
    pub fn mate_in(self, moves: RangeInclusive<u32>) -> Self {
        Self { mate_in: Some(moves), ..self }
    }

    /// Every position that qualifies.
    ///
    /// # Errors
    /// If they are more than [`Problem::MOST`], or mates are asked for on a board above 16×16.
    pub fn all(&self) -> Result<Vec<Problem>, Error> {
        match &self.mate_in {
            Some(moves) => named(self.by_length(moves)?.into_iter().flatten()),
            None => named(self.candidates()),
        }
    }

    /// `count` positions that qualify.
    ///
    /// # Errors
    /// As [`Self::all`], and if fewer qualify.
    pub fn random(&self, count: usize, seed: u64) -> Result<Vec<Problem>, Error> {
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
        let draws = std::iter::repeat_with(|| Position::new(size, square(), square(), square()));
        let mut taken = self.excluded.clone();
        Ok(draws.flatten().filter(|&position| taken.insert(position)).take(count).collect())
    }
}

fn graded(
    mut groups: Vec<Vec<Position>>,
    count: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Result<Vec<Position>, Error> {
    check_enough(count, groups.iter().map(Vec::len).sum())?;
    let mut shares = vec![0; groups.len()];
    let rounds = (0..).flat_map(|round| (0..groups.len()).map(move |group| (round, group)));
    for (_, group) in rounds.filter(|&(round, group)| round < groups[group].len()).take(count) {
        shares[group] += 1;
    }
    let chosen =
        groups.iter_mut().zip(shares).map(|(group, share)| &*group.partial_shuffle(rng, share).0);
    Ok(chosen.flatten().copied().collect())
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
