//! An agent at its task.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::rows::Attempt;
use super::saved::SavedTraining;
use crate::endgame;
use crate::endgame::agents::{
    AgentKind, AnyAgent, Batch, Inherited, Metrics, Played, Registry, Snapshot, Source, Status,
    Task,
};
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Position, Rules, Size, Tablebase};
use crate::endgame::search::{Halt, Role, Solution};
use crate::endgame::settings::Settings;
use crate::harness::Error;
use crate::harness::solver::{SolverSettings, Stop};

/// An agent with its settings and what it has learnt. [`Lab::open`](crate::Lab::open) gives that of
/// a run.
pub struct Player {
    pub(crate) task: Task,
    pub(crate) agent: Box<dyn AnyAgent>,
    kind: AgentKind,
    /// Of an agent that cannot pause: its state after its last epoch.
    settled: Vec<u8>,
}

impl Player {
    /// The rules that it was trained under.
    #[must_use]
    pub const fn rules(&self) -> Rules {
        self.task.rules
    }

    /// Searches from `start` until it finds a mate or reaches its budget. On another board than its
    /// own it has the help of a network, but not of a table.
    ///
    /// # Errors
    /// If its defender does not play on the board of `start`.
    #[expect(
        clippy::missing_panics_doc,
        reason = "only a solver can fail, and `Lab::open` starts none"
    )]
    pub fn solve(&self, start: Position) -> Result<Solution, endgame::Error> {
        self.task.prepare(start.size())?;
        let problem = [Problem::new("", start)];
        let mut batch = self.agent.solve_batch(&self.task, &problem, &|| false);
        Ok(batch.played.pop().expect("nothing stops it").solution)
    }
}

impl Player {
    /// One that has learnt nothing, on `problems` of any boards. A solver's command must be among
    /// the `given` settings, and runs in the `folder` that goes with them.
    pub(crate) fn new(
        registry: &Registry,
        settings: Settings,
        given: &toml::Table,
        folder: &Path,
        size: Size,
        problems: Arc<[Problem]>,
    ) -> Result<Self, Error> {
        settings.check()?;
        let (kind, heuristic) = registry.choose(&settings)?;
        let solver = settings.solver.program(kind.program.as_ref(), given, folder)?;
        if solver.is_some() {
            SolverSettings::check(&registry.algorithms(&settings)?.unused, given)?;
        }
        let agent = kind.make(&settings, &[])?;
        let mut task = Task::new(settings, size, problems)?;
        (task.heuristic, task.solver) = (heuristic, solver);
        Ok(Self { task, agent, kind, settled: Vec::new() })
    }

    /// One that solves `problems` with what `run` has learnt, and the `given` settings over its own.
    pub(crate) fn trained(
        registry: &Registry,
        run: &SavedTraining,
        given: &toml::Table,
        problems: Arc<[Problem]>,
    ) -> Result<Self, Error> {
        let settings = Settings::over(Some(&run.run.record.spec.settings), given)?;
        let sizes = problems.iter().map(|problem| problem.position.size()).collect_vec();
        let size = match sizes.first() {
            Some(&first) if !sizes.contains(&run.rules.size) => first,
            _ => run.rules.size,
        };
        let mut player = Self::new(registry, settings, given, Path::new(""), size, problems)?;
        (player.task.seed, player.task.epochs) =
            (run.run.record.spec.seed, run.history.epochs_learnt);
        player.inherit(&run.source())?;
        Ok(player)
    }

