//! Making a study again, from its experiment file and the copies of its inputs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toml::Value;

use super::script::{self, Script};
use crate::harness::console::{own_command, shell_word};
use crate::harness::run::INPUTS;
use crate::harness::solver::Solver;
use crate::harness::study::Manifest;

/// Adds the steps that make the study in `folder` again at `out`.
pub(super) fn remake(script: &mut Script, folder: &Path, study: &Manifest, out: &Path) {
    let home = script.place(script::INPUTS.as_ref(), study.name.as_ref());
    let mut text = study.experiment.clone();
    let mut experiment = toml::from_str(&text).map_or(Value::Boolean(false), Value::Table);
    let mut settings = Vec::new();
    strings("", &mut experiment, &mut settings);

    // Each file is written where the experiment expects it, or else the experiment is rewritten.
    let (mut places, mut is_rewritten) = (Vec::<(String, PathBuf)>::new(), false);
    let mut seen = HashSet::new();
    for (key, value) in &mut settings {
        if seen.insert(value.clone())
            && let Some(copy) = copy_of(folder, study, key, value)
        {
            let place = script.place(&home, value.as_ref());
            script.copy(&copy, &place);
            places.push((value.clone(), place));
        }
        if let Some((_, place)) = places.iter().find(|(named, _)| named == *value)
            && home.join(&value) != *place
        {
            **value = place.strip_prefix(&home).unwrap_or(place).display().to_string();
            is_rewritten = true;
        }
    }
    if settings.iter().any(|(key, _)| key == Solver::KEY) {
        script.line(format!("# The solver's own files must be in {}.", shell_word(&home)));
    }
    if is_rewritten {
        text = toml::to_string(&experiment).unwrap_or(text);
    }
    let file = script.place(&home, format!("{}.toml", study.name).as_ref());
    script.write(&file, text);
    script.line(own_command(&format!(
        "rooklab run {} --out {}",
        shell_word(&file),
        shell_word(out)
    )));
}

/// Every string in `value`, with the key that it stands under.
fn strings<'a>(key: &str, value: &'a mut Value, found: &mut Vec<(String, &'a mut String)>) {
    match value {
        // These never name a file, whatever they spell.
        _ if ["name", "from", "params"].contains(&key) => {}
        Value::String(text) => found.push((key.to_lowercase(), text)),
        Value::Array(values) => values.iter_mut().for_each(|value| strings(key, value, found)),
        Value::Table(table) => table.iter_mut().for_each(|(key, value)| strings(key, value, found)),
        _ => {}
    }
}

/// A run's copy of the file that `key` names as `file`. Copies are called after their keys.
fn copy_of(folder: &Path, study: &Manifest, key: &str, file: &str) -> Option<PathBuf> {
    let is_varied = study.cells.iter().any(|cell| cell.varied.contains_key(key));
    let cells = study.cells.iter();
    let users = cells
        .filter(|cell| !is_varied || cell.varied.get(key).and_then(Value::as_str) == Some(file));
    let mut copies = users
        .flat_map(|cell| &cell.runs)
        .map(|run| folder.join(run).join(INPUTS).join(format!("{key}.txt")));
    copies.find(|copy| copy.is_file())
}
