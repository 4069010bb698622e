//! An experiment file as written, and the combinations of settings that it spans.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml::Value;
use toml::de::{DeTable, DeValue};

use super::setting::line_at;
use super::typography::{keyword, straighten};
use super::{Setting, SettingTable};
use crate::harness::files::{self, Text, Warn};
use crate::harness::run::flag_value;
use crate::harness::{Error, Puzzle, Puzzles};
use crate::input::{Fault, Faults, ParseError, lines, printable, suggestion};

pub(super) const MOST_RUNS: usize = 100_000;
const LARGEST_KIB: usize = 256;
const KEYS: [&str; 5] = ["problem", "seeds", "settings", "grid", "cases"];

pub(crate) struct Experiment {
    pub puzzle: &'static dyn Puzzle,
    pub(super) text: Text,
    /// What the paths in it are relative to.
    pub(super) folder: PathBuf,
    pub(super) seeds: Vec<u64>,
    fixed: SettingTable,
    /// For each setting, the values to try.
    grid: Vec<Vec<Setting>>,
    /// Exceptions to `fixed`, with their names. Each is tried with the whole grid.
    cases: Vec<(Option<String>, SettingTable)>,
}

/// One case with one value of each setting in the grid.
pub(super) struct Combination {
    pub label: String,
    pub settings: SettingTable,
}

impl Experiment {
    pub(crate) fn read(path: &Path, puzzles: Puzzles, warn: Warn) -> Result<Self, Error> {
        Self::from_text(Text::read(path, warn)?, files::parent(path), puzzles)
    }

    /// Whether `text` was meant as an experiment file: it starts with one of their keys or headings.
    pub(crate) fn resembles(text: &str) -> bool {
        lines(text).next().is_some_and(|line| {
            let start = line.text.trim_start_matches('[').split_once(['=', ']']);
            start.is_some_and(|(key, _)| suggestion(&keyword(key), KEYS).is_some())
        })
    }

    pub(super) fn from_text(text: Text, folder: &Path, puzzles: Puzzles) -> Result<Self, Error> {
        let mut experiment = Self {
            puzzle: &*puzzles[0],
            text,
            folder: folder.to_owned(),
            seeds: vec![0],
            fixed: SettingTable::default(),
            grid: Vec::new(),
            cases: Vec::new(),
        };
        experiment.parse(puzzles).map_err(|error| experiment.text.locate(&error))?;
        Ok(experiment)
    }

