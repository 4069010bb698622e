//! What training leaves behind: a table of positions, and a model that corrects the heuristic.

mod features;
mod model;
mod stored;
mod table;

pub(super) use model::{Model, Sample};
pub(super) use table::{Entry, Role, Table};

use super::chess::Placement;
use super::heuristics::signature;
use super::{Error, Heuristic, Move, Position, Rules};

/// Everything that training has learnt about one game.
///
/// It can be saved and loaded with any `serde` format.
#[derive(Debug, Clone, PartialEq)]
pub struct Experience {
    rules: Rules,
    table: Table,
    model: Option<Model>,
    /// It was stored with a model on features that this version does not have.
    model_lost: bool,
}

/// What the table knows of one position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Knowledge {
    /// The position.
    pub position: Position,
    /// The white moves in the shortest mate known.
    pub mate_in: Option<u32>,
    /// The first of those moves.
    pub first_move: Option<Move>,
    /// A lower bound on the moves to mate: every shorter line has been tried.
    pub at_least: u32,
    /// Whether it is a trained problem or on the line of one, and so is never dropped.
    pub trained: bool,
}

impl Experience {
    /// No experience yet.
    #[must_use]
    pub fn new(rules: Rules) -> Self {
        Self { rules, table: Table::default(), model: None, model_lost: false }
    }

    /// The rules that it was made under.
    #[must_use]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of positions in the table.
    #[must_use]
    pub fn table_size(&self) -> usize {
        self.table.len()
    }

    /// What the table knows of `position`, if it has met it.
    #[must_use]
    pub fn get(&self, position: Position) -> Option<Knowledge> {
        let entry =
            self.table.get(position.key()).filter(|_| position.size() == self.rules.size)?;
        Some(Knowledge::new(position, entry))
    }

    /// The whole table, by ascending position.
    pub fn iter(&self) -> impl Iterator<Item = Knowledge> {
        let size = self.rules.size;
        let entries = self.table.sorted().into_iter();
        entries.map(move |(key, entry)| Knowledge::new(Position::trusted(size, key), entry))
    }

    /// Whether its model was made for another heuristic, or on features that have since changed.
    /// Searches then use the table alone, and training starts a new model.
    #[must_use]
    pub fn needs_retraining(&self, heuristic: &impl Heuristic) -> bool {
        self.model_lost || (self.model.is_some() && self.model_for(heuristic).is_none())
    }

    /// Whether the table has `position` as a problem of this or an earlier training.
    pub(crate) fn was_trained_on(&self, position: Position) -> bool {
        position.size() == self.rules.size
            && self.table.get(position.key()).is_some_and(|entry| entry.role == Role::Start)
    }

    /// The number of the model's weights that training has adjusted.
    pub(crate) fn trained_weights(&self) -> usize {
        self.model.iter().flat_map(|model| &model.visits).filter(|&&visits| visits > 0).count()
    }

    pub(crate) fn check_rules(&self, game: Rules) -> Result<(), Error> {
        if self.rules == game {
            Ok(())
        } else {
            Err(Error::OtherRules { experience: self.rules, game })
        }
    }

    pub(super) const fn table(&self) -> &Table {
        &self.table
    }

    pub(super) fn model_for(&self, heuristic: &impl Heuristic) -> Option<&Model> {
        self.model.as_ref().filter(|model| model.heuristic == signature(heuristic))
    }

    /// Starts a model for `heuristic`, unless there is one.
    pub(super) fn prepare_model(&mut self, heuristic: &impl Heuristic) {
        if self.model_for(heuristic).is_none() {
            self.model = Some(Model::new(self.rules, &signature(heuristic)));
            self.model_lost = false;
        }
    }

    pub(super) const fn parts_mut(&mut self) -> (&mut Table, Option<&mut Model>) {
        (&mut self.table, self.model.as_mut())
    }
}

impl Knowledge {
    fn new(position: Position, entry: Entry) -> Self {
        let first_move = || position.placement().move_to(Placement::from_key(entry.next));
        Self {
            position,
            mate_in: entry.has_mate().then_some(entry.mate_in.into()),
            first_move: entry.has_mate().then(first_move),
            at_least: entry.at_least.into(),
            trained: entry.role != Role::Evictable,
        }
    }
}
