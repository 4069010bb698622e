//! Comparing evolutions of teams.

use std::io::BufReader;

use crate::harness::Error;
use crate::harness::compare::sheet::{self, Layout};
use crate::harness::compare::source::{Opened, Source};
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{
    Arm, Comparison, Cost, Direction, Focus, Judged, Measure, MeasureTable, Reading,
};
use crate::harness::run::Job;
use crate::teams::runs::PROFILE;
use crate::teams::runs::{EvolutionJob, GENERATIONS};
use crate::teams::{Board, Operator, OperatorRecord, Score, Settings};

const COST: Cost = Cost {
    name: "evaluations",
    unit: "boards evaluated",
    description: "the boards that each seed evaluated",
};

pub(crate) const HYPERVOLUME: Measure = Measure {
    id: "hypervolume",
    name: "hypervolume",
    caption: "Hypervolume of the front, in attacks × points",
    better: Direction::Higher,
    judged: Judged::ByRatio,
};

pub(crate) const WEAKEST_AT_ZERO: Measure = Measure {
    id: "weakest-at-zero",
    name: "weakest team at zero attacks",
    caption: "Weakest team at zero attacks, in points",
    better: Direction::Higher,
    judged: Judged::ByDifference,
};

const LAYOUT: Layout = Layout {
    required: &["generation", "evaluations", "hypervolume", "weakest_at_zero"],
    optional: &[],
    remedy: "restore the file as the run wrote it",
};
/// Each kept generation is at least this factor later than the one before.
const THINNING: f64 = 1.03;

/// What one run has evolved.
pub(crate) struct Evolved {
    /// Some of its generations, thinned for a logarithmic axis, before the one that counts.
    pub history: Vec<Snapshot>,
    /// The generation that counts.
    pub end: Snapshot,
    /// The generation of the fields below. A run keeps only its latest boards.
    pub latest: u32,
    pub front: Vec<Score>,
    pub operators: Vec<(Operator, OperatorRecord)>,
    /// The two ends of its front: the fewest attacks, and the strongest weakest team.
    pub boards: Vec<Board>,
}

/// A row of `generations.csv`.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot {
    pub generation: u32,
    pub evaluations: f64,
    pub hypervolume: f64,
    pub weakest_at_zero: Option<f64>,
}

/// The runs of a comparison, by arm.
pub(crate) struct Evidence(pub Vec<Vec<Evolved>>);

/// Reads the arms, and sorts them into comparisons.
pub(crate) fn compare(reading: Reading) -> Result<Vec<(Comparison, Evidence)>, Error> {
    let mut grouping = Grouping::default();
    for (source, focus) in reading.sources {
        grouping.enter(&source, focus, reading.notes)?;
    }
    Ok(grouping.comparisons())
}

/// The arms of teams so far, by their rules.
#[derive(Default)]
struct Grouping(Vec<Group>);

struct Group {
    rules: String,
    start: Board,
    arms: Vec<Arm>,
    runs: Vec<Vec<Evolved>>,
}

impl Grouping {
    /// Reads an arm, and adds it to the comparison with its rules.
    fn enter(
        &mut self,
        source: &Source,
        focus: Focus,
        notes: &mut Vec<String>,
    ) -> Result<(), Error> {
        let mut settings = None;
        let read = source.read_runs(focus.round, notes, |run: &Opened<EvolutionJob>| {
            settings.get_or_insert_with(|| run.job.evolution().settings().clone());
            Evolved::read(run)
        })?;
        let Some(((mut arm, runs), settings)) = read.zip(settings) else { return Ok(()) };
        arm.cost = Some(mean(runs.iter().map(|run| run.end.evaluations)));
        let label = &arm.label;
        if runs.iter().any(|run| run.end.weakest_at_zero.is_none()) {
            notes.push(format!(
                "A run of {label} has no board without attacks, and scores 0 there."
            ));
        }
        let rules = rules(&settings);
        if let Some(group) = self.0.iter_mut().find(|group| group.rules == rules) {
            if group.start != settings.start {
                let first = &group.arms[0].label;
                notes.push(format!("{label} starts from another board than {first}."));
            }
            group.arms.push(arm);
            group.runs.push(runs);
        } else {
            let start = settings.start;
            self.0.push(Group { rules, start, arms: vec![arm], runs: vec![runs] });
        }
        Ok(())
    }

    fn comparisons(self) -> Vec<(Comparison, Evidence)> {
        let first = self.0.first().map(|group| group.rules.clone()).unwrap_or_default();
        let comparison = |Group { rules, arms, runs, .. }| {
            let table = |measure, reading: fn(&Evolved) -> f64| {
                let samples = arms
                    .iter()
                    .zip(&runs)
                    .map(|(arm, runs)| arm.sample(runs.iter().map(reading).collect(), Vec::new()));
                MeasureTable::of(measure, samples)
            };
            let tables = vec![
                table(&HYPERVOLUME, |run| run.end.hypervolume),
                table(&WEAKEST_AT_ZERO, |run| run.end.weakest_at_zero.unwrap_or(0.0)),
            ];
            let mismatch = (rules != first).then(|| format!("other rules ({rules}; not {first})"));
            let (puzzle, exhibits) = (&PROFILE, Box::new(()));
            (
                Comparison { puzzle, arms, rules, mismatch, cost: &COST, tables, exhibits },
                Evidence(runs),
            )
        };
        self.0.into_iter().map(comparison).collect()
    }
}

fn rules(Settings { start, pieces, .. }: &Settings) -> String {
    let pieces = if *pieces == Settings::new(start.clone()).pieces {
        "all pieces".to_owned()
    } else {
        pieces.iter().map(|kind| format!("{kind}s")).collect::<Vec<_>>().join(" and ")
    };
    format!("{0}×{0}, {1} teams, {pieces}", start.size(), start.teams().len())
}

impl Evolved {
    fn read(run: &Opened<EvolutionJob>) -> Result<Self, Error> {
        let path = run.folder.join(GENERATIONS.name);
        let (mut history, mut end) = (Vec::<Snapshot>::new(), None);
        sheet::read(BufReader::new(run.saved.log(GENERATIONS.name)?), &LAYOUT, |row| {
            let lacking = |column| row.bad(column, "expected a number");
            let needed = |column| row.decimal(column)?.ok_or_else(|| lacking(column));
            let progress = Snapshot {
                generation: row.number("generation")?.ok_or_else(|| lacking("generation"))?,
                evaluations: needed("evaluations")?,
                hypervolume: needed("hypervolume")?,
                weakest_at_zero: row.decimal("weakest_at_zero")?,
            };
            let due = history.last().map_or(0.0, |kept| f64::from(kept.generation) * THINNING);
            if progress.generation == run.round {
                end = Some(progress);
            } else if progress.generation < run.round && f64::from(progress.generation) >= due {
                history.push(progress);
            }
            Ok(())
        })
        .map_err(|faults| Error::Faults { file: path.display().to_string(), faults })?;

        let evolution = run.job.evolution();
        let mut front = evolution.front().map(|(_, board)| board);
        let no_row = || Error::unfit(&path, format!("it has no row for generation {}", run.round));
        Ok(Self {
            history,
            end: end.ok_or_else(no_row)?,
            latest: run.job.completed().unwrap_or(0),
            front: evolution.front().map(|(score, _)| score).collect(),
            operators: evolution.operators().collect(),
            boards: front.next().into_iter().chain(front.last()).cloned().collect(),
        })
    }
}
