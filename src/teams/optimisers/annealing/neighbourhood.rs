//! What the three neighbourhoods of annealing have in common.

use rand::Rng;

use super::view::NOBODY;
use crate::teams::optimisers::Random;
use crate::teams::optimisers::scorer::Counted;
use crate::teams::{Board, Score, Value};

const MOST_TEAMS: usize = *Board::TEAMS.end();

/// A board that knows what a small change would do to its score, without a look at the whole.
pub(super) trait Neighbourhood {
    type Change: Copy;

    fn tally(&self) -> Tally;
    /// Prepares to propose changes, and says for how many steps that holds.
    fn refresh(&mut self) -> u64 {
        u64::MAX
    }
    fn propose(&self, random: &mut Random) -> Self::Change;
    /// The tally after `change`.
    fn evaluate(&self, change: Self::Change, _: Counted) -> Tally;
    fn commit(&mut self, change: Self::Change, tally: Tally);
    /// The score of [`Neighbourhood::board`], if the tally tells it.
    fn score(&self) -> Option<Score> {
        Some(self.tally().score())
    }
    fn board(&self) -> Board;
}

/// What an annealing keeps up to date about its board.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tally {
    /// By team, with a spare place for [`NOBODY`].
    quarters: [i32; NOBODY as usize + 1],
    pub attacks: i32,
}

impl Tally {
    /// Teams that do not play are far ahead, so that the inner loops need not know their number.
    pub(super) fn new(teams: usize) -> Self {
        let mut quarters = [i32::MAX / 2; _];
        quarters[..teams].fill(0);
        Self { quarters, attacks: 0 }
    }

    #[inline]
    pub(super) const fn add(&mut self, team: u8, quarters: i32) {
        // The mask changes nothing, and spares the inner loops a bounds check.
        let sum = &mut self.quarters[(team & NOBODY) as usize];
        *sum = sum.wrapping_add(quarters);
    }

    #[inline]
    pub(super) fn score(&self) -> Score {
        Score {
            attacks: self.attacks as usize,
            weakest: Value::from_quarters(self.weakest() as u32),
        }
    }

    #[inline]
    pub(super) fn by_team(&self) -> &[i32] {
        &self.quarters[..MOST_TEAMS]
    }

    #[inline]
    pub(super) fn weakest(&self) -> i32 {
        self.by_team().iter().copied().fold(i32::MAX, i32::min)
    }
}

/// Several small choices from one random number, whose 64 bits are far more than they use up.
pub(super) struct Dice(u64);

impl Dice {
    #[inline]
    pub(super) fn new(random: &mut Random) -> Self {
        Self(random.next_u64())
    }

    /// A number below `sides`.
    #[inline]
    pub(super) const fn roll(&mut self, sides: usize) -> usize {
        let product = self.0 as u128 * sides as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }
}
