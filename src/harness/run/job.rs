//! What the loop needs to know of a problem.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{LogSpec, Logs};
use crate::harness::Error;

/// Says whether to stop as soon as possible.
pub(crate) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// The problem that a run is about. It is stored, so variants may only be appended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Kind {
    Endgame,
    Teams,
}

impl Kind {
    /// The command that makes such a run.
    pub(crate) const fn command(self) -> &'static str {
        match self {
            Self::Endgame => "rooklab train",
            Self::Teams => "rooklab teams evolve",
        }
    }

    /// What its rounds are called, in flags and experiment files too.
    pub(crate) const fn rounds(self) -> &'static str {
        match self {
            Self::Endgame => "epochs",
            Self::Teams => "generations",
        }
    }
}

/// Work that advances in short steps, through rounds: epochs or generations. Round 0 logs the
/// state before any work. Nothing in it may depend on the clock or on how many rounds are planned.
pub(crate) trait Job: Sized {
    const KIND: Kind;
    /// The total when none is given.
    const DEFAULT_ROUNDS: u32;
    /// The CSV files that grow as it runs.
    const LOGS: &'static [LogSpec];

    /// Its settings, all optional. The keys are the long flags, and the keys of experiment files.
    type Overrides: clap::Args + Serialize + DeserializeOwned + Default;
    /// The contents of the files that a user may give.
    type Inputs;
    /// What [`Self::store`] writes. This is a bincode format.
    type Stored: DeserializeOwned;

    /// A new job. Where it starts from `source`, that supplies the settings that are not given.
    fn create(
        overrides: &Self::Overrides,
        seed: u64,
        inputs: &Self::Inputs,
        source: Option<Self>,
    ) -> Result<Self, Error>;

    fn store(&self) -> impl Serialize;

    /// The stored job, or why there can be none such. No stored value may cause a later panic.
    fn restore(stored: Self::Stored) -> Result<Self, String>;

    /// Every setting, as resolved.
    fn settings(&self) -> Self::Overrides;

    /// Those of the given inputs that are not its own, to follow "was started with".
    fn differing_inputs(&self, inputs: &Self::Inputs) -> Vec<String>;

    /// The names and contents of the files in `inputs/`.
    fn input_copies(&self) -> Vec<(&'static str, String)>;

    /// The names and contents of the files that are written anew at each checkpoint.
    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }

    /// What its user should be told on opening it.
    fn caveat(&self) -> Option<&'static str> {
        None
    }

    /// Does a fraction of a second's work. If `stop` cuts it short, it leaves no trace.
    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error>;

    /// The last round that is wholly logged.
    fn completed(&self) -> Option<u32>;

    /// How much of the next round is done, from 0 to 1.
    fn fraction(&self) -> f64 {
        0.0
    }

    /// How much of `total` rounds is done, from 0 to 1.
    fn share_of(&self, total: Option<u32>) -> f64 {
        let done = self.completed().map_or(0.0, |completed| f64::from(completed) + self.fraction());
        total.map_or(0.0, |total| (done / f64::from(total.max(1))).min(1.0))
    }

    /// A few words on the results so far, for a progress display.
    fn status(&self) -> String;

    /// Whether further rounds would change nothing. This ends a run that has no total.
    fn is_spent(&self) -> bool {
        false
    }
}

/// What a user asks for. Whatever it leaves open, an existing run keeps and a new one defaults.
pub(crate) struct Request<J: Job> {
    pub overrides: J::Overrides,
    pub seed: Option<u64>,
    pub inputs: J::Inputs,
    /// The run whose experience a new run starts from.
    pub from: Option<PathBuf>,
}

impl<J: Job> Request<J> {
    /// Where an existing run differs from this request, each to follow "was started with".
    pub(super) fn differences(&self, job: &J, seed: u64) -> Vec<String> {
        let mut differences = job.differing_inputs(&self.inputs);
        let kept = settings_table(&job.settings());
        for (key, asked) in settings_table(&self.overrides) {
            match kept.get(&key) {
                Some(kept) if *kept == asked => {}
                Some(kept) => differences.push(format!(
                    "--{key} {}, not {}",
                    flag_value(kept),
                    flag_value(&asked)
                )),
                None => differences.push(format!("no --{key}")),
            }
        }
        if let Some(asked) = self.seed.filter(|&asked| asked != seed) {
            differences.push(format!("--seed {seed}, not {asked}"));
        }
        differences
    }
}

/// The settings that are given, by their keys.
pub(crate) fn settings_table(overrides: &impl Serialize) -> toml::Table {
    toml::Table::try_from(overrides).expect("overrides are structs of plain values")
}

/// A setting as it is typed after its flag.
pub(crate) fn flag_value(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(values) => values.iter().map(flag_value).collect::<Vec<_>>().join(","),
        toml::Value::Table(table) => {
            let parts = table.iter().map(|(key, value)| format!("{key}:{}", flag_value(value)));
            parts.collect::<Vec<_>>().join(",")
        }
        other => other.to_string(),
    }
}
