//! What a job asks of whatever proposes its boards, and the answers of the built-in optimisers.

use std::time::Instant;

use super::overrides::EvolutionOverrides;
use super::rows::{log_generations, log_improvements, log_start};
use crate::harness::run::{
    Description, Ending, Launch, Logs, Revision, Stop, encode, settings_table,
};
use crate::harness::{Blame, Error};
use crate::input::quoted;
use crate::teams::Evolution;
use crate::teams::optimisers::Variations;

/// It works on the job's evolution, whose scorer counts every board.
pub(super) trait Optimiser {
    /// Gets ready to work for one command, or says why it cannot.
    fn launch(&mut self, evolution: &Evolution, launch: Launch) -> Result<(), Error>;

    /// Does a moment's work, and logs it.
    fn step(&mut self, evolution: &mut Evolution, logs: &mut Logs, stop: Stop)
    -> Result<(), Error>;

    /// All but the job's inputs.
    fn describe(&self, evolution: &Evolution) -> Description;

    /// Whether generation 0 has its row.
    fn has_begun(&self, evolution: &Evolution) -> bool;

    /// Why it cannot go on, if it cannot.
    fn ending(&self, evolution: &Evolution) -> Option<Ending>;

    /// Appends what follows the evolution and [`Optimiser::has_begun`] in a checkpoint.
    fn store(&self, bytes: &mut Vec<u8>);
}

/// Annealing or NSGA-II, as the evolution's settings say. A step is a generation.
pub(super) struct BuiltIn {
    pub variations: Variations,
    pub begun: bool,
    /// `improvements.csv` has the front that it starts from. Version 1 had no such file.
    pub front_logged: bool,
}

impl Optimiser for BuiltIn {
    fn launch(&mut self, evolution: &Evolution, _: Launch) -> Result<(), Error> {
        let mut custom = evolution.settings().custom.iter();
        let Some(name) = custom.find(|name| self.variations.custom(name).is_none()) else {
            return Ok(());
        };
        let cause = format!("this program lacks the run's operator {}", quoted(name));
        let remedy =
            "use the program that made the run, or start a new one with --from and --operators";
        Err(Error::refused(format!("{cause}; {remedy}"), Blame::Inputs))
    }

    fn step(
        &mut self,
        evolution: &mut Evolution,
        logs: &mut Logs,
        stop: Stop,
    ) -> Result<(), Error> {
        if !self.front_logged {
            log_start(evolution, logs)?;
            self.front_logged = true;
        }
        let started = Instant::now();
        let fault = |cause| Error::refused(cause, Blame::Inputs);
        if self.begun && !evolution.advance_with(&self.variations, stop).map_err(fault)? {
            return Ok(());
        }
        self.begun = true;
        log_generations([(evolution.generation(), started.elapsed())], logs)?;
        log_improvements(evolution.take_improvements(), logs)
    }

    fn describe(&self, evolution: &Evolution) -> Description {
        let settings = evolution.settings();
        let custom = settings.custom.iter().filter_map(|&name| self.variations.custom(name));
        let custom = custom.map(|variation| (variation.name(), variation.revision()));
        let revisions = evolution.revisions().chain(custom.clone());
        Description {
            settings: settings_table(&EvolutionOverrides::exactly(settings)),
            unused: EvolutionOverrides::unused(settings),
            revisions: revisions.map(|(name, number)| Revision::new(name, number)).collect(),
            // A new revision of a user's operator starts new runs in a study.
            extra_identity: custom.map(|(name, it)| ("revision", format!("{name} {it}"))).collect(),
            ..Description::default()
        }
    }

    fn has_begun(&self, _: &Evolution) -> bool {
        self.begun
    }

    /// Its operators may find nothing to work on, as `move` does on a full board.
    fn ending(&self, evolution: &Evolution) -> Option<Ending> {
        let now = evolution.generation();
        (now.number > 0 && now.evaluations == 0).then_some(Ending::Spent)
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        encode(&(self.front_logged, None::<()>), bytes);
    }
}
