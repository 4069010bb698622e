//! A training as a user asks for it: new, from the experience of other runs, or resumed.

use std::borrow::Cow;
use std::collections::HashSet;

use super::components::Components;
use super::contestant::Contestant;
use super::history::History;
use super::inputs::{ProblemSets, ProblemSpecs};
use super::job::TrainingJob;
use super::overrides::{AgentConfig, TrainingOverrides};
use super::rows::PROFILE;
use crate::endgame::agents::{AgentState, Learnt};
use crate::endgame::{self, Problem};
use crate::harness::numbers::grouped;
use crate::harness::run::{Config, Job, Launch, Resumed, Saved, settings_table};
use crate::harness::solver::Solver;
use crate::harness::{Blame, Error, Profile};

#[derive(Default)]
pub(crate) struct TrainingConfig {
    pub overrides: TrainingOverrides,
    pub problems: ProblemSpecs,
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
        let jobs: Vec<TrainingJob> = sources.iter().map(Saved::job).collect::<Result<_, _>>()?;
        let first = jobs.first().map(TrainingJob::config);
        let base = first.cloned().unwrap_or_else(|| AgentConfig::new(seed));
        let mut config = self.overrides.over(&base.with_solver(launch.solver));
        let earlier = jobs.first().map(TrainingJob::problem_sets);
        let mut sets = self.problems.resolve(config.rules, earlier.as_ref())?;
        (config.settings.seed, config.rules.size) = (seed, sets.board());
        self.overrides.complete_policy(&mut config, first);
        for (source, job) in sources.iter().zip(&jobs) {
            self.keep_unseen(&mut sets, job).map_err(|error| error.within(source.path()))?;
        }
        let ProblemSets { train, test } = sets;
        let task = config.task(train, &test)?;

        let mut inheritance = Inheritance::new(&config, &test, sources.len() > 1);
        for (source, job) in sources.iter().zip(jobs) {
            inheritance.add(&job).map_err(|error| error.within(source.path()))?;
        }
        let Inheritance { state, history, mut caveats, .. } = inheritance;
        let model = state.experience().filter(|it| it.trained_weights() > 0);
        let has_network = model.map(|experience| experience.network().is_some());
        let agent = self.components.agent(&config, &task, state, 0)?;
        if has_network == Some(!agent.describe().uses_network)
            && config.settings.search.learner.has_model()
        {
            caveats.push(
                "the policy and the other strategies share no model, so this run starts a new one"
                    .into(),
            );
        }
        let (contestant, components) =
            (Contestant { config, task, agent }, self.components.clone());
        Ok(Box::new(TrainingJob {
            contestant,
            components,
            test,
            history,
            unsaved: 0,
            tablebase_share: None,
            caveats,
        }))
    }

    fn resume(&self, saved: &Saved, launch: Launch) -> Result<Resumed, Error> {
        let mut job: TrainingJob = saved.job()?;
        let Contestant { config, task, agent } = &mut job.contestant;
        // A solver that is not given again stays absent, and the harness says what to do about it.
        if config.solver.is_some() == launch.solver.is_some() {
            config.solver = launch.solver.cloned().map(Solver::Given);
            let own = job.components.agent(config, task, agent.save(), job.history.epochs_learnt);
            *agent = own.map_err(|error| error.within(saved.path()))?;
        }

        let own = job.problem_sets();
        let mut differing_inputs = Vec::new();
        if let ProblemSpecs { train: None, test: None, size: None } = self.problems {
            return Ok(Resumed { job: Box::new(job), differing_inputs });
        }
        let asked = self.problems.resolve(job.rules(), Some(&own))?;
        if asked.train != own.train {
            differing_inputs.push("other problems".to_owned());
        }
        if self.problems.test.is_some() && asked.test != own.test {
            let test = if own.test.is_empty() { "no test problems" } else { "other test problems" };
            differing_inputs.push(test.to_owned());
        }
        Ok(Resumed { job: Box::new(job), differing_inputs })
    }
}

impl TrainingConfig {
    /// Sees to it that `source` was not free to learn from the test problems. A set that the user has
    /// asked for is refused, and any other loses those problems.
    fn keep_unseen(&self, sets: &mut ProblemSets, source: &TrainingJob) -> Result<(), Error> {
        let open = source.open_among(&sets.test);
        if self.problems.test.is_some() && !open.is_empty() {
            let cause = format!(
                "it was free to learn from {} of the {} test problems, so they cannot test what comes of it\n\
                 leave out the test set to take over what it held out, or train it again with these test problems",
                grouped(open.len() as u64),
                grouped(sets.test.len() as u64),
            );
            return Err(Error::refused(cause, Blame::Inputs));
        }
        let open: HashSet<_> = open.iter().map(|problem| problem.position).collect();
        sets.test = sets.test.iter().filter(|it| !open.contains(&it.position)).cloned().collect();
        Ok(())
    }
}

