//! Finding one run's problems among another's.

use std::collections::HashMap;

use super::results::Results;
use crate::harness::Error;
use crate::input::quoted;

/// Results, with what errors call them.
pub(super) type Labelled<'a> = (&'a str, &'a Results);

/// For each of the `wanted` problems of `first`, its index in `other` if it is there. Problems
/// match by position, and by name only where one of them has no position.
pub(super) fn locate(
    first: Labelled,
    wanted: &[usize],
    other: Labelled,
) -> Result<Vec<Option<usize>>, Error> {
    let problems = &other.1.problems;
    let by_position: HashMap<_, _> = (problems.iter().enumerate().rev())
        .filter_map(|(index, problem)| Some((problem.position?, index)))
        .collect();
    let by_name = if first.1.has_positions() && other.1.has_positions() {
        HashMap::new()
    } else {
        names(first)?;
        names(other)?
    };
    let locate = |&index: &usize| {
        let problem = &first.1.problems[index];
        let placed = problem.position.and_then(|position| by_position.get(&position));
        let named = by_name
            .get(&*problem.name)
            .filter(|&&index| problem.position.is_none() || problems[index].position.is_none());
        placed.or(named).copied()
    };
    Ok(wanted.iter().map(locate).collect())
}

/// Adds a list of indices to `shared`, where `places` has one for each problem that they share.
/// A problem without a place leaves them all.
pub(super) fn share(shared: &mut Vec<Vec<usize>>, places: &[Option<usize>]) {
    for indices in &mut *shared {
        let mut places = places.iter();
        indices.retain(|_| places.next().is_some_and(Option::is_some));
    }
    shared.push(places.iter().flatten().copied().collect());
}

/// The indices of the problems, without those that repeat an earlier position.
pub(super) fn distinct((label, results): Labelled) -> Result<Vec<usize>, Error> {
    let (mut seen, mut distinct) = (HashMap::new(), Vec::new());
    for (index, problem) in results.problems.iter().enumerate() {
        let first =
            problem.position.map_or(index, |position| *seen.entry(position).or_insert(index));
        if results.scores[first] != results.scores[index] {
            let cause =
                format!("the position of {} has two different results", quoted(&problem.name));
            let remedy = "give each run a file of its own, or add a column seed";
            return Err(Error::unfit(label.as_ref(), format!("{cause}; {remedy}")));
        }
        distinct.extend((first == index).then_some(index));
    }
    Ok(distinct)
}

fn names((label, results): Labelled<'_>) -> Result<HashMap<&str, usize>, Error> {
    let mut names = HashMap::new();
    for (index, problem) in results.problems.iter().enumerate() {
        if names.insert(&*problem.name, index).is_some() {
            let cause = format!("two problems are called {}", quoted(&problem.name));
            let message = format!("{cause}; keep the position column in every CSV, or rename one");
            return Err(Error::unfit(label.as_ref(), message));
        }
    }
    Ok(names)
}

impl Results {
    pub(super) fn has_positions(&self) -> bool {
        self.problems.iter().all(|problem| problem.position.is_some())
    }

    /// Whether the two are known to have played by other rules.
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        self.defender.zip(other.defender).is_some_and(|(a, b)| a != b)
            || self.origin.zip(other.origin).is_some_and(|(a, b)| a != b)
            || (!self.sizes.is_empty()
                && !other.sizes.is_empty()
                && self.sizes.is_disjoint(&other.sizes))
    }
}
