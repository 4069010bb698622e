//! Carries out runs side by side, each on threads of its own.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::mpsc::{Sender, SyncSender, channel, sync_channel};
use std::{iter, thread};

use itertools::Itertools;

use super::Plan;
use crate::harness::Error;
use crate::harness::run::{Ending, Observer, Progress, Stop, Total};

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

/// A run that is ready to go. It holds the queue open, for the runs that start from it.
struct Task(usize, Sender<Task>);

impl Workers {
    /// Drives the runs of `plan`, each once its source has ended. `listen` is called on this thread.
    pub(crate) fn carry_out(
        self,
        plan: &Plan,
        stop: Stop,
        listen: impl FnMut(Event),
    ) -> Result<(), Error> {
        let pool =
            |_| rayon::ThreadPoolBuilder::new().num_threads(self.threads_per_job.get()).build();
        let pools: Vec<_> = (0..self.jobs.get().min(plan.runs.len())).map(pool).try_collect()?;
        let by_source = plan.runs.iter().map(|run| run.source).zip(0..).into_group_map();
        let release = |source: Option<usize>, queue: Sender<Task>| {
            for &index in by_source.get(&source).into_iter().flatten() {
                queue.send(Task(index, queue.clone())).expect("the queue outlives the workers");
            }
        };
        let (queue, ready) = channel();
        release(None, queue);
        let ready = Mutex::new(ready);
        let work = |events: SyncSender<Event>| {
            let tasks = iter::from_fn(|| ready.lock().ok()?.recv().ok());
            for Task(index, queue) in tasks.filter(|_| !stop()) {
                let mut reporter = Reporter { index, events: &events };
                let finished = plan.drive(&plan.runs[index], stop, &mut reporter);
                reporter.send(Event::Ended(index, finished.map(|finished| finished.ending)));
                release(Some(index), queue);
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
