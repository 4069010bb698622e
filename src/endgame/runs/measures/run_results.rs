//! The results of one run in the endgame, from its folder or from a CSV.

use std::collections::BTreeSet;

use super::Illustrations;
use super::results::{self, Part, Results};
use crate::endgame::runs::{EpochSummary, RESULTS, Set, TrainingJob};
use crate::harness::Error;
use crate::harness::compare::{Focus, Opened};
use crate::harness::files::Text;
use crate::input::Fault;

#[derive(Default)]
pub(super) struct RunResults {
    pub results: Results,
    pub part: Part,
    /// Its rows of `epochs.csv` up to the epoch that counts. A CSV has none.
    pub curve: Vec<EpochSummary>,
    /// Says which rows its log has lost.
    pub note: Option<String>,
    pub illustrations: Option<Illustrations>,
}

impl RunResults {
    pub(super) fn of_run(run: &Opened<TrainingJob>) -> Result<Self, Error> {
        let has_test = !run.job.problems(Set::Test).is_empty();
        let set = run.focus.set.unwrap_or(if has_test { Set::Test } else { Set::Train });
        if set == Set::Test && !has_test {
            return Err(Error::unfit(run.folder, "it has no test set; leave out --set test"));
        }
        let path = run.folder.join(RESULTS.name).display().to_string();
        let located = |faults: Vec<Fault>| Error::Faults { file: path.clone(), faults };
        let gap = || run.gap(RESULTS, &format!("{set} rows for epoch {}", run.round));
        let read = |epoch| -> Result<_, Error> {
            let log = run.log(RESULTS)?.ok_or_else(gap)?;
            Ok(Results::read(log, (Some(epoch), Some(set))).map_err(located)?.into_values().next())
        };
        let (mut epoch, mut results) = (run.round, read(run.round)?);
        if results.is_none() && run.is_round_free {
            let parts = results::parts(run.log(RESULTS)?.ok_or_else(gap)?).map_err(located)?;
            let epochs = parts.iter().filter(|part| part.1 == Some(set)).filter_map(|part| part.0);
            epoch = epochs.filter(|&epoch| epoch < run.round).max().ok_or_else(gap)?;
            results = read(epoch)?;
        }
        let results = results.ok_or_else(gap)?;

        let (rows, problems) = (results.scores.len(), run.job.problems(set).len());
        let note = if epoch < run.round {
            Some(format!(
                "{path} has no {set} rows for epoch {}, so epoch {epoch} counts.",
                run.round
            ))
        } else {
            (rows != problems)
                .then(|| format!("{path} has {rows} {set} rows for epoch {epoch}, not {problems}."))
        };
        let curve = run.job.curve().iter().filter(|row| row.epoch <= epoch).copied().collect();
        let illustrations = run.is_illustrated.then(|| Illustrations::of(run, set));
        Ok(Self { results, part: (Some(epoch), Some(set)), curve, note, illustrations })
    }

    /// One for each seed in the file.
    pub(super) fn of_csv(text: &Text, focus: Focus) -> Result<Vec<(Option<u64>, Self)>, Error> {
        let located = |faults| Error::Faults { file: text.name.clone(), faults };
        let parts = results::parts(text.content.as_bytes()).map_err(located)?;
        let part =
            choose(&parts, focus).map_err(|cause| Error::unfit(text.name.as_ref(), cause))?;
        let seeds = Results::read(text.content.as_bytes(), part).map_err(located)?.into_iter();
        Ok(seeds.map(|(seed, results)| (seed, Self { results, part, ..Self::default() })).collect())
    }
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
