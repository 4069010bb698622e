//! What agents hold from one slice of learning to the next, and what a checkpoint keeps of them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::policy::{Practice, ReplayMemory};
use crate::endgame::rules::Key;
use crate::endgame::search::experience::{Entry, Role, Table};
use crate::endgame::{Error, Experience, Position, Problem, Rules, Solution};

#[derive(Debug, Clone, Default)]
#[expect(clippy::large_enum_variant, reason = "a run has one, and seldom moves it")]
pub(crate) enum AgentState<'a> {
    /// Any agent can start from this.
    #[default]
    Blank,
    /// Of a built-in agent.
    Learnt(Cow<'a, Learnt>),
    /// Of a user's own agent.
    Bytes(Cow<'a, [u8]>),
    /// Of an outside solver.
    Json(Cow<'a, RawValue>),
}

impl AgentState<'_> {
    pub(crate) fn into_owned(self) -> AgentState<'static> {
        match self {
            Self::Blank => AgentState::Blank,
            Self::Learnt(learnt) => AgentState::Learnt(Cow::Owned(learnt.into_owned())),
            Self::Bytes(bytes) => AgentState::Bytes(bytes.into_owned().into()),
            Self::Json(json) => AgentState::Json(Cow::Owned(json.into_owned())),
        }
    }

    pub(crate) fn borrowed(&self) -> AgentState<'_> {
        match self {
            Self::Blank => AgentState::Blank,
            Self::Learnt(learnt) => AgentState::Learnt(Cow::Borrowed(learnt)),
            Self::Bytes(bytes) => AgentState::Bytes(Cow::Borrowed(bytes)),
            Self::Json(json) => AgentState::Json(Cow::Borrowed(json)),
        }
    }

    pub(crate) fn learnt(&self) -> Option<&Learnt> {
        if let Self::Learnt(learnt) = self { Some(learnt) } else { None }
    }

    pub(crate) fn experience(&self) -> Option<&Experience> {
        self.learnt().map(|learnt| &learnt.experience)
    }

    pub(crate) fn is_blank(&self) -> bool {
        let is_empty = |it: &Experience| it.table_size() + it.trained_weights() == 0;
        matches!(self, Self::Blank) || self.experience().is_some_and(is_empty)
    }

    /// What a built-in agent can go on from. The state of another kind of agent is of no use to it.
    pub(crate) fn into_learnt(self, rules: Rules) -> Learnt {
        match self {
            Self::Learnt(learnt) => learnt.into_owned(),
            _ => Learnt::new(Experience::new(rules)),
        }
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    pub(crate) fn json(&self) -> Option<&RawValue> {
        if let Self::Json(json) = self { Some(json) } else { None }
    }
}

/// The state of a built-in agent.
#[derive(Debug, Clone)]
pub(crate) struct Learnt {
    pub experience: Experience,
    pub cursor: Cursor,
    /// Since the last epoch ended.
    pub measured: Vec<MeasuredMate>,
    /// Once the policy has begun to practise.
    pub practice: Option<Practice>,
    /// The samples that the policy has practised in this epoch.
    pub practised: u32,
    /// The moves that it has paid for under `--replay`.
    pub memory: ReplayMemory,
}

impl Learnt {
    pub(crate) fn new(experience: Experience) -> Self {
        let (cursor, measured, memory) = Default::default();
        Self { experience, cursor, measured, practice: None, practised: 0, memory }
    }

    /// What a new training under `rules` can start from.
    pub(crate) fn carried_to(self, rules: Rules) -> Result<Self, Error> {
        Ok(Self { memory: self.memory, ..Self::new(self.experience.for_rules(rules)?) })
    }

    /// Adds the mates, bounds and moves of `other`, which has the same rules. The model stays its own.
    pub(crate) fn merge(&mut self, other: &Self, table_limit: usize) {
        let table = self.experience.parts_mut().0;
        table.learn_all(other.experience.table().sorted().into_iter());
        table.consolidate();
        table.keep_within(table_limit);
        self.memory.merge(&other.memory);
        self.memory.keep_within(table_limit);
    }

    /// Puts the measured mates into the table as trained lines, and returns what they had cost.
    pub(crate) fn keep_measured_mates(&mut self) -> u64 {
        let table = self.experience.parts_mut().0;
        for MeasuredMate { line, .. } in &self.measured {
            table.learn_all(Entry::along(line).chain([(line[0], Entry::START)]));
        }
        self.measured.drain(..).map(|mate| u64::from(mate.generated)).sum()
    }

    /// The starts of those `problems` in which it knows what a move leads to.
    pub(crate) fn known_among(&self, problems: &[Problem]) -> impl Iterator<Item = Position> {
        let starts = problems.iter().map(|problem| problem.position);
        starts.filter(|&start| self.experience.get(start).is_some() || self.memory.contains(start))
    }
}

/// A round searches every problem once, and is an epoch unless `--epoch-cost` says otherwise. With
/// the seed, this is the whole state of the rounds' random numbers.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Cursor {
    pub rounds: u32,
    /// The problems searched in the round after those.
    pub searched: u32,
}

/// A mate that was reported for a training problem, and that the table must not fall behind.
///
/// A problem may be mated when it is measured, with the model's help, while training's own search
/// finds a longer mate or none. The next epoch therefore ends by keeping any such mate that it has
/// not matched.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct MeasuredMate {
    /// The start, the position after each reply, and last the mate.
    pub line: Vec<Key>,
    /// What it cost to find.
    pub generated: u32,
}

impl MeasuredMate {
    /// The mate of `solution`, unless `table` will always have one as short.
    pub(super) fn beyond(table: &Table, solution: &Solution) -> Option<Self> {
        let mate = Self { line: solution.line(), generated: solution.generated };
        let start = table.get(*mate.line.first()?);
        let is_kept = start.is_some_and(|start| start.role == Role::Start);
        (!is_kept || mate.improves(table)).then_some(mate)
    }

    pub(super) fn improves(&self, table: &Table) -> bool {
        let moves = self.line.len() - 1;
        table.get(self.line[0]).is_none_or(|start| moves < usize::from(start.mate_in))
    }

    /// The start of a stored line, unless it is illegal or the line is too long for the table.
    pub(crate) fn start(&self, rules: Rules) -> Option<Position> {
        let first = self.line.first().filter(|_| self.line.len() < usize::from(Entry::NO_MATE))?;
        Position::from_key(rules.size, *first)
    }
}
