//! What runs of both problems have in common, as text.

use std::path::Path;

use crate::harness::numbers::counted;
use crate::harness::run::{Ending, Finished, Job, Saved, flag_value, settings_table};

/// The first lines of `inspect`.
pub(crate) fn facts<J: Job>(saved: &Saved, job: &J) -> Vec<(&'static str, String)> {
    let completed = job.completed().unwrap_or(0);
    let progress = match saved.total() {
        Some(total) if total > completed => format!("{completed} of {total}"),
        _ => completed.to_string(),
    };
    let mut facts = vec![
        ("run of", J::KIND.command().to_owned()),
        ("settings", flags(&settings_table(&job.settings()))),
        ("seed", saved.seed().to_string()),
    ];
    facts.extend(saved.source().map(|source| ("started from", source.to_owned())));
    facts.push((J::KIND.rounds(), progress));
    facts
}

/// Settings as they would be typed.
pub(crate) fn flags(settings: &toml::Table) -> String {
    let flags = settings.iter().map(|(key, value)| format!("--{key} {}", flag_value(value)));
    flags.collect::<Vec<_>>().join(" ")
}

/// Why a run ended, and where it stands.
pub(crate) fn state<J: Job>(finished: &Finished<J>, folder: &Path) -> String {
    let done = counted(finished.job.completed().unwrap_or(0), J::KIND.rounds());
    let shown = folder.display();
    match finished.ending {
        Ending::AlreadyComplete => format!("{shown} already has {done}; nothing was changed."),
        Ending::Complete => format!("Saved {done} in {shown}."),
        Ending::TimeLimit => format!("The time limit is reached. Saved {done} in {shown}."),
        Ending::Spent => format!("There is nothing left to learn. Saved {done} in {shown}."),
        Ending::Stopped => format!("Stopped. Saved {done} in {shown}."),
    }
}

/// Where a run stands, and the command that takes it further.
pub(crate) fn ending<J: Job>(finished: &Finished<J>, folder: &Path) -> String {
    let state = state(finished, folder);
    let goal = match finished.total {
        Some(total) if finished.job.completed() < Some(total) => {
            format!("--{} {total}", J::KIND.rounds())
        }
        _ => format!("--more {}", J::DEFAULT_ROUNDS),
    };
    format!("{state}\nTo continue: {} --run {} {goal}", J::KIND.command(), shell_word(folder))
}

/// A path as a shell needs it typed.
pub(crate) fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}
