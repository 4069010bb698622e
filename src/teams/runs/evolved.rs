//! What one run has evolved as far as it counts, and its front over its evaluations, from its logs.

use std::iter::Peekable;
use std::slice;

use serde::de::DeserializeOwned;

use crate::harness::Error;
use crate::harness::compare::Point;
use crate::harness::compare::statistics::is_close;
use crate::harness::run::{LogSpec, Run};
use crate::harness::sheet::unguard;
use crate::harness::sheet::{self, Layout, Row, rounded};
use crate::input::Fault;
use crate::teams::board::Front;
use crate::teams::optimisers::{OperatorRecord, Search};
use crate::teams::runs::Settings;
use crate::teams::runs::files::{FRONT, GENERATIONS, IMPROVEMENTS, OPERATORS};
use crate::teams::runs::job::History;
use crate::teams::{Board, Score, Value};

pub(crate) struct Evolved {
    /// Its start is an empty board, which has the size and the teams of the real one.
    pub(super) search: Search,
    /// The digest of the real one.
    pub(super) start: Option<u64>,
    /// At those points of the [`grid`] that come before its end and are known.
    pub history: Vec<FrontFigures>,
    /// What counts.
    pub end: FrontFigures,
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
    /// There is none if that is later than its end.
    pub latest: Option<Latest>,
}

/// What a run keeps only of its latest generation.
pub(crate) struct Latest {
    front: Vec<Score>,
    pub operators: Vec<(String, OperatorRecord)>,
    /// The two ends of its front: the fewest attacks, and the strongest weakest team.
    pub boards: Vec<Board>,
}

impl Evolved {
    pub(crate) fn read(run: &Run, at: Point) -> Result<Self, Error> {
        let search = search(run)?;
        let latest = Latest::read(run, &search);
        let generations = known_generations(run, at.round, &latest, &search)?;
        let improvements = improvements(run)?;
        let last = generations[generations.len() - 1].1.evaluations;
        let limit = at.limit.map_or(last, |limit| limit.min(last));
        let logged = |evaluations: u64| {
            let done = generations.partition_point(|(_, row)| row.evaluations <= evaluations);
            done.checked_sub(1).map(|index| generations[index])
        };
        // The log of improvements may be missing, or have begun late.
        let mut replay = Replay::new(&improvements, search.reference_attacks());
        let since = replay.clone().trusted_since(&generations).unwrap_or(u64::MAX);
        let figures = |evaluations| {
            if evaluations >= since {
                Some(replay.advance_to(evaluations))
            } else {
                logged(evaluations).map(|(_, row)| FrontFigures { evaluations, ..row })
            }
        };
        let history = grid().take_while(|&point| point < limit).filter_map(figures).collect();

        let (mut generation, mut end) = logged(limit).unwrap_or(generations[0]);
        let mut front = None;
        if limit >= since {
            generation += u32::from(end.evaluations < limit);
            (end, front) = (replay.advance_to(limit), Some(replay.front()));
        }

        let latest = (run.record.progress.cost <= end.evaluations).then_some(latest);
        if let Some(latest) = latest.as_ref().filter(|latest| !latest.front.is_empty()) {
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
            seconds: seconds(run, end.evaluations)?,
            latest,
        })
    }
}

impl Latest {
    /// From the run's `front.csv` and `operators.csv`. One that is missing or edited says nothing.
    fn read(run: &Run, search: &Search) -> Self {
        let points: Vec<(usize, f64, String)> = view_rows(run, FRONT);
        let score =
            |&(attacks, weakest, _): &(usize, f64, _)| Score { attacks, weakest: value(weakest) };
        let ends = points.iter().take(1).chain(points.iter().skip(1).last());
        let board =
            |(.., line): &(_, _, String)| Board::read(line, Some(search.start.teams().len())).ok();
        let record = |(name, uses, evaluations, improvements): (String, _, _, _)| {
            (unguard(&name).to_owned(), OperatorRecord { uses, evaluations, improvements })
        };
        Self {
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
fn known_generations(
    run: &Run,
    round: u32,
    latest: &Latest,
    search: &Search,
) -> Result<Vec<(u32, FrontFigures)>, Error> {
    let (mut rows, progress) = (generations(run, round)?, run.record.progress);
    if rows.last().is_none_or(|&(last, _)| last < round) {
        let mut front: Vec<_> = latest.front.iter().map(|&score| (0, score)).collect();
        if front.is_empty() && run.is_intact(IMPROVEMENTS.name) {
            front = improvements(run)?;
        }
        if progress.completed != Some(round) || front.is_empty() {
            return Err(run.gap(GENERATIONS.name, &format!("row for generation {round}")));
        }
        rows.push((
            round,
            Replay::new(&front, search.reference_attacks()).advance_to(progress.cost),
        ));
    }
    Ok(rows)
}

const REMEDY: &str = "restore the file as the run wrote it";
const GENERATION: Layout = Layout {
    required: &["generation", "evaluations", "hypervolume", "weakest_at_zero"],
    optional: &["time_ms"],
    remedy: REMEDY,
};
const IMPROVEMENT: Layout =
    Layout { required: &["evaluations", "attacks", "weakest"], optional: &[], remedy: REMEDY };

/// What is measured of a front after some evaluations.
#[derive(Clone, Copy)]
pub(crate) struct FrontFigures {
    pub evaluations: u64,
    pub hypervolume: f64,
    pub weakest_at_zero: Option<f64>,
}

/// The numbers of evaluations at which curves are drawn: the start, and then evenly spread on a
/// logarithmic axis.
pub(crate) fn grid() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0_u64), |&last| last.checked_add(1 + last / 6))
}

