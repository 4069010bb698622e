//! Search, and the table and the model that guide it. It is counted as the rules define: one position
//! for each white move that is applied.

mod counted;
mod evaluator;
mod graph;
mod heuristics;
mod index;
mod model;
mod results;
mod strategy;
mod table;

pub(super) use counted::Goal;
pub use counted::Search;
pub(super) use evaluator::{Evaluation, Evaluator};
pub use graph::Expansion;
pub(super) use graph::Graph;
pub(crate) use heuristics::Positions;
pub use heuristics::{BoxHeuristic, Heuristic};
pub(super) use model::{Model, Sample, StoredModel, Tuple};
pub use results::{Halt, NodeId, Outcome, Solution, Tried, Turn};
pub use strategy::{SearchSettings, SearchStrategy, Strategy};
pub(super) use table::{Entry, Role, Table};

use super::rules::Key;
