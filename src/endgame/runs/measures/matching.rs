//! Finding one side's problems among another's.

use std::collections::HashMap;

use super::arm_results::ArmResults;
use crate::harness::Error;
use crate::input::quoted;

/// For each of the `wanted` problems of `first`, its index in `other` if it is there. Problems
/// match by position, and by name only where one of them has no position.
pub(super) fn locate(
    first: &ArmResults,
    wanted: &[usize],
    other: &ArmResults,
) -> Result<Vec<Option<usize>>, Error> {
    let problems = &other.results.problems;
    let by_position: HashMap<_, _> = (problems.iter().enumerate().rev())
        .filter_map(|(index, problem)| Some((problem.position?, index)))
        .collect();
    let by_name = if first.has_positions() && other.has_positions() {
        HashMap::new()
    } else {
        names(first)?;
        names(other)?
    };
    let locate = |&index: &usize| {
        let problem = &first.results.problems[index];
        let placed = problem.position.and_then(|position| by_position.get(&position));
        let named = by_name
            .get(&*problem.name)
            .filter(|&&index| problem.position.is_none() || problems[index].position.is_none());
        placed.or(named).copied()
    };
    Ok(wanted.iter().map(locate).collect())
}

fn names(side: &ArmResults) -> Result<HashMap<&str, usize>, Error> {
    let mut names = HashMap::new();
    for (index, problem) in side.results.problems.iter().enumerate() {
        if names.insert(&*problem.name, index).is_some() {
            let cause = format!("two problems are called {}", quoted(&problem.name));
            let message = format!("{cause}; keep the position column in every CSV, or rename one");
            return Err(Error::unfit(side.arm.label.as_ref(), message));
        }
    }
    Ok(names)
}

impl ArmResults {
    pub(super) fn has_positions(&self) -> bool {
        self.results.problems.iter().all(|problem| problem.position.is_some())
    }
}
