//! The one loop: step, tell the observer, save every few seconds, and stop for a named reason.

use std::path::Path;
use std::time::{Duration, Instant};

use super::goal::Plan;
use super::writer::Writer;
use super::{Goal, Job, Request, Stop};
use crate::harness::Error;

const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// A large run saves less often, so that saving takes at most about a tenth of its time.
const WORK_PER_SAVE: u32 = 10;

/// Watches a run.
pub(crate) trait Observer {
    fn warn(&mut self, warning: String);

    /// Called before the first step and after each.
    fn progress<J: Job>(&mut self, _job: &J, _total: Option<u32>) {}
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
pub(crate) struct Finished<J> {
    pub job: J,
    pub ending: Ending,
    pub total: Option<u32>,
}

/// Starts or resumes the run in `folder`, and takes it to `goal`.
pub(crate) fn drive<J: Job>(
    folder: &Path,
    request: &Request<J>,
    goal: Goal,
    stop: Stop,
    observer: &mut impl Observer,
) -> Result<Finished<J>, Error> {
    let deadline = goal.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let mut run = Writer::open(folder, request, goal, &mut |warning| observer.warn(warning))?;
    let plan = run.record.plan;
    if plan.is_reached(&run.job) && run.record.closed {
        return Ok(Finished { job: run.job, ending: Ending::AlreadyComplete, total: plan.total });
    }

    let mut logs = run.open_logs(&mut |warning| observer.warn(warning))?;
    // The first save says that the run is open, before any row can get ahead of a checkpoint.
    let mut next_save = Instant::now();
    let ending = loop {
        observer.progress(&run.job, plan.total);
        let now = Instant::now();
        if let Some(ending) = ending(&run.job, plan, stop(), deadline.is_some_and(|end| now >= end))
        {
            break ending;
        }
        if now >= next_save {
            run.save(logs.sync()?, false)?;
            next_save = Instant::now() + SAVE_INTERVAL.max(now.elapsed() * WORK_PER_SAVE);
        }
        run.job.step(&mut logs, stop)?;
    };
    run.save(logs.sync()?, true)?;
    Ok(Finished { job: run.job, ending, total: plan.total })
}

fn ending(job: &impl Job, plan: Plan, stopped: bool, out_of_time: bool) -> Option<Ending> {
    if plan.is_reached(job) {
        Some(Ending::Complete)
    } else if stopped {
        Some(Ending::Stopped)
    } else if out_of_time {
        Some(Ending::TimeLimit)
    } else {
        (plan.total.is_none() && job.is_spent()).then_some(Ending::Spent)
    }
}
