//! What the runs of all puzzles have in common, as text.

use std::path::Path;

use super::{Ending, Finished, Job, Saved, flag_value};
use crate::harness::Profile;
use crate::harness::console::{own_command, shell_word};
use crate::harness::numbers::counted;
use crate::harness::solver::Solver;

/// The first lines of `inspect`.
pub(crate) fn facts(saved: &Saved, job: &dyn Job) -> Vec<(&'static str, String)> {
    let (puzzle, completed) = (saved.puzzle().profile(), job.completed().unwrap_or(0));
    let progress = match saved.total() {
        Some(total) if total.rounds > completed => format!("{completed} of {}", total.rounds),
        _ => completed.to_string(),
    };
    let mut facts = vec![
        ("run of", puzzle.command.to_owned()),
        ("settings", flags(&job.settings())),
        ("seed", saved.seed().to_string()),
    ];
    facts.extend(saved.source().map(|source| ("started from", source.to_owned())));
    facts.push((puzzle.rounds, progress));
    facts
}

/// Settings as they would be typed.
pub(crate) fn flags(settings: &toml::Table) -> String {
    let flags = settings.iter().map(|(key, value)| match key.as_str() {
        Solver::KEY => format!("--{key} {}", shell_word(&flag_value(value))),
        _ => format!("--{key} {}", flag_value(value)),
    });
    flags.collect::<Vec<_>>().join(" ")
}

/// Why a run ended, and where it stands.
pub(crate) fn state(finished: &Finished, puzzle: &Profile, folder: &Path) -> String {
    let done = counted(finished.job.completed().unwrap_or(0), puzzle.rounds);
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
pub(crate) fn ending(finished: &Finished, puzzle: &Profile, folder: &Path) -> String {
    let state = state(finished, puzzle, folder);
    if finished.job.has_ended() {
        return state;
    }
    let (flag, value) = match finished.total {
        Some(total) if !total.is_reached(&*finished.job) => total.as_flag(puzzle),
        _ => ("more", puzzle.default_rounds.into()),
    };
    let solver = finished.job.solver().map(|it| format!(" --solver {}", shell_word(it.command())));
    format!(
        "{state}\nTo continue: {} --run {} --{flag} {value}{}",
        own_command(puzzle.command),
        shell_word(folder),
        solver.unwrap_or_default()
    )
}
