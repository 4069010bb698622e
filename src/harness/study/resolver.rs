//! From the settings of each cell to the config of its runs, and to their name.
//!
//! Settings are read by the parsers of the flags that they stand for, and are then tried on a job.

use std::collections::{HashMap, HashSet};
use std::error::Error as _;
use std::num::{ParseFloatError, ParseIntError};
use std::path::Path;
use std::sync::Arc;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Args, Command};
use itertools::Itertools;
use toml::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::experiment::{Combination, Experiment, FROM};
use super::setting::{PARAMS, Plain, Setting, SettingTable, keyword};
use crate::harness::files::Warn;
use crate::harness::run::{Config, Goal, Revision, RunSpec, Saved, Total, flag_value, param_name};
use crate::harness::solver::{Program, SolverFlags};
use crate::harness::{Blame, Error, Profile};
use crate::input::{Fault, Faults, ParseError, missing_value_warning, quoted};

/// The inputs of a run, as an experiment file names them.
pub(crate) trait Inputs: Clone {
    /// The puzzle's settings, all optional. Their long flags are the keys of experiment files.
    type Overrides: Args;

    /// The keys that stand for inputs, where the command takes files.
    const KEYS: &'static [&'static str];
    /// The other settings that decide what those inputs are.
    const DEPEND_ON: &'static [&'static str] = &[];

    /// Reads or draws the inputs that `settings` name. Paths are relative to `folder`.
    fn of_cell(
        settings: &SettingTable,
        overrides: &Self::Overrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Fault>;
}

/// A combination of settings that a job has accepted.
pub(crate) struct ResolvedCell {
    pub(super) label: Arc<str>,
    /// Where it stands among the cells of the file.
    pub(super) place: usize,
    /// The place of the cell that it starts from.
    pub(super) source: Option<usize>,
    pub(super) config: Box<dyn Config>,
    pub(super) solver: Option<Program>,
    pub(super) revisions: Vec<Revision>,
    /// Equal for cells whose runs would be the same, however they were spelt.
    pub(super) identity: u64,
    pub(super) total: Total,
    /// All its settings, defaults included.
    pub(super) settings: toml::Table,
}

impl ResolvedCell {
    /// Equal for cells whose runs would be the same, and end at the same total.
    pub(super) fn final_identity(&self) -> u64 {
        let Total { rounds, effort } = self.total;
        xxh3_64(format!("{} {rounds} {effort}", self.identity).as_bytes())
    }
}

/// Checks every cell of `experiment`, and reads its inputs. Each cell comes after the one that it
/// starts from. `complete` adds to a flag what only the puzzle knows, such as a user's components.
pub(crate) fn resolve<I: Inputs, C: Config + 'static>(
    experiment: &Experiment,
    complete: impl Fn(Arg) -> Arg,
    warn: Warn,
    config: impl Fn(I::Overrides, I) -> C,
) -> Result<Vec<ResolvedCell>, Error> {
    let flags = I::Overrides::augment_args(Command::new("").no_binary_name(true));
    let resolver = Resolver {
        experiment,
        flags: Flags(SolverFlags::augment_args(flags).disable_help_flag(true).mut_args(complete)),
        config: &|overrides, inputs| Box::new(config(overrides, inputs)),
        inputs: HashMap::new(),
        warned: HashSet::new(),
        warn,
    };
    resolver.cells().map_err(|error| experiment.text.locate(&error))
}

struct Resolver<'a, I: Inputs> {
    experiment: &'a Experiment,
    flags: Flags,
    config: &'a dyn Fn(I::Overrides, I) -> Box<dyn Config>,
    /// By the settings that they depend on, so that cells share one copy of their problems.
    inputs: HashMap<String, I>,
    /// The lines and keys that have had a warning.
    warned: HashSet<(usize, &'static str)>,
    warn: Warn<'a>,
}

