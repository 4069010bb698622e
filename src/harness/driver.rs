//! The one loop: step, report the progress, save every few seconds, and stop for a named reason.

use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Error;
use super::console::{Bar, own_command, shell_path, shell_word};
use super::numbers::counted;
use super::run::checkpoint::BEST;
use super::run::{Ending, Job, Profile, Progress, Record, Run, Total};
use super::settings::naming_code;
use super::solver::Stop;
use super::writer::Writer;

const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// A large run saves less often, so that saving takes at most about a tenth of its time.
const WORK_PER_SAVE: u32 = 10;

/// A run as the loop left and saved it.
pub(crate) struct Finished<J> {
    pub job: J,
    pub ending: Ending,
    record: Record,
}

/// Takes `run` to its total, or as far as it comes within `time_limit`. `watch` is called
/// before the first step and after each.
pub(crate) fn drive<J: Job>(
    mut run: Writer<J>,
    time_limit: Option<Duration>,
    stop: Stop,
    mut watch: impl FnMut(&J, Option<Total>),
) -> Result<Finished<J>, Error> {
    let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let (target, total) = (run.record.target, run.record.target.total);
    if target.is_reached(&run.job.progress()) && run.record.closed {
        return Ok(Finished { job: run.job, ending: Ending::AlreadyComplete, record: run.record });
    }
    let mut logs = run.begin()?;
    // The first save says that the run is open, before any row can get ahead of a checkpoint.
    let mut next_save = Instant::now();
    let ending = loop {
        watch(&run.job, total);
        let now = Instant::now();
        let out_of_time = deadline.is_some_and(|end| now >= end);
        if let Some(ending) = ending(&run.job.progress(), total, stop(), out_of_time) {
            break ending;
        }
        if now >= next_save {
            run.save(&logs, false)?;
            next_save = Instant::now() + SAVE_INTERVAL.max(now.elapsed() * WORK_PER_SAVE);
        }
        run.step(&mut logs, stop)?;
    };
    if ending != Ending::Interrupted {
        run.record.target.more = None;
    }
    run.save(&logs, true)?;
    Ok(Finished { job: run.job, ending, record: run.record })
}

fn ending(
    progress: &Progress,
    total: Option<Total>,
    stopped: bool,
    out_of_time: bool,
) -> Option<Ending> {
    if progress.has_ended() {
        progress.ending
    } else if total.is_some_and(|total| total.is_reached(progress)) {
        Some(Ending::Complete)
    } else if stopped {
        Some(Ending::Interrupted)
    } else if out_of_time {
        Some(Ending::TimeLimit)
    } else {
        // A job that is spent can still count rounds, but would never reach an effort.
        progress.ending.filter(|_| total.is_none_or(|total| total.has_rounds(progress)))
    }
}

/// A `watch` that shows one run, by its rounds or by its time limit, whichever is nearer its end.
pub(crate) fn show<J: Job>(
    puzzle: &'static Profile,
    time_limit: Option<Duration>,
) -> impl FnMut(&J, Option<Total>) {
    let (mut bar, started) = (Bar::new(), Instant::now());
    move |job, total| {
        let progress = job.progress();
        let by_time = time_limit.map_or(0.0, |limit| started.elapsed().div_duration_f64(limit));
        bar.show(total.map_or(0.0, |total| total.share(&progress)).max(by_time), || {
            let rounds = total.map(|total| total.rounds).filter(|&rounds| rounds > 0);
            let of_total = rounds.map_or_else(String::new, |rounds| format!("/{rounds}"));
            let completed = progress.completed.unwrap_or(0);
            format!("{completed}{of_total} {}  {}", puzzle.rounds, job.status())
        });
    }
}

impl<J: Job> Finished<J> {
    /// Why it ended, and where it stands.
    pub(crate) fn state(&self, puzzle: &Profile, folder: &Path) -> String {
        let done = counted(self.job.progress().completed.unwrap_or(0), puzzle.rounds);
        let shown = folder.display();
        let state = match self.ending {
            Ending::AlreadyComplete => format!("{shown} already has {done}; nothing was changed."),
            Ending::Complete | Ending::SolverDone | Ending::SolverFailed => {
                format!("Saved {done} in {shown}.")
            }
            Ending::TimeLimit => format!("The time limit is reached. Saved {done} in {shown}."),
            Ending::Spent => format!("There is nothing left to learn. Saved {done} in {shown}."),
            Ending::Interrupted => format!("Stopped. Saved {done} in {shown}."),
        };
        let (Progress { best, completed, .. }, kept) = (self.record.progress, folder.join(BEST));
        let Some(round) = best.filter(|_| best < completed) else { return state };
        let is_kept = Run::open(&kept).is_ok_and(|run| run.record.progress.completed == best);
        let (round, kept) = (counted(round, puzzle.rounds), kept.display());
        let fate = if is_kept {
            format!("and {kept} has it as it was then")
        } else {
            format!("but {kept} has been removed or overwritten")
        };
        format!("{state}\nIt did best on its training problems after {round}, {fate}.")
    }

    /// The command that takes it further, unless its solver has come to an end.
    pub(crate) fn continuation(&self, puzzle: &Profile, folder: &Path) -> Option<String> {
        let progress = Some(self.job.progress()).filter(|progress| !progress.has_ended())?;
        let (flag, value) = match self.record.target.total {
            Some(total) if !total.is_reached(&progress) => total.as_flag(puzzle),
            _ => ("more", puzzle.default_rounds.into()),
        };
        let (command, folder) = (own_command(puzzle.command), shell_path(folder));
        let code = naming_code(&self.record.spec.settings);
        let code = code.map(|(key, value)| format!(" --{key} {}", shell_word(&value))).join("");
        Some(format!("{command} --run {folder} --{flag} {value}{code}"))
    }
}
