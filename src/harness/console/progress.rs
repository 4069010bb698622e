//! Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::harness::console;
use crate::harness::run::{self, Ending, Observer, Total};
use crate::harness::study::{Event, PlannedRun};
use crate::harness::{Error, Profile};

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
    puzzle: &'static Profile,
    time_limit: Option<Duration>,
}

impl RunProgress {
    pub(crate) fn new(puzzle: &'static Profile, time_limit: Option<Duration>) -> Self {
        Self { progress: Progress::new(), puzzle, time_limit }
    }
}

impl Observer for RunProgress {
    fn warn(&mut self, warning: String) {
        self.progress.suspend(|| console::warn(warning));
    }

    fn progress(&mut self, job: &run::Progress, total: Option<Total>) {
        let by_time = self
            .time_limit
            .map_or(0.0, |limit| self.progress.bar.elapsed().div_duration_f64(limit));
        self.progress.show(total.map_or(0.0, |total| total.share(job)).max(by_time), || {
            let rounds = total.map(|total| total.rounds).filter(|&rounds| rounds > 0);
            let of_total = rounds.map_or_else(String::new, |rounds| format!("/{rounds}"));
            let completed = job.completed.unwrap_or(0);
            format!("{completed}{of_total} {}  {}", self.puzzle.rounds, job.status)
        });
    }
}

/// Shows all the runs of a study as one piece of work, and counts how they end.
pub(crate) struct StudyProgress<'a> {
    progress: Progress,
    runs: &'a [PlannedRun],
    /// The share that is done of each run under way, by its index.
    under_way: HashMap<usize, f64>,
    finished: usize,
    skipped: usize,
    failed: usize,
    pub first_failure: Option<String>,
}

impl<'a> StudyProgress<'a> {
    pub(crate) fn new(runs: &'a [PlannedRun]) -> Self {
        Self {
            progress: Progress::new(),
            runs,
            under_way: HashMap::new(),
            finished: 0,
            skipped: 0,
            failed: 0,
            first_failure: None,
        }
    }

    pub(crate) fn hear(&mut self, event: Event) {
        match event {
            Event::Progress(index, share) => drop(self.under_way.insert(index, share)),
            Event::Warning(warning) => self.progress.suspend(|| console::warn(warning)),
            Event::Ended(index, ending) => self.count(index, ending),
        }
        let (ended, total) = (self.finished + self.skipped + self.failed, self.runs.len());
        let share = (ended as f64 + self.under_way.values().sum::<f64>()) / total as f64;
        self.progress
            .show(share, || format!("{ended}/{total} runs, {} under way", self.under_way.len()));
    }

    fn count(&mut self, index: usize, ending: Result<Ending, Error>) {
        self.under_way.remove(&index);
        match ending {
            Ok(Ending::Interrupted) => {}
            Ok(Ending::AlreadyComplete) => self.skipped += 1,
            Ok(_) => self.finished += 1,
            Err(error) => {
                self.failed += 1;
                let run = &self.runs[index];
                let failure = format!("{}, seed {}: {error}", run.label(), run.seed);
                self.progress.suspend(|| console::error(&failure));
                self.first_failure.get_or_insert(failure);
            }
        }
    }

    /// Clears the display, and says how the runs ended.
    pub(crate) fn finish(self) -> String {
        let failed =
            if self.failed > 0 { format!(", {} failed", self.failed) } else { String::new() };
        format!("{} finished now, {} before{failed}", self.finished, self.skipped)
    }
}
