//! What a job asks of whatever proposes its boards, and the answers of the built-in optimisers.

use std::time::Instant;

use super::cut::Cut;
use super::overrides::EvolutionOverrides;
use super::rows::{log_generations, log_improvements, log_start};
use crate::harness::run::{
    Description, Ending, Launch, Logs, Progress, Revision, Saved, Stop, Total, encode,
    settings_table,
};
use crate::harness::{Blame, Error};
use crate::input::quoted;
use crate::teams::Evolution;
use crate::teams::optimisers::Variations;
use crate::teams::optimisers::context::Made;

/// It works on the job's evolution, whose scorer counts every board.
pub(super) trait Optimiser {
    /// Gets ready to work for one command, or says why it cannot.
    fn launch(&mut self, evolution: &Evolution, launch: Launch) -> Result<(), Error>;

    /// Reads what it needs of the `run` that it is to continue.
    fn resume(&mut self, _run: &Saved) -> Result<(), Error> {
        Ok(())
    }

    /// Its last generation, if that is to be made again before any other.
    fn cut(&self) -> Option<&Cut> {
        None
    }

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
    pub cut: Option<Cut>,
    /// Where the present command is to stop.
    pub total: Option<Total>,
}

impl BuiltIn {
    /// Makes the next generation as far as the total allows, unless `stop` comes first.
    fn advance(&mut self, evolution: &mut Evolution, stop: Stop) -> Result<Made, Error> {
        let limit = match self.total {
            Some(Total { rounds, effort }) if evolution.generation >= rounds.into() => effort,
            _ => u64::MAX,
        };
        let start = evolution.is_near(limit).then(|| evolution.clone());
        let made = evolution
            .advance_with(limit, &self.variations, stop)
            .map_err(|cause| Error::refused(cause, Blame::Inputs))?;
        self.cut = start.filter(|_| made == Made::Part).map(Cut::after);
        Ok(made)
    }
}

impl Optimiser for BuiltIn {
    fn launch(&mut self, evolution: &Evolution, launch: Launch) -> Result<(), Error> {
        // Only a total of evaluations cuts a generation, and that does not depend on the progress.
        self.total = launch.total(&Progress::default()).filter(|total| total.effort > 0);
        let mut custom = evolution.settings().custom.iter();
        let Some(name) = custom.find(|name| self.variations.custom(name).is_none()) else {
            return Ok(());
        };
        let cause = format!("this program lacks the run's operator {}", quoted(name));
        let remedy =
            "use the program that made the run, or start a new one with --from and --operators";
        Err(Error::refused(format!("{cause}; {remedy}"), Blame::Inputs))
    }

    fn resume(&mut self, run: &Saved) -> Result<(), Error> {
        self.cut.as_mut().map_or(Ok(()), |cut| cut.read_logs(run))
    }

    fn cut(&self) -> Option<&Cut> {
        self.cut.as_ref()
    }

    fn step(
        &mut self,
        evolution: &mut Evolution,
        logs: &mut Logs,
        stop: Stop,
    ) -> Result<(), Error> {
        if let Some(cut) = self.cut.take() {
            return cut.take_back(evolution, logs);
        }
        if !self.front_logged {
            log_start(evolution, logs)?;
            self.front_logged = true;
        }
        let started = Instant::now();
        if self.begun && self.advance(evolution, stop)? == Made::Nothing {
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
