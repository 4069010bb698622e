//! A run's front over its evaluations, from its two logs.

use std::iter::Peekable;
use std::slice;

use crate::harness::Error;
use crate::harness::cells::rounded;
use crate::harness::compare::sheet::{self, Layout, Row};
use crate::harness::compare::statistics::is_close;
use crate::harness::run::{LogSpec, Run};
use crate::input::Fault;
use crate::teams::board::Front;
use crate::teams::optimisers::Search;
use crate::teams::runs::job::History;
use crate::teams::runs::{GENERATIONS, IMPROVEMENTS, Settings};
use crate::teams::{Board, Score, Value};

const REMEDY: &str = "restore the file as the run wrote it";
const GENERATION: Layout = Layout {
    required: &["generation", "evaluations", "hypervolume", "weakest_at_zero"],
    optional: &["time_ms"],
    remedy: REMEDY,
};
const IMPROVEMENT: Layout =
    Layout { required: &["evaluations", "attacks", "weakest"], optional: &[], remedy: REMEDY };

/// A front after some evaluations.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot {
    pub evaluations: u64,
    pub hypervolume: f64,
    pub weakest_at_zero: Option<f64>,
}

/// The numbers of evaluations at which curves are drawn: evenly spread on a logarithmic axis.
pub(crate) fn grid() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(1_u64), |&last| last.checked_add(1 + last / 6))
}

/// The search of `run`, but with an empty board for its start.
pub(super) fn search(run: &Run) -> Result<Search, Error> {
    let (settings, History { size }): (Settings, _) = (run.settings()?, run.history()?);
    let start = Board::empty(size, settings.teams.unwrap_or_default())
        .map_err(|cause| run.damaged(cause))?;
    Ok(settings.search(start, run.record.spec.seed))
}

/// The rows of `generations.csv` up to `last`, each with its number.
pub(super) fn generations(run: &Run, last: u32) -> Result<Vec<(u32, Snapshot)>, Error> {
    let mut rows = rows(run, GENERATIONS, &GENERATION, |row| {
        let snapshot = Snapshot {
            evaluations: needed(row, "evaluations")? as u64,
            hypervolume: needed(row, "hypervolume")?,
            weakest_at_zero: row.decimal("weakest_at_zero")?,
        };
        Ok((needed(row, "generation")? as u32, snapshot))
    })?;
    rows.retain(|&(generation, _)| generation <= last);
    rows.sort_by_key(|&(generation, _)| generation);
    Ok(rows)
}

/// The rows of `improvements.csv`: each score that joined the front, after so many evaluations.
pub(super) fn improvements(run: &Run) -> Result<Vec<(u64, Score)>, Error> {
    let mut rows = rows(run, IMPROVEMENTS, &IMPROVEMENT, |row| {
        let weakest = value(needed(row, "weakest")?);
        Ok((
            needed(row, "evaluations")? as u64,
            Score { attacks: needed(row, "attacks")? as usize, weakest },
        ))
    })?;
    rows.sort_by_key(|&(evaluations, _)| evaluations);
    Ok(rows)
}

/// The row of `generations.csv` for the front after exactly so many `evaluations`, unless the logs
/// cannot tell. Its time is its share of its generation's.
pub(crate) fn row_at(run: &Run, evaluations: u64) -> Option<Vec<String>> {
    let (generations, improvements) = (generations(run, u32::MAX).ok()?, improvements(run).ok()?);
    let (generation, _) = generations.iter().find(|(_, row)| row.evaluations >= evaluations)?;
    let mut replay = Replay::new(&improvements, search(run).ok()?.reference_attacks());
    replay.clone().trusted_since(&generations).filter(|&since| since <= evaluations)?;
    let Snapshot { hypervolume, weakest_at_zero, .. } = replay.advance_to(evaluations);
    let weakest = weakest_at_zero.map(|points| points.to_string()).unwrap_or_default();
    let (_, before) = generations.iter().rfind(|(_, row)| row.evaluations < evaluations)?;
    let time = seconds(run, evaluations).ok()? - seconds(run, before.evaluations).ok()?;
    let cells: [&dyn ToString; 6] = [
        generation,
        &evaluations,
        &replay.front().len(),
        &hypervolume,
        &weakest,
        &rounded(1000.0 * time),
    ];
    Some(cells.map(ToString::to_string).into())
}

/// The time of the first `evaluations`. A generation that holds more counts in proportion.
pub(super) fn seconds(run: &Run, evaluations: u64) -> Result<f64, Error> {
    let rows = rows(run, GENERATIONS, &GENERATION, |row| {
        Ok((needed(row, "evaluations")?, row.decimal("time_ms").ok().flatten().unwrap_or(0.0)))
    })?;
    let starts = [0.0].into_iter().chain(rows.iter().map(|row| row.0));
    let part = |(start, &(end, time_ms)): (f64, &(f64, f64))| {
        time_ms * ((evaluations as f64 - start) / (end - start).max(1.0)).clamp(0.0, 1.0)
    };
    Ok(starts.zip(&rows).map(part).sum::<f64>() / 1000.0)
}

/// A log that is missing has none.
fn rows<T>(
    run: &Run,
    log: LogSpec,
    layout: &'static Layout,
    read: impl Fn(&Row) -> Result<T, Fault>,
) -> Result<Vec<T>, Error> {
    let (mut rows, path) = (Vec::new(), run.folder().join(log.name));
    if path.exists() {
        let file = path.display().to_string();
        sheet::read(run.log(log.name)?, layout, |row| read(row).map(|value| rows.push(value)))
            .map_err(|faults| Error::Faults { file, faults })?;
    }
    Ok(rows)
}

pub(super) fn value(points: f64) -> Value {
    Value::from_quarters((4.0 * points).round() as u32)
}

fn needed(row: &Row, column: &str) -> Result<f64, Fault> {
    row.decimal(column)?.ok_or_else(|| row.bad(column, "expected a number"))
}

/// Builds a front again from its improvements.
#[derive(Clone)]
pub(super) struct Replay<'a> {
    waiting: Peekable<slice::Iter<'a, (u64, Score)>>,
    front: Front<()>,
    reference_attacks: usize,
}

impl<'a> Replay<'a> {
    pub(super) fn new(improvements: &'a [(u64, Score)], reference_attacks: usize) -> Self {
        Self { waiting: improvements.iter().peekable(), front: Front::new(), reference_attacks }
    }

    /// The evaluations at which its rows begin, if from there on they give what `generations` logged.
    pub(super) fn trusted_since(mut self, generations: &[(u32, Snapshot)]) -> Option<u64> {
        let &&(since, _) = self.waiting.peek()?;
        let mut later = generations.iter().filter(|(_, row)| row.evaluations >= since);
        later
            .all(|(_, row)| is_close(self.advance_to(row.evaluations).hypervolume, row.hypervolume))
            .then_some(since)
    }

    /// It only goes forwards.
    pub(super) fn advance_to(&mut self, evaluations: u64) -> Snapshot {
        while let Some(&(_, score)) = self.waiting.next_if(|(at, _)| *at <= evaluations) {
            self.front.offer(score, || ());
        }
        let peaceful = self.front.points().first().filter(|(score, ())| score.attacks == 0);
        Snapshot {
            evaluations,
            hypervolume: self.front.hypervolume(self.reference_attacks),
            weakest_at_zero: peaceful.map(|(score, ())| score.weakest.points()),
        }
    }

    pub(super) fn front(&self) -> Vec<Score> {
        self.front.points().iter().map(|&(score, ())| score).collect()
    }
}
