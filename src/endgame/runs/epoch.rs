//! The course of an epoch: it learns, and then measures each set of problems.

use std::time::Instant;

use super::rows::EPOCHS;
use super::{Briefing, EpochSummary, Outside, RESULTS, ResultRow, Set, TrainingJob};
use crate::harness::Error;
use crate::harness::run::{Logs, Stop};

impl TrainingJob {
    /// Learns from a few problems, or measures a few.
    pub(super) fn advance(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let started = Instant::now();
        if self.is_learning() {
            let generated = self.learn(stop)?;
            self.current.learning_generated =
                self.current.learning_generated.saturating_add(generated);
        } else {
            self.measure(logs, stop)?;
        }
        self.current.time_us =
            self.current.time_us.saturating_add(started.elapsed().as_micros() as u64);
        if self.current.tally.problems as usize == self.problems(self.current.set).len() {
            self.finish_row(logs)?;
        }
        Ok(())
    }

    pub(super) fn share_of_epoch(&self) -> f64 {
        // Learning takes most of the time, as it spends whole budgets.
        const LEARNING: f64 = 0.9;
        if self.is_learning() {
            let share = |it: &Outside| it.progress() as f64 / self.train.len() as f64;
            return LEARNING * self.outside().map_or_else(|| self.training.fraction(), share);
        }
        let before = if self.current.set == Set::Test { self.train.len() } else { 0 };
        let measured = before + self.current.tally.problems as usize;
        LEARNING + (1.0 - LEARNING) * measured as f64 / (self.train.len() + self.test.len()) as f64
    }

    pub(super) fn epochs_learnt(&self) -> u32 {
        self.outside().map_or(self.training.state().cursor.epochs, |outside| outside.epochs)
    }

    fn is_learning(&self) -> bool {
        self.epochs_learnt() < self.current.epoch
    }

    fn learn(&mut self, stop: Stop) -> Result<u64, Error> {
        let Self { training, train, outside, .. } = self;
        match outside {
            Some(outside) => outside.learn(training.game(), train, training.settings(), stop),
            None => Ok(training.step(&stop)),
        }
    }

    fn measure(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let EpochSummary { epoch, set, tally, .. } = self.current;
        let benchmark = self.any_benchmark(self.training.game().rules().size)?;
        let waiting = &self.problems(set)[tally.problems as usize..];
        let batch = |size: usize| &waiting[..waiting.len().min(size)];
        let attempts = match self.outside() {
            Some(outside) => {
                let briefing =
                    outside.briefing(outside.solver.program()?, self.training.settings().seed);
                let (attempts, failure) =
                    briefing.attempt(&benchmark, batch(Briefing::batch_size()), stop);
                failure.map_or(Ok((!stop()).then_some(attempts)), Err)?
            }
            None => benchmark.attempt(batch(benchmark.batch_size()), stop),
        };
        let Some(attempts) = attempts else { return Ok(()) };
        for attempt in &attempts {
            self.current.tally.add(attempt);
            if set == Set::Train && self.outside.is_none() {
                self.training.note_logged(&attempt.solution);
            }
        }
        logs.append(RESULTS, attempts.iter().map(|attempt| ResultRow::new(epoch, set, attempt)))
    }

    fn finish_row(&mut self, logs: &mut Logs) -> Result<(), Error> {
        let row = EpochSummary {
            table_size: self.training.experience().table_size() as u64,
            ..self.current
        };
        self.current = match row.set {
            Set::Train if !self.test.is_empty() => EpochSummary::begin(row.epoch, Set::Test),
            _ => EpochSummary::begin(row.epoch.saturating_add(1), Set::Train),
        };
        self.curve.push(row);
        logs.append(EPOCHS, [row.row()])
    }
}
