//! Evolution as the loop drives it. A step is a generation.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::EvolutionOverrides;
use super::overrides::explain;
use super::rows::{GENERATIONS, front_csv, generation_row, operators_csv};
use crate::harness::Error;
use crate::harness::run::{Job, Kind, LogSpec, Logs, Stop};
use crate::teams::{Board, Evolution, Generation};

/// The files that each checkpoint writes anew.
pub(crate) const VIEWS: [&str; 3] = ["front.csv", "operators.csv", "best.txt"];

/// This is also what `experience.bin` holds; an [`Evolution`] checks itself as it is loaded.
#[derive(Serialize, Deserialize)]
pub(crate) struct EvolutionJob {
    evolution: Evolution,
    /// Generation 0 has its row.
    begun: bool,
}

impl EvolutionJob {
    pub(crate) const BOARD_COPY: &str = "board.txt";

    pub(crate) const fn evolution(&self) -> &Evolution {
        &self.evolution
    }

    fn start(&self) -> &Board {
        &self.evolution.settings().start
    }
}

impl Job for EvolutionJob {
    const KIND: Kind = Kind::Teams;
    const DEFAULT_ROUNDS: u32 = 500;
    const LOGS: &'static [LogSpec] = &[GENERATIONS];

    type Overrides = EvolutionOverrides;
    /// The board to start from.
    type Inputs = Option<Board>;
    type Stored = Self;

    fn create(
        overrides: &EvolutionOverrides,
        seed: u64,
        board: &Option<Board>,
        source: Option<Self>,
    ) -> Result<Self, Error> {
        let source = source.map(|job| job.evolution);
        let settings =
            overrides.resolve(board.as_ref(), source.as_ref().map(Evolution::settings), seed)?;
        let evolution = match source {
            Some(source) => Evolution::descended_from(&source, settings)?,
            None => Evolution::new(settings).map_err(explain)?,
        };
        Ok(Self { evolution, begun: false })
    }

    fn store(&self) -> impl Serialize {
        self
    }

    fn restore(stored: Self) -> Result<Self, String> {
        Ok(stored)
    }

    fn settings(&self) -> EvolutionOverrides {
        EvolutionOverrides::exactly(self.evolution.settings())
    }

    fn differing_inputs(&self, board: &Option<Board>) -> Vec<String> {
        // The number of teams is a setting, and need not be repeated with the file.
        let other = board.iter().filter(|board| !board.rows().eq(self.start().rows()));
        other.map(|_| "another board".to_owned()).collect()
    }

    fn input_copies(&self) -> Vec<(&'static str, String)> {
        vec![(Self::BOARD_COPY, format!("{:#}", self.start()))]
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
