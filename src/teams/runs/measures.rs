//! Comparing evolutions of teams.

use std::io::BufReader;

use crate::harness::Error;
use crate::harness::compare::sheet::{self, Layout};
use crate::harness::compare::source::{Opened, Source};
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Contest, Entrant, Evidence, Focus, Measure, Standing};
use crate::harness::run::Job;
use crate::teams::runs::{EvolutionJob, GENERATIONS};
use crate::teams::{Board, Operator, OperatorRecord, Score, Settings};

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
    pub history: Vec<Progress>,
    /// The generation that counts.
    pub end: Progress,
    /// The generation of the fields below. A run keeps only its latest boards.
    pub latest: u32,
    pub front: Vec<Score>,
    pub operators: Vec<(Operator, OperatorRecord)>,
    /// The two ends of its front: the fewest attacks, and the strongest weakest team.
    pub boards: Vec<Board>,
}

/// A row of `generations.csv`.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub generation: u32,
    pub evaluations: f64,
    pub hypervolume: f64,
    pub weakest_at_zero: Option<f64>,
}

/// The entrants of teams so far, by their rules.
#[derive(Default)]
pub(crate) struct Field(Vec<Group>);

struct Group {
    rules: String,
    start: Board,
    entrants: Vec<Entrant>,
    runs: Vec<Vec<Evolved>>,
}

impl Field {
    /// Reads an entrant, and adds it to the contest with its rules.
    pub(crate) fn enter(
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
        let Some(((mut entrant, runs), settings)) = read.zip(settings) else { return Ok(()) };
        entrant.cost = Some(mean(runs.iter().map(|run| run.end.evaluations)));
        let label = &entrant.label;
        if runs.iter().any(|run| run.end.weakest_at_zero.is_none()) {
            notes.push(format!(
                "A run of {label} has no board without attacks, and scores 0 there."
            ));
        }
        let rules = rules(&settings);
        if let Some(group) = self.0.iter_mut().find(|group| group.rules == rules) {
            if group.start != settings.start {
                let first = &group.entrants[0].label;
                notes.push(format!("{label} starts from another board than {first}."));
            }
            group.entrants.push(entrant);
            group.runs.push(runs);
        } else {
            let start = settings.start;
            self.0.push(Group { rules, start, entrants: vec![entrant], runs: vec![runs] });
        }
        Ok(())
    }

    pub(crate) fn contests(self) -> Vec<Contest> {
        let first = self.0.first().map(|group| group.rules.clone()).unwrap_or_default();
        let contest = |Group { rules, entrants, runs, .. }| {
            let standing = |measure, reading: fn(&Evolved) -> f64| {
                let samples = entrants.iter().zip(&runs).map(|(entrant, runs)| {
                    entrant.sample(runs.iter().map(reading).collect(), Vec::new())
                });
                Standing::of(measure, samples)
            };
            let standings = vec![
                standing(Measure::Hypervolume, |run| run.end.hypervolume),
                standing(Measure::WeakestAtZero, |run| run.end.weakest_at_zero.unwrap_or(0.0)),
            ];
            let mismatch = (rules != first).then(|| format!("other rules ({rules}; not {first})"));
            Contest { entrants, rules, mismatch, standings, evidence: Evidence::Teams(runs) }
        };
        self.0.into_iter().map(contest).collect()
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
        let (mut history, mut end) = (Vec::<Progress>::new(), None);
        sheet::read(BufReader::new(run.saved.log(GENERATIONS.name)?), &LAYOUT, |row| {
            let lacking = |column| row.bad(column, "expected a number");
            let needed = |column| row.decimal(column)?.ok_or_else(|| lacking(column));
            let progress = Progress {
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
