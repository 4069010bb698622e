//! Evolution as the loop drives it. A step is a generation.

use std::time::Instant;

use super::rows::{
    GENERATIONS, IMPROVEMENTS, front_csv, generation_row, improvement_row, operators_csv,
};
use super::{EvolutionOverrides, PROFILE};
use crate::harness::run::{Job, Logs, Revision, Stop, Stored, Version, encode, settings_table};
use crate::harness::{Error, Profile};
use crate::teams::{Board, Evolution, Generation, Improvement};

/// The files that each checkpoint writes anew.
pub(super) const VIEWS: [&str; 3] = ["front.csv", "operators.csv", "best.txt"];

pub(crate) struct EvolutionJob {
    evolution: Evolution,
    /// Generation 0 has its row.
    begun: bool,
    /// `improvements.csv` has the front that it starts from. Version 1 had no such file.
    front_logged: bool,
}

impl EvolutionJob {
    const BOARD_COPY: &str = "board.txt";

    pub(super) const fn new(evolution: Evolution) -> Self {
        Self { evolution, begun: false, front_logged: false }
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
        let (evolution, begun, front_logged) = match stored.version {
            Version::V1 => stored.state().map(|(evolution, begun)| (evolution, begun, false))?,
            Version::V2 => stored.state()?,
        };
        Ok(Self { evolution, begun, front_logged })
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        encode(&(&self.evolution, self.begun, self.front_logged), bytes);
    }

    fn settings(&self) -> toml::Table {
        settings_table(&EvolutionOverrides::exactly(self.evolution.settings()))
    }

    fn unstated_defaults(&self) -> toml::Table {
        settings_table(&EvolutionOverrides::unstated())
    }

    fn revisions(&self) -> Vec<Revision> {
        self.evolution.revisions().map(|(name, number)| Revision::new(name, number)).collect()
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

    fn step(&mut self, logs: &mut Logs, _: Stop) -> Result<(), Error> {
        if !self.front_logged {
            let evaluations = self.effort();
            let given = |(score, _)| Improvement { evaluations, score, operator: "start" };
            logs.append(IMPROVEMENTS, self.evolution.front().map(given).map(improvement_row))?;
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
