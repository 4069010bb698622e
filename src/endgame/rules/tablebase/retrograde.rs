//! Retrograde analysis: from the mates backwards, one move at a time.
//!
//! All positions with the same two kings are handled at once, as a set of rook squares.

use std::ops::ControlFlow;

use super::squares::{Squares, index_of};
use crate::endgame::rules::script::Script;
use crate::endgame::rules::{BlackOptions, Directions, Placement, Surroundings};
use crate::endgame::{Defender, Rules, Size, Square};

/// The share of the time that it takes to list Black's replies, as measured on 26×26.
const SHARE_OF_REPLIES: f64 = 0.15;

#[derive(Debug, thiserror::Error)]
#[error(
    "working out the shortest mates on {size} takes {megabytes} MB of memory, which the system has \
     refused\ngive rooklab more memory, or leave out --tablebase and --optimal; a training then \
     needs a new --run"
)]
pub(crate) struct NoMemory {
    size: Size,
    megabytes: usize,
}

/// An analysis under way.
pub(super) trait Analysis: Send {
    /// Does a fraction of a second's work. Gives the share that is done, and at last the table.
    fn advance(&mut self) -> ControlFlow<Vec<u8>, f64>;
}

/// Takes all the memory that the analysis needs. Narrow sets of squares keep small boards fast.
pub(super) fn begin(rules: Rules) -> Result<Box<dyn Analysis>, NoMemory> {
    Ok(match rules.size.get() {
        ..=8 => Box::new(Retrograde::<8>::new(rules)?),
        9..=16 => Box::new(Retrograde::<16>::new(rules)?),
        _ => Box::new(Retrograde::<26>::new(rules)?),
    })
}

/// For one pair of kings, sets of rook squares.
#[derive(Clone)]
struct RookSets<const ROWS: usize> {
    /// With White to move: legal, and no mate found yet.
    open: Squares<ROWS>,
    /// With Black to move: every reply leads to a known mate.
    lost: Squares<ROWS>,
    /// With Black to move: it is mated, or has a reply other than taking the rook.
    at_risk: Squares<ROWS>,
    /// With Black to move: where it may go in each [`direction`].
    replies: [Squares<ROWS>; 8],
}

struct Retrograde<const ROWS: usize> {
    rules: Rules,
    script: Script,
    kings: Vec<RookSets<ROWS>>,
    /// The white king's squares for which Black's replies are still to be listed.
    unlisted: Vec<Square>,
    moves: Vec<u8>,
    /// The length of the longest mates found, and the number of all that are found.
    longest: u8,
    mates: usize,
}

impl<const ROWS: usize> Analysis for Retrograde<ROWS> {
    fn advance(&mut self) -> ControlFlow<Vec<u8>, f64> {
        if let Some(white_king) = self.unlisted.pop() {
            self.apart_from(white_king).for_each(|black| self.list_replies(white_king, black));
            let left = self.unlisted.len() as f64 / f64::from(self.rules.size.side().pow(2));
            return ControlFlow::Continue(SHARE_OF_REPLIES * (1.0 - left));
        }
        let before = self.mates;
        self.find_next_mates();
        if self.mates == before {
            return ControlFlow::Break(std::mem::take(&mut self.moves));
        }
        // The longest mate takes about as many moves as the board has rows.
        let found = f64::from(self.longest) / f64::from(self.rules.size.side() + 2);
        ControlFlow::Continue(SHARE_OF_REPLIES + (1.0 - SHARE_OF_REPLIES) * found.min(1.0))
    }
}

impl<const ROWS: usize> Retrograde<ROWS> {
    fn new(rules: Rules) -> Result<Self, NoMemory> {
        let (side, none) = (usize::from(rules.size.get()), Squares::NONE);
        let sets = RookSets { open: none, lost: none, at_risk: none, replies: [none; 8] };
        let (mut kings, mut moves) = (Vec::new(), Vec::new());
        if kings.try_reserve_exact(side.pow(4)).and(moves.try_reserve_exact(side.pow(6))).is_err() {
            let bytes = side.pow(4) * size_of_val(&sets) + side.pow(6);
            return Err(NoMemory { size: rules.size, megabytes: bytes.div_ceil(1_000_000) });
        }
        kings.resize(side.pow(4), sets);
        moves.resize(side.pow(6), 0);
        let (script, unlisted) = (Script::new(rules), rules.size.squares().collect());
        Ok(Self { rules, script, kings, unlisted, moves, longest: 0, mates: 0 })
    }

