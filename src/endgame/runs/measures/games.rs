//! The games that a report shows of a run, played again from its log.

use std::io::BufRead;
use std::iter::zip;

use itertools::Itertools;

use crate::endgame::runs::{Attempt, ResultRow, Set};

/// They are chosen from so many problems at most.
const MOST_CANDIDATES: usize = 1000;

/// Some problems at epoch 0, and at the epoch that is compared.
pub(crate) struct Games {
    pub seed: u64,
    pub epoch: u32,
    pub candidates: usize,
    /// Those with the best, the median and the worst change. At epoch 0 they have no second game, and
    /// go from the hardest to the easiest.
    pub shown: Vec<(Attempt, Option<Attempt>)>,
}

impl Games {
    /// Fails with the reason why the `log` of results has none.
    pub(super) fn read(
        log: impl BufRead,
        seed: u64,
        epoch: u32,
        set: Set,
    ) -> Result<Self, &'static str> {
        const EDITED: &str = "its results.csv has been edited";
        let mut rows = csv::Reader::from_reader(log);
        let header = rows.headers().or(Err(EDITED))?;
        let has = |name| header.iter().any(|column| column == name);
        if has("outcome") && !has("line") {
            return Err("its results.csv has no lines of moves, as in a run of an older rooklab");
        }
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for row in rows.into_deserialize::<ResultRow>() {
            let row = row.or(Err(EDITED))?;
            let games = if row.epoch == 0 { &mut before } else { &mut after };
            if row.set == set && [0, epoch].contains(&row.epoch) && games.len() < MOST_CANDIDATES {
                games.push(row);
            }
        }
        let is_paired = before.len() == after.len()
            && zip(&before, &after).all(|(a, b)| a.position == b.position);
        if before.is_empty() || (epoch > 0 && !is_paired) {
            return Err(EDITED);
        }

        let mut games: Vec<_> =
            before.iter().enumerate().map(|(at, row)| (row, after.get(at))).collect();
        games.sort_by(|a, b| gain(*b).partial_cmp(&gain(*a)).expect("no effort is 0"));
        let (candidates, mut shown) = (games.len(), Vec::new());
        for rank in [0, candidates / 2, candidates - 1].into_iter().dedup() {
            let (before, after) = games[rank];
            let after = after.map(|after| after.attempt().ok_or(EDITED)).transpose()?;
            shown.push((before.attempt().ok_or(EDITED)?, after));
        }
        Ok(Self { seed, epoch, candidates, shown })
    }
}

/// How much better a problem has become, as a comparison ranks: by a mate won or lost, then by the
/// moves saved, and then by the factor in effort.
fn gain((before, after): (&ResultRow, Option<&ResultRow>)) -> (i8, i64, f64) {
    let (had_mate, old_effort, old_moves) = before.standing();
    let (has_mate, effort, moves) = after.map_or((had_mate, 1, old_moves), ResultRow::standing);
    let saved = if had_mate && has_mate { i64::from(old_moves) - i64::from(moves) } else { 0 };
    let factor = f64::from(old_effort.max(1)) / f64::from(effort.max(1));
    (i8::from(has_mate) - i8::from(had_mate), saved, factor)
}
