//! Evolution as the loop drives it. A step is a generation.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::rows::{GENERATIONS, front_csv, generation_row, operators_csv};
use super::{EvolutionOverrides, PROFILE};
use crate::harness::run::{Job, Logs, Revision, Stop, Stored, encode, settings_table};
use crate::harness::{Error, Profile};
use crate::teams::{Board, Evolution, Generation};

/// The files that each checkpoint writes anew.
pub(super) const VIEWS: [&str; 3] = ["front.csv", "operators.csv", "best.txt"];

/// This is also what `experience.bin` holds; an [`Evolution`] checks itself as it is loaded.
#[derive(Serialize, Deserialize)]
pub(crate) struct EvolutionJob {
    evolution: Evolution,
    /// Generation 0 has its row.
    begun: bool,
}

impl EvolutionJob {
    const BOARD_COPY: &str = "board.txt";

    pub(super) const fn new(evolution: Evolution) -> Self {
        Self { evolution, begun: false }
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
        stored.state()
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        encode(self, bytes);
    }

    fn settings(&self) -> toml::Table {
        settings_table(&EvolutionOverrides::exactly(self.evolution.settings()))
    }

    fn revisions(&self) -> Vec<Revision> {
        let operators = self.evolution.settings().operators.iter();
        operators.map(|operator| Revision::new(operator.to_string(), 1)).collect()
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
        let started = Instant::now();
        let generation =
            if self.begun { self.evolution.step() } else { self.evolution.generation() };
        self.begun = true;
        logs.append(GENERATIONS, [generation_row(generation, started.elapsed())])
    }

    fn completed(&self) -> Option<u32> {
        self.begun.then(|| self.evolution.generation().number.try_into().unwrap_or(u32::MAX))
    }

    fn status(&self) -> String {
        let Generation { front_size, hypervolume, weakest_at_zero, .. } =
            self.evolution.generation();
        let peace = weakest_at_zero.map_or_else(String::new, |value| format!(", {value} at peace"));
        format!("front of {front_size}, hypervolume {hypervolume}{peace}")
    }
}
