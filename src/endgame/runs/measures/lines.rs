//! The `line` of a result: White's moves, played again by the rules.

use std::collections::HashMap;

use itertools::iproduct;
use strum::VariantArray;

use crate::endgame::rules::{Defender, Game, Origin, Position, Rules};
use crate::endgame::runs::rows::{moves_of, replay};
use crate::harness::sheet::Row;
use crate::input::Fault;

/// Judges the lines of one file. It keeps the games that it has built.
#[derive(Default)]
pub(super) struct Referee(HashMap<Rules, Option<Game>>);

impl Referee {
    /// Whether `row` gives a line that is no mate in so many `moves` from `start`. Where the file
    /// does not say who defends, any defender or origin will do.
    pub(super) fn refutes(
        &mut self,
        row: &Row,
        (start, moves): (Position, u32),
        (defender, origin): (Option<Defender>, Option<Origin>),
    ) -> Result<bool, Fault> {
        let Some(line) = row.value("line") else { return Ok(false) };
        let expected = || row.bad("line", "expected White's moves in UCI, as in h7c7 c7c8");
        let line = moves_of(line).ok_or_else(expected)?;
        let defenders =
            Defender::VARIANTS.iter().filter(|&&it| defender.is_none_or(|own| own == it));
        let origins = Origin::VARIANTS.iter().filter(|&&it| origin.is_none_or(|own| own == it));
        let is_mate = |(&defender, &origin)| {
            let rules = Rules { size: start.size(), defender, origin };
            let game = self.0.entry(rules).or_insert_with(|| Game::new(rules).ok());
            game.as_ref().is_some_and(|game| replay(game, start, &line).is_some())
        };
        Ok(line.len() != moves as usize || !iproduct!(defenders, origins).any(is_mate))
    }
}
