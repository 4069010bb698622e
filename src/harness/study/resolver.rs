//! From settings as written to what a run is made from.

use std::collections::HashMap;
use std::path::Path;

use clap::Args;
use xxhash_rust::xxh3::Xxh3;

use super::{Experiment, Setting, Settings, Subject};
use crate::harness::files::Warn;
use crate::harness::run::{Job, flag_value, settings_table};
use crate::input::{Fault, Faults, ParseError, quoted};

/// All but the seed of what a run is made from.
pub(super) struct Recipe<J: Job> {
    pub overrides: J::Overrides,
    pub inputs: J::Inputs,
}

/// A combination of settings that a job has accepted.
pub(super) struct Resolved<J: Job> {
    pub recipe: Recipe<J>,
    /// Equal for combinations whose runs would be the same, however they were spelt.
    pub identity: u64,
    pub rounds: u32,
    /// All its settings, defaults included.
    pub settings: toml::Table,
}

/// Checks each key and value on its own, so that a fault is reported once and with its line.
pub(super) fn check_mentions<J: Subject>(experiment: &Experiment) -> Result<(), ParseError> {
    let flags = J::Overrides::augment_args(clap::Command::new(""));
    let flags = flags.get_arguments().filter_map(clap::Arg::get_long);
    let known: Vec<_> =
        flags.chain([J::KIND.rounds()]).chain(J::INPUT_KEYS.iter().copied()).collect();
    let mut faults = Faults::default();
    for setting in experiment.mentions() {
        faults.note(match setting.key.as_str() {
            "seed" | "seeds" | "problem" => {
                Err(setting.fault("set problem and seeds above the first [heading]"))
            }
            "time-limit" | "more" | "from" | "run" => {
                Err(setting.fault("a study has no such setting; its file alone decides its runs"))
            }
            key if key == J::KIND.rounds() => setting.parse::<u32>().map(drop),
            key if J::INPUT_KEYS.contains(&key) => Ok(()),
            _ => setting
                .check_known(&known)
                .and_then(|()| setting.parse_as_field::<J::Overrides>().map(drop)),
        });
    }
    faults.check()
}

pub(super) struct Resolver<'a, J: Job> {
    folder: &'a Path,
    /// By the settings that they depend on, so that cells share one copy of their problems.
    inputs: HashMap<String, J::Inputs>,
}

impl<'a, J: Subject> Resolver<'a, J> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, inputs: HashMap::new() }
    }

    pub(super) fn resolve(
        &mut self,
        label: &str,
        given: &Settings,
        warn: Warn,
    ) -> Result<Resolved<J>, Fault> {
        let refusal = |cause: String| {
            // An error about one setting starts with its name.
            match given.0.iter().find(|setting| cause.starts_with(&format!("{} ", setting.key))) {
                Some(setting) => Fault::at(setting.line, cause),
                None => Fault::in_file(format!("in {}: {cause}", quoted(label))),
            }
        };
        let is_input = |setting: &&Setting| J::INPUT_KEYS.contains(&setting.key.as_str());
        let fields: toml::Table = given
            .0
            .iter()
            .filter(|s| !is_input(s) && s.key != J::KIND.rounds())
            .map(Setting::field)
            .collect();
        let overrides: J::Overrides =
            fields.try_into().map_err(|error| refusal(error.message().to_owned()))?;
        let inputs = self.inputs(given, &overrides, warn)?;
        let job =
            J::create(&overrides, 0, &inputs, None).map_err(|error| refusal(error.to_string()))?;

        let mut settings = settings_table(&job.settings());
        let identity = identity(&job, &settings);
        let rounds = given.parse(J::KIND.rounds())?.unwrap_or(J::DEFAULT_ROUNDS);
        settings.insert(J::KIND.rounds().to_owned(), rounds.into());
        settings.extend(
            given.0.iter().filter(is_input).map(|s| (s.key.clone(), flag_value(&s.value).into())),
        );
        Ok(Resolved { recipe: Recipe { overrides, inputs }, identity, rounds, settings })
    }

    fn inputs(
        &mut self,
        given: &Settings,
        overrides: &J::Overrides,
        warn: Warn,
    ) -> Result<J::Inputs, Fault> {
        let keys = J::INPUT_KEYS.iter().chain(J::INPUTS_DEPEND_ON);
        let key = format!(
            "{:?}",
            keys.map(|key| given.get(key).map(|setting| &setting.value)).collect::<Vec<_>>()
        );
        if !self.inputs.contains_key(&key) {
            self.inputs.insert(key.clone(), J::inputs(given, overrides, self.folder, warn)?);
        }
        Ok(self.inputs[&key].clone())
    }
}

/// Run folders are named by this, so a change to it makes every stored study start afresh.
fn identity<J: Job>(job: &J, settings: &toml::Table) -> u64 {
    let mut parts: Vec<_> =
        settings.iter().map(|(key, value)| (key.as_str(), flag_value(value))).collect();
    parts.extend(job.input_copies());
    parts.sort();
    let mut hasher = Xxh3::new();
    for (name, text) in parts {
        for bytes in [name.as_bytes(), b"\0", text.as_bytes(), b"\0"] {
            hasher.update(bytes);
        }
    }
    hasher.digest()
}
