//! All that a comparison takes from one run: its scores, its curve, and games to show.

use super::results::{self, Results};
use crate::endgame::Tablebase;
use crate::endgame::runs::{Attempt, EpochSummary, RESULTS, Set, TrainingJob};
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Focus, LoadedRun};
use crate::harness::files::Text;
use crate::harness::numbers::counted;
use crate::harness::run::Job;
use crate::input::Fault;

/// The games are chosen from this many problems at most, so that playing them takes a moment.
const MOST_CANDIDATES: usize = 30;
const TOO_DEAR: &str = "Runs whose first epoch costs more than --cost count as they were before \
                        it. Raise the limit, or train with a smaller --epoch-cost.";

/// One seed of an arm. That of a CSV has only its results.
#[derive(Default)]
pub(crate) struct RunResults {
    pub results: Results,
    /// Its rows of `epochs.csv` up to the epoch that counts.
    pub curve: Vec<EpochSummary>,
    /// The share of its test problems that training had searched through, if those are compared.
    /// Only a run of an older release has any.
    pub(super) leaked: f64,
    /// The same for its training set, if that may be compared in place of its test set.
    pub(super) training: Option<Box<Self>>,
    /// Says why it is not all that was asked for.
    pub(super) note: Option<String>,
    /// For a report: the mean length of the shortest mates, for each set of problems.
    pub shortest: Vec<(Set, f64)>,
    /// For a report. They are played while the run is open, so that no run stays in memory.
    pub games: Option<Games>,
}

/// Problems solved without experience, and with that of one run.
pub(crate) struct Games {
    pub seed: u64,
    /// A run keeps only its latest experience, which may be later than the epoch that is compared.
    pub epoch: u32,
    pub candidates: usize,
    /// Before any training and after: the largest saving in positions, the median and the smallest.
    pub shown: Vec<(Attempt, Option<Attempt>)>,
}

impl RunResults {
    /// Unless the user has chosen a set, its test set comes first.
    pub(super) fn read(run: &LoadedRun<TrainingJob>, offers_training: bool) -> Result<Self, Error> {
        match (run.set, run.job.problems(Set::Test).is_empty()) {
            (Some(Set::Test), true) => {
                Err(Error::unfit(run.folder, "it has no test set; leave out --set test"))
            }
            (Some(set), _) => Self::of_set(run, set),
            (None, true) => Self::of_set(run, Set::Train),
            (None, false) => {
                let training = offers_training.then(|| Self::of_set(run, Set::Train).ok());
                Ok(Self {
                    training: training.flatten().map(Box::new),
                    ..Self::of_set(run, Set::Test)?
                })
            }
        }
    }

    /// One for each seed in a CSV.
    pub(super) fn of_csv(text: &Text, focus: Focus) -> Result<Vec<(Option<u64>, Self)>, Error> {
        let [seeds, mut training] = Results::of_csv(text, focus)?;
        let half = |results, own: &str, other: &str, set: Set, left: usize| {
            let (file, left) = (&text.name, counted(left as u64, &format!("{other} problems")));
            let note = format!(
                "Only the {own} problems of {file} count; for its {left}, add --set {set}."
            );
            Self { results, note: Some(note), ..Self::default() }
        };
        let mut runs = Vec::new();
        for (seed, results) in seeds {
            let Some(trained) = training.remove(&seed) else {
                runs.push((seed, Self { results, ..Self::default() }));
                continue;
            };
            let (tests, trains) = (results.scores.len(), trained.scores.len());
            let training = Some(Box::new(half(trained, "training", "test", Set::Test, tests)));
            runs.push((
                seed,
                Self { training, ..half(results, "test", "training", Set::Train, trains) },
            ));
        }
        Ok(runs)
    }

