//! A training as checkpoints hold it. Each version of the format has added a part to the last, and
//! users have stored them, so no part ever changes; see `docs/storage.md`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::history::History;
use super::overrides::{AgentConfig, TrainingOverrides};
use super::rows::{EpochSummary, Set};
use crate::endgame::agents::{
    AgentState, Cursor, Learnt, MeasuredMate, Practice, ReplayMemory, StoredPractice,
};
use crate::endgame::rules::Key;
use crate::endgame::{Experience, Game, Learner, Position, Problem, Rules, Size, Step, Strategy};
use crate::harness::run::{Stored, Version, encode};

/// Comes first in version 1. Later versions have the settings in the run's record.
#[derive(Deserialize)]
struct SettingsV1 {
    strategy: Strategy,
    budget: u32,
    weight: f64,
    beam_width: u32,
    learner: Learner,
    seed: u64,
    table_limit: u32,
}

#[derive(Serialize, Deserialize)]
struct PartV1<'a> {
    /// The name and the position of each problem.
    train: Vec<(Cow<'a, str>, Key)>,
    test: Vec<(Cow<'a, str>, Key)>,
    cursor: Cursor,
    curve: Cow<'a, [EpochSummary]>,
    current: EpochSummary,
    /// Just the rules, unless the agent is built in.
    experience: Cow<'a, Experience>,
}

#[derive(Default, Serialize, Deserialize)]
struct PartV2<'a> {
    practice: Option<StoredPractice>,
    measured: Cow<'a, [MeasuredMate]>,
    /// Of an agent that is not built in: its epochs, and its state if that is JSON.
    foreign: Option<(u32, Option<Cow<'a, str>>)>,
}

#[derive(Default, Serialize, Deserialize)]
struct PartV3<'a> {
    epochs_learnt: u32,
    share: f64,
    practised: u32,
    memory: Cow<'a, ReplayMemory>,
    seen: Cow<'a, BTreeMap<Key, u32>>,
    bytes: Option<Cow<'a, [u8]>>,
}

#[derive(Default, Serialize, Deserialize)]
struct PartV4 {
    /// Of the row in the making.
    quality: f64,
    effort: u64,
    inherited_boards: Vec<u8>,
}

pub(super) fn write<'a>(
    rules: Rules,
    sets: [&'a [Problem]; 2],
    history: &History,
    state: &AgentState,
    bytes: &mut Vec<u8>,
) {
    let problem = |it: &'a Problem| (Cow::Borrowed(it.name.as_str()), it.position.key());
    let [train, test] = sets.map(|set| set.iter().map(problem).collect());
    let blank = Learnt::new(Experience::new(rules));
    let learnt = state.learnt().unwrap_or(&blank);
    let json = if let AgentState::Json(json) = state { Some(json.get().into()) } else { None };
    let first = PartV1 {
        train,
        test,
        cursor: learnt.cursor,
        curve: Cow::Borrowed(&history.curve),
        current: history.current,
        experience: Cow::Borrowed(&learnt.experience),
    };
    let second = PartV2 {
        practice: learnt.practice.as_ref().map(Into::into),
        measured: Cow::Borrowed(&learnt.measured),
        foreign: state.learnt().is_none().then_some((history.epochs_learnt, json)),
    };
    let third = PartV3 {
        epochs_learnt: history.epochs_learnt,
        share: history.share,
        practised: learnt.practised,
        memory: Cow::Borrowed(&learnt.memory),
        seen: Cow::Borrowed(&history.seen),
        bytes: if let AgentState::Bytes(bytes) = state { Some(Cow::Borrowed(bytes)) } else { None },
    };
    let fourth = PartV4 {
        quality: history.current.tally.quality,
        effort: history.current.tally.effort,
        inherited_boards: history.inherited_boards.iter().map(|size| size.get()).collect(),
    };
    encode(&(first, second, third, fourth), bytes);
}

/// A stored training, checked so that none of its values can cause a panic.
pub(super) struct Snapshot {
    pub config: AgentConfig,
    pub train: Arc<[Problem]>,
    pub test: Arc<[Problem]>,
    pub history: History,
    pub state: AgentState<'static>,
}

