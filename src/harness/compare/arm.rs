//! The things that are compared: a run, a CSV, or several seeds of either. Users see them as rows.
//! Each run is observed at one point, from its record.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::selection::{ArmSource, Form, Set};
use super::statistics::{Sample, mean};
use crate::harness::Error;
use crate::harness::numbers::{grouped, some_of};
use crate::harness::run::folder::last_error;
use crate::harness::run::{Cost, Record, Run, Total};
use crate::harness::settings::SOLVER;
use crate::input::is_python;

#[derive(Default)]
pub(crate) struct Arm {
    /// Distinct within an analysis.
    pub label: String,
    /// The round that counts, unless a CSV does not say.
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// In order. A CSV has none, unless it has a column for them.
    pub seeds: Vec<u64>,
    /// In the order of their seeds. A CSV has none.
    pub runs: Vec<Observation>,
    /// Whether it is another arm before any work, which is a yardstick and no rival.
    pub is_start: bool,
    /// What went wrong with its runs, in a word or a few.
    pub failure: Option<String>,
    /// Figures that are shown without a verdict. All arms with results list the same ones.
    pub facts: Vec<(Fact, Option<String>)>,
    /// The settings of its runs, by their flags.
    pub settings: toml::Table,
}

/// The heading of a column, and what it means.
pub(crate) type Fact = (&'static str, &'static str);

impl Arm {
    /// The mean over its runs. A CSV does not tell it, unless nothing was learnt.
    pub(crate) fn cost(&self) -> Option<f64> {
        if self.runs.is_empty() {
            return (self.round == Some(0)).then_some(0.0);
        }
        Some(mean(self.runs.iter().map(|run| run.cost() as f64)))
    }

    /// Whether its cost lacks an inherited part that was never recorded.
    pub(crate) fn is_cost_partial(&self) -> bool {
        self.runs.iter().any(|run| run.inherited.is_lower_bound)
    }

    /// The cost up to which its runs count, with what they inherited.
    pub(super) fn limit(&self) -> Option<u64> {
        self.runs.iter().filter_map(|run| Some(run.inherited.plus(run.point.limit?).amount)).max()
    }

    /// Whether it has several runs, each at its own best round.
    pub(super) fn is_at_bests(&self) -> bool {
        self.runs.len() > 1 && self.runs.iter().all(|run| run.total.is_none())
    }

    /// The number of its runs, of which a CSV holds at least one.
    pub(crate) fn seed_count(&self) -> usize {
        self.seeds.len().max(1)
    }

    /// Whether nothing random has happened in it. An outside solver may be random from the start.
    pub(crate) fn is_untrained(&self) -> bool {
        self.round == Some(0) && !self.has_solver()
    }

    /// Whether its results rest on the random numbers of a single seed.
    pub(crate) fn is_one_training(&self) -> bool {
        self.seed_count() == 1 && !self.is_untrained() && self.round.is_some()
    }

    pub(crate) fn has_solver(&self) -> bool {
        let strategy = self.settings.get("strategy").and_then(toml::Value::as_str);
        self.settings.contains_key(SOLVER) || strategy.is_some_and(is_python)
    }

    pub(crate) fn sample(&self, by_seed: Vec<f64>, by_problem: Vec<f64>) -> Sample {
        Sample { seeds: self.seeds.clone(), by_seed, by_problem, is_untrained: self.is_untrained() }
    }
}

/// A label such as `no experience` needs quotes to stand in a sentence.
pub(crate) fn called(arm: &Arm) -> String {
    format!("“{}”", arm.label)
}

/// The first few of `arms` for a sentence, if there are any. The table has the rest.
pub(crate) fn named<'a>(arms: impl IntoIterator<Item = &'a Arm>) -> Option<String> {
    Some(some_of(arms.into_iter().map(called), 3)).filter(|names| !names.is_empty())
}

/// What a reader should know of the results, each in whole sentences.
#[derive(Default)]
pub(crate) struct Notes {
    /// Those that could change the conclusion.
    pub warnings: Vec<String>,
    pub details: Vec<String>,
}

impl Notes {
    pub(crate) fn warn(&mut self, sentence: impl Into<String>) {
        self.warnings.push(sentence.into());
    }
}

/// The point of a run that counts.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    /// The run has reached this.
    pub round: u32,
    /// Whether an earlier round may stand in, as nobody asked for this one.
    pub is_round_free: bool,
    /// The problems that count, if the user has chosen.
    pub set: Option<Set>,
    /// The most that it may have spent itself, by the user's limit and the total of a study's cell.
    pub limit: Option<u64>,
    /// Whether the user has put rows together, which then need not have the same sets of problems.
    pub offers_training: bool,
    /// Whether a report shows its games or boards. That holds for one run of each arm.
    pub is_illustrated: bool,
}

