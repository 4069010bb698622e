//! Evolution as the loop drives it. A step is a generation.

use std::time::Instant;

use super::protocol::{Outside, StoredOutside};
use super::rows::{
    GENERATIONS, IMPROVEMENTS, front_csv, generation_row, improvement_row, log_start, operators_csv,
};
use super::{EvolutionOverrides, PROFILE};
use crate::harness::run::{
    Job, Logs, Revision, Stop, Stored, Total, Version, encode, settings_table,
};
use crate::harness::solver::{Program, Solver};
use crate::harness::{Error, Profile};
use crate::teams::{Board, Evolution, Generation};

/// The files that each checkpoint writes anew.
pub(super) const VIEWS: [&str; 3] = ["front.csv", "operators.csv", "best.txt"];

pub(crate) struct EvolutionJob {
    evolution: Evolution,
    /// Generation 0 has its row.
    begun: bool,
    /// `improvements.csv` has the front that it starts from. Version 1 had no such file.
    front_logged: bool,
    outside: Option<Outside>,
}

impl EvolutionJob {
    const BOARD_COPY: &str = "board.txt";

    pub(super) const fn new(evolution: Evolution) -> Self {
        Self { evolution, begun: false, front_logged: false, outside: None }
    }

    /// The evaluations that its solver was given, if that has ended.
    pub(crate) fn ended_budget(&self) -> Option<u64> {
        self.outside.as_ref().filter(|outside| outside.has_ended()).map(|outside| outside.budget)
    }

    pub(crate) const fn evolution(&self) -> &Evolution {
        &self.evolution
    }

    pub(super) fn start(&self) -> &Board {
        &self.evolution.settings().start
    }
}

impl Job for EvolutionJob {
    fn profile() -> &'static Profile {
        &PROFILE
    }

    fn restore(stored: &Stored) -> Result<Self, String> {
        // An evolution reads every version of itself, and checks itself.
        let (mut evolution, begun, front_logged, outside): (
            Evolution,
            _,
            _,
            Option<StoredOutside>,
        ) = match stored.version {
            Version::V1 => {
                stored.state().map(|(evolution, begun)| (evolution, begun, false, None))?
            }
            Version::V2 => stored.state()?,
        };
        let outside = stored.solver().zip(outside).map(|(solver, it)| Outside::restore(solver, it));
        if outside.is_some() {
            evolution.leave_to_solver();
        }
        Ok(Self { evolution, begun, front_logged, outside })
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        let outside = self.outside.as_ref().map(Outside::stored);
        encode(&(&self.evolution, self.begun, self.front_logged, outside), bytes);
    }

    fn settings(&self) -> toml::Table {
        let all = settings_table(&EvolutionOverrides::exactly(self.evolution.settings()));
        match self.solver() {
            Some(solver) => solver.settings(all, &["size", "teams", "pieces"]),
            None => all,
        }
    }

    fn unstated_defaults(&self) -> toml::Table {
        settings_table(&EvolutionOverrides::unstated())
    }

    fn revisions(&self) -> Vec<Revision> {
        let own = self.evolution.revisions().map(|(name, number)| Revision::new(name, number));
        self.solver().map_or_else(|| own.collect(), Solver::revisions)
    }

    fn identity(&self) -> Vec<(&'static str, String)> {
        let budget = self.outside.iter().map(|outside| ("budget", outside.budget.to_string()));
        self.input_copies().into_iter().chain(budget).collect()
    }

    fn caveat(&self) -> Option<&'static str> {
        self.has_failed().then_some("its solver failed, and it holds the front reached until then")
    }

    fn solver(&self) -> Option<&Solver> {
        self.outside.as_ref().map(|outside| &outside.solver)
    }

    fn hand_over(&mut self, program: Program, total: Option<Total>) -> Result<(), Error> {
        self.evolution.leave_to_solver();
        let new = || Outside::new(program.clone(), self.evolution.clone());
        self.outside.get_or_insert_with(new).aim(program, total);
        Ok(())
    }

    fn input_copies(&self) -> Vec<(&'static str, String)> {
        vec![(Self::BOARD_COPY, format!("{:#}", self.start()))]
    }

    fn input_arguments(&self) -> Vec<(Option<&'static str>, &'static str)> {
        // An empty board is given by its size alone.
        if self.start().is_empty() { Vec::new() } else { vec![(None, Self::BOARD_COPY)] }
    }

    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        let (evolution, [front, operators, best]) = (&self.evolution, VIEWS);
        let mut views = vec![(front, front_csv(evolution)), (operators, operators_csv(evolution))];
        views.extend(evolution.best_peaceful().map(|board| (best, format!("{board:#}").into())));
        views
    }

    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        if let Some(outside) = &mut self.outside {
            outside.step(&mut self.evolution, logs, stop)?;
            self.begun |= outside.has_ended() || self.evolution.generation().evaluations > 0;
            return Ok(());
        }
        if !self.front_logged {
            log_start(&self.evolution, logs)?;
        }
        let started = Instant::now();
        let improvements = if self.begun { self.evolution.advance() } else { Vec::new() };
        (self.begun, self.front_logged) = (true, true);
        logs.append(GENERATIONS, [generation_row(self.evolution.generation(), started.elapsed())])?;
        logs.append(IMPROVEMENTS, improvements.into_iter().map(improvement_row))
    }

    fn completed(&self) -> Option<u32> {
        self.begun.then(|| self.evolution.generation().number.try_into().unwrap_or(u32::MAX))
    }

    fn effort(&self) -> u64 {
        self.evolution.generation().evaluations
    }

    fn has_ended(&self) -> bool {
        self.outside.as_ref().is_some_and(Outside::has_ended)
    }

    fn has_failed(&self) -> bool {
        self.outside.as_ref().is_some_and(Outside::has_failed)
    }

    /// Its operators find nothing to work on, as `move` does on a full board.
    fn is_spent(&self) -> bool {
        self.completed() > Some(0) && self.effort() == 0
    }

    fn status(&self) -> String {
        let Generation { front_size, hypervolume, weakest_at_zero, .. } =
            self.evolution.generation();
        let peace = weakest_at_zero.map_or_else(String::new, |value| format!(", {value} at peace"));
        format!("front of {front_size}, hypervolume {hypervolume}{peace}")
    }
}
