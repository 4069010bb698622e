//! From the settings of each cell of an experiment to the spec of its runs.
//!
//! Settings are read by the parsers of the flags that they stand for, and are then tried on a job.

use std::collections::{HashMap, HashSet};
use std::error::Error as _;
use std::num::{ParseFloatError, ParseIntError};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Command, FromArgMatches};
use itertools::Itertools;
use toml::{Table, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::experiment::{Combination, Experiment, FROM};
use super::setting::{PARAMS, Plain, Setting, SettingTable, keyword};
use crate::harness::files::Warn;
use crate::harness::puzzle::Puzzle;
use crate::harness::run::{Goal, Job, Profile, Request, Run, Spec, Total};
use crate::harness::settings::{Declared, Given, PARAM, SOLVER, flag_value, param_name};
use crate::harness::solver::Program;
use crate::harness::writer::NewRun;
use crate::harness::{Blame, Error};
use crate::input::{Fault, Faults, ParseError, is_python, missing_value_warning, quoted};

/// A combination of settings that a job has accepted.
pub(super) struct CheckedCell<P: Puzzle> {
    pub label: String,
    /// Where it stands among the cells of the file.
    pub place: usize,
    /// The place of the cell that it starts from.
    pub source: Option<usize>,
    /// What makes each of its runs, but for the seed and the source.
    pub request: Request<P::Inputs>,
    /// That of its runs, but for the seed and the source.
    pub spec: Spec,
    pub solver: Option<Program>,
    /// Equal for cells whose runs would be the same, however they were spelt.
    pub identity: u64,
    pub total: Total,
    /// What tells it from other cells: its settings, its inputs and its total.
    pub columns: Table,
}

impl<P: Puzzle> CheckedCell<P> {
    /// Equal for cells whose runs would be the same, and end at the same total.
    pub(super) fn final_identity(&self) -> u64 {
        let Total { rounds, effort } = self.total;
        xxh3_64(format!("{} {rounds} {effort}", self.identity).as_bytes())
    }
}

/// Checks every cell of `experiment`, and reads its inputs. Each cell comes after the one that it
/// starts from.
pub(super) fn check<P: Puzzle>(
    puzzle: &P,
    experiment: &Experiment,
    warn: Warn,
) -> Result<Vec<CheckedCell<P>>, Error> {
    let flags = Flags(P::Settings::flags().mut_args(|flag| puzzle.complete(flag)));
    let checker =
        Checker { puzzle, experiment, flags, inputs: HashMap::new(), warned: HashSet::new(), warn };
    checker.cells().map_err(|error| experiment.text.locate(&error))
}

struct Checker<'a, P: Puzzle> {
    puzzle: &'a P,
    experiment: &'a Experiment,
    flags: Flags,
    /// By the settings that they depend on, so that cells share one copy of their problems.
    inputs: HashMap<String, P::Inputs>,
    /// The lines and keys that have had a warning.
    warned: HashSet<(usize, &'static str)>,
    warn: Warn<'a>,
}

impl<P: Puzzle> Checker<'_, P> {
    fn cells(mut self) -> Result<Vec<CheckedCell<P>>, ParseError> {
        self.check_settings()?;
        let combinations = self.experiment.combinations();
        let mut faults = Faults::default();
        let mut labels = HashSet::new();
        for Combination { label, .. } in &combinations {
            if !labels.insert(label) {
                faults.push(Fault::in_file(format!(
                    "{} comes twice; remove or rename one",
                    quoted(label)
                )));
            }
            if let Some(warning) = missing_value_warning(label) {
                self.warn(&Fault::in_file(warning));
            }
        }

        let mut cells = Vec::new();
        let wanted: HashSet<_> = combinations.iter().filter_map(|it| it.source.as_ref()).collect();
        // For each of those, its index in `cells` and its run before any work, to try later stages on.
        let mut sources = HashMap::<&str, (usize, Run)>::new();
        for (place, combination) in combinations.iter().enumerate().sorted_by_key(|it| it.1.stage) {
            let mut source = None;
            if let Some((label, from)) =
                combination.source.as_ref().zip(combination.settings.get(FROM))
            {
                if !labels.contains(label) {
                    let remedy = "add this case's value to the grid, or take the key out of it";
                    faults.push(from.fault(format!("there is no cell '{label}'; {remedy}")));
                }
                // Otherwise the fault of that cell is the one to mend.
                let Some((index, run)) = sources.get(label.as_str()) else { continue };
                source = Some((&cells[*index], run));
            }
            let Some((cell, new)) = faults.note(self.cell(place, combination, source)) else {
                continue;
            };
            if wanted.contains(&combination.label) {
                let run = Run::in_memory(&quoted(&cell.label), new.record, &new.job);
                sources.insert(&combination.label, (cells.len(), run));
            }
            cells.push(cell);
        }
        faults.check().map(|()| cells)
    }

    /// Checks each key and value on its own, so that a fault is reported once and with its line.
    fn check_settings(&self) -> Result<(), ParseError> {
        let Profile { rounds, effort, .. } = *P::PROFILE;
        let flags = self.flags.0.get_arguments().filter_map(Arg::get_long);
        let flags = flags.map(|flag| if flag == PARAM { PARAMS } else { flag });
        let known = flags.chain([rounds, FROM]).chain(effort).chain(P::INPUT_KEYS.iter().copied());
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

    /// The cell, and a run of it before any work.
    fn cell(
        &mut self,
        place: usize,
        Combination { label, settings: typed, .. }: &Combination,
        source: Option<(&CheckedCell<P>, &Run)>,
    ) -> Result<(CheckedCell<P>, NewRun<P::Job>), Fault> {
        let given = self.flags.parse::<P::Settings>(typed)?;
        let (inputs, total) = (self.inputs(typed, &given)?, total(typed, P::PROFILE)?);
        let solver_folder = self.experiment.folder.clone();
        let mut request = Request { given, inputs, solver_folder, ..Request::default() };

        let sources = source.map_or(&[][..], |(_, run)| std::slice::from_ref(run));
        let start = |request: &_| {
            NewRun::start(self.puzzle, request, sources, Goal::total(total), &mut drop)
        };
        let mut new = start(&request);
        let has_same_solver = |earlier: &&CheckedCell<P>| match &new {
            Ok(new) => earlier.solver.as_ref().is_some_and(|old| {
                new.job.solver().is_some_and(|solver| solver.command == old.command)
                    && !request.given.contains_key(SOLVER)
            }),
            Err(error) => matches!(error, Error::NotGiven { .. }),
        };
        if let Some(earlier) = source.map(|(earlier, _)| earlier).filter(has_same_solver) {
            // The file has given the solver and its time limits, in the earlier stage.
            for (key, value) in
                earlier.spec.settings.iter().filter(|(key, _)| key.starts_with(SOLVER))
            {
                request.given.entry(key).or_insert(value.clone());
            }
            new = start(&request);
        }
        let new = new.map_err(|error| refusal(&error, label, typed))?;
        for &(key, reason) in &new.unused {
            if let Some(setting) = typed.get(key).filter(|it| self.warned.insert((it.line, key))) {
                let warning = format!("{key} has no effect in {}: {reason}", quoted(label));
                self.warn(&Fault::at(setting.line, warning));
            }
        }

        let spec = Spec { from: Vec::new(), ..new.record.spec.clone() };
        let origin = source.map(|(earlier, _)| earlier.final_identity());
        let cell = CheckedCell {
            label: label.clone(),
            place,
            source: source.map(|(earlier, _)| earlier.place),
            identity: xxh3_64(format!("{} {origin:?}", spec.digest_without_files()).as_bytes()),
            columns: columns::<P>(&spec, &request.given, typed, total),
            solver: new.job.solver().cloned(),
            request,
            spec,
            total,
        };
        Ok((cell, new))
    }

    fn inputs(&mut self, typed: &SettingTable, given: &Table) -> Result<P::Inputs, Fault> {
        let keys = P::INPUT_KEYS.iter().chain(P::INPUTS_DEPEND_ON);
        let key = format!("{:?}", keys.map(|key| typed.get(key).map(|it| &it.value)).collect_vec());
        if !self.inputs.contains_key(&key) {
            let settings = P::Settings::layered(&[given]).map_err(Fault::in_file)?;
            let inputs = P::inputs(typed, &settings, &self.experiment.folder, self.warn)?;
            self.inputs.insert(key.clone(), inputs);
        }
        Ok(self.inputs[&key].clone())
    }

    fn warn(&mut self, warning: &Fault) {
        (self.warn)(warning.located(&self.experiment.text.name));
    }
}

fn total(typed: &SettingTable, puzzle: &Profile) -> Result<Total, Fault> {
    let Profile { rounds, default_rounds, effort, .. } = *puzzle;
    match (typed.parse(rounds)?, effort.and_then(|key| typed.get(key))) {
        (Some(_), Some(effort)) => Err(effort.fault(format!("give this or {rounds}, not both"))),
        (None, Some(effort)) => effort.parse().map(Total::effort),
        (rounds, None) => Ok(Total::rounds(rounds.unwrap_or(default_rounds))),
    }
}

/// See [`CheckedCell::columns`].
fn columns<P: Puzzle>(spec: &Spec, given: &Table, typed: &SettingTable, total: Total) -> Table {
    let mut columns = spec.settings.clone();
    columns.extend(given.clone());
    let (unit, amount) = total.as_flag(P::PROFILE);
    columns.insert(unit.to_owned(), (amount as i64).into());
    for input in typed.0.iter().filter(|it| it.key == FROM || P::INPUT_KEYS.contains(&&*it.key)) {
        columns.insert(input.key.clone(), input.text().into());
    }
    columns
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

/// The flags of a puzzle's settings.
struct Flags(Command);

impl Flags {
    /// What the `typed` settings give. Those that are no flags are passed over.
    fn parse<S: Declared>(&self, typed: &SettingTable) -> Result<Table, Fault> {
        let words: Vec<String> =
            typed.0.iter().map(|it| self.word(it)).flatten_ok().try_collect()?;
        let matches = self.0.clone().try_get_matches_from(words);
        let given = matches.and_then(|matches| Given::<S>::from_arg_matches(&matches));
        given.map(|given| given.table).map_err(|error| Fault::in_file(summary(&error)))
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
        let tidy =
            |name: &str| if is_python(name) { name.trim().to_owned() } else { keyword(name) };
        let is_whole =
            names.is_empty() || (flag.get_value_delimiter().is_none() && is_python(&text));
        let text = if is_whole { text } else { text.split(',').map(tidy).join(",") };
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
