//! An evolution's settings as flags and experiment files give them: each one optional.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::{Deserialize, Serialize, Serializer};

use crate::harness::choice::choice;
use crate::harness::{Blame, Error};
use crate::teams::{self, Board, Kind, Operator, Settings};

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Game")]
pub(crate) struct EvolutionOverrides {
    /// Start from an empty N×N board, 2 to 64
    #[arg(long, value_name = "N", value_parser = within(Board::SIZES))]
    size: Option<usize>,
    /// The number of teams, 2 to 5 [default: that of the board, else 5]
    #[arg(long, value_name = "K", value_parser = team_count())]
    pub teams: Option<usize>,
    /// The kinds of piece allowed, with commas between [default: all]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = choice::<Kind>())]
    #[serde(serialize_with = "as_set")]
    pieces: Option<Vec<Kind>>,
    /// The operators to use, with commas between; the homework's are crossover,delete [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = choice::<Operator>())]
    #[serde(serialize_with = "as_set")]
    operators: Option<Vec<Operator>>,
}

impl EvolutionOverrides {
    /// The settings for a start from `board`. What is left open comes from `base`, or else from the
    /// defaults and the example board.
    pub(super) fn resolve(
        &self,
        board: Option<&Board>,
        base: Option<&Settings>,
        seed: u64,
    ) -> Result<Settings, Error> {
        let mut settings = base.cloned().unwrap_or_else(|| Settings::new(Board::example()));
        settings.seed = seed;
        if let Some(pieces) = &self.pieces {
            settings.pieces = pieces.iter().copied().collect();
        }
        if let Some(operators) = &self.operators {
            settings.operators = operators.iter().copied().collect();
        }
        let teams = self.teams.unwrap_or(board.unwrap_or(&settings.start).teams().len());
        if let Some(Settings { start, .. }) = base.filter(|base| base.start.teams().len() != teams)
        {
            return Err(
                teams::Error::OtherGame { size: start.size(), teams: start.teams().len() }.into()
            );
        }
        settings.start = match (board, self.size) {
            (Some(_), Some(_)) => {
                let cause = "a size stands for an empty board; give a board or a size, not both";
                return Err(Error::refused(cause, Blame::Inputs));
            }
            (None, Some(size)) => Board::empty(size, teams)?,
            (_, None) => board.unwrap_or(&settings.start).with_teams(teams).map_err(explain)?,
        };
        Ok(settings)
    }

    /// The overrides that leave nothing open. A size stands for an empty start, so only that has one.
    pub(super) fn exactly(Settings { start, pieces, operators, .. }: &Settings) -> Self {
        Self {
            size: start.is_empty().then_some(start.size()),
            teams: Some(start.teams().len()),
            pieces: Some(pieces.iter().copied().collect()),
            operators: Some(operators.iter().copied().collect()),
        }
    }
}

/// Adds the remedy, where a game is narrower than the board that it is to start from.
pub(super) fn explain(error: teams::Error) -> Error {
    match error {
        teams::Error::TeamNotPlaying { .. } | teams::Error::KindNotAllowed(_) => {
            let remedy = "start from another board, or from an empty one with --size";
            Error::refused(format!("{error}; {remedy}"), Blame::Inputs)
        }
        _ => error.into(),
    }
}

/// The parser of `--teams`.
pub(crate) fn team_count() -> RangedU64ValueParser<usize> {
    within(Board::TEAMS)
}

fn within(range: RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(*range.start() as u64..=*range.end() as u64)
}

/// Settings are compared as they serialise, and the order of a list must not count.
#[expect(clippy::ref_option, reason = "serde passes a reference to the field")]
fn as_set<T: Ord + Serialize, S: Serializer>(
    list: &Option<Vec<T>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    list.as_ref().map(BTreeSet::from_iter).serialize(serializer)
}
