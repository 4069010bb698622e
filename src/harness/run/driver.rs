//! The one loop: step, tell the observer, save every few seconds, and stop for a named reason.

use std::path::Path;
use std::time::{Duration, Instant};

use super::goal::Target;
use super::writer::Writer;
use super::{Goal, Job, Request, Stop, Total};
use crate::harness::{Error, Puzzles};

const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// A large run saves less often, so that saving takes at most about a tenth of its time.
const WORK_PER_SAVE: u32 = 10;

/// Watches a run.
pub(crate) trait Observer {
    fn warn(&mut self, warning: String);

    /// Called before the first step and after each.
    fn progress(&mut self, _job: &dyn Job, _total: Option<Total>) {}
}

/// Nobody is watching.
impl Observer for () {
    fn warn(&mut self, _: String) {}
}

/// Why the loop ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The run had reached its total before, and was not touched.
    AlreadyComplete,
    Complete,
    TimeLimit,
    /// There was no total, and nothing more to gain.
    Spent,
    Stopped,
}

/// A run as the loop left and saved it.
pub(crate) struct Finished {
    pub job: Box<dyn Job>,
    pub ending: Ending,
    pub total: Option<Total>,
}

/// Starts or resumes the run in `folder`, and takes it to `goal`.
pub(crate) fn drive(
    folder: &Path,
    request: &Request,
    goal: Goal,
    puzzles: Puzzles,
    stop: Stop,
    observer: &mut dyn Observer,
) -> Result<Finished, Error> {
    let deadline = goal.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let mut run = Writer::open(folder, request, goal, puzzles, &mut |text| observer.warn(text))?;
    let target = run.record.target;
    if target.is_reached(&*run.job) && run.record.closed {
        return Ok(Finished { job: run.job, ending: Ending::AlreadyComplete, total: target.total });
    }
    let mut logs = run.begin(&mut |text| observer.warn(text))?;
    // The first save says that the run is open, before any row can get ahead of a checkpoint.
    let mut next_save = Instant::now();
    let ending = loop {
        observer.progress(&*run.job, target.total);
        let now = Instant::now();
        let out_of_time = deadline.is_some_and(|end| now >= end);
        if let Some(ending) = ending(&*run.job, target, stop(), out_of_time) {
            break ending;
        }
        if now >= next_save {
            run.save(&logs, false)?;
            next_save = Instant::now() + SAVE_INTERVAL.max(now.elapsed() * WORK_PER_SAVE);
        }
        run.step(&mut logs, stop)?;
    };
    if ending != Ending::Stopped {
        run.record.target.more = None;
    }
    run.save(&logs, true)?;
    Ok(Finished { job: run.job, ending, total: target.total })
}

fn ending(job: &dyn Job, target: Target, stopped: bool, out_of_time: bool) -> Option<Ending> {
    if target.is_reached(job) {
        Some(Ending::Complete)
    } else if stopped {
        Some(Ending::Stopped)
    } else if out_of_time {
        Some(Ending::TimeLimit)
    } else {
        // A job that is spent can still count rounds, but would never reach an effort.
        let has_rounds = |total: Total| job.completed() >= Some(total.rounds);
        (target.total.is_none_or(has_rounds) && job.is_spent()).then_some(Ending::Spent)
    }
}
