//! What a board is made of: squares, teams, kinds of piece and their values.

use std::fmt;
use std::iter::Sum;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// A square, counted from 1 at the top left. Squares are ordered as one reads them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row, from the top.
    pub y: u8,
    /// The column, from the left.
    pub x: u8,
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// One of the armies. A game of fewer than five teams has the first of them, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, VariantArray)]
pub enum Team {
    /// `R` in a board file.
    Red,
    /// `G` in a board file.
    Green,
    /// `B` in a board file.
    Blue,
    /// `P` in a board file.
    Purple,
    /// `W` in a board file.
    White,
}

impl Team {
    pub(crate) const fn letter(self) -> char {
        b"RGBPW"[self as usize] as char
    }
}

/// What a piece is, whatever its team. Kinds are ordered from the cheapest to the dearest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    VariantArray,
    Serialize,
    Deserialize
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// `P`, 1 point. It attacks all four of its diagonal neighbours.
    Pawn,
    /// `N`, 3.25 points.
    Knight,
    /// `B`, 3.25 points.
    Bishop,
    /// `R`, 5 points.
    Rook,
    /// `Q`, 10 points.
    Queen,
}

impl Kind {
    /// What a piece of this kind adds to its team's value.
    #[must_use]
    pub const fn value(self) -> Value {
        Value::from_quarters([4, 13, 13, 20, 40][self as usize])
    }

    pub(crate) const fn letter(self) -> char {
        b"PNBRQ"[self as usize] as char
    }
}

/// A piece of some team. It prints as in a board file: `RQ` is the red queen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// Whose it is.
    pub team: Team,
    /// What it is.
    pub kind: Kind,
}

impl Piece {
    /// The piece that two capital letters name.
    pub(crate) fn from_letters([team, kind]: [u8; 2]) -> Option<Self> {
        Some(Self {
            team: *Team::VARIANTS.iter().find(|known| known.letter() == char::from(team))?,
            kind: *Kind::VARIANTS.iter().find(|known| known.letter() == char::from(kind))?,
        })
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.team.letter(), self.kind.letter())
    }
}

/// The worth of some pieces. It is kept in quarter points, so sums and comparisons are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    pub(crate) const fn from_quarters(quarters: u32) -> Self {
        Self(quarters)
    }

    pub(crate) const fn quarters(self) -> u32 {
        self.0
    }

    /// The value in points, of which a pawn has one.
    #[must_use]
    pub fn points(self) -> f64 {
        f64::from(self.0) / 4.0
    }
}

impl Sum for Value {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        Self(values.map(Self::quarters).sum())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points().fmt(f)
    }
}
