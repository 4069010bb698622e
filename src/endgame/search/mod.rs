//! Search, and the table and the model that guide it. It is counted as the rules define: one position
//! for each white move that is applied.

mod bucket_queue;
mod evaluator;
mod frontier;
mod graph;
mod heuristics;
mod index;
mod interface;
mod model;
mod node;
mod results;
mod strategy;
mod table;
pub(super) mod tuple;

pub(super) use evaluator::{Evaluation, Evaluator};
pub(super) use graph::Graph;
pub use heuristics::{BoxHeuristic, Heuristic};
pub(super) use interface::Goal;
pub use interface::Search;
pub(super) use model::{Model, Sample, StoredModel};
pub use node::{Expansion, NodeId};
pub use results::{Halt, Outcome, Solution, Tried, Turn};
pub use strategy::{SearchSettings, SearchStrategy, Strategy};
pub(super) use table::{Entry, Role, Table};

use super::rules::Key;
