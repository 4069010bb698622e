//! The choices that make up a game, and the formula by which the black king heads for the centre.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{Directions, Placement, Position, Size, Square};

/// Which game is played. Experience holds only under the rules that it was made with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// The board.
    pub size: Size,
    /// How Black chooses its reply.
    pub defender: Defender,
    /// How `x` and `y` are counted, in Black's formula and in printed pairs.
    pub origin: Origin,
}

/// How Black chooses among its safe squares. Either defender takes an unguarded rook.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[derive(Display, EnumString, VariantArray, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Defender {
    /// Heads for the centre by a fixed formula.
    #[default]
    Scripted,
    /// Delays mate as long as chess allows, on boards up to 16×16.
    Perfect,
}

/// The corner of the diagram that is square `(1, 1)`, and which of `x` and `y` counts the rows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[derive(Display, EnumString, VariantArray, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// `y` counts rows from the top.
    #[default]
    TopLeft,
    /// `y` counts rows from the bottom, like the ranks of chess.
    BottomLeft,
    /// `x` counts rows from the top, and `y` columns, like the indices of a matrix.
    TopLeftTransposed,
    /// `x` counts rows from the bottom, and `y` columns.
    BottomLeftTransposed,
}

impl Rules {
    /// The scripted defender on a board of `size`, counted from the top left.
    #[must_use]
    pub fn new(size: Size) -> Self {
        Self { size, defender: Defender::default(), origin: Origin::default() }
    }

    /// The same rules with another defender.
    #[must_use]
    pub const fn with_defender(self, defender: Defender) -> Self {
        Self { defender, ..self }
    }

    /// The same rules with another origin.
    #[must_use]
    pub const fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// `position` and all that are the same problem. Against the perfect defender those are its
    /// mirror images; the script's formula tells them apart.
    pub(crate) fn equivalents(self, position: Position) -> impl Iterator<Item = Position> {
        let symmetries = if self.defender == Defender::Perfect { 8 } else { 1 };
        let last = position.size().side() - 1;
        (0..symmetries).map(move |symmetry| {
            let image = |square: Square| {
                let column =
                    if symmetry & 1 == 0 { square.column() } else { last - square.column() };
                let row = if symmetry & 2 == 0 { square.row() } else { last - square.row() };
                if symmetry & 4 == 0 { Square::at(column, row) } else { Square::at(row, column) }
            };
            let placement = Placement {
                white_king: image(position.white_king()),
                rook: image(position.rook()),
                black_king: image(position.black_king()),
            };
            Position::trusted(position.size(), placement.key())
        })
    }

    /// A square's `(x, y)` as counted from the origin.
    pub(crate) fn pair(self, square: Square) -> (u8, u8) {
        let (column, from_top) = (square.x(), square.y());
        let from_bottom = self.size.get() + 1 - from_top;
        match self.origin {
            Origin::TopLeft => (column, from_top),
            Origin::BottomLeft => (column, from_bottom),
            Origin::TopLeftTransposed => (from_top, column),
            Origin::BottomLeftTransposed => (from_bottom, column),
        }
    }
}

/// [`Rules`] as files hold them. This is a format: variants of its enums may only be appended.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRules(u8, Defender, Origin);

/// For `#[serde(with = "StoredRules")]`.
impl StoredRules {
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference to the field")]
    pub(crate) fn serialize<S: Serializer>(
        rules: &Rules,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        Serialize::serialize(&Self(rules.size.get(), rules.defender, rules.origin), serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Rules, D::Error> {
        let Self(side, defender, origin) = Deserialize::deserialize(deserializer)?;
        Ok(Rules { size: Size::new(side.into()).map_err(de::Error::custom)?, defender, origin })
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(Size::STANDARD)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} defender, origin {}", self.size, self.defender, self.origin)
    }
}

/// The scripted defender's choices, for every square.
#[derive(Debug)]
pub(super) struct Script(Box<[Choices]>);

/// Its choice from one square, for every set of safe neighbours.
#[derive(Debug, Clone)]
pub(super) struct Choices([Square; Directions::SETS]);

impl Script {
    pub(super) fn new(rules: Rules) -> Self {
        let corner = Square::at(rules.size.side() - 1, rules.size.side() - 1);
        let mut script = vec![Choices([corner; Directions::SETS]); corner.index() + 1];
        for king in rules.size.squares() {
            // Each neighbour takes over all sets that hold it, so the best one comes last.
            let neighbours = Directions::on_board(king, rules.size).squares(king);
            for to in neighbours.sorted_by_key(|&square| cost(rules, square)).rev() {
                let bit = Directions::onto(king, to).bits();
                for (set, choice) in (0..).zip(&mut script[king.index()].0) {
                    *choice = if set & bit == 0 { *choice } else { to };
                }
            }
        }
        Self(script.into())
    }

    #[inline]
    pub(super) fn choices(&self, king: Square) -> &Choices {
        &self.0[king.index()]
    }
}

impl Choices {
    #[inline]
    pub(super) fn among(&self, safe: Directions) -> Square {
        self.0[usize::from(safe.bits()) % Directions::SETS]
    }
}

/// Ten times `|x-c|*5 + |y-c|*3 + (x+y)*0.1`, then the tie-breaks `y` and `x`. Black takes the least.
fn cost(rules: Rules, square: Square) -> (i32, i32, i32) {
    let (x, y) = rules.pair(square);
    let (x, y) = (i32::from(x), i32::from(y));
    let centre = rules.size.side() / 2 + 1;
    ((x - centre).abs() * 50 + (y - centre).abs() * 30 + x + y, y, x)
}
