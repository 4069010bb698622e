//! The nine squares around a king as a bit set, which works the same on boards of any size, and
//! what White's pieces do to those around the black king.

use super::{Placement, Size, Square};

/// A set of the 3×3 squares centred on a king: bit `3 * (rows + 1) + (columns + 1)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Directions(u16);

const LEFT_COLUMN: u16 = 0b001_001_001;
const TOP_ROW: u16 = 0b000_000_111;

/// By the offset of a column or row from the king's (modulo 64): the lines within `reach` of it.
const fn lines_by_offset(first_line: u16, line_shift: i32, reach: i32) -> [u16; 64] {
    let mut table = [0; 64];
    let mut line = -1;
    while line <= 1 {
        let mut offset = line - reach;
        while offset <= line + reach {
            table[(offset & 63) as usize] |= first_line << ((line + 1) * line_shift);
            offset += 1;
        }
        line += 1;
    }
    table
}

static COLUMN: [u16; 64] = lines_by_offset(LEFT_COLUMN, 1, 0);
static ROW: [u16; 64] = lines_by_offset(TOP_ROW, 3, 0);
static NEAR_COLUMN: [u16; 64] = lines_by_offset(LEFT_COLUMN, 1, 1);
static NEAR_ROW: [u16; 64] = lines_by_offset(TOP_ROW, 3, 1);

#[inline]
fn offsets(king: Square, other: Square) -> (usize, usize) {
    (((other.column() - king.column()) & 63) as usize, ((other.row() - king.row()) & 63) as usize)
}

impl Directions {
    /// The number of distinct sets.
    pub(crate) const SETS: usize = 1 << 9;

    /// The king's neighbours that the board has.
    #[inline]
    pub(crate) fn on_board(king: Square, size: Size) -> Self {
        let beyond = |coordinate: i32| ((-1 - coordinate) & 63, (size.side() - coordinate) & 63);
        let ((left, right), (top, bottom)) = (beyond(king.column()), beyond(king.row()));
        let off = COLUMN[left as usize]
            | COLUMN[right as usize]
            | ROW[top as usize]
            | ROW[bottom as usize];
        Self(0b111_101_111 & !off)
    }

    /// Those that a king on `other` covers.
    #[inline]
    pub(crate) fn touching(king: Square, other: Square) -> Self {
        let (columns, rows) = offsets(king, other);
        Self(NEAR_COLUMN[columns] & NEAR_ROW[rows])
    }

    /// The one that leads to `other`, if it is a neighbour.
    #[inline]
    pub(crate) fn onto(king: Square, other: Square) -> Self {
        let (columns, rows) = offsets(king, other);
        Self(COLUMN[columns] & ROW[rows])
    }

    pub(crate) const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    #[inline]
    pub(crate) const fn bits(self) -> u16 {
        self.0
    }

    #[inline]
    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The squares of the set around `king`, row by row.
    #[inline]
    pub(crate) fn squares(self, king: Square) -> impl Iterator<Item = Square> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let bit = (left != 0).then(|| left.trailing_zeros() as i32)?;
            left &= left - 1;
            Some(king.shifted(bit % 3 - 1, bit / 3 - 1))
        })
    }
}

const CENTRE: u16 = 1 << 4;

/// All that the columns alone, or the rows alone, say about the 3×3 squares: bits of [`Directions`].
/// A sliding rook changes only one of the two.
#[derive(Clone, Copy)]
struct AxisMasks {
    rook_line: u16,
    /// The rook's line, if the white king stands on it too.
    shared_line: u16,
    /// All squares, if the white king stands between the rook and the black king.
    king_between: u16,
    king_reach: u16,
}

/// By the offsets of the white king and the rook from the black king, modulo 64.
type MaskTable = [[AxisMasks; 64]; 64];

static BY_COLUMNS: MaskTable = masks(&COLUMN, &NEAR_COLUMN);
static BY_ROWS: MaskTable = masks(&ROW, &NEAR_ROW);

#[expect(clippy::large_stack_arrays, reason = "evaluated by the compiler")]
const fn masks(line: &[u16; 64], near: &[u16; 64]) -> MaskTable {
    let mut masks =
        [[AxisMasks { rook_line: 0, shared_line: 0, king_between: 0, king_reach: 0 }; 64]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (king, rook) = (pair / 64 - 32, pair % 64 - 32);
        let (king_at, rook_at) = ((king & 63) as usize, (rook & 63) as usize);
        masks[king_at][rook_at] = AxisMasks {
            rook_line: line[rook_at],
            shared_line: if king == rook { line[rook_at] } else { 0 },
            king_between: if (rook - king) * king > 0 { u16::MAX } else { 0 },
            king_reach: near[king_at],
        };
        pair += 1;
    }
    masks
}

/// The black king's neighbourhood in one placement of the pieces.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Surroundings {
    black_king: Square,
    attacked: Directions,
    rook: Directions,
}

/// What Black can do when it is to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlackOptions {
    Mated,
    Stalemated,
    TakesRook,
    /// It has these safe squares, at least one.
    Moves(Directions),
}

impl Surroundings {
    /// The kings must not touch: the white king then shields a whole line of the 3×3 or none of it.
    #[inline]
    pub(crate) fn of(Placement { white_king: king, rook, black_king }: Placement) -> Self {
        let along = |masks: &MaskTable, line: fn(Square) -> i32| {
            let offset = |square| ((line(square) - line(black_king)) & 63) as usize;
            masks[offset(king)][offset(rook)]
        };
        let (x, y) = (along(&BY_COLUMNS, Square::column), along(&BY_ROWS, Square::row));
        let shielded = (x.shared_line & y.king_between) | (y.shared_line & x.king_between);
        // The rook's two lines cross on its own square, which it does not guard.
        let attacked = (x.rook_line ^ y.rook_line ^ shielded) | (x.king_reach & y.king_reach);
        Self {
            black_king,
            attacked: Directions(attacked),
            rook: Directions(x.rook_line & y.rook_line),
        }
    }

    #[inline]
    pub(crate) const fn in_check(self) -> bool {
        self.attacked.bits() & CENTRE != 0
    }

    #[inline]
    pub(crate) fn safe(self, size: Size) -> Directions {
        Directions::on_board(self.black_king, size).without(self.attacked)
    }

    #[inline]
    pub(crate) fn options(self, size: Size) -> BlackOptions {
        self.options_among(Directions::on_board(self.black_king, size))
    }

    /// For a caller that has the black king's `neighbours` on the board at hand.
    #[inline]
    pub(crate) fn options_among(self, neighbours: Directions) -> BlackOptions {
        let safe = neighbours.without(self.attacked);
        if safe.bits() & self.rook.bits() != 0 {
            BlackOptions::TakesRook
        } else if safe.bits() != 0 {
            BlackOptions::Moves(safe)
        } else if self.in_check() {
            BlackOptions::Mated
        } else {
            BlackOptions::Stalemated
        }
    }
}
