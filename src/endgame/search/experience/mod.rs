//! What training leaves behind: a table of positions, and a model that covers all the others.

mod model;
mod stored;
mod table;

pub(crate) use model::{Model, Sample};
pub(crate) use table::{Entry, Role, Table};

use super::heuristics::{Heuristic, signature};
use super::network::Network;
use crate::endgame::rules::Placement;
use crate::endgame::{Error, Move, Position, Rules};

/// Everything that training has learnt about one game.
///
/// It can be saved and loaded with any `serde` format.
#[derive(Debug, Clone, PartialEq)]
pub struct Experience {
    rules: Rules,
    table: Table,
    model: AnyModel,
}

/// The model is of the kind that the last training's strategy uses.
#[derive(Debug, Clone, PartialEq)]
enum AnyModel {
    None,
    /// It was stored on features that this version does not have.
    Outdated,
    Correction(Model),
    Network(Box<TrainedNetwork>),
}

/// The model of the policy strategy. It serves boards of every size.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TrainedNetwork {
    pub network: Network,
    /// The samples that it has learnt from, in all its trainings.
    pub samples: u64,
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
        Self { rules, table: Table::default(), model: AnyModel::None }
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
        self.is_outdated_for(heuristic)
    }

    pub(crate) fn is_outdated_for(&self, heuristic: &dyn Heuristic) -> bool {
        match &self.model {
            AnyModel::Outdated => true,
            AnyModel::Correction(model) => model.heuristic != signature(heuristic),
            AnyModel::None | AnyModel::Network(_) => false,
        }
    }

    /// Whether the table has `position` as a problem of this or an earlier training.
    pub(crate) fn was_trained_on(&self, position: Position) -> bool {
        position.size() == self.rules.size
            && self.table.get(position.key()).is_some_and(|entry| entry.role == Role::Start)
    }

    /// The number of the model's weights that training has adjusted.
    pub(crate) fn trained_weights(&self) -> usize {
        match &self.model {
            AnyModel::Correction(model) => {
                model.visits.iter().filter(|&&visits| visits > 0).count()
            }
            AnyModel::Network(trained) => trained.network.weight_count(),
            AnyModel::None | AnyModel::Outdated => 0,
        }
    }

    pub(crate) fn network(&self) -> Option<&TrainedNetwork> {
        if let AnyModel::Network(trained) = &self.model { Some(trained) } else { None }
    }

    /// This experience for a game of `rules`. On another board that is its network alone.
    ///
    /// # Errors
    /// If the rules differ in more than the board, or it has no network to take there.
    pub fn for_rules(self, rules: Rules) -> Result<Self, Error> {
        self.check_rules(rules)?;
        Ok(if rules == self.rules { self } else { Self { model: self.model, ..Self::new(rules) } })
    }

    /// Fails unless some of it holds in `game`.
    pub(crate) fn check_rules(&self, game: Rules) -> Result<(), Error> {
        let size = if self.network().is_some() { game.size } else { self.rules.size };
        if game == (Rules { size, ..self.rules }) {
            Ok(())
        } else {
            Err(Error::OtherRules { experience: self.rules, game })
        }
    }

    pub(crate) const fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn model_for(&self, heuristic: &dyn Heuristic) -> Option<&Model> {
        match &self.model {
            AnyModel::Correction(model) if model.heuristic == signature(heuristic) => Some(model),
            _ => None,
        }
    }

    /// Starts a model for `heuristic`, unless there is one.
    pub(crate) fn prepare_model(&mut self, heuristic: &dyn Heuristic) {
        if self.model_for(heuristic).is_none() {
            self.model = AnyModel::Correction(Model::new(self.rules, &signature(heuristic)));
        }
    }

    /// Its network, which starts as one of random weights if there is none.
    pub(crate) fn network_mut(&mut self, seed: u64) -> &mut TrainedNetwork {
        if self.network().is_none() {
            let network = Network::random(seed);
            self.model = AnyModel::Network(Box::new(TrainedNetwork { network, samples: 0 }));
        }
        let AnyModel::Network(trained) = &mut self.model else { unreachable!("it was just set") };
        trained
    }

    pub(crate) const fn parts_mut(&mut self) -> (&mut Table, Option<&mut Model>) {
        let model =
            if let AnyModel::Correction(model) = &mut self.model { Some(model) } else { None };
        (&mut self.table, model)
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
