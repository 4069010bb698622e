//! A training as `experience.bin` holds it. These types are a format; see `docs/formats.md`.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{EpochSummary, TrainingJob};
use crate::endgame::{
    Bookmark, BoxHeuristic, Experience, Learner, Position, Problem, SearchSettings, Size, Strategy,
    Training, TrainingSettings,
};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredTraining<'a> {
    settings: StoredSettings,
    train: Vec<StoredProblem<'a>>,
    test: Vec<StoredProblem<'a>>,
    bookmark: Bookmark,
    curve: Cow<'a, [EpochSummary]>,
    current: EpochSummary,
    experience: Cow<'a, Experience>,
}

#[derive(Serialize, Deserialize)]
struct StoredSettings {
    strategy: Strategy,
    budget: u32,
    weight: f64,
    beam_width: u32,
    learner: Learner,
    seed: u64,
    table_limit: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredProblem<'a> {
    name: Cow<'a, str>,
    key: u32,
}

impl<'a> StoredTraining<'a> {
    pub(super) fn of(job: &'a TrainingJob) -> Self {
        let TrainingSettings { search, seed, table_limit } = job.training.settings();
        let SearchSettings { strategy, budget, weight, beam_width, learner } = search;
        let store = |problem: &'a Problem| StoredProblem {
            name: Cow::Borrowed(&problem.name),
            key: problem.position.key(),
        };
        Self {
            settings: StoredSettings {
                strategy,
                budget,
                weight,
                beam_width,
                learner,
                seed,
                table_limit,
            },
            train: job.train.iter().map(store).collect(),
            test: job.test.iter().map(store).collect(),
            bookmark: job.training.bookmark(),
            curve: Cow::Borrowed(&job.curve),
            current: job.current,
            experience: Cow::Borrowed(job.training.experience()),
        }
    }

    pub(super) fn restore(self) -> Result<TrainingJob, String> {
        let StoredSettings { strategy, budget, weight, beam_width, learner, seed, table_limit } =
            self.settings;
        let search = SearchSettings { strategy, budget, weight, beam_width, learner };
        let settings = TrainingSettings { search, seed, table_limit };

        let experience = self.experience.into_owned();
        let model_outdated = experience.needs_retraining(&BoxHeuristic);
        let size = experience.rules().size;
        let (train, test) = (problems(size, self.train)?, problems(size, self.test)?);
        let starts = train.iter().map(|problem| problem.position).collect();
        let training = Training::resume(experience, BoxHeuristic, starts, settings, self.bookmark)
            .map_err(|error| error.to_string())?;

        let (curve, current) = (self.curve.into_owned(), self.current);
        let job = TrainingJob { training, train, test, curve, current, model_outdated };
        let tally = current.tally;
        let is_possible = (tally.problems as usize) < job.problems(current.set).len()
            && tally.solved.max(tally.measured).max(tally.optimal) <= tally.problems
            && matches!(current.epoch.checked_sub(self.bookmark.epochs), Some(0 | 1));
        is_possible.then_some(job).ok_or_else(|| "its place in the epoch is impossible".to_owned())
    }
}

fn problems(size: Size, stored: Vec<StoredProblem>) -> Result<Arc<[Problem]>, String> {
    let restore =
        |StoredProblem { name, key }| Some(Problem::new(name, Position::from_key(size, key)?));
    stored
        .into_iter()
        .map(restore)
        .collect::<Option<_>>()
        .ok_or_else(|| "it holds an illegal problem".to_owned())
}
