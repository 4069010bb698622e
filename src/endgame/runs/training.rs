//! Training as the loop drives it: each epoch learns, and then measures each set of problems.

use std::sync::Arc;
use std::time::Instant;

use super::player::Player;
use super::rows::{EPOCHS, EpochSummary, METRICS, RESULTS, ResultRow, Set};
use super::saved::{History, save_sets};
use crate::endgame::agents::{Snapshot, Status};
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Rules, Tablebase};
use crate::endgame::search::{Table, Turn};
use crate::harness::run::{Best, Ending, Job, Logs, Progress};
use crate::harness::sheet::guard;
use crate::harness::solver::{Program, Stop};
use crate::harness::{Blame, Error};

pub(crate) struct Training {
    player: Player,
    test: Arc<[Problem]>,
    pub history: History,
    /// What this epoch has generated for work that the agent cannot save yet.
    unsaved: u64,
    /// How far the tablebase has come, while training waits for it.
    tablebase_share: Option<f64>,
    unkept: Option<Unkept>,
}

/// The agent of the best epoch, until a checkpoint has it.
enum Unkept {
    /// It has not changed since.
    Present,
    Past(Snapshot),
}

impl Training {
    pub(super) fn new(player: Player, test: Arc<[Problem]>, mut history: History) -> Self {
        // A run of an older release has no best yet, and its earlier agents are gone.
        let is_best = history.best.is_none() && history.is_between_epochs() && history.claim_best();
        let unkept = is_best.then_some(Unkept::Present);
        Self { player, test, history, unsaved: 0, tablebase_share: None, unkept }
    }

    fn problems(&self, set: Set) -> &[Problem] {
        match set {
            Set::Train => &self.player.task.problems,
            Set::Test => &self.test,
        }
    }

    fn learn(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let history = &mut self.history;
        let saved = history.current.learning_generated;
        let (status, spent, metrics) =
            self.player.learn(saved.saturating_add(std::mem::take(&mut self.unsaved)), stop)?;
        let share = |own: f64| {
            self.player.task.settings.epoch_cost.map_or(own, |cost| spent as f64 / cost as f64)
        };
        match status {
            Status::Unsaved(own) => (history.share, self.unsaved) = (share(own), spent - saved),
            Status::Paused(own) => {
                (history.share, history.current.learning_generated) = (share(own), spent);
                history.metrics.merge(metrics);
            }
            Status::Complete | Status::Spent => {
                (history.share, history.current.learning_generated) = (0.0, spent);
                (history.epochs_learnt, history.is_spent) =
                    (history.current.epoch, status == Status::Spent);
                history.metrics.merge(metrics);
                let (epoch, metrics) =
                    (history.epochs_learnt, std::mem::take(&mut history.metrics));
                logs.append(
                    METRICS,
                    metrics.means().map(|(name, mean)| (epoch, guard(name), mean)),
                )?;
            }
            Status::Interrupted | Status::Failed(_) => {}
        }
        Ok(())
    }

    fn measure(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let EpochSummary { epoch, set, tally, .. } = self.history.current;
        let waiting = &self.problems(set)[tally.problems as usize..];
        let (attempts, failure) = self.player.attempt(waiting, stop);
        failure.map_or(Ok(()), Err)?;
        if stop() {
            return Ok(());
        }
        let Player { task, agent, .. } = &mut self.player;
        for attempt in &attempts {
            self.history.current.tally.add(attempt);
            let is_held_out = |turn: &Turn| task.held_out.contains(&turn.position);
            if set == Set::Train && !attempt.solution.turns.iter().any(is_held_out) {
                agent.note_measured(task, &attempt.solution);
            }
        }
        logs.append(RESULTS, attempts.iter().map(|attempt| ResultRow::new(epoch, set, attempt)))
    }

    fn save_with(&self, agent: &[u8], state: &mut Vec<u8>) {
        save_sets([Set::Train, Set::Test].map(|set| self.problems(set)), state);
        state.extend(agent);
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

impl Job for Training {
    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        if self.player.task.settings.tablebase {
            let refused = |cause| Error::refused(cause, Blame::Inputs);
            let advance = Tablebase::advance(self.player.rules()).map_err(refused)?;
            self.tablebase_share = advance.continue_value();
            if self.tablebase_share.is_some() {
                return Ok(());
            }
        }
        if matches!(self.unkept, Some(Unkept::Present)) {
            self.unkept = Some(Unkept::Past(self.player.snapshot()));
        }
        let started = Instant::now();
        if self.history.is_learning() { self.learn(logs, stop) } else { self.measure(logs, stop) }?;
        let row = &mut self.history.current;
        row.time_us = row.time_us.saturating_add(started.elapsed().as_micros() as u64);
        let EpochSummary { set, tally, .. } = *row;
        if tally.problems as usize == self.problems(set).len() {
            let table_size = self.player.agent.table().map_or(0, Table::len);
            let row = self.history.finish_row(table_size as u64, !self.test.is_empty());
            logs.append(EPOCHS, [row.row()])?;
            if self.history.is_learning() && self.history.claim_best() {
                self.unkept = Some(Unkept::Present);
            }
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        let history = &self.history;
        Progress {
            completed: history.current.epoch.checked_sub(1),
            best: history.best.map(|best| best.epoch),
            fraction: self.share_of_epoch(),
            cost: history.cost(),
            ending: (history.is_spent && history.is_learning() && history.share == 0.0)
                .then_some(Ending::Spent),
            ..Progress::default()
        }
    }

    fn status(&self) -> String {
        if let Some(share) = self.tablebase_share {
            return tablebase_status(self.player.rules(), share);
        }
        let Some(EpochSummary { set, tally, .. }) = self.history.curve.last() else {
            return String::new();
        };
        let (solved, problems, mean) = (tally.solved, tally.problems, tally.mean_generated());
        format!("{set}: {solved} of {problems} mated, {mean:.1} positions each")
    }

    fn save(&self, state: &mut Vec<u8>) {
        self.save_with(&self.player.save(), state);
    }

    fn take_best(&mut self) -> Option<Best> {
        let Unkept::Past(snapshot) = self.unkept.take()? else { return Some(Best::Present) };
        let epoch = self.history.best?.epoch;
        let (history, mut state) = (self.history.after(epoch), Vec::new());
        self.save_with(&snapshot(), &mut state);
        let progress = Progress {
            completed: Some(epoch),
            best: Some(epoch),
            cost: history.cost(),
            ..Progress::default()
        };
        Some(Best::Past { progress, history: serde_json::json!(history), state })
    }

    fn history(&self) -> serde_json::Value {
        serde_json::to_value(&self.history).expect("a history is plain data")
    }

    fn solver(&self) -> Option<&Program> {
        self.player.task.solver.as_ref()
    }
}

/// What a progress display says while a tablebase is worked out.
pub(crate) fn tablebase_status(rules: Rules, share: f64) -> String {
    format!("working out the shortest mates on {}: {:.0}%", rules.size, 100.0 * share)
}