    /// The name of its agent, which goes with its [state](Self::save).
    pub(super) const fn agent_name(&self) -> &'static str {
        self.kind.agent
    }

    pub(crate) fn save(&self) -> Vec<u8> {
        if self.kind.pauses { self.agent.save() } else { self.settled.clone() }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        if self.kind.pauses {
            return self.agent.snapshot();
        }
        let settled = self.settled.clone();
        Box::new(|| settled)
    }

    pub(super) fn load(&mut self, state: &[u8]) -> Result<(), Error> {
        self.agent = self.kind.make(&self.task.settings, state)?;
        if !self.kind.pauses {
            self.settled = state.to_vec();
        }
        Ok(())
    }

    pub(crate) fn inherit(&mut self, source: &Source) -> Result<Inherited, Error> {
        if source.rules != self.task.rules_on(source.rules.size) {
            return Err(source.misfit(self.task.rules));
        }
        let inherited = self.agent.inherit(source, &self.task)?;
        if !self.kind.pauses {
            self.settled = source.state.to_vec();
        }
        Ok(inherited)
    }

    /// Learns for a part of the next epoch, which has `spent` so many positions. Returns how far
    /// that has come, what it has spent then, and what it has logged in this part.
    pub(crate) fn learn(
        &mut self,
        spent: u64,
        stop: Stop,
    ) -> Result<(Status, u64, Metrics), Error> {
        let mut env = self.task.env(spent, stop);
        if !self.kind.pauses {
            env.limit_by_default();
        }
        let status = match self.agent.learn(&mut env) {
            Err(illegal @ Halt::IllegalMove { .. }) => {
                Status::Failed(format!("the agent {} has failed: {illegal}", self.kind.agent))
            }
            Err(Halt::Interrupted) => Status::Interrupted,
            // It may have taken an interruption for the end of its epoch.
            _ if !self.kind.pauses && stop() => Status::Interrupted,
            _ => env.status.clone(),
        };
        let (spent, metrics) = (env.spent(), env.metrics);
        if let Status::Failed(cause) = status {
            return Err(Error::Solver(cause));
        }
        metrics.check().map_err(|cause| Error::Solver(format!("the agent {cause}")))?;
        if matches!(status, Status::Complete | Status::Spent) {
            self.task.epochs = self.task.epochs.saturating_add(1);
        }
        if !self.kind.pauses {
            // Going on from the saved bytes makes an undisturbed run equal a resumed one.
            let state = if status == Status::Complete { self.agent.save() } else { self.save() };
            self.load(&state)?;
        }
        Ok((status, spent, metrics))
    }

    /// What its results on a board are measured against. That of a large board counts only if it
    /// was asked for, whatever other runs of a study have worked out.
    pub(super) fn tablebase(&self, size: Size) -> Option<Arc<Tablebase>> {
        let rules = self.task.rules_on(size);
        if self.task.settings.tablebase {
            Tablebase::at_hand(rules)
        } else {
            Tablebase::shared(rules)
        }
    }

    /// Attempts the first few of `problems`. If `stop` or a failure cuts that short, it still gives
    /// the attempts that an outside solver has finished.
    pub(crate) fn attempt(
        &self,
        problems: &[Problem],
        stop: Stop,
    ) -> (Vec<Attempt>, Option<Error>) {
        let Settings { agent, search, solver, .. } = &self.task.settings;
        let Batch { played, failure, player } = self.agent.solve_batch(&self.task, problems, stop);
        let sizes = played.iter().map(|played| played.problem.position.size()).unique();
        let tablebases: Vec<_> = sizes.filter_map(|size| self.tablebase(size)).collect();
        let player: Arc<str> =
            player.as_ref().or(solver.solver.as_ref()).unwrap_or(&agent.strategy).as_str().into();
        let judge = |Played { problem, solution, time }| Attempt {
            problem: problem.clone(),
            rules: self.task.rules_on(problem.position.size()),
            player: Arc::clone(&player),
            budget: Some(search.budget),
            solution,
            optimal_moves: tablebases.iter().find_map(|exact| exact.mate_in(problem.position)),
            time,
        };
        (played.into_iter().map(judge).collect(), failure)
    }

    /// The starts of those of its problems that `run` trains on, or a run that it started from did.
    pub(crate) fn trained_starts(&self, run: &SavedTraining) -> HashSet<Position> {
        let own: HashSet<_> = run.sets.train.iter().map(|problem| problem.position).collect();
        let was_trained = |start: Position| {
            let table = self.agent.table().filter(|_| start.size() == self.task.rules.size);
            own.contains(&start)
                || table.and_then(|it| it.get(start.key())).is_some_and(|it| it.role == Role::Start)
        };
        let starts = self.task.problems.iter().map(|problem| problem.position);
        starts.filter(|&start| run.rules.equivalents(start).any(was_trained)).collect()
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("settings", &self.task.settings).finish_non_exhaustive()
    }
}
