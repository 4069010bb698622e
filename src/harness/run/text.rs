//! What the runs of all puzzles have in common, as text.

use itertools::Itertools;

use super::job::Profile;
use super::record::{Cost, Record};
use crate::harness::console::shell_word;
use crate::harness::numbers::grouped;
use crate::harness::settings::{PARAM_PREFIX, SOLVER, flag_words};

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
        let is_free_text = key == SOLVER || key.starts_with(PARAM_PREFIX);
        for word in flag_words(key, value) {
            words.push(if is_free_text { shell_word(&word) } else { word });
        }
    }
    words.iter().join(" ")
}
