//! Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::harness::console;

const TICKS: u64 = 10_000;
const BETWEEN_DRAWS: Duration = Duration::from_millis(50);
const BETWEEN_LINES: Duration = Duration::from_secs(5);

/// Clears itself when dropped.
pub(crate) struct Bar {
    bar: ProgressBar,
    next_update: Instant,
}

impl Bar {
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
