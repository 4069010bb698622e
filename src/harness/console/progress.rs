//! Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::harness::run::{self, Total};
use crate::harness::{Profile, console};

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
        if let Ok(mut shown) = console::BAR.lock() {
            *shown = Some(bar.downgrade());
        }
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

    /// Takes the bar out of the way of the results that `write` prints.
    pub(crate) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

/// Shows one run, by its rounds or by its time limit, whichever is nearer its end.
pub(crate) fn show_run(
    puzzle: &'static Profile,
    time_limit: Option<Duration>,
) -> impl FnMut(&run::Progress, Option<Total>) {
    let mut progress = Progress::new();
    move |job, total| {
        let elapsed = progress.bar.elapsed();
        let by_time = time_limit.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
        progress.show(total.map_or(0.0, |total| total.share(job)).max(by_time), || {
            let rounds = total.map(|total| total.rounds).filter(|&rounds| rounds > 0);
            let of_total = rounds.map_or_else(String::new, |rounds| format!("/{rounds}"));
            let completed = job.completed.unwrap_or(0);
            format!("{completed}{of_total} {}  {}", puzzle.rounds, job.status)
        });
    }
}
