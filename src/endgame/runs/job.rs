//! Training as the loop drives it.

use std::collections::HashSet;
use std::sync::Arc;

use super::{
    Algorithms, Benchmark, Components, EpochSummary, Named, Outside, PROFILE, Set,
    TrainingOverrides, stored,
};
use crate::endgame::{
    Experience, Heuristic, Problem, ProblemFile, Size, Training, TrainingSettings,
};
use crate::harness::run::{
    Description, Ending, InputCopy, Job, Logs, Progress, Revision, Stop, Stored, settings_table,
};
use crate::harness::solver::Solver;
use crate::harness::{Blame, Error, Profile};

pub(crate) struct TrainingJob {
    pub(super) training: Training<Named<dyn Heuristic>>,
    pub(super) algorithms: Algorithms,
    pub(super) train: Arc<[Problem]>,
    pub(super) test: Arc<[Problem]>,
    /// The rows of `epochs.csv` so far.
    pub(super) curve: Vec<EpochSummary>,
    /// The row in the making. It is measured once training has reached its epoch.
    pub(super) current: EpochSummary,
    /// What of the experience that it came with is of no use to it.
    pub(super) caveat: Option<&'static str>,
    /// The solver that learns and plays in place of `training`, which then holds just the settings.
    pub(super) outside: Option<Outside>,
}

impl TrainingJob {
    const TRAIN_COPY: &str = "train.txt";
    const TEST_COPY: &str = "test.txt";
    pub(crate) const MODEL_OUTDATED: &str =
        "its model was made for another heuristic and needs training again; its table is kept";
    const STARVED: &str = "its test problems cover much of the game, and the policy never practises \
                           on them; it will learn badly or not at all unless there are fewer";

    pub(crate) fn restore(stored: &Stored, components: &Components) -> Result<Self, String> {
        let mut job = stored::restore(stored)?;
        job.equip(components);
        Ok(job)
    }

    pub(crate) fn solver(&self) -> Option<&Solver> {
        self.outside().map(|outside| &outside.solver)
    }

    /// Looks up its strategy and heuristic anew, among a user's `components` too.
    fn equip(&mut self, components: &Components) {
        let Algorithms { strategy, heuristic } = &self.algorithms;
        self.algorithms = Algorithms::find(&strategy.name, &heuristic.name, components);
        let Algorithms { strategy, heuristic } = &self.algorithms;
        let is_outdated =
            heuristic.code().is_some() && self.training.experience().needs_retraining(heuristic);
        self.caveat = is_outdated.then_some(Self::MODEL_OUTDATED);
        self.training.equip(heuristic.clone(), strategy.code());
    }

    pub(crate) const fn algorithms(&self) -> &Algorithms {
        &self.algorithms
    }

    pub(crate) const fn training(&self) -> &Training<Named<dyn Heuristic>> {
        &self.training
    }

    pub(crate) const fn outside(&self) -> Option<&Outside> {
        self.outside.as_ref()
    }

    /// Fails if what it has learnt is the state of an outside solver.
    pub(crate) fn check_own(&self) -> Result<(), Error> {
        let cause = "the run is of an outside solver, which only `solve` and `train` can use";
        self.outside().map_or(Ok(()), |_| Err(Error::refused(cause, Blame::Inputs)))
    }

    pub(crate) fn into_experience(self) -> Experience {
        self.training.into_experience()
    }

    pub(crate) fn problems(&self, set: Set) -> &[Problem] {
        match set {
            Set::Train => &self.train,
            Set::Test => &self.test,
        }
    }

    /// How many of `problems` this run trains on, or a run that it started from did.
    pub(crate) fn count_trained(&self, problems: &[Problem]) -> usize {
        let own: HashSet<_> = self.train.iter().map(|problem| problem.position).collect();
        let is_trained =
            |start| own.contains(&start) || self.training.experience().was_trained_on(start);
        problems.iter().filter(|problem| is_trained(problem.position)).count()
    }

    pub(crate) fn curve(&self) -> &[EpochSummary] {
        &self.curve
    }

    /// Solves as this run's rows show it.
    pub(crate) fn benchmark(&self) -> Result<Benchmark<'_>, Error> {
        self.benchmark_on(self.training.game().rules().size)
    }

    pub(crate) fn benchmark_on(&self, size: Size) -> Result<Benchmark<'_>, Error> {
        self.check_own().and_then(|()| self.any_benchmark(size))
    }

    /// Its games and settings, whoever is to play.
    pub(super) fn any_benchmark(&self, size: Size) -> Result<Benchmark<'_>, Error> {
        let (experience, settings) = (self.training.experience(), self.training.settings().search);
        let rules = experience.rules();
        Benchmark::new([size], rules, settings, self.algorithms.clone(), Some(experience))
    }
}

impl Job for TrainingJob {
    fn profile() -> &'static Profile {
        &PROFILE
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        stored::store(self, bytes);
    }

    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        self.advance(logs, stop)
    }

    fn describe(&self) -> Description {
        let (rules, settings) = (self.training.game().rules(), self.training.settings());
        let all = settings_table(&TrainingOverrides::exactly(rules, settings, &self.algorithms));
        let learners = self.training.revisions().map(|(name, number)| Revision::new(name, number));
        let (settings, revisions) = match self.solver() {
            Some(it) => (it.settings(all, &["budget", "defender", "origin"]), it.revisions()),
            None => (all, self.algorithms.revisions().chain(learners).collect()),
        };
        let copy = |name, flag: Option<_>, problems: &Arc<[Problem]>| {
            let is_default = flag.is_none() && **problems == Problem::benchmark();
            let problems = Arc::clone(problems);
            let text = Box::new(move || ProblemFile::from(problems.to_vec()).to_string());
            InputCopy { name, flag, is_default, text }
        };
        let test =
            (!self.test.is_empty()).then(|| copy(Self::TEST_COPY, Some("--test"), &self.test));
        let caveat = self.caveat.or_else(|| self.training.is_starved().then_some(Self::STARVED));
        Description {
            settings,
            defaults: toml::Table::from_iter([
                ("heuristic".to_owned(), Algorithms::DEFAULT_HEURISTIC.into()),
                ("practice".to_owned(), TrainingSettings::default().practice.into()),
            ]),
            unused: Vec::new(),
            revisions,
            inputs: [copy(Self::TRAIN_COPY, None, &self.train)].into_iter().chain(test).collect(),
            extra_identity: self.algorithms.identity().collect(),
            caveat: caveat.map(str::to_owned),
        }
    }

    fn progress(&self) -> Progress {
        let fraction = self.share_of_epoch();
        let last_learnt = self.curve.iter().rfind(|row| row.set == Set::Train);
        let is_spent = fraction == 0.0
            && last_learnt.is_some_and(|row| row.epoch > 0 && row.learning_generated == 0);
        let costs = self.curve.iter().chain([&self.current]).map(|row| row.learning_generated);
        let status = self.curve.last().map(|EpochSummary { set, tally, .. }| {
            let (solved, problems, mean) = (tally.solved, tally.problems, tally.mean_generated());
            format!("{set}: {solved} of {problems} mated, {mean:.1} positions each")
        });
        Progress {
            completed: self.current.epoch.checked_sub(1),
            fraction,
            cost: costs.fold(0, u64::saturating_add),
            status: status.unwrap_or_default(),
            ending: is_spent.then_some(Ending::Spent),
        }
    }
}