    fn of_set(run: &LoadedRun<TrainingJob>, set: Set) -> Result<Self, Error> {
        let wanted = last_epoch(run);
        let path = run.folder.join(RESULTS.name).display().to_string();
        let located = |faults: Vec<Fault>| Error::Faults { file: path.clone(), faults };
        let gap = || run.gap(RESULTS, &format!("{set} rows for epoch {wanted}"));
        let read = |epoch| -> Result<_, Error> {
            let log = run.log(RESULTS)?.ok_or_else(gap)?;
            Ok(Results::read(log, (Some(epoch), Some(set))).map_err(located)?.into_values().next())
        };
        let (mut epoch, mut results) = (wanted, read(wanted)?);
        if results.is_none() && run.is_round_free {
            let parts = results::parts(run.log(RESULTS)?.ok_or_else(gap)?).map_err(located)?;
            let epochs = parts.iter().filter(|part| part.1 == Some(set)).filter_map(|part| part.0);
            epoch = epochs.filter(|&epoch| epoch < wanted).max().ok_or_else(gap)?;
            results = read(epoch)?;
        }
        let results = results.ok_or_else(gap)?;

        let (rows, problems) = (results.scores.len(), run.job.problems(set).len());
        let note = if epoch < wanted {
            Some(format!("{path} has no {set} rows for epoch {wanted}, so epoch {epoch} counts."))
        } else if wanted == 0 && run.round > 0 {
            Some(TOO_DEAR.to_owned())
        } else {
            (rows != problems)
                .then(|| format!("{path} has {rows} {set} rows for epoch {epoch}, not {problems}."))
        };
        let curve = run.job.curve().iter().filter(|row| row.epoch <= epoch).copied().collect();
        let sets = [Set::Train, Set::Test].into_iter().filter(|_| run.is_illustrated);
        let shortest = sets.filter_map(|set| shortest(run.job, set)).collect();
        let games = run.is_illustrated.then(|| Games::of(run, set)).flatten();
        let leaked = if set == Set::Test { run.job.count_seen_tests(epoch) } else { 0 };
        let leaked = leaked as f64 / problems as f64;
        Ok(Self { results, curve, leaked, training: None, note, shortest, games })
    }
}

/// The epoch that counts: the last within the limit on cost, if there is one.
fn last_epoch(run: &LoadedRun<TrainingJob>) -> u32 {
    let Some(limit) = run.limit else { return run.round };
    let too_dear = spending(run.job.curve()).find(|&(spent, _)| spent > limit);
    too_dear.map_or(run.round, |(_, row)| row.epoch.saturating_sub(1).min(run.round))
}

/// Each row of a curve, with what learning had spent by its end.
pub(crate) fn spending(curve: &[EpochSummary]) -> impl Iterator<Item = (u64, &EpochSummary)> {
    curve.iter().scan(0_u64, |spent, row| {
        *spent = spent.saturating_add(row.learning_generated);
        Some((*spent, row))
    })
}

fn shortest(job: &TrainingJob, set: Set) -> Option<(Set, f64)> {
    let tablebase = Tablebase::shared(job.rules())?;
    let mates = job.problems(set).iter().filter_map(|problem| tablebase.mate_in(problem.position));
    Some((set, mean(mates.map(f64::from)))).filter(|(_, moves)| moves.is_finite())
}

impl Games {
    /// There are none if this program lacks what the run plays with.
    fn of(LoadedRun { job, saved, round, .. }: &LoadedRun<TrainingJob>, set: Set) -> Option<Self> {
        let problems = job.problems(set);
        let problems = &problems[..problems.len().min(MOST_CANDIDATES)];
        let play = |is_trained| {
            Some(job.contestant(problems.into(), is_trained).ok()?.attempt(problems, &|| false).0)
        };
        let before = play(false)?;
        let candidates = before.len();
        let mut after = (*round > 0).then(|| play(true)).flatten().into_iter().flatten();

        let mut games: Vec<_> = before.into_iter().map(|before| (before, after.next())).collect();
        let saving = |(before, after): &(Attempt, Option<Attempt>)| {
            let left = after.as_ref().map_or(1, |after| after.solution.generated);
            f64::from(before.solution.generated) / f64::from(left)
        };
        games.sort_by(|a, b| saving(b).total_cmp(&saving(a)));
        let is_shown = |rank: usize| [0, candidates / 2, candidates - 1].contains(&rank);
        let shown = games.into_iter().enumerate().filter(|&(rank, _)| is_shown(rank));
        Some(Self {
            seed: saved.seed(),
            epoch: job.progress().completed.unwrap_or(0),
            candidates,
            shown: shown.map(|(_, game)| game).collect(),
        })
    }
}
