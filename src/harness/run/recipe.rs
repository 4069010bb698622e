//! What a user asks a run to be.

use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::{Job, Saved, Total};
use crate::harness::solver::{Program, Solver};
use crate::harness::{Error, Profile};

/// The settings and inputs that were given, and the components to carry them out with. Whatever it
/// leaves open, an existing run keeps and a new one defaults.
pub(crate) trait Recipe: Send + Sync {
    fn profile(&self) -> &'static Profile;

    /// The settings that were given, by their flags.
    fn settings(&self) -> toml::Table;

    /// A new job. Where it starts from `source`, that supplies the settings that are not given.
    fn create(&self, seed: u64, source: Option<&Saved>) -> Result<Box<dyn Job>, Error>;

    /// The job of an existing run, ready to go on.
    fn resume(&self, saved: &Saved) -> Result<Resumed, Error>;
}

pub(crate) struct Resumed {
    pub job: Box<dyn Job>,
    /// Those of the given inputs that are not the job's own, each to follow "was started with".
    pub differing_inputs: Vec<String>,
}

/// A recipe, with what makes one run of it.
pub(crate) struct Request<'a> {
    pub recipe: &'a dyn Recipe,
    pub seed: Option<u64>,
    /// The run whose experience a new run starts from.
    pub from: Option<PathBuf>,
    pub solver: Option<Program>,
}

impl Request<'_> {
    /// Gives `job` the solver, if there is one. A job that has only a stored one cannot work.
    pub(crate) fn hand_over(&self, job: &mut dyn Job, total: Option<Total>) -> Result<(), Error> {
        let Some(program) = &self.solver else {
            return job.solver().map_or(Ok(()), |stored| stored.program().map(drop));
        };
        job.hand_over(program.clone(), total)?;
        let kept = job.settings();
        Solver::check_settings(&self.recipe.settings(), |key| kept.contains_key(key))
    }

    /// Where an existing run's settings differ from these, each to follow "was started with".
    pub(super) fn differences(&self, job: &dyn Job, seed: u64) -> Vec<String> {
        let mut differences = Vec::new();
        let kept: toml::Table = job.unstated_defaults().into_iter().chain(job.settings()).collect();
        let solver =
            self.solver.iter().map(|it| (Solver::KEY.to_owned(), it.command.as_str().into()));
        for (key, asked) in self.recipe.settings().into_iter().chain(solver) {
            match kept.get(&key) {
                Some(kept) if *kept == asked => {}
                Some(kept) => {
                    let [kept, asked] = [kept, &asked].map(flag_value);
                    differences.push(format!("--{key} {kept}, not {asked}"));
                }
                None => differences.push(format!("no --{key}")),
            }
        }
        if let Some(asked) = self.seed.filter(|&asked| asked != seed) {
            differences.push(format!("--seed {seed}, not {asked}"));
        }
        differences
    }
}

/// The settings that a struct of overrides gives, by their keys.
pub(crate) fn settings_table(overrides: &impl Serialize) -> toml::Table {
    toml::Table::try_from(overrides).expect("overrides are structs of plain values")
}

/// A setting as it is typed after its flag.
pub(crate) fn flag_value(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(values) => values.iter().map(flag_value).join(","),
        toml::Value::Table(table) => {
            table.iter().map(|(key, value)| format!("{key}:{}", flag_value(value))).join(",")
        }
        other => other.to_string(),
    }
}