impl Point {
    pub(super) fn of(run: &Run, source: &ArmSource) -> Result<Self, Error> {
        let (path, focus, puzzle) = (run.path(), source.focus, source.puzzle);
        let progress = &run.record.progress;
        let Some(last) = progress.completed else {
            return Err(Error::unfit(path, "it has no results yet; wait for it, or resume it"));
        };
        let short = |unit: &str, has: u64, wanted: u64| {
            let [has, wanted] = [has, wanted].map(grouped);
            let remedy = if run.is_best() { "name its folder" } else { "resume it to go on" };
            let cause = format!("its {unit} go up to {has}, not to {wanted}; {remedy}");
            Err(Error::unfit(path, cause))
        };

        let cost = focus.cost.or(focus.evaluations.filter(|_| puzzle.effort.is_some()));
        let mut limit = cost.map(|cost| own_limit(run, cost)).transpose()?;
        let mut round = focus.round.unwrap_or(last);
        match (source.form, puzzle.effort) {
            (Form::Cell(Total { effort: total @ 1.., .. }), Some(unit)) => {
                let effort = *limit.insert(limit.map_or(total, |own| own.min(total)));
                if !Total::effort(effort).is_reached(progress) {
                    return short(unit, progress.cost, effort);
                }
                round = round.min(last);
            }
            (Form::Cell(Total { rounds, .. }), _) if !progress.has_ended() => {
                round = focus.round.unwrap_or(rounds).min(rounds);
            }
            _ => {}
        }
        if progress.has_ended() {
            round = round.min(last);
        } else if last < round {
            return short(puzzle.rounds, last.into(), round.into());
        }
        let is_round_free =
            focus.round.is_none() && source.form == Form::Runs && source.paths.len() == 1;
        Ok(Self {
            round,
            is_round_free,
            set: focus.set,
            limit,
            offers_training: false,
            is_illustrated: false,
        })
    }
}

/// What is left of `cost` after that which a run has inherited.
fn own_limit(run: &Run, cost: u64) -> Result<u64, Error> {
    let (path, inherited) = (run.path().display(), run.record.ancestry.cost());
    cost.checked_sub(inherited.amount).ok_or_else(|| {
        Error::Gap(format!("{path} inherited a cost of {inherited}; raise --cost to include it"))
    })
}

/// One run of an arm, besides its puzzle's own results.
pub(crate) struct Observation {
    pub folder: PathBuf,
    pub seed: u64,
    /// The runs that it started from, and what they cost.
    pub sources: Vec<String>,
    pub inherited: Cost,
    /// What it has spent itself up to the point that counts. Its puzzle fills this in.
    pub spent: u64,
    /// The part of that which took it past its start. Its puzzle fills this in too.
    pub first_step: u64,
    /// What it has cost by its last round, whichever counts.
    pub(super) whole_cost: u64,
    /// The name and the revision of each algorithm and each part of a solver that has worked on it.
    pub revisions: Vec<(String, u64)>,
    pub(super) point: Point,
    pub(super) settings: toml::Table,
    inputs: BTreeMap<String, u64>,
    /// What makes it again, as far as it counts. Each seed has its own best round, so that has none.
    total: Option<Total>,
    /// Whether a crash of its solver has ended it where it counts.
    pub(super) has_failed: bool,
}

impl Observation {
    pub(super) fn of(run: &Run, point: Point, source: &ArmSource) -> Self {
        let Record { spec, progress, target, .. } = &run.record;
        let mut revisions = Vec::new();
        for (algorithm, numbers) in &spec.revisions {
            revisions.extend(numbers.iter().map(|&number| (algorithm.clone(), number.into())));
        }
        revisions.extend(spec.code.files.values().map(|file| (file.name.clone(), file.digest)));
        revisions.extend(spec.code.definitions.clone());

        let is_last = progress.completed == Some(point.round);
        let by_effort =
            target.total.filter(|total| is_last && total.effort > 0 && total.is_reached(progress));
        let is_at_best = run.is_best() && source.focus.round.is_none();
        let is_latest = source.form == Form::Runs && is_last && !run.is_best();
        let is_cut_short = is_latest && last_error(run.folder()).is_some();
        Self {
            folder: run.folder().to_owned(),
            seed: spec.seed,
            sources: run.record.sources.clone(),
            inherited: run.record.ancestry.cost(),
            spent: 0,
            first_step: 0,
            whole_cost: run.record.ancestry.cost().plus(progress.cost).amount,
            revisions,
            point,
            settings: spec.settings.clone(),
            inputs: spec.inputs.clone(),
            total: (!is_at_best).then(|| by_effort.unwrap_or(Total::rounds(point.round))),
            has_failed: progress.has_failed() || is_cut_short,
        }
    }

    pub(crate) const fn cost(&self) -> u64 {
        self.inherited.plus(self.spent).amount
    }

    /// How it fails to be another seed of `other`, in a puzzle that has these `rounds`.
    pub(super) fn difference(&self, other: &Self, rounds: &str) -> Option<String> {
        let mut keys = self.settings.keys().chain(other.settings.keys());
        let what = if let Some(key) =
            keys.find(|&key| self.settings.get(key) != other.settings.get(key))
        {
            format!("has another --{key} than")
        } else if self.inputs != other.inputs {
            "has other inputs than".to_owned()
        } else if self.total != other.total && self.point.limit.is_none() {
            format!("has another number of {rounds} than")
        } else if self.seed == other.seed {
            "repeats the seed of".to_owned()
        } else {
            return None;
        };
        Some(format!("it {what} {}", other.folder.display()))
    }
}

/// What is amiss with a run of the arm `label` or with its logs.
pub(super) fn run_warnings(run: &Run, point: Point, label: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(log) = run.edited_log().map(|log| run.folder().join(log)) {
        let state = if log.exists() { "is not as the run wrote it" } else { "is missing" };
        warnings.push(format!("{} {state}.", log.display()));
    }
    for log in &run.record.logs {
        if let Some(rest) = run.rest_of(&log.name) {
            warnings.push(format!(
                "{} was once edited; {rest}.",
                run.folder().join(&log.name).display()
            ));
        }
    }
    if run.record.progress.has_failed() && point.round > 0 {
        let folder = run.folder().display().to_string();
        let place = if folder == label { String::new() } else { format!(", in its run {folder}") };
        warnings.push(format!(
            "“{label}”{place}: its solver failed, and it holds what it had reached."
        ));
    }
    warnings
}
