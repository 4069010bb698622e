//! Joining the runs of several arms on the problems that they share.

use std::collections::HashMap;
use std::rc::Rc;

use super::results::{Identity, Results};
use super::run::RunResults;
use crate::endgame::runs::Set;
use crate::harness::Error;
use crate::harness::compare::{Arm, Notes, called};
use crate::harness::numbers::counted;
use crate::input::quoted;

type Problems = Rc<Vec<Identity>>;

/// Arms that played by the same rules, with all their scores in the order of the same problems.
pub(super) struct Group {
    pub arms: Vec<Arm>,
    /// By arm and seed.
    pub runs: Vec<Vec<RunResults>>,
    pub problems: Problems,
    /// The number of problems of the arm that has most.
    pub most: usize,
    /// Why its arms are not in the first group.
    pub mismatch: Option<String>,
}

/// An arm that has both sets gives way to those that have no choice: if they share its training
/// problems and not its test problems, it is compared on the former.
pub(super) fn choose_sets(arms: &mut [(Arm, Vec<RunResults>)]) {
    let has_choice = |runs: &[RunResults]| runs.iter().all(|run| run.training.is_some());
    let (free, fixed): (Vec<_>, Vec<_>) = arms.iter_mut().partition(|(_, runs)| has_choice(runs));
    for (arm, runs) in free {
        let is_shared = |RunResults { results: own, .. }: &RunResults| {
            fixed.iter().any(|(other, runs)| {
                let theirs = &runs[0].results;
                let fewest = own.problems.len().min(theirs.problems.len());
                !own.clashes_with(theirs)
                    && common((arm, &own.problems), (other, &theirs.problems))
                        .is_ok_and(|shared| is_basis(&shared, fewest))
            })
        };
        if !is_shared(&runs[0]) && runs[0].training.as_deref().is_some_and(is_shared) {
            *runs = runs.drain(..).filter_map(|run| Some(*run.training?)).collect();
        }
    }
}

/// Two unrelated random sets have a few positions in common, which are no basis for comparing.
fn is_basis(shared: &Problems, fewest: usize) -> bool {
    2 * shared.len() >= fewest
}

/// Puts each arm in the first group that it fits.
pub(super) fn groups(
    arms: Vec<(Arm, Vec<RunResults>)>,
    notes: &mut Notes,
) -> Result<Vec<Group>, Error> {
    let mut groups = Vec::<Group>::new();
    'arms: for (arm, runs) in arms {
        let mut own = Group::of(arm, runs, notes)?;
        for group in &mut groups {
            match group.shared_with(&own)? {
                Ok(shared) => {
                    (group.problems, group.most) = (shared, group.most.max(own.most));
                    group.arms.append(&mut own.arms);
                    group.runs.append(&mut own.runs);
                    continue 'arms;
                }
                Err(cause) => _ = own.mismatch.get_or_insert(cause),
            }
        }
        groups.push(own);
    }
    for group in &mut groups {
        group.align()?;
    }
    Ok(groups)
}

impl Group {
    /// That of one arm, on the problems that all its seeds have.
    fn of(arm: Arm, mut runs: Vec<RunResults>, notes: &mut Notes) -> Result<Self, Error> {
        let refusal = |what: &str| {
            let cause = format!("its seeds have other {what}; name each as a row of its own");
            Err(Error::unfit(arm.label.as_ref(), cause))
        };
        for RunResults { results, .. } in &mut runs {
            let distinct = distinct(&arm, results)?;
            if distinct.len() < results.problems.len() {
                notes
                    .details
                    .push("A position that comes twice in a set of problems counts once.".into());
                results.keep(&distinct);
            }
        }
        let first = &runs[0].results;
        let (mut problems, mut most) = (Rc::clone(&first.problems), 0);
        for RunResults { results, .. } in &runs {
            if first.clashes_with(results) {
                return refusal("rules");
            } else if arm.runs.is_empty() && results.part.0 != first.part.0 {
                return refusal("epochs");
            }
            problems = common((&arm, &problems), (&arm, &results.problems))?;
            most = most.max(results.problems.len());
        }
        if 2 * problems.len() < most {
            return refusal("problems");
        } else if problems.len() < most {
            let (arm, count) = (called(&arm), counted(problems.len() as u64, "problems"));
            notes.warn(format!(
                "Of {arm}, only the {count} that all its seeds have count; one has {most}."
            ));
        }
        let most = problems.len();
        Ok(Self { arms: vec![arm], runs: vec![runs], problems, most, mismatch: None })
    }