    fn apart_from(&self, king: Square) -> impl Iterator<Item = Square> + use<ROWS> {
        self.rules.size.squares().filter(move |&other| king.distance(other) > 1)
    }

    fn index(&self, white_king: Square, black_king: Square) -> usize {
        index_of(self.rules.size, [white_king, black_king])
    }

    fn list_replies(&mut self, white_king: Square, black_king: Square) {
        let mut kings = Squares::NONE;
        kings.insert(white_king);
        kings.insert(black_king);
        let (size, placed) = (self.rules.size, |rook| Placement { white_king, rook, black_king });
        // Off the lines that pass by the black king, it is all the same to Black where the rook is.
        let far = Squares::off_lines_near(black_king, size).without(kings);
        if let Some(rook) = far.first() {
            self.note_replies(placed(rook), |set| *set = set.union(far));
        }
        let near = Squares::board(size).without(kings).without(far);
        near.for_each(|rook| self.note_replies(placed(rook), |set| set.insert(rook)));
    }

    /// Calls `add` with each set that `placement` belongs in.
    fn note_replies(&mut self, placement: Placement, add: impl Fn(&mut Squares<ROWS>)) {
        let Placement { white_king, black_king, .. } = placement;
        let (index, surroundings) =
            (self.index(white_king, black_king), Surroundings::of(placement));
        let kings = &mut self.kings[index];
        if !surroundings.in_check() {
            add(&mut kings.open);
        }
        match surroundings.options(self.rules.size) {
            BlackOptions::Stalemated | BlackOptions::TakesRook => {}
            BlackOptions::Mated => add(&mut kings.at_risk),
            BlackOptions::Moves(safe) => {
                add(&mut kings.at_risk);
                let mut reply = |to| add(&mut kings.replies[direction(black_king, to)]);
                match self.rules.defender {
                    Defender::Scripted => reply(self.script.choices(black_king).among(safe)),
                    Defender::Perfect => safe.squares(black_king).for_each(reply),
                }
            }
        }
    }

    /// Finds the mates that take one move more than the longest so far.
    fn find_next_mates(&mut self) {
        let size = self.rules.size;
        self.longest += 1;
        for white_king in size.squares() {
            self.apart_from(white_king).for_each(|black| self.find_losses(white_king, black));
        }
        for white_king in size.squares() {
            for black_king in self.apart_from(white_king) {
                self.find_wins(white_king, black_king).for_each(|rook| {
                    self.moves[index_of(size, [white_king, black_king, rook])] = self.longest;
                    self.mates += 1;
                });
            }
        }
    }

    /// Black has lost wherever none of its replies leads to an open position.
    fn find_losses(&mut self, white_king: Square, black_king: Square) {
        let index = self.index(white_king, black_king);
        let kings = &self.kings[index];
        let mut lost = kings.at_risk;
        if kings.lost == lost {
            return;
        }
        for to in Directions::on_board(black_king, self.rules.size).squares(black_king) {
            let open = self.kings[self.index(white_king, to)].open;
            lost = lost.without(kings.replies[direction(black_king, to)].intersection(open));
        }
        self.kings[index].lost = lost;
    }

    /// The open positions in which White has a move to a lost one.
    fn find_wins(&mut self, white_king: Square, black_king: Square) -> Squares<ROWS> {
        let index = self.index(white_king, black_king);
        let kings = &self.kings[index];
        if kings.open.is_empty() {
            return Squares::NONE;
        }
        // Where Black is not in check, the black king is never in the rook's way.
        let mut wins = kings.lost.within_rook_move(white_king);
        for to in Directions::on_board(white_king, self.rules.size).squares(white_king) {
            wins = wins.union(self.kings[self.index(to, black_king)].lost);
        }
        let kings = &mut self.kings[index];
        let wins = wins.intersection(kings.open);
        kings.open = kings.open.without(wins);
        wins
    }
}

/// The place of `to` among the eight neighbours of `from`, row by row.
fn direction(from: Square, to: Square) -> usize {
    let among_nine = Directions::onto(from, to).bits().trailing_zeros() as usize;
    among_nine - usize::from(among_nine > 4)
}
