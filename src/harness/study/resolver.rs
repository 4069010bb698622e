//! From the settings of a cell to the recipe of its runs, and to their name.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::flags::Flags;
use super::{Experiment, Inputs, Setting, Settings};
use crate::harness::files::Warn;
use crate::harness::run::{Job, Recipe, Request, Total, flag_value};
use crate::harness::solver::{Program, SolverFlags};
use crate::harness::{Blame, Error, Profile};
use crate::input::{Fault, Faults, ParseError, quoted};

/// A combination of settings that a job has accepted.
pub(super) struct Resolved {
    pub recipe: Arc<dyn Recipe>,
    pub solver: Option<Program>,
    /// Equal for combinations whose runs would be the same, however they were spelt.
    pub identity: u64,
    pub total: Total,
    /// All its settings, defaults included.
    pub settings: toml::Table,
}

type MakeRecipe<'a, I> = &'a dyn Fn(<I as Inputs>::Overrides, I) -> Arc<dyn Recipe>;

pub(super) struct Resolver<'a, I: Inputs> {
    puzzle: &'static Profile,
    folder: &'a Path,
    flags: Flags,
    recipe: MakeRecipe<'a, I>,
    /// By the settings that they depend on, so that cells share one copy of their problems.
    inputs: HashMap<String, I>,
}

impl<'a, I: Inputs> Resolver<'a, I> {
    /// Checks each key and value on its own, so that a fault is reported once and with its line.
    pub(super) fn new(
        experiment: &'a Experiment,
        recipe: MakeRecipe<'a, I>,
    ) -> Result<Self, ParseError> {
        let (puzzle, flags) =
            (experiment.puzzle.profile(), Flags::of::<I::Overrides>(experiment.puzzle));
        let totals = [puzzle.rounds].into_iter().chain(puzzle.effort);
        let known: Vec<_> = flags.keys().chain(totals).chain(I::KEYS.iter().copied()).collect();
        let mut faults = Faults::default();
        for setting in experiment.mentions() {
            faults.note(match setting.key.as_str() {
                "seed" | "seeds" | "problem" => {
                    Err(setting.fault("set problem and seeds above the first [heading]"))
                }
                "time-limit" | "more" | "from" | "run" => {
                    Err(setting
                        .fault("a study has no such setting; its file alone decides its runs"))
                }
                key if key == puzzle.rounds => setting.parse::<u32>().map(drop),
                key if Some(key) == puzzle.effort => setting.parse::<u64>().map(drop),
                _ => setting.check_known(&known).and_then(|()| flags.word(setting).map(drop)),
            });
        }
        faults.check()?;
        Ok(Self { puzzle, folder: &experiment.folder, flags, recipe, inputs: HashMap::new() })
    }

    pub(super) fn resolve(
        &mut self,
        label: &str,
        given: &Settings,
        warn: Warn,
    ) -> Result<Resolved, Fault> {
        let refusal = |error: Error| match error {
            Error::Refused { cause, blame: Blame::Setting(key) }
                if let Some(setting) = given.get(key) =>
            {
                Fault::at(setting.line, cause)
            }
            _ => Fault::in_file(format!("in {}: {error}", quoted(label))),
        };
        let overrides = self.flags.parse(&given.0)?;
        let inputs = self.inputs(given, &overrides, warn)?;
        let recipe = (self.recipe)(overrides, inputs);
        let mut job = recipe.create(0, None).map_err(refusal)?;
        let total = self.total(given)?;
        let solver =
            self.flags.parse::<SolverFlags>(&given.0)?.program(self.folder).map_err(refusal)?;
        let request = Request { recipe: &*recipe, seed: None, from: None, solver };
        request.hand_over(&mut *job, Some(total)).map_err(refusal)?;
        let solver = request.solver;
        let mut settings = job.settings();
        for (key, default) in job.unstated_defaults() {
            settings.entry(key).or_insert(default);
        }
        let (unit, amount) = total.as_flag(self.puzzle);
        settings.insert(unit.to_owned(), (amount as i64).into());
        let is_input = |setting: &&Setting| I::KEYS.contains(&setting.key.as_str());
        let inputs = given.0.iter().filter(is_input);
        settings.extend(inputs.map(|input| (input.key.clone(), flag_value(&input.value).into())));
        Ok(Resolved { identity: identity(&*job, solver.as_ref()), recipe, solver, total, settings })
    }

    fn total(&self, given: &Settings) -> Result<Total, Fault> {
        let Profile { rounds, default_rounds, effort, .. } = *self.puzzle;
        match (given.parse(rounds)?, effort.and_then(|key| given.get(key))) {
            (Some(_), Some(effort)) => {
                Err(effort.fault(format!("give this or {rounds}, not both")))
            }
            (None, Some(effort)) => effort.parse().map(Total::effort),
            (rounds, None) => Ok(Total::rounds(rounds.unwrap_or(default_rounds))),
        }
    }

    fn inputs(
        &mut self,
        given: &Settings,
        overrides: &I::Overrides,
        warn: Warn,
    ) -> Result<I, Fault> {
        let values =
            I::KEYS.iter().chain(I::DEPEND_ON).map(|key| given.get(key).map(|it| &it.value));
        let key = format!("{:?}", values.collect::<Vec<_>>());
        if !self.inputs.contains_key(&key) {
            self.inputs.insert(key.clone(), I::of_cell(given, overrides, self.folder, warn)?);
        }
        Ok(self.inputs[&key].clone())
    }
}

/// Run folders are named by this, so a change to it makes every stored study start afresh.
fn identity(job: &dyn Job, solver: Option<&Program>) -> u64 {
    let settings = job.settings();
    let mut parts: Vec<_> =
        settings.iter().map(|(key, value)| (key.as_str(), flag_value(value))).collect();
    parts.extend(job.identity());
    parts.extend(solver.map(|solver| ("solver's files", solver.digest.to_string())));
    parts.sort();
    let mut hasher = Xxh3::new();
    for (name, text) in parts {
        for bytes in [name.as_bytes(), b"\0", text.as_bytes(), b"\0"] {
            hasher.update(bytes);
        }
    }
    hasher.digest()
}
