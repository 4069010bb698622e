//! Everything that learns the endgame: the table with its corrected heuristic, the policy, an outside
//! solver and a user's own agent. Each reaches the rules through a counting [`Env`](super::Env) alone.

mod any;
mod built_in;
mod custom;
mod outside;
mod policy;
mod settings;
mod state;
mod table;
mod training;

pub(super) use any::{Absent, AnyAgent, Batch, Description, Played, Progress, Setup};
pub(super) use built_in::built_in;
pub use custom::Agent;
pub(crate) use custom::AgentKind;
pub(super) use outside::{Outside, SolverConfig, serve_caller};
pub(super) use policy::{Practice, ReplayMemory, StoredPractice};
pub use settings::TrainingSettings;
pub(super) use state::{AgentState, Cursor, Learnt, MeasuredMate};
pub use training::Training;
