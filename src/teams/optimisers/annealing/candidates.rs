//! A candidate list: the squares on which a change can gain, and what to try there.

use rand::Rng;

use super::Random;
use super::nearest::NearestPieces;
use super::occupant::NOBODY;

/// A list serves for this many steps for each of its squares.
const STEPS_PER_SQUARE: u64 = 4;

/// On a large board most squares hold the dearest piece, deep in its own territory, and are left out.
#[derive(Debug, Default)]
pub(super) struct Candidates(Vec<u16>);

impl Candidates {
    /// Lists the squares that `can_gain`, or all if none can. Returns the steps that this serves for.
    pub(super) fn refresh(&mut self, squares: usize, can_gain: impl Fn(usize) -> bool) -> u64 {
        self.0.clear();
        self.0.extend((0..squares as u16).filter(|&square| can_gain(square.into())));
        if self.0.is_empty() {
            self.0.extend(0..squares as u16);
        }
        STEPS_PER_SQUARE * self.0.len() as u64
    }

    /// A square and a team, or [`NOBODY`], to try there: most often a team in its sight.
    #[inline]
    pub(super) fn suggest(
        &self,
        nearest: &NearestPieces,
        teams: usize,
        dice: &mut Dice,
    ) -> (usize, u8) {
        let square = usize::from(self.0[dice.roll(self.0.len())]);
        let in_sight = nearest.at(nearest.view(square).seen[dice.roll(8)].into()).team;
        let any = dice.roll(teams) as u8;
        (
            square,
            [in_sight, in_sight, in_sight, in_sight, in_sight, any, NOBODY, NOBODY][dice.roll(8)],
        )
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
