//! Comparing evolutions of teams.

mod attainment;
mod evolved;
mod history;

use itertools::Itertools;

pub(crate) use self::attainment::{dominates, surface};
pub(crate) use self::evolved::Evolved;
pub(crate) use self::history::{Snapshot, grid};
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::text::wording::{called, some_of};
use crate::harness::compare::{Arm, Comparison, Cost, Direction, Judged, Loader, Measure};
use crate::harness::numbers::counted;
use crate::teams::Settings;

/// Efforts within this factor of each other count as equal.
const EQUAL_EFFORT: f64 = 1.02;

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

/// The runs of a comparison, by arm.
pub(crate) struct Evidence(pub Vec<Vec<Evolved>>);

/// Reads the arms, and sorts them into comparisons.
pub(crate) fn compare(mut loader: Loader) -> Result<Vec<(Comparison, Evidence)>, Error> {
    let mut arms = loader.arms(Evolved::read)?;
    for (arm, runs) in &mut arms {
        arm.cost = Some(mean(runs.iter().map(|run| run.end.evaluations as f64)));
        arm.round = runs.iter().map(|run| run.generation).max();
        if runs.iter().any(|run| run.is_short) && arm.round > Some(0) {
            loader
                .notes
                .push(format!("A run of {} ends before the limit on evaluations.", arm.label));
        }
        if runs.iter().any(|run| run.end.weakest_at_zero.is_none()) {
            let label = &arm.label;
            loader.notes.push(format!(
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
    let finish = |(mut comparison, runs): (Comparison, Vec<Vec<Evolved>>)| {
        let (arms, start) = (&comparison.arms, |arm: usize| &runs[arm][0].settings.start);
        loader.notes.extend((1..arms.len()).filter(|&arm| start(arm) != start(0)).map(|arm| {
            format!("{} starts from another board than {}.", arms[arm].label, arms[0].label)
        }));
        let warnings = [unequal_effort, unspent, coarse].map(|warning| warning(arms, &runs));
        comparison.warnings.extend(warnings.into_iter().flatten());
        (comparison, Evidence(runs))
    };
    Ok(compared.into_iter().map(finish).collect())
}

/// A start is a yardstick, and makes no effort.
fn unequal_effort(arms: &[Arm], runs: &[Vec<Evolved>]) -> Option<String> {
    let workers = || arms.iter().zip(runs).filter(|(arm, _)| arm.round > Some(0));
    let costs = workers()
        .map(|(arm, runs)| (mean(runs.iter().map(|run| run.allowance as f64)), called(arm)));
    let ((least, frugal), (most, lavish)) = costs.minmax().into_option()?;
    let common = workers().flat_map(|(_, runs)| runs).map(|run| run.allowance).min()?;
    (most > EQUAL_EFFORT * least).then(|| {
        let [least, most] = [least, most].map(|cost| counted(cost.round() as u64, "evaluations"));
        let remedy = if runs.iter().flatten().any(|run| run.is_coarse) {
            String::new()
        } else {
            format!(" --evaluations {common} compares them at equal effort.")
        };
        format!("The effort is unequal: {frugal} has {least} a run, and {lavish} {most}.{remedy}")
    })
}

/// The names of the arms with such a run, if there are any.
fn having(arms: &[Arm], runs: &[Vec<Evolved>], is_such: fn(&Evolved) -> bool) -> Option<String> {
    let found = arms.iter().zip(runs).filter(|(_, runs)| runs.iter().any(is_such));
    let names = found.map(|(arm, _)| called(arm)).collect_vec();
    (!names.is_empty()).then(|| some_of(&names, 4))
}

fn unspent(arms: &[Arm], runs: &[Vec<Evolved>]) -> Option<String> {
    let names = having(arms, runs, |run| run.end.evaluations < run.allowance)?;
    Some(format!("In {names}, a solver ended with evaluations to spare; its front by then counts."))
}

fn coarse(arms: &[Arm], runs: &[Vec<Evolved>]) -> Option<String> {
    having(arms, runs, |run| run.is_coarse).map(|names| {
        format!(
            "Equal evaluations cannot be rebuilt for {names}: that takes a whole improvements.csv, which \
             runs begun in format version 1 lack. The last generation within the limit counts instead."
        )
    })
}

fn rules(Settings { start, pieces, .. }: &Settings) -> String {
    let pieces = if *pieces == Settings::new(start.clone()).pieces {
        "all pieces".to_owned()
    } else {
        pieces.iter().map(|kind| format!("{kind}s")).collect::<Vec<_>>().join(" and ")
    };
    format!("{0}×{0}, {1} teams, {pieces}", start.size(), start.teams().len())
}
