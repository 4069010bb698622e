//! A training as a user asks for it.

use std::sync::Arc;

use super::{
    Algorithms, Components, EpochSummary, Outside, PROFILE, ProblemSets, Set, TrainingJob,
    TrainingOverrides,
};
use crate::endgame::{self, Experience, Problem, Rules, Strategy, Training, TrainingSettings};
use crate::harness::run::{Config, Job, Launch, Resumed, Saved, settings_table};
use crate::harness::solver::Solver;
use crate::harness::{Blame, Error, Profile};

const OTHER_KIND_OF_MODEL: &str =
    "the policy strategy and the others share no model, so this run starts a new one";
const TABLE_LEFT_BEHIND: &str =
    "its network is carried over to this board, but a table stays with its own";

#[derive(Default)]
pub(crate) struct TrainingConfig {
    pub overrides: TrainingOverrides,
    pub problems: ProblemSets,
    pub components: Components,
}

impl Config for TrainingConfig {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn settings(&self) -> toml::Table {
        settings_table(&self.overrides)
    }

    fn create(&self, seed: u64, sources: &[Saved], launch: Launch) -> Result<Box<dyn Job>, Error> {
        if sources.len() > 1 {
            return Err(Error::refused("these runs cannot be merged", Blame::Inputs));
        }
        let source: Option<TrainingJob> = sources.first().map(Saved::job).transpose()?;
        let train = self.problems.train.clone().unwrap_or_else(|| Problem::benchmark().into());
        let test = self.problems.test.clone().unwrap_or_default();
        let size = train.first().ok_or(endgame::Error::NothingToTrainOn)?.position.size();
        let base = source.as_ref().map(|source| source.algorithms.clone()).unwrap_or_default();
        let algorithms = self.overrides.search.algorithms(&base, &self.components);
        algorithms.check()?;
        let base =
            source.as_ref().map_or_else(TrainingSettings::default, |s| s.training.settings());
        let outside = source.as_ref().and_then(TrainingJob::outside);
        let given = launch.solver.cloned().map(Solver::Given);
        let solver = given.or_else(|| outside.map(|it| it.solver.clone()));
        let outside = solver.map(|it| Outside::new(it, outside.and_then(|it| it.state.clone()), 0));
        let inherited = source.map(TrainingJob::into_experience);

        let base_rules = inherited.as_ref().map_or_else(Rules::default, Experience::rules);
        let rules = self.overrides.rules.over(Rules { size, ..base_rules });
        let experience = inherited.unwrap_or_else(|| Experience::new(rules));
        let leaves_table = experience.rules() != rules && experience.table_size() > 0;
        let experience = experience.for_rules(rules)?;
        if outside.is_some() && experience.table_size() + experience.trained_weights() > 0 {
            return Err(Error::refused(Outside::FOREIGN_EXPERIENCE, Blame::Inputs));
        }

        let starts = train.iter().map(|problem| problem.position).collect();
        let settings = self.overrides.over(TrainingSettings { seed, ..base });
        let Algorithms { strategy, heuristic } = &algorithms;
        let is_policy = settings.search.strategy == Strategy::Policy;
        let is_other_kind =
            experience.trained_weights() > 0 && experience.network().is_some() != is_policy;
        let caveats = [
            (is_other_kind && settings.search.learner.has_model(), OTHER_KIND_OF_MODEL),
            (experience.needs_retraining(heuristic), TrainingJob::MODEL_OUTDATED),
            (leaves_table, TABLE_LEFT_BEHIND),
        ];
        let caveat = caveats.into_iter().find_map(|(applies, caveat)| applies.then_some(caveat));

        let mut training = Training::new(experience, heuristic.clone(), starts, settings)?
            .holding_out(test.iter().map(|problem| problem.position));
        training.equip(heuristic.clone(), strategy.code());
        test.iter().try_for_each(|problem| training.game().check_board(problem.position))?;
        let (curve, current) = (Vec::new(), EpochSummary::begin(0, Set::Train));
        Ok(Box::new(TrainingJob {
            training,
            algorithms,
            train,
            test,
            curve,
            current,
            caveat,
            outside,
        }))
    }

    fn resume(&self, saved: &Saved, launch: Launch) -> Result<Resumed, Error> {
        let mut job: TrainingJob = saved.job()?;
        if let Some((outside, program)) = job.outside.as_mut().zip(launch.solver) {
            outside.solver = Solver::Given(program.clone());
        }
        job.algorithms.check().map_err(|error| error.within(saved.path()))?;
        let differs =
            |given: &Option<Arc<[Problem]>>, own| given.as_ref().is_some_and(|given| given != own);
        let mut differing_inputs = Vec::new();
        if differs(&self.problems.train, &job.train) {
            differing_inputs.push("other problems".to_owned());
        }
        if differs(&self.problems.test, &job.test) {
            let test = if job.test.is_empty() { "no --test" } else { "other test problems" };
            differing_inputs.push(test.to_owned());
        }
        Ok(Resumed { job: Box::new(job), differing_inputs })
    }
}
