//! What the runs of all puzzles have in common, as text.

use std::path::Path;

use super::{Cost, Ending, Finished, Job, PARAM_PREFIX, SOLVER, Saved, flag_words};
use crate::harness::Profile;
use crate::harness::console::{own_command, shell_path, shell_word};
use crate::harness::numbers::{counted, grouped};

/// The first lines of `inspect`.
pub(crate) fn facts(saved: &Saved, job: &dyn Job) -> Vec<(&'static str, String)> {
    let (puzzle, completed) = (saved.profile(), job.progress().completed.unwrap_or(0));
    let progress = match saved.total() {
        Some(total) if total.rounds > completed => format!("{completed} of {}", total.rounds),
        _ => completed.to_string(),
    };
    let mut facts = vec![
        ("run of", puzzle.command.to_owned()),
        ("settings", flags(&job.describe().settings)),
        ("seed", saved.seed().to_string()),
    ];
    facts.extend(saved.sources().iter().map(|source| ("started from", source.clone())));
    facts.push((puzzle.rounds, progress));
    facts.push(("cost", cost(saved.inherited_cost(), job.progress().cost, puzzle.cost_unit)));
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
    let flags = settings.iter().map(|(key, value)| {
        let is_free_text = key == SOLVER || key.starts_with(PARAM_PREFIX);
        let typed = |word: String| if is_free_text { shell_word(&word) } else { word };
        flag_words(key, value).into_iter().map(typed).collect::<Vec<_>>().join(" ")
    });
    flags.collect::<Vec<_>>().join(" ")
}

/// Why a run ended, and where it stands.
pub(crate) fn state(finished: &Finished, puzzle: &Profile, folder: &Path) -> String {
    let done = counted(finished.job.progress().completed.unwrap_or(0), puzzle.rounds);
    let shown = folder.display();
    match finished.ending {
        Ending::AlreadyComplete => format!("{shown} already has {done}; nothing was changed."),
        Ending::Complete | Ending::SolverDone | Ending::SolverFailed => {
            format!("Saved {done} in {shown}.")
        }
        Ending::TimeLimit => format!("The time limit is reached. Saved {done} in {shown}."),
        Ending::Spent => format!("There is nothing left to learn. Saved {done} in {shown}."),
        Ending::Interrupted => format!("Stopped. Saved {done} in {shown}."),
    }
}

/// Where a run stands, and the command that takes it further.
pub(crate) fn ending(finished: &Finished, puzzle: &Profile, folder: &Path) -> String {
    let state = state(finished, puzzle, folder);
    let (description, progress) = (finished.job.describe(), finished.job.progress());
    if progress.has_ended() {
        return state;
    }
    let (flag, value) = match finished.total {
        Some(total) if !total.is_reached(&progress) => total.as_flag(puzzle),
        _ => ("more", puzzle.default_rounds.into()),
    };
    let solver = description.solver().map(|it| format!(" --solver {}", shell_word(it)));
    format!(
        "{state}\nTo continue: {} --run {} --{flag} {value}{}",
        own_command(puzzle.command),
        shell_path(folder),
        solver.unwrap_or_default()
    )
}