    /// Brings the scores of every run into the order of the shared problems.
    fn align(&mut self) -> Result<(), Error> {
        for (arm, runs) in self.arms.iter().zip(&mut self.runs) {
            for RunResults { results, .. } in runs {
                let places = locate((arm, &self.problems), (arm, &results.problems))?;
                let Some(places) = places.into_iter().collect::<Option<Vec<_>>>() else {
                    let cause = "its seeds give one problem different names; name each alike";
                    return Err(Error::unfit(arm.label.as_ref(), cause));
                };
                results.keep(&places);
            }
        }
        Ok(())
    }

    /// The problems that both have, or why the two are not comparable.
    fn shared_with(&self, other: &Self) -> Result<Result<Problems, String>, Error> {
        let theirs = &other.runs[0][0].results;
        let mut ours = self.runs.iter().map(|runs| &runs[0].results);
        if let Some(ours) = ours.find(|ours| ours.clashes_with(theirs)) {
            return Ok(Err(format!("other rules ({}; not {})", theirs.rules(), ours.rules())));
        }
        let arms = [&self.arms[0], &other.arms[0]];
        let shared = common((arms[0], &self.problems), (arms[1], &other.problems))?;
        if is_basis(&shared, self.problems.len().min(other.most)) {
            return Ok(Ok(shared));
        }
        let has_choice = arms.iter().any(|arm| !arm.runs.is_empty())
            && arms.iter().any(|arm| arm.set == Some(Set::Test));
        let hint = if has_choice { "; see --set" } else { "" };
        Ok(Err(format!("other problems ({} of its {} are shared{hint})", shared.len(), other.most)))
    }
}

impl Results {
    /// Keeps the problems at `indices`, in that order.
    fn keep(&mut self, indices: &[usize]) {
        if !indices.iter().copied().eq(0..self.scores.len()) {
            self.problems = Rc::new(indices.iter().map(|&at| self.problems[at].clone()).collect());
            self.scores = indices.iter().map(|&at| self.scores[at]).collect();
        }
    }
}

/// Problems, with the arm that an error about them names.
type Side<'a> = (&'a Arm, &'a Problems);

/// Those problems of `first` that `other` has too.
fn common(first: Side, other: Side) -> Result<Problems, Error> {
    let places = locate(first, other)?;
    if places.iter().all(Option::is_some) {
        return Ok(Rc::clone(first.1));
    }
    let found = first.1.iter().zip(places).filter(|(_, place)| place.is_some());
    Ok(Rc::new(found.map(|(problem, _)| problem.clone()).collect()))
}

/// The join: for each problem of `first`, its index in `other` if it is there. Problems match by
/// position, and by name only where one of them has no position.
fn locate(first: Side, other: Side) -> Result<Vec<Option<usize>>, Error> {
    let (wanted, problems) = (first.1, other.1);
    let has_positions = wanted.iter().chain(problems.iter()).all(|own| own.position.is_some());
    if Rc::ptr_eq(wanted, problems) || (has_positions && wanted == problems) {
        return Ok((0..wanted.len()).map(Some).collect());
    }
    let by_position: HashMap<_, _> = (problems.iter().enumerate())
        .filter_map(|(index, problem)| Some((problem.position?, index)))
        .collect();
    let by_name = if has_positions { HashMap::new() } else { names(first).and(names(other))? };
    let locate = |problem: &Identity| {
        let placed = problem.position.and_then(|position| by_position.get(&position));
        let named = by_name
            .get(&*problem.name)
            .filter(|&&index| problem.position.is_none() || problems[index].position.is_none());
        placed.or(named).copied()
    };
    Ok(wanted.iter().map(locate).collect())
}

fn names((arm, problems): Side<'_>) -> Result<HashMap<&str, usize>, Error> {
    let mut names = HashMap::new();
    for (index, problem) in problems.iter().enumerate() {
        if names.insert(&*problem.name, index).is_some() {
            let cause = format!("two problems are called {}", quoted(&problem.name));
            let message = format!("{cause}; keep the position column in every CSV, or rename one");
            return Err(Error::unfit(arm.label.as_ref(), message));
        }
    }
    Ok(names)
}

/// The indices of the problems, without those that repeat an earlier position.
fn distinct(arm: &Arm, results: &Results) -> Result<Vec<usize>, Error> {
    let (mut seen, mut distinct) = (HashMap::new(), Vec::new());
    for (index, problem) in results.problems.iter().enumerate() {
        let first =
            problem.position.map_or(index, |position| *seen.entry(position).or_insert(index));
        if results.scores[first] != results.scores[index] {
            let cause =
                format!("the position of {} has two different results", quoted(&problem.name));
            let remedy = "give each run a file of its own, or add a column seed";
            return Err(Error::unfit(arm.label.as_ref(), format!("{cause}; {remedy}")));
        }
        distinct.extend((first == index).then_some(index));
    }
    Ok(distinct)
}
