//! Training as the loop drives it: each epoch learns, and then measures each set of problems.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Instant;

use super::components::Components;
use super::contestant::Contestant;
use super::history::History;
use super::inputs::ProblemSets;
use super::overrides::AgentConfig;
use super::rows::{EPOCHS, EpochSummary, PROFILE, RESULTS, ResultRow, Set};
use super::stored::Snapshot;
use crate::endgame::agents::{self, Absent, AgentState};
use crate::endgame::{Experience, Position, Problem, ProblemFile, Rules, Size, Tablebase, Turn};
use crate::harness::run::{
    Description, Ending, InputCopy, Job, Logs, Progress, Revision, Stop, Stored,
};
use crate::harness::{Blame, Error, Profile};
use crate::input::quoted;

pub(crate) struct TrainingJob {
    pub(super) contestant: Contestant,
    pub(super) components: Components,
    pub(super) test: Arc<[Problem]>,
    pub(super) history: History,
    /// What this epoch has generated for work that the agent cannot save yet.
    pub(super) unsaved: u64,
    /// How far the tablebase has come, while training waits for it.
    pub(super) tablebase_share: Option<f64>,
    /// What the user should know of the experience that it was started from.
    pub(super) caveats: Vec<String>,
}

impl TrainingJob {
    /// A run whose agent this program lacks, or may not start, can still be looked at.
    pub(crate) fn restore(stored: &Stored, components: &Components) -> Result<Self, String> {
        let Snapshot { config, train, test, history, state } = Snapshot::read(stored)?;
        let task = config.task(train, &test).map_err(|error| error.to_string())?;
        let agent = components.agent(&config, &task, state.borrowed(), history.epochs_learnt);
        let agent = agent.unwrap_or_else(|cause| Box::new(Absent::new(state, &cause)));
        Ok(Self {
            contestant: Contestant { config, task, agent },
            components: components.clone(),
            test,
            history,
            unsaved: 0,
            tablebase_share: None,
            caveats: Vec::new(),
        })
    }

    pub(crate) const fn config(&self) -> &AgentConfig {
        &self.contestant.config
    }

    pub(crate) const fn rules(&self) -> Rules {
        self.config().rules
    }

    pub(crate) fn problems(&self, set: Set) -> &[Problem] {
        match set {
            Set::Train => &self.contestant.task.problems,
            Set::Test => &self.test,
        }
    }

    pub(super) fn problem_sets(&self) -> ProblemSets {
        let train = Arc::clone(&self.contestant.task.problems);
        ProblemSets { train, test: Arc::clone(&self.test) }
    }

    pub(crate) fn curve(&self) -> &[EpochSummary] {
        &self.history.curve
    }

