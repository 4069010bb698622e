//! What one run has evolved, as far as it counts.

use serde::de::DeserializeOwned;

use super::history::{self, Replay, Snapshot, grid};
use crate::harness::Error;
use crate::harness::compare::Point;
use crate::harness::run::Run;
use crate::teams::optimisers::{OperatorRecord, Search};
use crate::teams::runs::GENERATIONS;
use crate::teams::runs::rows::{FRONT, OPERATORS};
use crate::teams::{Board, Score};

pub(crate) struct Evolved {
    /// Its start is an empty board, which has the size and the teams of the real one.
    pub(super) search: Search,
    /// The digest of the real one.
    pub(super) start: Option<u64>,
    /// At those points of the [`grid`] that come before its end and are known.
    pub history: Vec<Snapshot>,
    /// What counts.
    pub end: Snapshot,
    /// The generation that holds its end.
    pub generation: u32,
    /// It has fewer evaluations than a limit allows.
    pub(super) is_short: bool,
    /// Its end falls short of a limit on evaluations, as only whole generations are known.
    pub(super) is_coarse: bool,
    /// At its end, if that is known.
    pub front: Option<Vec<Score>>,
    /// The time that it took to reach its end.
    pub(super) seconds: f64,
    pub latest: Latest,
}

/// What a run keeps only of its latest generation.
pub(crate) struct Latest {
    /// Whether that is later than the end that counts.
    pub is_later: bool,
    pub front: Vec<Score>,
    pub operators: Vec<(String, OperatorRecord)>,
    /// The two ends of its front: the fewest attacks, and the strongest weakest team.
    pub boards: Vec<Board>,
}

impl Evolved {
    pub(crate) fn read(run: &Run, at: Point) -> Result<Self, Error> {
        let search = history::search(run)?;
        let mut latest = Latest::read(run, &search);
        let generations = generations(run, at.round, &latest, &search)?;
        let improvements = history::improvements(run)?;
        let last = generations[generations.len() - 1].1.evaluations;
        let limit = at.limit.map_or(last, |limit| limit.min(last));
        let logged = |evaluations: u64| {
            let done = generations.partition_point(|(_, row)| row.evaluations <= evaluations);
            done.checked_sub(1).map(|index| generations[index])
        };
        // The log of improvements may be missing, or have begun late.
        let mut replay = Replay::new(&improvements, search.reference_attacks());
        let since = replay.clone().trusted_since(&generations).unwrap_or(u64::MAX);
        let snapshot = |evaluations| {
            if evaluations >= since {
                Some(replay.advance_to(evaluations))
            } else {
                logged(evaluations).map(|(_, row)| Snapshot { evaluations, ..row })
            }
        };
        let history = grid().take_while(|&point| point < limit).filter_map(snapshot).collect();

        let (mut generation, mut end) = logged(limit).unwrap_or(generations[0]);
        let mut front = None;
        if limit >= since {
            generation += u32::from(end.evaluations < limit);
            (end, front) = (replay.advance_to(limit), Some(replay.front()));
        }

        latest.is_later = run.record.progress.cost > end.evaluations;
        if !latest.is_later && !latest.front.is_empty() {
            front.get_or_insert_with(|| latest.front.clone());
        }
        Ok(Self {
            search,
            start: run.record.spec.inputs.values().next().copied(),
            history,
            end,
            generation,
            is_short: at.limit > Some(last),
            is_coarse: end.evaluations != limit,
            front,
            seconds: history::seconds(run, end.evaluations)?,
            latest,
        })
    }
}

impl Latest {
    /// From the run's `front.csv` and `operators.csv`. One that is missing or edited says nothing.
    fn read(run: &Run, search: &Search) -> Self {
        let points: Vec<(usize, f64, String)> = view_rows(run, FRONT);
        let score = |&(attacks, weakest, _): &(usize, f64, _)| Score {
            attacks,
            weakest: history::value(weakest),
        };
        let ends = points.iter().take(1).chain(points.iter().skip(1).last());
        let board =
            |(.., line): &(_, _, String)| Board::read(line, Some(search.start.teams().len())).ok();
        let record = |(name, uses, evaluations, improvements)| {
            (name, OperatorRecord { uses, evaluations, improvements })
        };
        Self {
            is_later: false,
            front: points.iter().map(score).collect(),
            operators: view_rows(run, OPERATORS).into_iter().map(record).collect(),
            boards: ends.filter_map(board).collect(),
        }
    }
}

fn view_rows<T: DeserializeOwned>(run: &Run, name: &str) -> Vec<T> {
    let text = run.view(name).unwrap_or_default();
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .collect::<Result<_, _>>()
        .unwrap_or_default()
}

/// The generations that are known, of which the last is `round`. The `latest` front may stand in
/// for its row.
fn generations(
    run: &Run,
    round: u32,
    latest: &Latest,
    search: &Search,
) -> Result<Vec<(u32, Snapshot)>, Error> {
    let (mut rows, progress) = (history::generations(run, round)?, run.record.progress);
    if rows.last().is_none_or(|&(last, _)| last < round) {
        if progress.completed != Some(round) || latest.front.is_empty() {
            return Err(run.gap(GENERATIONS.name, &format!("row for generation {round}")));
        }
        let front: Vec<_> = latest.front.iter().map(|&score| (0, score)).collect();
        rows.push((
            round,
            Replay::new(&front, search.reference_attacks()).advance_to(progress.cost),
        ));
    }
    Ok(rows)
}
