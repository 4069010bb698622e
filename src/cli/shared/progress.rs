//! Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console;
use crate::harness::run::{Job, Observer};

const TICKS: u64 = 10_000;
const BETWEEN_DRAWS: Duration = Duration::from_millis(50);
const BETWEEN_LINES: Duration = Duration::from_secs(5);

/// Clears itself when dropped.
pub(crate) struct Progress {
    bar: ProgressBar,
    next_update: Instant,
}

impl Progress {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {elapsed:>3} {wide_msg}")
            .expect("a valid template");
        let bar = ProgressBar::new(TICKS).with_style(style).with_finish(ProgressFinish::AndClear);
        let first_wait = if bar.is_hidden() { BETWEEN_LINES } else { Duration::ZERO };
        Self { bar, next_update: Instant::now() + first_wait }
    }

    /// Shows that `share` of the work is done. `message` is called only when it is time to.
    pub(crate) fn show(&mut self, share: f64, message: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next_update {
            return;
        }
        if self.bar.is_hidden() {
            self.next_update = now + BETWEEN_LINES;
            console::note(&message());
        } else {
            self.next_update = now + BETWEEN_DRAWS;
            self.bar.set_message(message());
            self.bar.set_position((share.clamp(0.0, 1.0) * TICKS as f64) as u64);
        }
    }

    /// Takes the bar out of the way of what `write` prints.
    pub(crate) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

/// Shows one run, by its rounds or by its time limit, whichever is nearer its end.
pub(crate) struct RunProgress {
    progress: Progress,
    time_limit: Option<Duration>,
}

impl RunProgress {
    pub(crate) fn new(time_limit: Option<Duration>) -> Self {
        Self { progress: Progress::new(), time_limit }
    }
}

impl Observer for RunProgress {
    fn warn(&mut self, warning: String) {
        self.progress.suspend(|| console::warn(warning));
    }

    fn progress<J: Job>(&mut self, job: &J, total: Option<u32>) {
        let rounds = job.completed().map_or(0.0, |completed| f64::from(completed) + job.fraction());
        let by_rounds = total.map_or(0.0, |total| rounds / f64::from(total.max(1)));
        let by_time = self
            .time_limit
            .map_or(0.0, |limit| self.progress.bar.elapsed().div_duration_f64(limit));
        self.progress.show(by_rounds.max(by_time), || {
            let of_total = total.map_or_else(String::new, |total| format!("/{total}"));
            format!(
                "{}{of_total} {}  {}",
                job.completed().unwrap_or(0),
                J::KIND.rounds(),
                job.status()
            )
        });
    }
}