    pub(crate) fn state(&self) -> AgentState<'_> {
        self.contestant.agent.save()
    }

    /// What a built-in agent has learnt. Any other agent's is blank.
    pub(crate) fn to_experience(&self) -> Experience {
        self.state().into_learnt(self.rules()).experience
    }

    /// Its state, if the agent of `config` can go on from that, and the epochs behind it.
    pub(crate) fn state_for(&self, config: &AgentConfig) -> Result<(AgentState<'_>, u32), Error> {
        let owner = |config: &AgentConfig, is_users| match config.solver {
            Some(_) => "an outside solver".to_owned(),
            None if is_users => format!("the agent {}", quoted(&config.strategy)),
            None => "a built-in strategy".to_owned(),
        };
        let state = self.state();
        let own = owner(self.config(), state.learnt().is_none());
        let other = owner(config, self.components.own_agent(config).is_some());
        if own != other && !state.is_blank() {
            let cause = format!("the experience is of {own}, and of no use to {other}");
            return Err(Error::refused(cause, Blame::Inputs));
        }
        Ok((state, self.history.epochs_learnt))
    }

    /// Its agent as it is, or as it would be without experience, to solve other `problems`.
    pub(crate) fn contestant(
        &self,
        problems: Arc<[Problem]>,
        is_trained: bool,
    ) -> Result<Contestant, Error> {
        let state = if is_trained {
            (self.state(), self.history.epochs_learnt)
        } else {
            (AgentState::Blank, 0)
        };
        Contestant::solving(&self.components, self.config().clone(), problems, state)
    }

    /// The starts of those `problems` that this run trains on, or a run that it started from did.
    pub(crate) fn trained_among(&self, problems: &[Problem]) -> HashSet<Position> {
        let own: HashSet<_> = self.problems(Set::Train).iter().map(|it| it.position).collect();
        let state = self.state();
        let was_trained = |start| {
            own.contains(&start) || state.experience().is_some_and(|it| it.was_trained_on(start))
        };
        let starts = problems.iter().map(|problem| problem.position);
        starts.filter(|&start| self.rules().equivalents(start).any(was_trained)).collect()
    }

    /// The boards that it or its ancestors learn on. The policy's curriculum begins on small ones.
    pub(super) fn boards(&self) -> BTreeSet<Size> {
        let mut boards = self.history.inherited_boards.clone();
        boards.insert(self.rules().size);
        if self.contestant.agent.describe().uses_network {
            let largest = self.config().settings.largest_board(self.rules());
            boards.extend((Size::MIN.get()..=largest.get()).map(Size::known));
        }
        boards
    }

    /// Those of `problems` that its training is free to learn from.
    pub(crate) fn open_among<'a>(&self, problems: &'a [Problem]) -> Vec<&'a Problem> {
        let (boards, held_out) = (self.boards(), &self.contestant.task.held_out);
        let is_open =
            |start: Position| boards.contains(&start.size()) && !held_out.contains(&start);
        problems.iter().filter(|problem| is_open(problem.position)).collect()
    }

    /// How many test problems an older release had let training explore by the end of `epoch`.
    pub(crate) fn count_seen_tests(&self, epoch: u32) -> usize {
        self.test.iter().filter(|problem| self.history.has_seen(problem.position, epoch)).count()
    }

    fn learn(&mut self, stop: Stop) -> Result<(), Error> {
        let (Contestant { task, agent, .. }, history) = (&mut self.contestant, &mut self.history);
        let (epoch, saved) = (history.current.epoch, history.current.learning_generated);
        let mut env =
            task.env(epoch, saved.saturating_add(std::mem::take(&mut self.unsaved)), stop);
        let progress = agent.learn(&mut env)?;
        let spent = env.spent();
        let share = |own: f64| task.epoch_cost.map_or(own, |cost| spent as f64 / cost as f64);
        match progress {
            agents::Progress::Interrupted => return Ok(()),
            agents::Progress::Unsaved(own) => {
                (history.share, self.unsaved) = (share(own), spent - saved);
            }
            agents::Progress::Saved(own) => {
                (history.share, history.current.learning_generated) = (share(own), spent);
            }
            agents::Progress::Complete => {
                (history.share, history.current.learning_generated) = (0.0, spent);
                history.epochs_learnt = epoch;
            }
        }
        Ok(())
    }

    fn measure(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let EpochSummary { epoch, set, tally, .. } = self.history.current;
        let waiting = &self.problems(set)[tally.problems as usize..];
        let (attempts, failure) = self.contestant.attempt(waiting, stop);
        failure.map_or(Ok(()), Err)?;
        if stop() {
            return Ok(());
        }
        for attempt in &attempts {
            self.history.current.tally.add(attempt);
            let is_held_out = |turn: &Turn| self.contestant.task.held_out.contains(&turn.position);
            if set == Set::Train && !attempt.solution.turns.iter().any(is_held_out) {
                self.contestant.agent.note_measured(&attempt.solution);
            }
        }
        logs.append(RESULTS, attempts.iter().map(|attempt| ResultRow::new(epoch, set, attempt)))
    }

    fn finish_row(&mut self, logs: &mut Logs) -> Result<(), Error> {
        let state = self.contestant.agent.save();
        let table_size = state.experience().map_or(0, Experience::table_size);
        let row = self.history.finish_row(table_size as u64, !self.test.is_empty());
        logs.append(EPOCHS, [row.row()])
    }

    fn share_of_epoch(&self) -> f64 {
        // Learning takes most of the time, as it spends whole budgets.
        const LEARNING: f64 = 0.9;
        let History { current, share, .. } = self.history;
        if self.history.is_learning() {
            return LEARNING * share.clamp(0.0, 1.0);
        }
        let train = self.problems(Set::Train).len();
        let before = if current.set == Set::Test { train } else { 0 };
        let measured = before + current.tally.problems as usize;
        LEARNING + (1.0 - LEARNING) * measured as f64 / (train + self.test.len()) as f64
    }
}

