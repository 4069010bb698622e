//! One arm's results in the endgame, from its runs or from a CSV.

use std::collections::BTreeSet;
use std::collections::hash_map::{Entry, HashMap};
use std::io::BufReader;
use std::path::Path;

use super::Illustrations;
use super::results::{self, Part, Results, Score};
use crate::endgame::runs::{EpochSummary, RESULTS, Set, TrainingJob};
use crate::harness::Error;

use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Focus, Opened, Reading};
use crate::harness::files::{Text, Warn};
use crate::input::quoted;

pub(super) struct ArmResults {
    pub arm: Arm,
    /// Those of its first run. The other runs have the same problems and rules.
    pub results: Results,
    /// For each run after the first, a score for each problem.
    pub other_scores: Vec<Vec<Score>>,
    /// For each run, its rows of `epochs.csv` up to the epoch that counts.
    pub curves: Vec<Vec<EpochSummary>>,
    pub illustrations: Illustrations,
}

/// What is read of one run or CSV.
#[derive(Default)]
struct RunResults {
    results: Results,
    set: Option<Set>,
    curve: Vec<EpochSummary>,
    illustrations: Option<Illustrations>,
}

impl RunResults {
    fn of_run(run: &Opened<TrainingJob>) -> Result<Self, Error> {
        let (results, set) = logged(run, run.focus.set)?;
        let curve = run.job.curve().iter().filter(|row| row.epoch <= run.round).copied().collect();
        let illustrations = run.is_illustrated.then(|| Illustrations::of(run, set));
        Ok(Self { results, set: Some(set), curve, illustrations })
    }

    fn of_csv(arm: &mut Arm, path: &Path, focus: Focus, warn: Warn) -> Result<Vec<Self>, Error> {
        let text = Text::read(path, warn)?;
        let located = |faults| Error::Faults { file: text.name.clone(), faults };
        let parts = results::parts(text.content.as_bytes()).map_err(located)?;
        let (round, set) = choose(&parts, focus).map_err(|cause| Error::unfit(path, cause))?;
        arm.round = round;
        let results = Results::read(text.content.as_bytes(), (round, set)).map_err(located)?;
        Ok(vec![Self { results, set, ..Self::default() }])
    }
}

impl ArmResults {
    pub(super) fn read_all(reading: &mut Reading) -> Result<Vec<Self>, Error> {
        let arms = reading.arms_and_csvs(RunResults::of_run, &mut RunResults::of_csv)?;
        arms.into_iter().map(|(arm, runs)| Self::new(arm, runs)).collect()
    }

    fn new(mut arm: Arm, mut runs: Vec<RunResults>) -> Result<Self, Error> {
        let cost =
            |run: &RunResults| run.curve.iter().map(|row| row.learning_generated as f64).sum();
        arm.cost = (!arm.runs.is_empty() || arm.round == Some(0))
            .then(|| mean(runs.iter().map(cost)) + 0.0);
        arm.set = runs[0].set;
        let illustrations =
            runs.iter_mut().find_map(|run| run.illustrations.take()).unwrap_or_default();
        let (mut results, curves): (Vec<_>, _) =
            runs.into_iter().map(|run| (run.results, run.curve)).unzip();
        if results.iter().any(|run| run.problems != results[0].problems) {
            return Err(Error::unfit(arm.label.as_ref(), "its seeds have other problems"));
        }
        let other_scores = results.drain(1..).map(|run| run.scores).collect();
        Ok(Self { arm, results: results.remove(0), other_scores, curves, illustrations })
    }

    /// For each run, a score for each problem.
    pub(super) fn scores(&self) -> impl Iterator<Item = &Vec<Score>> {
        [&self.results.scores].into_iter().chain(&self.other_scores)
    }

    /// The indices of its problems, without those that repeat an earlier position.
    pub(super) fn distinct(&self) -> Result<Vec<usize>, Error> {
        let Results { problems, scores, .. } = &self.results;
        let (mut seen, mut distinct) = (HashMap::new(), Vec::new());
        for (index, problem) in problems.iter().enumerate() {
            match problem.position.map(|position| seen.entry(position)) {
                Some(Entry::Occupied(earlier)) if scores[*earlier.get()] != scores[index] => {
                    let name = quoted(&problem.name);
                    let cause = format!("the position of {name} has two different results");
                    let message = format!("{cause}; give each run a file of its own");
                    return Err(Error::unfit(self.arm.label.as_ref(), message));
                }
                Some(Entry::Occupied(_)) => continue,
                Some(Entry::Vacant(slot)) => _ = slot.insert(index),
                None => {}
            }
            distinct.push(index);
        }
        Ok(distinct)
    }
}

/// A run's rows for the epoch that counts, and their set.
fn logged(run: &Opened<TrainingJob>, set: Option<Set>) -> Result<(Results, Set), Error> {
    let has_test = !run.job.problems(Set::Test).is_empty();
    let set = set.unwrap_or(if has_test { Set::Test } else { Set::Train });
    if set == Set::Test && !has_test {
        return Err(Error::unfit(&run.folder, "it has no test set; leave out --set test"));
    }
    let path = run.folder.join(RESULTS.name);
    let log = BufReader::new(run.saved.log(RESULTS.name)?);
    let results = Results::read(log, (Some(run.round), Some(set)))
        .map_err(|faults| Error::Faults { file: path.display().to_string(), faults })?;
    let (rows, problems) = (results.scores.len(), run.job.problems(set).len());
    if rows != problems {
        let cause = format!("it has {rows} {set} rows for epoch {}, not {problems}", run.round);
        return Err(Error::unfit(
            &path,
            format!("{cause}; `rooklab solve --csv` can make them again"),
        ));
    }
    Ok((results, set))
}

/// The part of a CSV that counts. Where it has just one epoch or set, that counts whatever the focus.
fn choose(parts: &BTreeSet<Part>, focus: Focus) -> Result<Part, String> {
    let sets: BTreeSet<_> = parts.iter().map(|&(_, set)| set).collect();
    let epochs: BTreeSet<_> = parts.iter().map(|&(epoch, _)| epoch).collect();
    let set = focus.set.filter(|_| sets.len() > 1).or(sets.last().copied().flatten());
    let epoch = focus.round.filter(|_| epochs.len() > 1);
    let fits = |part: &&Part| part.1 == set && (epoch.is_none() || part.0 == epoch);
    parts.iter().rfind(fits).copied().ok_or_else(|| match epoch {
        Some(epoch) => format!("it has no rows for epoch {epoch}"),
        None => "it has a header but no rows".to_owned(),
    })
}
