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
use crate::harness::run::{Job, Logs, Revision, Stop, Stored, Total, settings_table};
use crate::harness::solver::{Program, Solver};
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

    /// Looks up its strategy and heuristic anew, among a user's `components` too.
    pub(crate) fn equip(&mut self, components: &Components) {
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

    fn restore(stored: &Stored) -> Result<Self, String> {
        stored::restore(stored)
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        stored::store(self, bytes);
    }

    fn settings(&self) -> toml::Table {
        let (rules, settings) = (self.training.game().rules(), self.training.settings());
        let all = settings_table(&TrainingOverrides::exactly(rules, settings, &self.algorithms));
        match self.solver() {
            Some(solver) => solver.settings(all, &["budget", "defender", "origin"]),
            None => all,
        }
    }

    fn unstated_defaults(&self) -> toml::Table {
        toml::Table::from_iter([
            ("heuristic".to_owned(), Algorithms::DEFAULT_HEURISTIC.into()),
            ("practice".to_owned(), TrainingSettings::default().practice.into()),
        ])
    }

    fn revisions(&self) -> Vec<Revision> {
        let learners = self.training.revisions().map(|(name, number)| Revision::new(name, number));
        self.solver().map_or_else(
            || self.algorithms.revisions().chain(learners).collect(),
            Solver::revisions,
        )
    }

    fn identity(&self) -> Vec<(&'static str, String)> {
        self.input_copies().into_iter().chain(self.algorithms.identity()).collect()
    }

    fn input_copies(&self) -> Vec<(&'static str, String)> {
        let sets = [(Self::TRAIN_COPY, &self.train), (Self::TEST_COPY, &self.test)];
        let given = sets.into_iter().filter(|(_, problems)| !problems.is_empty());
        given
            .map(|(name, problems)| (name, ProblemFile::from(problems.to_vec()).to_string()))
            .collect()
    }

    fn input_arguments(&self) -> Vec<(Option<&'static str>, &'static str)> {
        let test = (!self.test.is_empty()).then_some((Some("--test"), Self::TEST_COPY));
        let train = (*self.train != Problem::benchmark()).then_some((None, Self::TRAIN_COPY));
        train.into_iter().chain(test).collect()
    }

    fn caveat(&self) -> Option<&'static str> {
        self.caveat.or_else(|| self.training.is_starved().then_some(Self::STARVED))
    }

    fn solver(&self) -> Option<&Solver> {
        self.outside().map(|outside| &outside.solver)
    }

    fn hand_over(&mut self, program: Program, _: Option<Total>) -> Result<(), Error> {
        let experience = self.training.experience();
        if experience.table_size() + experience.trained_weights() > 0 {
            return Err(Error::refused(Outside::FOREIGN_EXPERIENCE, Blame::Inputs));
        }
        let (state, epochs) =
            self.outside.take().map(|it| (it.state, it.epochs)).unwrap_or_default();
        self.outside = Some(Outside::new(Solver::Given(program), state, epochs));
        Ok(())
    }

    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        self.advance(logs, stop)
    }

    fn completed(&self) -> Option<u32> {
        self.current.epoch.checked_sub(1)
    }

    fn fraction(&self) -> f64 {
        self.share_of_epoch()
    }

    fn status(&self) -> String {
        self.curve.last().map_or_else(String::new, |EpochSummary { set, tally, .. }| {
            let (solved, problems, mean) = (tally.solved, tally.problems, tally.mean_generated());
            format!("{set}: {solved} of {problems} mated, {mean:.1} positions each")
        })
    }

    fn is_spent(&self) -> bool {
        let last_learnt = self.curve.iter().rfind(|row| row.set == Set::Train);
        self.fraction() == 0.0
            && last_learnt.is_some_and(|row| row.epoch > 0 && row.learning_generated == 0)
    }
}
