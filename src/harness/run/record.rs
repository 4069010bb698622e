//! All that is known of a run without decoding its state. It is stored as JSON, so a new field needs
//! only a default.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::job::{Profile, Progress, Target, Total};
use super::log::{LogPrefix, Views};
use super::spec::Spec;
use crate::harness::console::shell_word;
use crate::harness::numbers::grouped;
use crate::harness::settings::{PARAM_PREFIX, SOLVER, flag_words, imports};

/// The version of `experience.bin` and `study.toml` that this program writes.
pub(crate) const FORMAT: u32 = 4;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    /// The digest of its spec when it got its first results. A copy has the same.
    pub id: u64,
    /// The version of the program that started it.
    pub program: String,
    pub spec: Spec,
    /// The settings that are not known. The next command that works on it decides them.
    pub open_settings: Vec<String>,
    /// The runs that it started from, as the user spelt them.
    pub sources: Vec<String>,
    pub ancestry: Ancestry,
    pub target: Target,
    pub progress: Progress,
    /// See [`Job::history`](super::Job::history).
    pub history: serde_json::Value,
    pub logs: Vec<LogPrefix>,
    pub views: Views,
    /// Its writer ended in order, so rows beyond the prefixes are not the writer's.
    pub closed: bool,
}

impl Record {
    /// Whether it has worked beyond `total`.
    pub(crate) fn has_passed(&self, total: Total) -> bool {
        let Progress { completed, fraction, cost, .. } = self.progress;
        match total {
            _ if self.progress.has_ended() => false,
            Total { rounds, effort: 0 } => {
                completed > Some(rounds) || (completed == Some(rounds) && fraction > 0.0)
            }
            // A run may have finished the round in which it reached that very total.
            Total { effort, .. } => cost > effort && self.target.total != Some(total),
        }
    }

    /// Whether the file `name` is one of its logs or views.
    pub(crate) fn writes(&self, name: &str) -> bool {
        self.views.contains(name) || self.logs.iter().any(|log| log.name == name)
    }

    /// The text of `run.toml`.
    pub(crate) fn description(&self) -> String {
        let Spec { puzzle, settings, seed, revisions, code, .. } = &self.spec;
        let mut table = toml::Table::new();
        table.insert("program".into(), format!("rooklab {}", self.program).into());
        table.insert("format".into(), FORMAT.into());
        table.insert("problem".into(), puzzle.as_str().into());
        table.insert("seed".into(), (*seed as i64).into());
        if let [source] = &self.sources[..] {
            table.insert("from".into(), source.as_str().into());
        } else if !self.sources.is_empty() {
            table.insert("from".into(), self.sources.clone().into());
        }
        table.insert("settings".into(), settings.clone().into());
        table.extend(toml::Value::try_from(revisions).map(|it| ("revisions".into(), it)));
        if !code.files.is_empty() {
            let mut digests = toml::Table::new();
            for file in code.files.values() {
                digests.insert(file.name.clone(), format!("{:016x}", file.digest).into());
            }
            table.insert("sources".into(), digests.into());
        }
        format!("# For people to read. Resuming uses experience.bin alone.\n{table}")
    }
}

/// All the runs that a run descends from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Ancestry {
    /// The own cost of each, by its ID. So a run that two sources descend from counts once, even if
    /// it was copied, or went on in between.
    pub costs: BTreeMap<u64, u64>,
    /// Whether some are not known.
    is_incomplete: bool,
}

impl Ancestry {
    /// Adds `source` with its own ancestors.
    pub(crate) fn add(&mut self, source: &Record) {
        for (&id, &cost) in
            source.ancestry.costs.iter().chain([(&source.id, &source.progress.cost)])
        {
            let known = self.costs.entry(id).or_default();
            *known = cost.max(*known);
        }
        self.is_incomplete |= source.ancestry.is_incomplete;
    }

    /// [`Cost::plus`] adds a run's own cost to this.
    pub(crate) fn cost(&self) -> Cost {
        let amount = self.costs.values().copied().fold(0, u64::saturating_add);
        Cost { amount, is_lower_bound: self.is_incomplete }
    }
}

/// A number of positions or evaluations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cost {
    pub amount: u64,
    /// Whether an inherited part is missing.
    pub is_lower_bound: bool,
}

impl Cost {
    pub(crate) const fn plus(self, own: u64) -> Self {
        Self { amount: self.amount.saturating_add(own), ..self }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.is_lower_bound { "at least " } else { "" };
        write!(f, "{bound}{}", grouped(self.amount))
    }
}

/// The first lines of `inspect`.
pub(crate) fn facts(record: &Record, puzzle: &Profile) -> Vec<(&'static str, String)> {
    let completed = record.progress.completed.unwrap_or(0);
    let progress = match record.target.total {
        Some(total) if total.rounds > completed => format!("{completed} of {}", total.rounds),
        _ => completed.to_string(),
    };
    let mut facts = vec![
        ("run of", puzzle.command.to_owned()),
        ("settings", flags(&record.spec.settings)),
        ("seed", record.spec.seed.to_string()),
    ];
    facts.extend(record.sources.iter().map(|source| ("started from", source.clone())));
    facts.push((puzzle.rounds, progress));
    facts.push(("cost", cost(record.ancestry.cost(), record.progress.cost, puzzle.cost_unit)));
    facts
}

fn cost(inherited: Cost, own: u64, unit: &str) -> String {
    let all = format!("{} {unit}", inherited.plus(own));
    if inherited.is_lower_bound {
        format!(
            "{all}; it cannot say how many it inherited, as an older rooklab did not record that"
        )
    } else if inherited.amount > 0 {
        format!("{all}, of which {} were inherited", grouped(inherited.amount))
    } else {
        all
    }
}

/// Settings as they would be typed.
pub(crate) fn flags(settings: &toml::Table) -> String {
    let mut words = Vec::new();
    for (key, value) in settings {
        let is_free_text = key == SOLVER || key.starts_with(PARAM_PREFIX) || imports(key, value);
        for word in flag_words(key, value) {
            words.push(if is_free_text { shell_word(&word) } else { word });
        }
    }
    words.join(" ")
}
