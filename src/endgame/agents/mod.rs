//! Everything that learns the endgame: a search strategy with a table and a corrected heuristic, the
//! policy, an outside solver and a user's own agent. Each is an [`Agent`], and reaches the rules
//! through a counting [`Env`] alone.

mod agent;
pub(crate) mod arrays;
mod env;
mod metrics;
mod outside;
mod policy;
mod registry;
mod table;
mod table_learner;

pub use agent::Agent;
pub(super) use agent::{AnyAgent, Batch, Inherited, Opinion, Played, Snapshot, Source};
pub use env::Env;
pub(super) use env::Status;
pub(crate) use env::Task;
pub(super) use metrics::Metrics;
pub(crate) use outside::SolverState;
pub(super) use registry::AgentKind;
pub(crate) use registry::Registry;
