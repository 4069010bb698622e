//! Between a live training and its stored forms, one for each version; see `docs/formats.md`.

mod v1;
mod v2;

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::{
    Algorithms, Components, EpochSummary, Outside, SearchOverrides, Set, Tally, TrainingJob,
    TrainingOverrides,
};
use crate::endgame::learning::{EpochCursor, LoggedMate, TrainingState};
use crate::endgame::{Position, Problem, Size, Training, TrainingSettings};
use crate::harness::run::{Stored, Version, encode};

pub(super) fn store<'a>(job: &'a TrainingJob, bytes: &mut Vec<u8>) {
    let problem = |problem: &'a Problem| v2::Problem {
        name: Cow::Borrowed(&problem.name),
        key: problem.position.key(),
    };
    let TrainingState { cursor, practice, logged } = job.training.state();
    let training = v2::Training {
        train: job.train.iter().map(problem).collect(),
        test: job.test.iter().map(problem).collect(),
        cursor: (cursor.epochs, cursor.searched),
        curve: job.curve.iter().copied().map(Into::into).collect(),
        current: job.current.into(),
        experience: Cow::Borrowed(job.training.experience()),
        practice: practice.as_ref().map(Into::into),
        logged: logged.iter().map(|mate| (Cow::Borrowed(&mate.line[..]), mate.generated)).collect(),
        solver: job
            .outside()
            .map(|it| (it.epochs, it.state.as_ref().map(|json| json.get().into()))),
    };
    encode(&training, bytes);
}

pub(super) fn restore(stored: &Stored) -> Result<TrainingJob, String> {
    let (settings, overrides, state) = match stored.version {
        Version::V1 => {
            let (settings, state) = stored.state::<v1::Training>()?.migrate();
            let overrides = SearchOverrides::naming(settings.search.strategy);
            (settings, overrides, state)
        }
        Version::V2 | Version::V3 => {
            let defaults = TrainingSettings { seed: stored.seed(), ..TrainingSettings::default() };
            let overrides = stored.settings::<TrainingOverrides>()?;
            (overrides.over(defaults), overrides.search, stored.state()?)
        }
    };
    // Just the names: the puzzle equips the job with what it has under them.
    let algorithms = overrides.algorithms(&Algorithms::default(), &Components::default());
    let experience = state.experience.into_owned();
    let size = experience.rules().size;
    let (train, test) = (problems(size, state.train)?, problems(size, state.test)?);
    let starts = train.iter().map(|problem| problem.position).collect();
    let cursor = EpochCursor { epochs: state.cursor.0, searched: state.cursor.1 };
    let practice =
        state.practice.map(|stored| stored.restore().ok_or("its practice is impossible"));
    let mate =
        |(line, generated): (Cow<[u32]>, u32)| LoggedMate { line: line.into_owned(), generated };
    let logged = state.logged.into_iter().map(mate).collect();
    let progress = TrainingState { cursor, practice: practice.transpose()?, logged };
    let training =
        Training::resume(experience, algorithms.heuristic.clone(), starts, settings, progress)
            .map_err(|error| error.to_string())?
            .holding_out(test.iter().map(|problem| problem.position));
    let (curve, current) =
        (state.curve.into_iter().map(Into::into).collect(), state.current.into());
    let outside = match stored.solver().zip(state.solver) {
        Some((solver, (epochs, json))) => {
            Some(Outside::new(solver, json.map(state_of).transpose()?, epochs))
        }
        None => None,
    };
    let job =
        TrainingJob { training, algorithms, train, test, curve, current, caveat: None, outside };

    let EpochSummary { epoch, set, tally, .. } = job.current;
    let is_possible = (tally.problems as usize) < job.problems(set).len()
        && tally.solved.max(tally.measured).max(tally.optimal) <= tally.problems
        && matches!(epoch.checked_sub(job.epochs_learnt()), Some(0 | 1))
        && job.training.is_sound();
    is_possible.then_some(job).ok_or_else(|| "its place in the epoch is impossible".to_owned())
}

fn state_of(json: Cow<str>) -> Result<Arc<RawValue>, String> {
    let state = RawValue::from_string(json.into_owned()).ok().filter(|it| !it.get().contains('\n'));
    state.map(Arc::from).ok_or_else(|| "its solver's state is no line of JSON".to_owned())
}

fn problems(size: Size, stored: Vec<v2::Problem>) -> Result<Arc<[Problem]>, String> {
    let restore =
        |v2::Problem { name, key }| Some(Problem::new(name, Position::from_key(size, key)?));
    let problems: Option<_> = stored.into_iter().map(restore).collect();
    problems.ok_or_else(|| "it holds an illegal problem".to_owned())
}

impl From<EpochSummary> for v2::EpochRow {
    fn from(row: EpochSummary) -> Self {
        let EpochSummary { epoch, set, tally, learning_generated, table_size, time_us } = row;
        let Tally { problems, solved, measured, optimal, moves, generated } = tally;
        let set = match set {
            Set::Train => v2::Set::Train,
            Set::Test => v2::Set::Test,
        };
        Self {
            epoch,
            set,
            problems,
            solved,
            measured,
            optimal,
            moves,
            generated,
            learning_generated,
            table_size,
            time_us,
        }
    }
}

impl From<v2::EpochRow> for EpochSummary {
    fn from(row: v2::EpochRow) -> Self {
        let v2::EpochRow { problems, solved, measured, optimal, moves, generated, .. } = row;
        let v2::EpochRow { epoch, learning_generated, table_size, time_us, .. } = row;
        let set = match row.set {
            v2::Set::Train => Set::Train,
            v2::Set::Test => Set::Test,
        };
        let tally = Tally { problems, solved, measured, optimal, moves, generated };
        Self { epoch, set, tally, learning_generated, table_size, time_us }
    }
}
