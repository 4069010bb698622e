//! The old record, which both puzzles share, and the new one that is made of it.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Table;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::codec::decode;

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Puzzle {
    Endgame,
    Teams,
}

pub(super) struct Record {
    pub format: u32,
    pub puzzle: Puzzle,
    pub program: String,
    pub seed: u64,
    pub sources: Vec<String>,
    /// Its rounds and its effort.
    pub total: Option<(u32, u64)>,
    pub more: Option<u32>,
    /// The name, the length and the checksum of each.
    pub logs: Vec<(String, u64, u32)>,
    pub closed: bool,
    /// Format 1 has neither of these two, so its puzzle fills them in.
    pub settings: Table,
    pub revisions: BTreeSet<(String, u32)>,
    /// The own cost of each ancestor by its ID, and whether some are unknown.
    pub ancestry: (BTreeMap<u64, u64>, bool),
}

/// An old state in format 4, and what the new record has to say of it.
pub(super) struct Job {
    pub state: Vec<u8>,
    pub progress: Value,
    pub history: Value,
    /// The settings that the old record left out, because they had their defaults.
    pub unstated: Table,
    /// The name and the text of each file in `inputs/`.
    pub inputs: Vec<(&'static str, String)>,
    /// What else went into its ID.
    pub identity: Vec<(&'static str, String)>,
    pub views: &'static [&'static str],
    /// The algorithms that it has a revision of but no use for.
    pub idle: Vec<String>,
}

impl Record {
    /// Takes one off the start of `bytes`. Each format appended fields to the one before.
    pub(super) fn read(format: u32, bytes: &mut &[u8]) -> Result<Self, String> {
        let (puzzle, program, seed, first_source): (_, _, _, Option<String>) = decode(bytes)?;
        let (rounds, more, logs, closed): (Option<u32>, Option<u32>, _, bool) = decode(bytes)?;
        let (effort, settings, revisions): (u64, String, _) =
            if format >= 2 { decode(bytes)? } else { Default::default() };
        let (other_sources, ancestry): (Vec<String>, _) = if format >= 3 {
            decode(bytes)?
        } else {
            (Vec::new(), (BTreeMap::new(), first_source.is_some()))
        };
        Ok(Self {
            format,
            puzzle,
            program,
            seed,
            sources: first_source.into_iter().chain(other_sources).collect(),
            total: rounds.map(|rounds| (rounds, effort)),
            // Format 1 kept `--more` after its command had ended.
            more: more.filter(|_| format > 1 || !closed),
            logs,
            closed,
            settings: settings.parse().or(Err("its settings cannot be decoded"))?,
            revisions,
            ancestry,
        })
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str()
    }

    /// What the latest revision of a user's `component` added to the ID.
    pub(super) fn identity_of(&self, component: &str) -> Option<(&'static str, String)> {
        let (name, number) = self.revisions.iter().rfind(|(name, _)| name == component)?;
        Some(("revision", format!("{name} {number}")))
    }