/// What a new run takes over from the runs of `--from`, one after another.
struct Inheritance<'a> {
    config: &'a AgentConfig,
    test: &'a [Problem],
    is_merge: bool,
    state: AgentState<'static>,
    history: History,
    caveats: Vec<String>,
}

impl<'a> Inheritance<'a> {
    fn new(config: &'a AgentConfig, test: &'a [Problem], is_merge: bool) -> Self {
        let (state, history) = (AgentState::Blank, History::new());
        Self { config, test, is_merge, state, history, caveats: Vec::new() }
    }

    fn add(&mut self, source: &TrainingJob) -> Result<(), Error> {
        let (state, _) = source.state_for(self.config)?;
        let rules = self.config.rules;
        let is_same_game = rules == endgame::Rules { size: rules.size, ..source.rules() };
        let will_have_network = source.contestant.agent.describe().uses_network
            && source.config().settings.search.learner.has_model();
        match state.into_owned() {
            // A study tries a later stage on the earlier one before that has learnt anything.
            new if new.is_blank()
                && will_have_network
                && is_same_game
                && source.rules() != rules => {}
            AgentState::Learnt(learnt) => self.add_learnt(learnt.into_owned())?,
            _ if self.is_merge => {
                let cause =
                    "only what the built-in agents have learnt can be merged; give one --from";
                return Err(Error::refused(cause, Blame::Inputs));
            }
            // What such a state is worth on another board is up to its agent.
            other if is_same_game => self.state = other,
            _ => Err(endgame::Error::OtherRules { experience: source.rules(), game: rules })?,
        }

        let starts = self.test.iter().map(|problem| problem.position);
        let is_seen = |&start: &_| source.history.has_seen(start, u32::MAX);
        self.history.note_seen(0, starts.filter(is_seen).filter(|_| source.rules() == rules));
        self.history.inherited_boards.extend(source.boards());
        Ok(())
    }

    fn add_learnt(&mut self, mut learnt: Learnt) -> Result<(), Error> {
        let rules = self.config.rules;
        if learnt.experience.rules() != rules && learnt.experience.table_size() > 0 {
            self.warn("its network is carried over to this board, but a table stays with its own");
        } else if self.is_merge {
            // A source played these with the help of its model, which the merged run may not get.
            let cost = &mut self.history.current.learning_generated;
            *cost = cost.saturating_add(learnt.keep_measured_mates());
        }
        let learnt = learnt.carried_to(rules)?;
        match &mut self.state {
            AgentState::Learnt(merged) => {
                merged.to_mut().merge(&learnt, self.config.settings.table_limit as usize);
            }
            blank => *blank = AgentState::Learnt(Cow::Owned(learnt)),
        }
        Ok(())
    }

    fn warn(&mut self, caveat: &str) {
        if !self.caveats.iter().any(|given| given == caveat) {
            self.caveats.push(caveat.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endgame::{Experience, Heuristic, Position, Rules, Training, TrainingSettings};

    struct Blind(u32);

    impl Heuristic for Blind {
        fn name(&self) -> &'static str {
            "blind"
        }

        fn revision(&self) -> u32 {
            self.0
        }

        fn estimate(&self, _: Position) -> f32 {
            1.0
        }
    }

    #[test]
    fn a_new_revision_of_a_users_heuristic_starts_new_runs_and_a_new_model() {
        let identity = |heuristic| {
            let overrides = toml::from_str("heuristic = 'blind'").unwrap();
            let mut config = TrainingConfig { overrides, ..TrainingConfig::default() };
            config.components.add_heuristic(heuristic);
            config.create(0, &[], Launch::default()).unwrap().describe().identity()
        };
        assert_eq!(identity(&Blind(1)), identity(&Blind(1)));
        assert_ne!(identity(&Blind(1)), identity(&Blind(2)));

        let (blank, start) = (Experience::new(Rules::default()), Problem::benchmark()[0].position);
        let training = Training::new(blank, Blind(1), vec![start], TrainingSettings::default());
        let experience = training.unwrap().into_experience();
        assert!(experience.needs_retraining(&Blind(2)) && !experience.needs_retraining(&Blind(1)));
    }

    #[test]
    #[should_panic = "is taken"]
    fn a_name_is_given_once() {
        let mut components = Components::default();
        components.add_heuristic(&Blind(1));
        components.add_heuristic(&Blind(2));
    }
}
