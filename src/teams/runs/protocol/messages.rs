//! Teams' messages. They are a format; see `docs/solvers.md`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::harness::solver::PROTOCOL;
use crate::input::quoted;
use crate::teams::runs::PROFILE;
use crate::teams::{Board, Kind, Piece, Settings};

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum ToSolver<'a> {
    Start {
        protocol: u32,
        puzzle: &'static str,
        size: usize,
        teams: usize,
        pieces: &'a BTreeSet<Kind>,
        seed: u64,
        evaluations: u64,
        board: String,
    },
    Scored {
        left: u64,
        scores: Vec<(usize, f64)>,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum Request {
    Score { boards: Vec<String> },
    Done,
}

impl<'a> ToSolver<'a> {
    pub(super) fn start(
        Settings { start, pieces, seed, .. }: &'a Settings,
        evaluations: u64,
    ) -> Self {
        Self::Start {
            protocol: PROTOCOL,
            puzzle: PROFILE.name,
            size: start.size(),
            teams: start.teams().len(),
            pieces,
            seed: *seed,
            evaluations,
            board: start.to_line(),
        }
    }
}

/// The board that `line` spells as `front.csv` does, or why it is none of this game.
pub(super) fn board(
    line: &str,
    Settings { start, pieces, .. }: &Settings,
) -> Result<Board, String> {
    let cell = |word: &str| {
        if word == "." {
            return Ok(None);
        }
        match word.as_bytes().try_into().ok().and_then(Piece::from_letters) {
            None => Err(format!("{} is neither a dot nor a piece such as RQ", quoted(word))),
            Some(piece) if !start.teams().contains(&piece.team) => {
                Err(format!("{word} is of a team that is not playing"))
            }
            Some(piece) if !pieces.contains(&piece.kind) => {
                Err(format!("{word} is a kind of piece that is not allowed"))
            }
            piece => Ok(piece),
        }
    };
    let (size, rows) = (start.size(), line.split('/').count());
    if rows != size {
        return Err(format!("it needs {size} rows with / between them, not {rows}"));
    }
    let mut cells = Vec::with_capacity(size * size);
    for (y, row) in (1..).zip(line.split('/')) {
        for word in row.split_ascii_whitespace() {
            cells.push(cell(word)?);
        }
        if cells.len() != y * size {
            return Err(format!("row {y} needs {size} cells with spaces between them"));
        }
    }
    Ok(start.filled(|index| cells[index]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::teams::testing::boards;

    #[test]
    fn the_start_is_as_in_the_manual() {
        let settings = Settings::new(Board::empty(3, 2).unwrap());
        assert_eq!(
            serde_json::to_string(&ToSolver::start(&settings, 1000)).unwrap(),
            r#"{"type":"start","protocol":1,"puzzle":"teams","size":3,"teams":2,"pieces":["pawn","knight","bishop","rook","queen"],"seed":0,"evaluations":1000,"board":". . ./. . ./. . ."}"#
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_board_is_read_as_it_is_written(original in boards(2..10_usize)) {
            let settings = Settings::new(original.cleared());
            prop_assert_eq!(board(&original.to_line(), &settings), Ok(original));
        }

        #[test]
        fn a_line_that_is_accepted_is_a_board_of_the_game(
            line in r"((\.|RQ|GN|BQ|RR|é|) ?){1,3}(/((\.|RQ|GN) ){1,3}){0,2}",
        ) {
            let mut settings = Settings::new(Board::empty(2, 2).unwrap());
            settings.pieces = [Kind::Queen, Kind::Knight].into();
            if let Ok(read) = board(&line, &settings) {
                prop_assert_eq!(read.to_line().replace(' ', ""), line.replace(' ', ""));
                prop_assert!(!line.contains("BQ") && !line.contains("RR"));
            }
        }
    }
}
