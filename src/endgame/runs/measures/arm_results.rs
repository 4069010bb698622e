//! One arm's results in the endgame, from its runs or from a CSV.

use std::collections::BTreeSet;
use std::collections::hash_map::{Entry, HashMap};
use std::io::BufReader;
use std::path::Path;

use super::Illustrations;
use super::results::{self, Part, Results, Score};
use crate::endgame::runs::{EpochSummary, RESULTS, Set, TrainingJob};
use crate::harness::Error;
use crate::harness::compare::source::{Opened, Place, Source};
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Focus, Reading};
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

impl ArmResults {
    pub(super) fn read(
        source: &Source,
        focus: Focus,
        reading: &mut Reading,
    ) -> Result<Option<Self>, Error> {
        match &source.place {
            Place::Csv(path) => Self::of_csv(source, path, focus, reading.warn).map(Some),
            Place::Run(_) | Place::Cell { .. } => Self::of_runs(source, focus, reading),
        }
    }

    fn of_csv(source: &Source, path: &Path, focus: Focus, warn: Warn) -> Result<Self, Error> {
        let text = Text::read(path, warn)?;
        let located = |faults| Error::Faults { file: text.name.clone(), faults };
        let parts = results::parts(text.content.as_bytes()).map_err(located)?;
        let (round, set) = choose(&parts, focus).map_err(|cause| Error::unfit(path, cause))?;
        let arm = Arm {
            label: source.label.clone(),
            round,
            set,
            runs: Vec::new(),
            cost: (round == Some(0)).then_some(0.0),
            settings: toml::Table::new(),
            is_cell: false,
        };
        let results = Results::read(text.content.as_bytes(), (round, set)).map_err(located)?;
        Ok(Self {
            arm,
            results,
            other_scores: Vec::new(),
            curves: Vec::new(),
            illustrations: Illustrations::default(),
        })
    }

    fn of_runs(
        source: &Source,
        focus: Focus,
        reading: &mut Reading,
    ) -> Result<Option<Self>, Error> {
        // Seeds share their problems, so only one copy of those is kept.
        let mut first: Option<(Results, Set)> = None;
        let mut illustrations = Illustrations::default();
        let read = source.read_runs(focus.round, reading.notes, |run: &Opened<TrainingJob>| {
            let (mut results, set) = logged(run, focus.set)?;
            let scores = std::mem::take(&mut results.scores);
            match &first {
                Some((first, _)) if *first != results => {
                    return Err(Error::unfit(
                        &run.folder,
                        "its problems are not those of the other seeds",
                    ));
                }
                Some(_) => {}
                None => {
                    if reading.is_for_report {
                        illustrations = Illustrations::of(run, set)?;
                    }
                    first = Some((results, set));
                }
            }
            let curve = run.job.curve().iter().filter(|row| row.epoch <= run.round);
            Ok((scores, curve.copied().collect::<Vec<_>>()))
        })?;
        Ok(read.zip(first).map(|((mut arm, runs), (mut results, set))| {
            let (mut other_scores, curves): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
            results.scores = other_scores.remove(0);
            let cost = |curve: &Vec<EpochSummary>| {
                curve.iter().map(|row| row.learning_generated as f64).sum()
            };
            (arm.set, arm.cost) = (Some(set), Some(mean(curves.iter().map(cost))));
            Self { arm, results, other_scores, curves, illustrations }
        }))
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