    /// The record of format 4.
    pub(super) fn upgraded(&self, job: &Job) -> String {
        let mut settings = self.settings.clone();
        for (key, value) in &job.unstated {
            settings.entry(key).or_insert(value.clone());
        }
        // A solver's time limits were not stored, and the next command may have its own.
        let mut open_settings = Vec::new();
        let mut revisions = self.revisions_by_name();
        revisions.retain(|&name, _| !job.idle.iter().any(|idle| idle == name));
        if let Some(command) = self.text("solver") {
            open_settings = vec!["solver-timeout", "solver-time-limit"];
            // That is how the Python package named an agent in its own process.
            if let (Puzzle::Endgame, Some(name)) = (self.puzzle, command.strip_prefix("- ")) {
                settings.remove("solver");
                settings.insert(
                    "strategy".into(),
                    format!("python:{}", name.trim_matches('\'')).into(),
                );
                revisions.remove(command);
            } else if command != "-" {
                settings.insert("solver-timeout".into(), 30.0.into());
            }
        }

        let (costs, is_incomplete) = &self.ancestry;
        let total =
            self.total.map(|(rounds, effort)| json!({ "rounds": rounds, "effort": effort }));
        let is_told_total = matches!(self.puzzle, Puzzle::Teams) && self.text("solver").is_some();
        let inputs: BTreeMap<_, _> =
            job.inputs.iter().map(|(name, text)| (name, xxh3_64(text.as_bytes()))).collect();
        let log = |(name, length, checksum): &(String, u64, u32)| json!({ "name": name, "length": length, "checksum": checksum });
        let mut views: BTreeMap<_, _> = job.views.iter().map(|&name| (name, Vec::new())).collect();
        views.insert("run.toml", vec![xxh3_64(self.description().as_bytes())]);
        let record = json!({
            "id": self.id(job),
            "program": self.program,
            "spec": {
                "puzzle": self.puzzle_name(),
                "settings": null,
                "seed": self.seed,
                "inputs": inputs,
                // It does not say which of its ancestors were its sources.
                "from": costs.keys().map(|id| json!({ "id": id, "reached": null })).collect_vec(),
                "total": total.as_ref().filter(|_| is_told_total),
                "revisions": revisions,
            },
            "open_settings": open_settings,
            "sources": self.sources,
            "ancestry": { "costs": costs, "is_incomplete": is_incomplete },
            "target": { "total": total, "more": self.more },
            "progress": job.progress,
            "history": job.history,
            "logs": self.logs.iter().map(log).collect_vec(),
            "views": views,
            "closed": self.closed,
        });
        // A JSON value would sort the settings. No text of a user's has these quotes unescaped.
        let settings = serde_json::to_string(&settings).expect("settings are plain values");
        record.to_string().replacen(r#""settings":null"#, &format!(r#""settings":{settings}"#), 1)
    }

    /// What its heirs have called it, so that it counts once if it is inherited along two paths.
    fn id(&self, job: &Job) -> u64 {
        let (costs, is_incomplete) = &self.ancestry;
        let origin =
            [("seed", self.seed.to_string()), ("from", format!("{costs:?} {is_incomplete}"))];
        let mut parts =
            self.settings.iter().map(|(key, value)| (key.as_str(), typed(value))).collect_vec();
        for (name, text) in job.inputs.iter().chain(&job.identity).chain(&origin) {
            parts.push((name, text.clone()));
        }
        parts.sort();
        let mut hasher = Xxh3::new();
        for (name, text) in parts {
            for bytes in [name.as_bytes(), b"\0", text.as_bytes(), b"\0"] {
                hasher.update(bytes);
            }
        }
        hasher.digest()
    }

    /// The text of its `run.toml`, by which an edit is told.
    fn description(&self) -> String {
        let mut table = Table::new();
        table.insert("program".into(), format!("rooklab {}", self.program).into());
        table.insert("format".into(), self.format.into());
        table.insert("problem".into(), self.puzzle_name().into());
        table.insert("seed".into(), (self.seed as i64).into());
        match &self.sources[..] {
            [] => None,
            [source] => table.insert("from".into(), source.as_str().into()),
            sources => table.insert("from".into(), sources.to_vec().into()),
        };
        table.insert("settings".into(), self.settings.clone().into());
        if self.format > 1 {
            table.insert("revisions".into(), self.revisions_by_name().into());
        }
        format!("# For people to read. Resuming uses experience.bin alone.\n{table}")
    }

    fn revisions_by_name(&self) -> BTreeMap<&str, Vec<u32>> {
        let mut revisions = BTreeMap::<_, Vec<_>>::new();
        for (name, number) in &self.revisions {
            revisions.entry(name.as_str()).or_default().push(*number);
        }
        revisions
    }

    const fn puzzle_name(&self) -> &'static str {
        ["endgame", "teams"][self.puzzle as usize]
    }
}

/// A setting as it was typed after its flag.
fn typed(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(values) => values.iter().map(typed).join(","),
        other => other.to_string(),
    }
}
