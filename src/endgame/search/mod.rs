//! Search, and the experience that guides it. It is counted as the rules define: one position for
//! each white move that is applied.

mod env;
mod evaluator;
pub(super) mod experience;
mod graph;
pub(super) mod heuristics;
mod index;
mod interface;
pub(super) mod network;
mod node;
mod results;
mod settings;
mod solver;
mod strategies;
mod strategy;
mod tuple;

pub use env::Env;
pub(super) use env::{Arena, Stop, Task};
pub(super) use evaluator::{Evaluation, Evaluator};
pub use experience::{Experience, Knowledge};
pub(super) use graph::Graph;
pub use heuristics::{BoxHeuristic, Heuristic};
pub(super) use interface::Goal;
pub use interface::Search;
pub use node::{Expansion, NodeId};
pub use results::{Halt, Outcome, Solution, Tried, Turn};
pub use settings::{Learner, SearchSettings, Strategy};
pub use solver::Solver;
pub use strategy::SearchStrategy;

use super::rules::Key;
