//! The exact length of every shortest mate: the yardstick that searches are measured by.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{array, fmt};

use super::variant::Script;
use super::{
    BlackOptions, Defender, Directions, Placement, Position, Rules, Size, Square, Surroundings,
};

/// The shortest mate from every position of one game.
///
/// Search and learner never read it. Only the perfect defender does, to choose its replies.
pub struct Tablebase {
    size: Size,
    /// By the white king, the black king and the rook, which makes most moves; 0 where there is no
    /// mate or no legal position.
    moves: Vec<u8>,
}

/// The share of the work that is done, and from its end on the tablebase.
type Advance = ControlFlow<Arc<Tablebase>, f64>;

/// How far the work on one tablebase has come.
#[derive(Default)]
struct Work {
    analysis: Option<Box<dyn Analysis>>,
    result: Option<Arc<Tablebase>>,
}

impl Work {
    /// Lends the one that the whole process shares for these rules.
    fn with_shared<T>(rules: Rules, act: impl FnOnce(&mut Self) -> T) -> T {
        static ALL: LazyLock<Mutex<HashMap<Rules, Arc<Mutex<Work>>>>> =
            LazyLock::new(Mutex::default);
        let work = Arc::clone(
            ALL.lock().unwrap_or_else(PoisonError::into_inner).entry(rules).or_default(),
        );
        act(&mut work.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn advance(&mut self, rules: Rules) -> Result<Advance, NoMemory> {
        if let Some(result) = &self.result {
            return Ok(ControlFlow::Break(Arc::clone(result)));
        }
        let analysis = match &mut self.analysis {
            Some(analysis) => analysis,
            none => none.insert(begin_analysis(rules)?),
        };
        Ok(analysis.advance().map_break(|moves| {
            self.analysis = None;
            Arc::clone(self.result.insert(Arc::new(Tablebase { size: rules.size, moves })))
        }))
    }

    /// For small boards, whose 60 MB at most are taken for granted like any other allocation.
    fn finish(&mut self, rules: Rules) -> Arc<Tablebase> {
        loop {
            if let Advance::Break(tablebase) = self.advance(rules).expect("a little memory") {
                return tablebase;
            }
        }
    }
}

impl Tablebase {
    /// The largest board whose tablebase is computed without being asked for. It takes one byte for
    /// each placement of the pieces.
    pub const LARGEST: Size = Size::known(16);

    /// Computes the tablebase by retrograde analysis, or `None` above [`Self::LARGEST`].
    #[must_use]
    pub fn compute(rules: Rules) -> Option<Self> {
        let result = (rules.size <= Self::LARGEST).then(|| Work::default().finish(rules));
        result.and_then(Arc::into_inner)
    }

    /// Like [`Self::compute`], but at most once in a process for the same rules.
    #[must_use]
    pub fn shared(rules: Rules) -> Option<Arc<Self>> {
        (rules.size <= Self::LARGEST).then(|| Work::with_shared(rules, |work| work.finish(rules)))
    }

    /// Does a fraction of a second's work on the shared tablebase of a board of any size.
    pub(crate) fn advance(rules: Rules) -> Result<Advance, NoMemory> {
        Work::with_shared(rules, |work| work.advance(rules))
    }

    /// Like [`Self::shared`], but also for a larger board once [`Self::advance`] has finished it.
    pub(crate) fn at_hand(rules: Rules) -> Option<Arc<Self>> {
        Self::shared(rules).or_else(|| Work::with_shared(rules, |work| work.result.clone()))
    }

    /// The white moves in the shortest mate, or `None` if there is none or the board is another.
    #[must_use]
    #[inline]
    pub fn mate_in(&self, position: Position) -> Option<u32> {
        if position.size() != self.size {
            return None;
        }
        let squares = [position.white_king(), position.black_king(), position.rook()];
        let moves = self.moves[index_of(self.size, squares)];
        (moves > 0).then_some(u32::from(moves))
    }
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase").field("size", &self.size).finish_non_exhaustive()
    }
}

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
trait Analysis: Send {
    /// Does a fraction of a second's work. Gives the share that is done, and at last the table.
    fn advance(&mut self) -> ControlFlow<Vec<u8>, f64>;
}

/// Takes all the memory that the analysis needs. Narrow sets of squares keep small boards fast.
fn begin_analysis(rules: Rules) -> Result<Box<dyn Analysis>, NoMemory> {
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

/// Retrograde analysis: from the mates backwards, one move at a time. All positions with the same two
/// kings are handled at once, as a set of rook squares.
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

/// A set of squares: one word for each row, and one bit for each column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Squares<const ROWS: usize>([u32; ROWS]);

impl<const ROWS: usize> Squares<ROWS> {
    const NONE: Self = Self([0; ROWS]);

    fn board(size: Size) -> Self {
        Self(array::from_fn(|row| if row < size.get().into() { (1 << size.get()) - 1 } else { 0 }))
    }

    /// The squares of the board that are over one row and over one column from `king`.
    fn off_lines_near(king: Square, size: Size) -> Self {
        let columns = 0b111 << king.column() >> 1;
        let near =
            |row: usize| if row.abs_diff(king.row() as usize) > 1 { columns } else { u32::MAX };
        Self::board(size).without(Self(array::from_fn(near)))
    }

    fn first(self) -> Option<Square> {
        let (row, columns) = (0..).zip(self.0).find(|&(_, columns)| columns != 0)?;
        Some(Square::at(columns.trailing_zeros() as i32, row))
    }

    fn insert(&mut self, square: Square) {
        self.0[square.row() as usize] |= 1 << square.column();
    }

    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    fn union(self, other: Self) -> Self {
        Self(array::from_fn(|row| self.0[row] | other.0[row]))
    }

    fn intersection(self, other: Self) -> Self {
        Self(array::from_fn(|row| self.0[row] & other.0[row]))
    }

    fn without(self, other: Self) -> Self {
        Self(array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    fn for_each(self, mut visit: impl FnMut(Square)) {
        if self.is_empty() {
            return;
        }
        for (row, mut columns) in (0..).zip(self.0) {
            while columns != 0 {
                visit(Square::at(columns.trailing_zeros() as i32, row));
                columns &= columns - 1;
            }
        }
    }

    /// The squares from which a rook moves to a square of this set without crossing `blocker`.
    fn within_rook_move(self, blocker: Square) -> Self {
        let (blocked_row, blocked_column) = (blocker.row() as usize, 1_u32 << blocker.column());
        let mut reach = self.0.map(|targets| along_row(targets, u32::MAX));
        let (left, targets) = (blocked_column - 1, self.0[blocked_row]);
        reach[blocked_row] = along_row(targets, left) | along_row(targets, !left);

        let (mut above, mut below) = (0, 0);
        for (down, up) in (0..ROWS).zip((0..ROWS).rev()) {
            let pass = |row: usize| if row == blocked_row { !blocked_column } else { u32::MAX };
            reach[down] |= above;
            reach[up] |= below;
            above = (above | self.0[down]) & pass(down);
            below = (below | self.0[up]) & pass(up);
        }
        Self(reach)
    }
}

/// The squares of `stretch` that see a target in it other than themselves.
fn along_row(targets: u32, stretch: u32) -> u32 {
    let targets = targets & stretch;
    if targets == 0 {
        0
    } else if targets.is_power_of_two() {
        stretch & !targets
    } else {
        stretch
    }
}

/// The place of `squares` among all lists of as many. The last square varies fastest.
#[inline]
fn index_of<const N: usize>(size: Size, squares: [Square; N]) -> usize {
    let side = size.side();
    let append = |index, square: Square| (index * side + square.row()) * side + square.column();
    squares.into_iter().fold(0, append) as usize
}
