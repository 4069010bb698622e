//! Annealing or NSGA-II at work on a run. A step is a generation.
//!
//! A total of evaluations may cut a generation short, and the run then shows it as its last. To go
//! on, the run takes it back and makes it again from its start, so that neither the search nor the
//! logs depend on where the run once ended.

use std::time::Instant;

use itertools::Itertools;

use super::profile::PROFILE;
use super::rows::{log_generations, log_improvements, log_start};
use super::state::State;
use crate::harness::run::{LogSpec, Logs, Run, Total};
use crate::harness::solver::Stop;
use crate::harness::{Blame, Error};
use crate::teams::optimisers::{Made, Search, Variations};

pub(super) struct BuiltIn {
    variations: Variations,
    /// Where the present command is to stop, if that is a total of evaluations.
    pub total: Option<Total>,
    /// The rows that each log had before a generation that was cut short.
    rows_before_cut: Vec<(LogSpec, Vec<Vec<String>>)>,
}

impl BuiltIn {
    pub(super) fn new(variations: &Variations) -> Self {
        Self { variations: variations.clone(), total: None, rows_before_cut: Vec::new() }
    }

    /// Reads the rows that are to stay if a generation is taken back. An edited log has none, as it
    /// is set aside.
    pub(super) fn resume(&mut self, state: &State, run: &Run) -> Result<(), Error> {
        let Some(before_cut) = &state.before_cut else { return Ok(()) };
        let spent = before_cut.evaluations();
        for &log in PROFILE.logs.iter().filter(|log| run.is_intact(log.name)) {
            let rows = csv::Reader::from_reader(run.log(log.name)?).into_deserialize();
            let mut rows: Vec<Vec<String>> = rows.try_collect().map_err(|error: csv::Error| {
                Error::io("read", &run.folder().join(log.name))(error.into())
            })?;
            let column = log.header.split(',').take_while(|&name| name != "evaluations").count();
            rows.retain(|row| row[column].parse().is_ok_and(|count: u64| count <= spent));
            self.rows_before_cut.push((log, rows));
        }
        Ok(())
    }

    pub(super) fn step(
        &mut self,
        search: &Search,
        state: &mut State,
        logs: &mut Logs,
        stop: Stop,
    ) -> Result<(), Error> {
        if let Some(before_cut) = state.before_cut.take() {
            state.evolution = before_cut;
            logs.clear();
            return self
                .rows_before_cut
                .drain(..)
                .try_for_each(|(log, rows)| logs.append(log, rows));
        }
        if !state.has_logged_front {
            log_start(&state.evolution, logs)?;
            state.has_logged_front = true;
        }
        let started = Instant::now();
        if state.has_logged_generation_0 && self.advance(search, state, stop)? == Made::Nothing {
            return Ok(());
        }
        state.has_logged_generation_0 = true;
        log_generations([(state.evolution.latest(search), started.elapsed())], logs)?;
        log_improvements(state.evolution.take_improvements(), logs)
    }

    /// Makes the next generation as far as the total allows, unless `stop` comes first.
    fn advance(&self, search: &Search, state: &mut State, stop: Stop) -> Result<Made, Error> {
        let evolution = &mut state.evolution;
        let limit = match self.total {
            Some(Total { rounds, effort }) if evolution.generation >= rounds.into() => effort,
            _ => u64::MAX,
        };
        let before = evolution.is_near(search, limit).then(|| evolution.clone());
        let made = evolution
            .advance(search, &self.variations, limit, stop)
            .map_err(|cause| Error::refused(cause, Blame::Inputs))?;
        state.before_cut = before.filter(|_| made == Made::Part);
        Ok(made)
    }
}