impl<I: Inputs> Resolver<'_, I> {
    fn cells(mut self) -> Result<Vec<ResolvedCell>, ParseError> {
        self.check_settings()?;
        let combinations = self.experiment.combinations();
        let mut faults = Faults::default();
        let mut places = HashMap::new();
        for (place, Combination { label, .. }) in combinations.iter().enumerate() {
            if places.insert(label, place).is_some() {
                let label = quoted(label);
                faults.push(Fault::in_file(format!("{label} comes twice; remove or rename one")));
            }
            if let Some(warning) = missing_value_warning(label) {
                self.warn(&Fault::in_file(warning));
            }
        }

        let mut cells = Vec::new();
        // For each cell that another starts from, its index in `cells` and its run before any work.
        let mut sources = HashMap::<_, (usize, Saved)>::new();
        let wanted: HashSet<_> = combinations.iter().filter_map(|it| it.source.as_ref()).collect();
        for (place, combination) in combinations.iter().enumerate().sorted_by_key(|it| it.1.stage) {
            let mut source = None;
            if let Some((label, from)) =
                combination.source.as_ref().zip(combination.settings.get(FROM))
            {
                if !places.contains_key(label) {
                    let remedy = "add this case's value to the grid, or take the key out of it";
                    faults.push(from.fault(format!("there is no cell '{label}'; {remedy}")));
                }
                // Otherwise the fault of that cell is the one to mend.
                let Some((index, run)) = sources.get(label) else { continue };
                source = Some((&cells[*index], run));
            }
            let is_source = wanted.contains(&combination.label);
            if let Some((cell, run)) = faults.note(self.cell(place, combination, source, is_source))
            {
                sources.extend(run.map(|run| (&combination.label, (cells.len(), run))));
                cells.push(cell);
            }
        }
        faults.check().map(|()| cells)
    }

    /// Checks each key and value on its own, so that a fault is reported once and with its line.
    fn check_settings(&self) -> Result<(), ParseError> {
        let Profile { rounds, effort, .. } = *self.experiment.puzzle;
        let flags = self.flags.0.get_arguments().filter_map(Arg::get_long);
        let flags = flags.map(|flag| if flag == PARAM { PARAMS } else { flag });
        let known = flags.chain([rounds, FROM]).chain(effort).chain(I::KEYS.iter().copied());
        let (known, mut faults) = (known.collect_vec(), Faults::default());
        for setting in self.experiment.mentions() {
            faults.note(match setting.key.as_str() {
                "seed" | "seeds" | "problem" => {
                    Err(setting.fault("set problem and seeds above the first [heading]"))
                }
                "time-limit" | "more" | "run" => Err(setting.fault(format!(
                    "a study's results depend on its file alone, so remove this and set {rounds}"
                ))),
                PARAMS => Err(setting.fault("expected a table such as { rate = 0.1 }")),
                key if key == rounds => setting.parse::<u32>().map(drop),
                key if Some(key) == effort => setting.parse::<u64>().map(drop),
                _ if setting.param().is_some() => self.flags.word(setting).map(drop),
                _ => setting.check_known(&known).and_then(|()| self.flags.word(setting).map(drop)),
            });
        }
        faults.check()
    }

    /// The cell, and if it `is_source` also its run before any work, to try later stages on.
    fn cell(
        &mut self,
        place: usize,
        Combination { label, settings: given, .. }: &Combination,
        source: Option<(&ResolvedCell, &Saved)>,
        is_source: bool,
    ) -> Result<(ResolvedCell, Option<Saved>), Fault> {
        let Experiment { puzzle, puzzles, folder, .. } = self.experiment;
        let refusal = |error| refusal(&error, label, given);
        let overrides = self.flags.parse(given)?;
        let inputs = self.inputs(given, &overrides)?;
        let (config, total) = ((self.config)(overrides, inputs), self.total(given)?);
        let (earlier, source_run) = source.unzip();
        let solver = self.flags.parse::<SolverFlags>(given)?.program(folder).map_err(refusal)?;
        let mut spec = RunSpec { config: &*config, seed: None, from: Vec::new(), solver };
        let create = |spec: &RunSpec| {
            let job = config.create(
                0,
                source_run.map_or(&[], std::slice::from_ref),
                spec.launch(Goal::total(total)),
            )?;
            spec.check_solver(&job.describe()).map(|()| job)
        };
        let mut job = create(&spec);
        if matches!(job, Err(Error::SolverNotGiven(_))) {
            // The file has given the solver, in the earlier stage.
            spec.solver = earlier.and_then(|cell| cell.solver.clone());
            job = create(&spec);
        }
        let (job, solver) = (job.map_err(refusal)?, spec.solver);

        let description = job.describe();
        for &(key, reason) in &description.unused {
            if let Some(setting) = given.get(key).filter(|it| self.warned.insert((it.line, key))) {
                let warning = format!("{key} has no effect in {}: {reason}", quoted(label));
                self.warn(&Fault::at(setting.line, warning));
            }
        }
        let of_solver = solver.iter().flat_map(Program::identity);
        let origin = earlier.map(|cell| (FROM, cell.final_identity().to_string()));
        let identity = description.digest(of_solver.chain(origin));
        let mut settings = description.all_settings();
        let (unit, amount) = total.as_flag(puzzle);
        settings.insert(unit.to_owned(), (amount as i64).into());
        let inputs = given.0.iter().filter(|it| it.key == FROM || I::KEYS.contains(&&*it.key));
        settings.extend(inputs.map(|input| (input.key.clone(), input.text().into())));

        let run = is_source.then(|| Saved::in_memory(&quoted(label), &*job, puzzle, *puzzles));
        let (label, source) = (label.as_str().into(), earlier.map(|cell| cell.place));
        let revisions = description.revisions;
        let cell = ResolvedCell {
            label,
            place,
            source,
            config,
            solver,
            revisions,
            identity,
            total,
            settings,
        };
        Ok((cell, run))
    }

    fn total(&self, given: &SettingTable) -> Result<Total, Fault> {
        let Profile { rounds, default_rounds, effort, .. } = *self.experiment.puzzle;
        match (given.parse(rounds)?, effort.and_then(|key| given.get(key))) {
            (Some(_), Some(effort)) => {
                Err(effort.fault(format!("give this or {rounds}, not both")))
            }
            (None, Some(effort)) => effort.parse().map(Total::effort),
            (rounds, None) => Ok(Total::rounds(rounds.unwrap_or(default_rounds))),
        }
    }

    fn inputs(&mut self, given: &SettingTable, overrides: &I::Overrides) -> Result<I, Fault> {
        let values =
            I::KEYS.iter().chain(I::DEPEND_ON).map(|key| given.get(key).map(|it| &it.value));
        let key = format!("{:?}", values.collect_vec());
        if !self.inputs.contains_key(&key) {
            let inputs = I::of_cell(given, overrides, &self.experiment.folder, self.warn)?;
            self.inputs.insert(key.clone(), inputs);
        }
        Ok(self.inputs[&key].clone())
    }

    fn warn(&mut self, warning: &Fault) {
        (self.warn)(warning.located(&self.experiment.text.name));
    }
}