    fn parse(&mut self, puzzles: Puzzles) -> Result<(), ParseError> {
        if self.text.content.len() > LARGEST_KIB << 10 {
            return Err(Fault::in_file(format!(
                "larger than {LARGEST_KIB} KiB; is it an experiment file?"
            ))
            .into());
        }
        let text = straighten(&self.text.content);
        let document = DeTable::parse(&text).map_err(|error| {
            let line = line_at(&text, error.span().map_or(0, |span| span.start));
            Fault::at(line, format!("not valid TOML: {}", error.message()))
        })?;
        let headings = SettingTable::read(document.get_ref(), &text)?;
        let mut faults = Faults::default();
        for (heading, value) in headings.0.iter().zip(document.get_ref().values()) {
            faults.note(self.parse_part(heading, value.get_ref(), &text, puzzles));
        }
        if headings.get("problem").is_none() {
            let choices = puzzles.iter().map(|it| format!(r#"problem = "{}""#, it.profile().name));
            faults.push(Fault::in_file(format!("start the file with {}", choices.format(" or "))));
        }
        for first in self.grid.iter().map(|axis| &axis[0]) {
            if let Some(fixed) = self.fixed.get(&first.key) {
                faults.push(first.fault(format!("it is also fixed on line {}", fixed.line)));
            }
        }
        faults.check()?;
        let factors =
            self.grid.iter().map(Vec::len).chain([self.cases.len().max(1), self.seeds.len()]);
        if factors.fold(1, usize::saturating_mul) > MOST_RUNS {
            return Err(
                Fault::in_file(format!("it has more than {MOST_RUNS} runs; split it")).into()
            );
        }
        Ok(())
    }

    fn parse_part(
        &mut self,
        heading: &Setting,
        value: &DeValue,
        text: &str,
        puzzles: Puzzles,
    ) -> Result<(), Fault> {
        match heading.key.as_str() {
            "problem" => self.puzzle = puzzle(heading, puzzles)?,
            "seeds" => self.seeds = seeds(heading)?,
            "settings" => self.fixed = SettingTable::read_section(heading, value, text)?,
            "grid" => {
                self.grid = SettingTable::read_section(heading, value, text)?
                    .0
                    .iter()
                    .map(axis)
                    .collect::<Result<_, _>>()?;
            }
            "cases" => {
                let cases = value
                    .as_array()
                    .ok_or_else(|| heading.fault("start each case with [[cases]]"))?;
                for case in cases {
                    let mut settings = SettingTable::read_section(heading, case.get_ref(), text)?;
                    let name: Option<String> = settings.parse("name")?;
                    settings.0.retain(|setting| setting.key != "name");
                    let name =
                        name.map(|name| name.split_whitespace().collect::<Vec<_>>().join(" "));
                    self.cases.push((name.filter(|name| !name.is_empty()), settings));
                }
            }
            _ => heading.check_known(&KEYS).map_err(|fault| Fault {
                message: format!("{} (settings go under [settings])", fault.message),
                ..fault
            })?,
        }
        Ok(())
    }

    /// Every setting that the file mentions, with each of its values.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Setting> {
        let cases = self.cases.iter().flat_map(|(_, settings)| &settings.0);
        self.fixed.0.iter().chain(self.grid.iter().flatten()).chain(cases)
    }

    /// Case by case; within a case, the last setting of the grid changes fastest.
    pub(super) fn combinations(&self) -> Vec<Combination> {
        let plain = [(None, SettingTable::default())];
        let mut combinations = Vec::new();
        for (name, case) in if self.cases.is_empty() { &plain[..] } else { &self.cases } {
            let axes = self.grid.iter().filter(|axis| case.get(&axis[0].key).is_none());
            for chosen in axes.multi_cartesian_product() {
                let mut settings = self.fixed.clone();
                case.0
                    .iter()
                    .chain(chosen.iter().copied())
                    .for_each(|setting| settings.set(setting));
                let unnamed = case.0.iter().filter(|_| name.is_none());
                let words: Vec<_> =
                    name.iter().cloned().chain(unnamed.chain(chosen).map(assignment)).collect();
                let label = if words.is_empty() { "default".to_owned() } else { words.join(" ") };
                combinations.push(Combination { label, settings });
            }
        }
        combinations
    }
}

fn puzzle(setting: &Setting, puzzles: Puzzles) -> Result<&'static dyn Puzzle, Fault> {
    let name = keyword(&setting.parse::<String>()?);
    let found = puzzles.iter().find(|puzzle| puzzle.profile().name == name);
    found.map(Box::as_ref).ok_or_else(|| {
        let names = puzzles.iter().map(|puzzle| format!("`{}`", puzzle.profile().name));
        setting.fault(format!("found `{name}`, expected {}", names.format(" or ")))
    })
}

fn assignment(setting: &Setting) -> String {
    format!("{}={}", setting.key, flag_value(&setting.value))
}

/// A number of seeds, counted from 0, or the seeds themselves.
fn seeds(setting: &Setting) -> Result<Vec<u64>, Fault> {
    let seeds: Vec<u64> = match setting.value {
        Value::Array(_) => axis(setting)?.iter().map(Setting::parse).try_collect()?,
        _ => (0..setting.parse::<u64>()?.min(MOST_RUNS as u64 + 1)).collect(),
    };
    if seeds.is_empty() || seeds.iter().collect::<HashSet<_>>().len() < seeds.len() {
        return Err(setting.fault("expected a count of at least 1, or a list of distinct seeds"));
    }
    Ok(seeds)
}

fn axis(setting: &Setting) -> Result<Vec<Setting>, Fault> {
    let values = setting.value.as_array().filter(|values| !values.is_empty());
    let values = values.ok_or_else(|| {
        let single = flag_value(&setting.value);
        setting.fault(format!("expected a list of values to try, found '{}'", printable(&single)))
    })?;
    Ok(values.iter().map(|value| Setting { value: value.clone(), ..setting.clone() }).collect())
}
