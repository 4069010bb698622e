//! From the settings of a cell to the config of its runs, and to their name.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::flags::Flags;
use super::{Experiment, Inputs, Setting, SettingTable};
use crate::harness::files::Warn;
use crate::harness::run::{Config, Goal, RunSpec, Total, flag_value};
use crate::harness::solver::{Program, SolverFlags};
use crate::harness::{Blame, Error, Profile};
use crate::input::{Fault, Faults, ParseError, quoted};

/// A combination of settings that a job has accepted.
pub(super) struct Resolved {
    pub config: Arc<dyn Config>,
    pub solver: Option<Program>,
    /// Equal for combinations whose runs would be the same, however they were spelt.
    pub identity: u64,
    pub total: Total,
    /// All its settings, defaults included.
    pub settings: toml::Table,
}

type MakeConfig<'a, I> = &'a dyn Fn(<I as Inputs>::Overrides, I) -> Arc<dyn Config>;

pub(super) struct Resolver<'a, I: Inputs> {
    puzzle: &'static Profile,
    folder: &'a Path,
    flags: Flags,
    config: MakeConfig<'a, I>,
    /// By the settings that they depend on, so that cells share one copy of their problems.
    inputs: HashMap<String, I>,
}

impl<'a, I: Inputs> Resolver<'a, I> {
    /// Checks each key and value on its own, so that a fault is reported once and with its line.
    pub(super) fn new(
        experiment: &'a Experiment,
        config: MakeConfig<'a, I>,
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
        Ok(Self { puzzle, folder: &experiment.folder, flags, config, inputs: HashMap::new() })
    }

    pub(super) fn resolve(
        &mut self,
        label: &str,
        given: &SettingTable,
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
        let config = (self.config)(overrides, inputs);
        let total = self.total(given)?;
        let solver =
            self.flags.parse::<SolverFlags>(&given.0)?.program(self.folder).map_err(refusal)?;
        let spec = RunSpec { config: &*config, seed: None, from: Vec::new(), solver };
        let job = config.create(0, &[], spec.launch(Goal::total(total))).map_err(refusal)?;
        let job = job.describe();
        spec.check_solver(&job).map_err(refusal)?;
        let solver = spec.solver;
        let identity =
            job.digest(solver.iter().map(|it| ("solver's files", it.digest.to_string())));
        let mut settings = job.all_settings();
        let (unit, amount) = total.as_flag(self.puzzle);
        settings.insert(unit.to_owned(), (amount as i64).into());
        let is_input = |setting: &&Setting| I::KEYS.contains(&setting.key.as_str());
        let inputs = given.0.iter().filter(is_input);
        settings.extend(inputs.map(|input| (input.key.clone(), flag_value(&input.value).into())));
        Ok(Resolved { config, solver, identity, total, settings })
    }

    fn total(&self, given: &SettingTable) -> Result<Total, Fault> {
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
        given: &SettingTable,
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