impl Job for TrainingJob {
    fn profile() -> &'static Profile {
        &PROFILE
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        let sets = [Set::Train, Set::Test].map(|set| self.problems(set));
        super::stored::write(self.rules(), sets, &self.history, &self.state(), bytes);
    }

    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        if self.config().tablebase {
            let refused = |cause| Error::refused(cause, Blame::Inputs);
            let advance = Tablebase::advance(self.rules()).map_err(refused)?;
            self.tablebase_share = advance.continue_value();
            if self.tablebase_share.is_some() {
                return Ok(());
            }
        }
        let started = Instant::now();
        if self.history.is_learning() { self.learn(stop) } else { self.measure(logs, stop) }?;
        let row = &mut self.history.current;
        row.time_us = row.time_us.saturating_add(started.elapsed().as_micros() as u64);
        let EpochSummary { set, tally, .. } = *row;
        if tally.problems as usize == self.problems(set).len() {
            self.finish_row(logs)?;
        }
        Ok(())
    }

    fn describe(&self) -> Description {
        let Contestant { config, task, agent } = &self.contestant;
        let agents::Description { revisions, unused, caveat, .. } = agent.describe();
        let revisions = revisions.into_iter().map(|(name, number)| Revision::new(name, number));
        let identify = |it: Revision| ("revision", format!("{} {}", it.algorithm, it.number));
        let copy = |name, flag: Option<_>, problems: &Arc<[Problem]>| {
            let is_default = flag.is_none() && **problems == Problem::benchmark();
            let problems = Arc::clone(problems);
            let text = Box::new(move || ProblemFile::from(problems.to_vec()).to_string());
            InputCopy { name, flag, is_default, text }
        };
        let test = (!self.test.is_empty()).then(|| copy("test.txt", Some("--test"), &self.test));
        let is_starved = Position::all(self.rules().size).nth(20 * task.held_out.len()).is_none();
        let starved = is_starved.then_some(
            "its test problems cover much of the game, and training never tries a move in them; \
             it will learn badly or not at all unless there are fewer",
        );
        let caveats = self.caveats.iter().map(String::as_str).chain(caveat).chain(starved);
        let caveats: Vec<_> = caveats.collect();
        Description {
            settings: config.settings_table(),
            defaults: AgentConfig::unstated_defaults(),
            unused,
            revisions: revisions.chain(self.components.heuristic_revision(config)).collect(),
            inputs: [copy("train.txt", None, &task.problems)].into_iter().chain(test).collect(),
            extra_identity: self.components.own_revisions(config).map(identify).collect(),
            caveat: (!caveats.is_empty()).then(|| caveats.join("\n")),
        }
    }

    fn progress(&self) -> Progress {
        let status = self.curve().last().map(|EpochSummary { set, tally, .. }| {
            let (solved, problems, mean) = (tally.solved, tally.problems, tally.mean_generated());
            format!("{set}: {solved} of {problems} mated, {mean:.1} positions each")
        });
        let waiting = self.tablebase_share.map(|share| tablebase_status(self.rules(), share));
        Progress {
            completed: self.history.current.epoch.checked_sub(1),
            fraction: self.share_of_epoch(),
            cost: self.history.cost(),
            status: waiting.or(status).unwrap_or_default(),
            ending: self.history.is_spent().then_some(Ending::Spent),
        }
    }
}

/// What a progress display says while a tablebase is worked out.
pub(crate) fn tablebase_status(rules: Rules, share: f64) -> String {
    format!("working out the shortest mates on {}: {:.0}%", rules.size, 100.0 * share)
}