impl Snapshot {
    pub(super) fn read(stored: &Stored) -> Result<Self, String> {
        let defaults = AgentConfig::new(stored.seed());
        let recorded = || stored.settings::<TrainingOverrides>().map(|it| it.over(&defaults));
        let mut fourth = PartV4::default();
        let (mut config, first, second, third): (_, PartV1, _, Option<PartV3>) = match stored
            .version
        {
            Version::V1 => {
                let (settings, first): (SettingsV1, _) = stored.state()?;
                (settings.over(defaults), first, PartV2::default(), None)
            }
            Version::V2 => stored.state().and_then(|(a, b)| Ok((recorded()?, a, b, None)))?,
            Version::V3 => stored.state().and_then(|(a, b, c)| Ok((recorded()?, a, b, Some(c))))?,
            Version::V4 => {
                let (first, second, third);
                (first, second, third, fourth) = stored.state()?;
                (recorded()?, first, second, Some(third))
            }
        };
        (config.rules, config.solver) = (first.experience.rules(), stored.solver());
        let (train, test) =
            (problems(config.rules, first.train)?, problems(config.rules, first.test)?);
        let largest = config.settings.largest_board(config.rules);
        let practice =
            second.practice.map(|it| it.restore(largest).ok_or("its practice is impossible"));
        let mut learnt = Learnt {
            cursor: first.cursor,
            measured: second.measured.into_owned(),
            practice: practice.transpose()?,
            ..Learnt::new(first.experience.into_owned())
        };
        let third = third.unwrap_or_else(|| {
            let epochs =
                second.foreign.as_ref().map_or(learnt.cursor.rounds, |&(epochs, _)| epochs);
            PartV3::derive(&config, &learnt, epochs, &first.curve, &test)
        });
        (learnt.practised, learnt.memory) = (third.practised, third.memory.into_owned());
        let boards = fourth.inherited_boards.into_iter().map(|side| Size::new(side.into()));
        let mut history = History {
            curve: first.curve.into_owned(),
            current: first.current,
            epochs_learnt: third.epochs_learnt,
            share: third.share,
            seen: third.seen.into_owned(),
            inherited_boards: boards.collect::<Result<_, _>>().map_err(|it| it.to_string())?,
        };
        (history.current.tally.quality, history.current.tally.effort) =
            (fourth.quality, fourth.effort);

        let EpochSummary { epoch, set, tally, .. } = history.current;
        let is_possible = (tally.problems as usize)
            < if set == Set::Test { &test } else { &train }.len()
            && tally.solved.max(tally.measured).max(tally.optimal) <= tally.problems
            && matches!(epoch.checked_sub(history.epochs_learnt), Some(0 | 1))
            && (learnt.cursor.searched as usize) < train.len()
            && are_mates(config.rules, &learnt.measured);
        if !is_possible {
            return Err("its place in the epoch is impossible".to_owned());
        }
        let state = match (second.foreign, third.bytes) {
            (None, _) => AgentState::Learnt(Cow::Owned(learnt)),
            (_, Some(bytes)) => AgentState::Bytes(bytes),
            (Some((_, Some(json))), _) => AgentState::Json(Cow::Owned(line_of_json(json)?)),
            (Some((_, None)), _) => AgentState::Blank,
        };
        Ok(Self { config, train, test, history, state })
    }
}

impl SettingsV1 {
    fn over(self, mut config: AgentConfig) -> AgentConfig {
        let (all, search) = (&mut config.settings, self.strategy);
        (all.search.strategy, all.search.learner) = (search, self.learner);
        (all.search.budget, all.search.weight) = (self.budget, self.weight);
        all.search.beam_width = self.beam_width;
        (all.seed, all.table_limit) = (self.seed, self.table_limit);
        AgentConfig { strategy: search.to_string(), ..config }
    }
}

impl PartV3<'_> {
    /// What an earlier version implies. It does not say when a test start came into the table, so
    /// that is taken to be the first epoch that had a table.
    fn derive(
        config: &AgentConfig,
        learnt: &Learnt,
        epochs_learnt: u32,
        curve: &[EpochSummary],
        test: &[Problem],
    ) -> Self {
        let of_whole_epochs = u64::from(epochs_learnt) * u64::from(config.settings.practice);
        let samples = learnt.practice.as_ref().map_or(0, Practice::samples);
        let practised = samples.saturating_sub(of_whole_epochs) as u32;
        let has_begun = practised > 0 || learnt.cursor.searched > 0;
        let first = curve.iter().find(|row| row.table_size > 0).map_or(1, |row| row.epoch);
        Self {
            epochs_learnt,
            share: if has_begun { 0.5 } else { 0.0 },
            practised,
            seen: Cow::Owned(learnt.known_among(test).map(|start| (start.key(), first)).collect()),
            ..Self::default()
        }
    }
}

fn problems(rules: Rules, stored: Vec<(Cow<str>, Key)>) -> Result<Arc<[Problem]>, String> {
    let restore = |(name, key)| Some(Problem::new(name, Position::from_key(rules.size, key)?));
    let problems: Option<_> = stored.into_iter().map(restore).collect();
    problems.ok_or_else(|| "it holds an illegal problem".to_owned())
}

/// Whether each line can be played, and mates.
fn are_mates(rules: Rules, mates: &[MeasuredMate]) -> bool {
    let mates_in = |game: &Game, mate: &MeasuredMate| {
        let play = |step, &next: &Key| match step {
            Step::Continues(position) => game.step_to(position, next),
            _ => None,
        };
        let end = |start| mate.line[1..].iter().try_fold(Step::Continues(start), play);
        mate.start(rules).and_then(end) == Some(Step::Mate)
    };
    mates.is_empty()
        || Game::new(rules).is_ok_and(|game| mates.iter().all(|it| mates_in(&game, it)))
}

fn line_of_json(json: Cow<str>) -> Result<Box<RawValue>, String> {
    let state = RawValue::from_string(json.into_owned()).ok().filter(|it| !it.get().contains('\n'));
    state.ok_or_else(|| "its solver's state is no line of JSON".to_owned())
}
