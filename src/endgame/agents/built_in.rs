//! Which of the two built-in agents trains a strategy.

use super::any::{AnyAgent, Setup};
use super::policy::PolicyAgent;
use super::state::Learnt;
use super::table::TableAgent;
use crate::Params;
use crate::endgame::search::{Evaluator, Task};
use crate::endgame::{Error, Problem, Strategy};

/// A user's strategy is tried on so many problems, to see whether it hands on to the policy.
const PROBED_PROBLEMS: usize = 8;

/// The policy's agent for a strategy that goes by the network, and the table's for any other.
pub(crate) fn built_in<'a>(
    task: &Task,
    setup: Setup<'a>,
    params: &Params,
    learnt: Learnt,
) -> Result<Box<dyn AnyAgent + 'a>, Error> {
    let search = setup.settings.search;
    let uses_network = setup.strategy.map_or(search.strategy == Strategy::Policy, |own| {
        let evaluator = Evaluator::plain(setup.heuristic);
        let asks = |it: &Problem| task.arena.asks_for_network(own, &search, evaluator, it.position);
        task.problems.iter().take(PROBED_PROBLEMS).any(asks)
    });
    Ok(if uses_network {
        Box::new(PolicyAgent::new(task, setup, params, learnt)?)
    } else {
        Box::new(TableAgent::new(setup, params, learnt)?)
    })
}
