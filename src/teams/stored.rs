//! A board as serde stores it, in every version of the format. What is loaded is checked.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::VariantArray;

use super::{Board, Kind, Piece, Team};

const KINDS: usize = Kind::VARIANTS.len();

#[derive(Serialize, Deserialize)]
struct StoredBoard {
    size: usize,
    teams: usize,
    /// 0 for an empty square, else 1 + 5 × team + kind.
    cells: Vec<u8>,
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let code = |piece: Piece| 1 + KINDS as u8 * piece.team as u8 + piece.kind as u8;
        let cells = self.cells.iter().map(|cell| cell.map_or(0, code)).collect();
        StoredBoard { size: self.size(), teams: self.teams().len(), cells }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredBoard { size, teams, cells } = StoredBoard::deserialize(deserializer)?;
        let mut board = Self::empty(size, teams).map_err(D::Error::custom)?;
        if cells.len() != size * size || cells.iter().any(|&code| usize::from(code) > teams * KINDS)
        {
            return Err(D::Error::custom("a board's cells do not fit its size and teams"));
        }
        let piece =
            |n: usize| Piece { team: Team::VARIANTS[n / KINDS], kind: Kind::VARIANTS[n % KINDS] };
        board.cells =
            cells.into_iter().map(|code| usize::from(code).checked_sub(1).map(piece)).collect();
        Ok(board)
    }
}
