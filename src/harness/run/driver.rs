//! The one loop: step, report the progress, save every few seconds, and stop for a named reason.

use std::time::{Duration, Instant};

use super::goal::Target;
use super::{Ending, Job, Progress, Stop, Total, Writer};
use crate::harness::Error;

const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// A large run saves less often, so that saving takes at most about a tenth of its time.
const WORK_PER_SAVE: u32 = 10;

/// A run as the loop left and saved it.
pub(crate) struct Finished {
    pub job: Box<dyn Job>,
    pub ending: Ending,
    pub total: Option<Total>,
}

/// Takes `run` to its total, or as far as it comes within `time_limit`. `watch` is called
/// before the first step and after each.
pub(crate) fn drive(
    mut run: Writer,
    time_limit: Option<Duration>,
    stop: Stop,
    mut watch: impl FnMut(&Progress, Option<Total>),
) -> Result<Finished, Error> {
    let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let target = run.record.target;
    if target.is_reached(&run.job.progress()) && run.record.closed {
        return Ok(Finished { job: run.job, ending: Ending::AlreadyComplete, total: target.total });
    }
    let mut logs = run.begin()?;
    // The first save says that the run is open, before any row can get ahead of a checkpoint.
    let mut next_save = Instant::now();
    let ending = loop {
        let progress = run.job.progress();
        watch(&progress, target.total);
        let now = Instant::now();
        let out_of_time = deadline.is_some_and(|end| now >= end);
        if let Some(ending) = ending(&progress, target, stop(), out_of_time) {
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
    Ok(Finished { job: run.job, ending, total: target.total })
}

fn ending(progress: &Progress, target: Target, stopped: bool, out_of_time: bool) -> Option<Ending> {
    if progress.has_ended() {
        progress.ending
    } else if target.is_reached(progress) {
        Some(Ending::Complete)
    } else if stopped {
        Some(Ending::Interrupted)
    } else if out_of_time {
        Some(Ending::TimeLimit)
    } else {
        // A job that is spent can still count rounds, but would never reach an effort.
        progress.ending.filter(|_| target.total.is_none_or(|total| total.has_rounds(progress)))
    }
}
