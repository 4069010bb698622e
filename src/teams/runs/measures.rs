//! Comparing evolutions of teams.

use std::io::BufReader;

use crate::harness::Error;
use crate::harness::compare::sheet::{self, Layout};

use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Comparison, Cost, Direction, Judged, Measure, Opened, Reading};
use crate::harness::run::Job;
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
    settings: Settings,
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
pub(crate) fn compare(mut reading: Reading) -> Result<Vec<(Comparison, Evidence)>, Error> {
    let mut arms = reading.arms(Evolved::read)?;
    for (arm, runs) in &mut arms {
        arm.cost = Some(mean(runs.iter().map(|run| run.end.evaluations)));
        if runs.iter().any(|run| run.end.weakest_at_zero.is_none()) {
            let label = &arm.label;
            reading.notes.push(format!(
                "A run of {label} has no board without attacks, and scores 0 there."
            ));
        }
    }
    let compared = Comparison::over_seeds(
        arms,
        |run| rules(&run.settings),
        &COST,
        &[
            (&HYPERVOLUME, |run| run.end.hypervolume),
            (&WEAKEST_AT_ZERO, |run| run.end.weakest_at_zero.unwrap_or(0.0)),
        ],
    );
    for (Comparison { arms, .. }, runs) in &compared {
        let start = |arm: usize| &runs[arm][0].settings.start;
        reading.notes.extend((1..arms.len()).filter(|&arm| start(arm) != start(0)).map(|arm| {
            format!("{} starts from another board than {}.", arms[arm].label, arms[0].label)
        }));
    }
    Ok(compared.into_iter().map(|(comparison, runs)| (comparison, Evidence(runs))).collect())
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
            settings: evolution.settings().clone(),
            history,
            end: end.ok_or_else(no_row)?,
            latest: run.job.completed().unwrap_or(0),
            front: evolution.front().map(|(score, _)| score).collect(),
            operators: evolution.operators().collect(),
            boards: front.next().into_iter().chain(front.last()).cloned().collect(),
        })
    }
}
