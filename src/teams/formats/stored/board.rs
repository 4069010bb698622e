//! A board as serde stores it, in every version of the format.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::VariantArray;

use crate::teams::{Board, Kind, Piece, Team};

const KINDS: usize = Kind::VARIANTS.len();

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBoard {
    size: usize,
    teams: usize,
    /// 0 for an empty square, else 1 + 5 × team + kind.
    cells: Vec<u8>,
}

/// The board that stored settings begin with may have one more byte: their version.
impl StoredBoard {
    pub(super) fn with_version(mut self, version: u8) -> Self {
        self.cells.push(version);
        self
    }

    pub(super) fn version(&self) -> Option<u8> {
        self.cells.get(self.size.checked_mul(self.size)?).copied()
    }

    pub(super) fn without_version(mut self) -> Self {
        self.cells.truncate(self.cells.len() - usize::from(self.version().is_some()));
        self
    }
}

impl From<&Board> for StoredBoard {
    fn from(board: &Board) -> Self {
        let code = |piece: Piece| 1 + KINDS as u8 * piece.team as u8 + piece.kind as u8;
        let cells = board.cells.iter().map(|cell| cell.map_or(0, code)).collect();
        Self { size: board.size(), teams: board.teams().len(), cells }
    }
}

impl TryFrom<StoredBoard> for Board {
    type Error = String;

    fn try_from(StoredBoard { size, teams, cells }: StoredBoard) -> Result<Self, String> {
        let board = Self::empty(size, teams).map_err(|error| error.to_string())?;
        if cells.len() != size * size || cells.iter().any(|&code| usize::from(code) > teams * KINDS)
        {
            return Err("a board's cells do not fit its size and teams".into());
        }
        let piece =
            |n: usize| Piece { team: Team::VARIANTS[n / KINDS], kind: Kind::VARIANTS[n % KINDS] };
        Ok(board.filled(|square| usize::from(cells[square]).checked_sub(1).map(piece)))
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredBoard::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredBoard::deserialize(deserializer)?.try_into().map_err(D::Error::custom)
    }
}