/// A job's refusal of the cell `label`, on the line of the setting that is to blame.
fn refusal(error: &Error, label: &str, given: &SettingTable) -> Fault {
    let cause = error.to_string();
    if let Error::Refused { blame: Blame::Setting(key), .. } = error
        && let Some(setting) = given.get(key)
    {
        return Fault::at(setting.line, cause);
    }
    let is_named = |name| cause.starts_with(&format!("parameter '{name}'"));
    let blamed = given.0.iter().find(|setting| setting.param().is_some_and(is_named));
    let blamed = blamed.or(given.get(FROM).filter(|_| matches!(error, Error::In { .. })));
    Fault { line: blamed.map(|it| it.line), message: format!("in {}: {cause}", quoted(label)) }
}

/// The flag that gives a parameter.
const PARAM: &str = "param";

/// The flags of one struct of overrides, and those of a solver.
struct Flags(Command);

impl Flags {
    /// The overrides that `settings` give. Those that are no flags are passed over.
    fn parse<O: Args>(&self, settings: &SettingTable) -> Result<O, Fault> {
        let words: Vec<_> = settings.0.iter().map(|it| self.word(it)).flatten_ok().try_collect()?;
        let matches = self.0.clone().try_get_matches_from::<_, String>(words);
        let overrides = matches.and_then(|matches| O::from_arg_matches(&matches));
        overrides.map_err(|error| Fault::in_file(summary(&error)))
    }

    /// The setting as it would be typed, once its flag has accepted it.
    fn word(&self, setting: &Setting) -> Result<Option<String>, Fault> {
        let key = if setting.param().is_some() { PARAM } else { &setting.key };
        let Some(flag) = self.0.get_arguments().find(|flag| flag.get_long() == Some(key)) else {
            return Ok(None);
        };
        if !flag.get_action().takes_values() {
            return Ok(setting.parse::<bool>()?.then(|| format!("--{key}")));
        }
        let text = match (&setting.value, setting.param()) {
            (_, Some(_)) if !setting.is_json() => {
                return Err(
                    setting.fault("a parameter cannot be a date, inf or nan; put it in quotes")
                );
            }
            (_, Some(name)) => {
                let name = param_name(name).map_err(|cause| setting.fault(cause))?;
                format!("{name}={}", setting.text())
            }
            (Value::Array(_), _) if flag.get_value_delimiter().is_none() => {
                return Err(setting.unexpected("one value"));
            }
            (Value::Table(parts), _) => {
                parts.iter().map(|(key, value)| format!("{key}={}", flag_value(value))).join(",")
            }
            _ => setting.text(),
        };
        let names = flag.get_possible_values();
        let text = if names.is_empty() { text } else { keyword(&text) };
        let word = format!("--{key}={text}");
        // How settings go together is checked later, cell by cell.
        let error = self.0.clone().try_get_matches_from([&word]).err();
        let Some(error) = error.filter(|error| error.kind() != ErrorKind::MissingRequiredArgument)
        else {
            return Ok(Some(word));
        };
        Err(match error.source() {
            Some(cause) if cause.is::<ParseFloatError>() => setting.unexpected(f64::DESCRIPTION),
            Some(cause) if cause.is::<ParseIntError>() => setting.unexpected(u64::DESCRIPTION),
            Some(cause) => setting.fault(cause),
            None if names.is_empty() => setting.fault(summary(&error)),
            None => {
                let found = error.get(ContextKind::InvalidValue);
                let found = found.map_or(text, ToString::to_string);
                let names = names.iter().map(|name| format!("`{}`", name.get_name())).join(", ");
                setting.fault(format!("found `{found}`, expected one of {names}"))
            }
        })
    }
}

/// What is wrong, without the advice on using a command line.
fn summary(error: &clap::Error) -> String {
    let text = error.to_string();
    text.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
}