/// The search of `run`, but with an empty board for its start.
fn search(run: &Run) -> Result<Search, Error> {
    let (settings, History { size }): (Settings, _) = (run.settings()?, run.history()?);
    let start = Board::empty(size, settings.teams.unwrap_or_default())
        .map_err(|cause| run.damaged(cause))?;
    Ok(settings.search(start, run.record.spec.seed))
}

/// The rows of `generations.csv` up to `last`, each with its number.
fn generations(run: &Run, last: u32) -> Result<Vec<(u32, FrontFigures)>, Error> {
    let mut rows = rows(run, GENERATIONS, &GENERATION, |row| {
        let figures = FrontFigures {
            evaluations: needed(row, "evaluations")? as u64,
            hypervolume: needed(row, "hypervolume")?,
            weakest_at_zero: row.decimal("weakest_at_zero")?,
        };
        Ok((needed(row, "generation")? as u32, figures))
    })?;
    rows.retain(|&(generation, _)| generation <= last);
    rows.sort_by_key(|&(generation, _)| generation);
    Ok(rows)
}

/// The rows of `improvements.csv`: each score that joined the front, after so many evaluations.
fn improvements(run: &Run) -> Result<Vec<(u64, Score)>, Error> {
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
    let FrontFigures { hypervolume, weakest_at_zero, .. } = replay.advance_to(evaluations);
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
fn seconds(run: &Run, evaluations: u64) -> Result<f64, Error> {
    let rows = rows(run, GENERATIONS, &GENERATION, |row| {
        Ok((needed(row, "evaluations")?, row.decimal("time_ms").ok().flatten().unwrap_or(0.0)))
    })?;
    let (mut start, mut total_ms) = (0.0, 0.0);
    for (end, time_ms) in rows {
        let share = (evaluations as f64 - start) / (end - start).max(1.0);
        total_ms += time_ms * share.clamp(0.0, 1.0);
        start = end;
    }
    Ok(total_ms / 1000.0)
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

fn value(points: f64) -> Value {
    Value::from_quarters((4.0 * points).round() as u32)
}

fn needed(row: &Row, column: &str) -> Result<f64, Fault> {
    row.decimal(column)?.ok_or_else(|| row.bad(column, "expected a number"))
}

/// Builds a front again from its improvements.
#[derive(Clone)]
struct Replay<'a> {
    waiting: Peekable<slice::Iter<'a, (u64, Score)>>,
    front: Front<()>,
    reference_attacks: usize,
}

impl<'a> Replay<'a> {
    fn new(improvements: &'a [(u64, Score)], reference_attacks: usize) -> Self {
        Self { waiting: improvements.iter().peekable(), front: Front::new(), reference_attacks }
    }

    /// The evaluations at which its rows begin, if from there on they give what `generations` logged.
    fn trusted_since(mut self, generations: &[(u32, FrontFigures)]) -> Option<u64> {
        let &&(since, _) = self.waiting.peek()?;
        let mut later = generations.iter().filter(|(_, row)| row.evaluations >= since);
        later
            .all(|(_, row)| is_close(self.advance_to(row.evaluations).hypervolume, row.hypervolume))
            .then_some(since)
    }

    /// It only goes forwards.
    fn advance_to(&mut self, evaluations: u64) -> FrontFigures {
        while let Some(&(_, score)) = self.waiting.next_if(|(at, _)| *at <= evaluations) {
            self.front.offer(score, || ());
        }
        let peaceful = self.front.points().first().filter(|(score, ())| score.attacks == 0);
        FrontFigures {
            evaluations,
            hypervolume: self.front.hypervolume(self.reference_attacks),
            weakest_at_zero: peaceful.map(|(score, ())| score.weakest.points()),
        }
    }

    fn front(&self) -> Vec<Score> {
        self.front.points().iter().map(|&(score, ())| score).collect()
    }
}
