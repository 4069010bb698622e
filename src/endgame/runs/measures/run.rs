//! All that a comparison takes from one run: its scores, its curve, and games to show.

use super::games::Games;
use super::lines::Referee;
use super::results::{self, Results};
use crate::endgame::runs::{EpochSummary, History, METRICS, RESULTS, Set};
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Focus, Point};
use crate::harness::files::Text;
use crate::harness::numbers::counted;
use crate::harness::run::Run;
use crate::harness::sheet::{self, Layout, unguard};
use crate::input::Fault;

const TOO_DEAR: &str = "Runs whose first epoch costs more than --cost count as they were before \
                        it. Raise the limit, or train with a smaller --epoch-cost.";

/// One seed of an arm. That of a CSV has only its results.
#[derive(Default)]
pub(crate) struct RunResults {
    pub results: Results,
    /// Its rows of `epochs.csv` up to the epoch that counts.
    pub curve: Vec<EpochSummary>,
    /// Those of `metrics.csv`.
    pub logged: Vec<Logged>,
    /// The share of its test problems that training had searched through, if those are compared.
    pub(super) leaked: f64,
    /// The same for its training set, if that may be compared in place of its test set.
    pub(super) training: Option<Box<Self>>,
    /// Says why it is not all that was asked for.
    pub(super) note: Option<String>,
    /// For a report: the mean length of the shortest mates, for each set of problems.
    pub shortest: Vec<(Set, f64)>,
    /// For a report: its games, or why it has none.
    pub games: Option<Result<Games, &'static str>>,
}

/// A row of `metrics.csv`.
pub(crate) struct Logged {
    pub epoch: u32,
    pub name: String,
    pub value: f64,
}

impl RunResults {
    /// Unless the user has chosen a set, its test set comes first.
    pub(crate) fn read(run: &Run, at: Point) -> Result<Self, Error> {
        let history: History = run.history()?;
        let of_set = |set| Self::of_set(run, &history, at, set);
        match (at.set, history.problems(Set::Test)) {
            (Some(Set::Test), 0) => {
                Err(Error::unfit(run.folder(), "it has no test set; leave out --set test"))
            }
            (Some(set), _) => of_set(set),
            (None, 0) => of_set(Set::Train),
            (None, _) => {
                let training = at.offers_training.then(|| of_set(Set::Train).ok()).flatten();
                Ok(Self { training: training.map(Box::new), ..of_set(Set::Test)? })
            }
        }
    }

    /// One for each seed in a CSV, or those of one marked `file` in a CSV of `check`.
    pub(crate) fn of_csv(
        text: &Text,
        focus: Focus,
        file: Option<&str>,
    ) -> Result<Vec<(Option<u64>, Self)>, Error> {
        if let Some(file) = file {
            let results = Results::of_marks(text, file)?;
            return Ok(vec![(None, Self { results, ..Self::default() })]);
        }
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
            let test = half(results, "test", "training", Set::Train, trains);
            runs.push((seed, Self { training, ..test }));
        }
        Ok(runs)
    }

    fn of_set(run: &Run, history: &History, at: Point, set: Set) -> Result<Self, Error> {
        let wanted = last_epoch(history, at);
        let file = run.folder().join(RESULTS.name);
        let path = file.display().to_string();
        let located = |faults: Vec<Fault>| Error::Faults { file: path.clone(), faults };
        let gap = || run.gap(RESULTS.name, &format!("{set} rows for epoch {wanted}"));
        let log = || if file.exists() { run.log(RESULTS.name) } else { Err(gap()) };
        let read = |epoch, set| -> Result<_, Error> {
            let referee = (!run.is_intact(RESULTS.name)).then(Referee::default);
            let seeds =
                Results::read(log()?, (Some(epoch), Some(set)), referee).map_err(located)?;
            Ok(seeds.into_values().next())
        };

        let (mut epoch, mut results) = (wanted, read(wanted, set)?);
        if results.is_none() && at.is_round_free {
            let parts = results::parts(log()?).map_err(located)?;
            let epochs = parts.iter().filter(|part| part.1 == Some(set)).filter_map(|part| part.0);
            epoch = epochs.filter(|&epoch| epoch < wanted).max().ok_or_else(gap)?;
            results = read(epoch, set)?;
        }
        let results = results.ok_or_else(gap)?;
        let (rows, problems) = (results.scores.len(), history.problems(set));
        let note = if epoch < wanted {
            Some(format!("{path} has no {set} rows for epoch {wanted}, so epoch {epoch} counts."))
        } else if wanted == 0 && at.round > 0 {
            Some(TOO_DEAR.to_owned())
        } else {
            (rows != problems as usize)
                .then(|| format!("{path} has {rows} {set} rows for epoch {epoch}, not {problems}."))
        };

        let curve = history.curve.iter().filter(|row| row.epoch <= epoch).copied().collect();
        let leaked = if set == Set::Test {
            f64::from(history.leaks_by(epoch)) / f64::from(problems)
        } else {
            0.0
        };
        let mut own =
            Self { results, curve, logged: logged(run, epoch), leaked, note, ..Self::default() };
        if at.is_illustrated {
            for set in [Set::Train, Set::Test] {
                let scores = read(epoch, set)?.map(|results| results.scores).unwrap_or_default();
                let moves =
                    mean(scores.iter().filter_map(|score| score.optimal_moves).map(f64::from));
                own.shortest.extend(moves.is_finite().then_some((set, moves)));
            }
            own.games = Some(Games::read(log()?, run.record.spec.seed, epoch, set));
        }
        Ok(own)
    }
}

/// The epoch that counts: the last within the limit on cost, if there is one.
fn last_epoch(history: &History, at: Point) -> u32 {
    let Some(limit) = at.limit else { return at.round };
    let too_dear = spending(&history.curve).find(|&(spent, _)| spent > limit);
    too_dear.map_or(at.round, |(_, row)| row.epoch.saturating_sub(1).min(at.round))
}

/// Each row of a curve, with what learning had spent by its end.
pub(crate) fn spending(curve: &[EpochSummary]) -> impl Iterator<Item = (u64, &EpochSummary)> {
    curve.iter().scan(0_u64, |spent, row| {
        *spent = spent.saturating_add(row.learning_generated);
        Some((*spent, row))
    })
}

/// What the agent has logged up to `epoch`. It decides nothing, so a row that cannot be read is
/// passed over; the comparison says that the log was edited.
fn logged(run: &Run, epoch: u32) -> Vec<Logged> {
    const LAYOUT: Layout =
        Layout { required: &["epoch", "name", "value"], optional: &[], remedy: "" };
    let mut logged = Vec::new();
    let Ok(log) = run.log(METRICS.name) else { return logged };
    let _ = sheet::read(log, &LAYOUT, |row| {
        let own = row.number("epoch")?.filter(|&own| own <= epoch);
        if let Some((epoch, value)) = own.zip(row.text("value").replace(',', ".").parse().ok()) {
            logged.push(Logged { epoch, name: unguard(row.text("name")).to_owned(), value });
        }
        Ok(())
    });
    logged
}
