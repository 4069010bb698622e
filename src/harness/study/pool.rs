//! Carries out a study's runs side by side, each on threads of its own.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};
use std::{fmt, iter, thread};

use itertools::Itertools;

use super::{Plan, PlannedRun};
use crate::harness::Error;
use crate::harness::console::{self, Bar, signals};
use crate::harness::puzzle::Puzzle;
use crate::harness::run::Ending;

/// How the runs have fared.
#[derive(Default)]
pub(crate) struct Tally {
    /// The share that is done of each run under way, by its index.
    under_way: HashMap<usize, f64>,
    finished: usize,
    skipped: usize,
    pub failures: Vec<String>,
}

/// A run that is ready to go. It holds the queue open, for the runs that start from it.
struct ReadyRun(usize, Sender<ReadyRun>);

/// Drives the runs of `plan` until a signal comes, `jobs` at a time and each after its source.
pub(crate) fn carry_out<P: Puzzle>(
    plan: &Plan<P>,
    jobs: usize,
    threads_per_job: usize,
) -> Result<Tally, Error> {
    let pool = |_| rayon::ThreadPoolBuilder::new().num_threads(threads_per_job).build();
    let pools: Vec<_> = (0..jobs.min(plan.runs.len())).map(pool).try_collect()?;
    let by_source = plan.runs.iter().map(|run| run.source).zip(0..).into_group_map();
    let release = |source: Option<usize>, queue: Sender<ReadyRun>| {
        for &index in by_source.get(&source).into_iter().flatten() {
            queue.send(ReadyRun(index, queue.clone())).expect("the queue outlives the workers");
        }
    };
    let (queue, ready) = channel();
    release(None, queue);

    let (ready, shared) = (Mutex::new(ready), Mutex::new((Tally::default(), Bar::new())));
    let update = |change: &dyn Fn(&mut Tally)| {
        let (tally, bar) = &mut *shared.lock().expect("counting does not panic");
        change(tally);
        tally.show(plan.runs.len(), bar);
    };
    let work = || {
        let runs = iter::from_fn(|| ready.lock().ok()?.recv().ok());
        for ReadyRun(index, queue) in runs.filter(|_| !signals::received()) {
            let watch = |share| update(&|tally| _ = tally.under_way.insert(index, share));
            let run = &plan.runs[index];
            let ending = plan.drive(run, threads_per_job, &signals::received, watch);
            update(&|tally| tally.count(index, run, &ending));
            release(Some(index), queue);
        }
    };
    thread::scope(|scope| {
        for pool in &pools {
            scope.spawn(|| pool.install(work));
        }
    });
    Ok(shared.into_inner().expect("counting does not panic").0)
}

impl Tally {
    fn count(&mut self, index: usize, run: &PlannedRun, ending: &Result<Ending, Error>) {
        self.under_way.remove(&index);
        match ending {
            Ok(Ending::Interrupted) => {}
            Ok(Ending::AlreadyComplete) => self.skipped += 1,
            Ok(_) => self.finished += 1,
            Err(error) => {
                let failure = format!("{}, seed {}: {error}", run.label, run.seed);
                console::error(&failure);
                self.failures.push(failure);
            }
        }
    }

    /// Shows all the runs as one piece of work.
    fn show(&self, runs: usize, bar: &mut Bar) {
        let ended = self.finished + self.skipped + self.failures.len();
        let share = (ended as f64 + self.under_way.values().sum::<f64>()) / runs as f64;
        bar.show(share, || format!("{ended}/{runs} runs, {} under way", self.under_way.len()));
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} finished now, {} before", self.finished, self.skipped)?;
        if self.failures.is_empty() {
            Ok(())
        } else {
            write!(f, ", {} failed", self.failures.len())
        }
    }
}
