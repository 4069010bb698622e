//! Evolution as the loop drives it. A step is a generation.

use std::time::Instant;

use super::protocol::{Outside, StoredOutside};
use super::rows::{
    GENERATIONS, IMPROVEMENTS, front_csv, generation_row, improvement_row, log_start, operators_csv,
};
use super::{EvolutionOverrides, PROFILE};
use crate::harness::run::{
    Description, Ending, InputCopy, Job, Launch, Logs, Progress, Revision, Stop, Stored, Version,
    encode, settings_table,
};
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

    pub(crate) fn restore(stored: &Stored) -> Result<Self, String> {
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
            Version::V2 | Version::V3 => stored.state()?,
        };
        let outside = stored.solver().zip(outside).map(|(solver, it)| Outside::restore(solver, it));
        if outside.is_some() {
            evolution.leave_to_solver();
        }
        Ok(Self { evolution, begun, front_logged, outside })
    }

    /// Leaves the work to the solver of `launch`, if it has one.
    pub(super) fn launched(mut self, launch: Launch) -> Box<dyn Job> {
        if let Some(program) = launch.solver {
            let total = launch.total(&self.progress());
            self.evolution.leave_to_solver();
            let new = || Outside::new(program.clone(), self.evolution.clone());
            self.outside.get_or_insert_with(new).aim(program.clone(), total);
        }
        Box::new(self)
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

    fn store(&self, bytes: &mut Vec<u8>) {
        let outside = self.outside.as_ref().map(Outside::stored);
        encode(&(&self.evolution, self.begun, self.front_logged, outside), bytes);
    }

    fn describe(&self) -> Description {
        let all = settings_table(&EvolutionOverrides::exactly(self.evolution.settings()));
        let own = self.evolution.revisions().map(|(name, number)| Revision::new(name, number));
        let (settings, revisions) = match self.outside.as_ref().map(|outside| &outside.solver) {
            Some(it) => (it.settings(all, &["size", "teams", "pieces"]), it.revisions()),
            None => (all, own.collect()),
        };
        let start = self.start().clone();
        let board = InputCopy {
            name: Self::BOARD_COPY,
            flag: None,
            // An empty board is given by its size alone.
            is_default: start.is_empty(),
            text: Box::new(move || format!("{start:#}")),
        };
        let budget = self.outside.iter().map(|outside| ("budget", outside.budget.to_string()));
        let failure = "its solver failed, and it holds the front reached until then";
        Description {
            settings,
            defaults: settings_table(&EvolutionOverrides::unstated()),
            unused: Vec::new(),
            revisions,
            inputs: vec![board],
            extra_identity: budget.collect(),
            caveat: self.progress().has_failed().then(|| failure.to_owned()),
        }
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

    fn progress(&self) -> Progress {
        let Generation { number, evaluations, front_size, hypervolume, weakest_at_zero, .. } =
            self.evolution.generation();
        let ending = match &self.outside {
            Some(outside) if outside.has_failed() => Some(Ending::SolverFailed),
            Some(outside) if outside.has_ended() => Some(Ending::SolverDone),
            // Its operators find nothing to work on, as `move` does on a full board.
            _ => (number > 0 && evaluations == 0).then_some(Ending::Spent),
        };
        let peace = weakest_at_zero.map_or_else(String::new, |value| format!(", {value} at peace"));
        Progress {
            completed: self.begun.then(|| number.try_into().unwrap_or(u32::MAX)),
            fraction: 0.0,
            cost: evaluations,
            status: format!("front of {front_size}, hypervolume {hypervolume}{peace}"),
            ending,
        }
    }
}
