//! What one run has evolved, as far as it counts.

use itertools::Itertools;

use super::history::{self, Replay, Snapshot, grid};
use crate::harness::Error;
use crate::harness::compare::LoadedRun;
use crate::teams::optimisers::{Generation, OperatorRecord, Search};
use crate::teams::runs::{EvolutionJob, GENERATIONS};
use crate::teams::{Board, Score, Value};

pub(crate) struct Evolved {
    pub(super) search: Search,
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
    pub(super) fn read(run: &LoadedRun<EvolutionJob>) -> Result<Self, Error> {
        let evolution = run.job.evolution();
        let (search, now) = (run.job.search().clone(), evolution.latest(run.job.search()));
        let generations = generations(run, now)?;
        let improvements = history::improvements(run.saved)?;
        let last = generations[generations.len() - 1].1.evaluations;
        let limit = run.limit.map_or(last, |limit| limit.min(last));
        let logged = |evaluations: u64| {
            let done = generations.partition_point(|(_, row)| row.evaluations <= evaluations);
            done.checked_sub(1).map(|index| generations[index])
        };
        // A run of version 1 has no improvements, or only those since it was resumed.
        let mut replay = Replay::new(&improvements, search.reference_attacks());
        let since = replay.clone().trusted_since(&generations).unwrap_or(u64::MAX);
        let at = |evaluations| {
            if evaluations >= since {
                Some(replay.advance_to(evaluations))
            } else {
                logged(evaluations).map(|(_, row)| Snapshot { evaluations, ..row })
            }
        };
        let history = grid().take_while(|&point| point < limit).filter_map(at).collect();

        let (mut generation, mut end) = logged(limit).unwrap_or(generations[0]);
        let mut front = None;
        if limit >= since {
            generation += u32::from(end.evaluations < limit);
            (end, front) = (replay.advance_to(limit), Some(replay.front()));
        }

        let mut boards = evolution.front().map(|(_, board)| board);
        let latest = Latest {
            is_later: now.evaluations > end.evaluations,
            front: evolution.front().map(|(score, _)| score).collect_vec(),
            operators: evolution.records(&search),
            boards: boards.next().into_iter().chain(boards.last()).cloned().collect(),
        };
        front = front.or_else(|| (!latest.is_later).then(|| latest.front.clone()));
        Ok(Self {
            search,
            history,
            end,
            generation,
            is_short: run.limit > Some(last),
            is_coarse: end.evaluations != limit,
            front,
            seconds: history::seconds(run.saved, end.evaluations)?,
            latest,
        })
    }
}

/// The generations that are known, of which the last is the one that counts.
fn generations(
    run: &LoadedRun<EvolutionJob>,
    now: Generation,
) -> Result<Vec<(u32, Snapshot)>, Error> {
    let mut rows = history::generations(run.saved, run.round)?;
    if rows.last().is_none_or(|&(last, _)| last < run.round) {
        if now.number != u64::from(run.round) {
            return Err(run.gap(GENERATIONS, &format!("row for generation {}", run.round)));
        }
        let Generation { evaluations, hypervolume, weakest_at_zero, .. } = now;
        let weakest_at_zero = weakest_at_zero.map(Value::points);
        rows.push((run.round, Snapshot { evaluations, hypervolume, weakest_at_zero }));
    }
    Ok(rows)
}
