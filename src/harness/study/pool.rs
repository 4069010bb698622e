//! Carries out runs side by side, each on threads of its own.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use super::PlannedRun;
use crate::harness::run::{Ending, Observer, Progress, Stop, Total};
use crate::harness::{Error, Puzzles};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Workers {
    /// The runs at a time.
    pub jobs: NonZeroUsize,
    pub threads_per_job: NonZeroUsize,
}

/// News of the run with this index.
pub(crate) enum Event {
    /// So much of it is done, from 0 to 1.
    Progress(usize, f64),
    Warning(String),
    Ended(usize, Result<Ending, Error>),
}

impl Workers {
    /// Drives `runs` in the folder `study`. `listen` is called on this thread.
    pub(crate) fn carry_out(
        self,
        runs: &[PlannedRun],
        study: &Path,
        puzzles: Puzzles,
        stop: Stop,
        listen: impl FnMut(Event),
    ) -> Result<(), Error> {
        let pool =
            |_| rayon::ThreadPoolBuilder::new().num_threads(self.threads_per_job.get()).build();
        let pools: Vec<_> =
            (0..self.jobs.get().min(runs.len())).map(pool).collect::<Result<_, _>>()?;
        let next = AtomicUsize::new(0);
        let work = |events: SyncSender<Event>| {
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in claims.take_while(|&index| index < runs.len() && !stop()) {
                let run = &runs[index];
                let mut reporter = Reporter { index, events: &events };
                let finished = run.drive(study, puzzles, stop, &mut reporter);
                reporter.send(Event::Ended(index, finished.map(|finished| finished.ending)));
            }
        };
        thread::scope(|scope| {
            let (sender, receiver) = sync_channel(256);
            for pool in &pools {
                let events = sender.clone();
                scope.spawn(|| pool.install(|| work(events)));
            }
            drop(sender);
            receiver.into_iter().for_each(listen);
        });
        Ok(())
    }
}

struct Reporter<'a> {
    index: usize,
    events: &'a SyncSender<Event>,
}

impl Reporter<'_> {
    fn send(&self, event: Event) {
        self.events.send(event).expect("the listener outlives the workers");
    }
}

impl Observer for Reporter<'_> {
    fn warn(&mut self, warning: String) {
        self.send(Event::Warning(warning));
    }

    fn progress(&mut self, progress: &Progress, total: Option<Total>) {
        self.send(Event::Progress(self.index, total.map_or(0.0, |total| total.share(progress))));
    }
}
