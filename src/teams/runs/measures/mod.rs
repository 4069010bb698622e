//! Comparing evolutions of teams.

mod attainment;
mod evolved;
mod history;

use strum::VariantArray;

pub(crate) use self::attainment::{dominates, surface};
pub(crate) use self::evolved::Evolved;
pub(crate) use self::history::{Snapshot, grid, row_at};
use crate::harness::compare::statistics::mean;
use crate::harness::compare::text::wording::{called, named};
use crate::harness::compare::{Arm, Comparison, Direction, Fact, Judged, Measure, Notes};
use crate::harness::numbers::time;
use crate::teams::Kind;
use crate::teams::optimisers::{Algorithm, Search};
use crate::teams::runs::PROFILE;

const TIME: Fact = ("time", "the time of one seed's generations, without inherited ones");

const HYPERVOLUME: Measure = Measure {
    id: "hypervolume",
    name: "hypervolume",
    meaning: "the area under the front, which has the weakest team's best points for each number \
              of attacks; more is better",
    better: Direction::Higher,
    judged: Judged::ByRatio,
};

const WEAKEST_AT_ZERO: Measure = Measure {
    id: "weakest-at-zero",
    name: "weakest at peace",
    meaning: "the points of the weakest team on the best board without any attack",
    better: Direction::Higher,
    judged: Judged::ByDifference,
};

/// The runs of a comparison, by arm.
pub(crate) struct Evidence(pub Vec<Vec<Evolved>>);

/// Sorts the arms into comparisons.
pub(crate) fn compare(
    mut arms: Vec<(Arm, Vec<Evolved>)>,
    notes: &mut Notes,
) -> Vec<(Comparison, Evidence)> {
    for (arm, runs) in &mut arms {
        arm.runs.iter_mut().zip(&*runs).for_each(|(run, own)| run.spent = own.end.evaluations);
        arm.round = runs.iter().map(|run| run.generation).max();
        let seconds = mean(runs.iter().map(|run| run.seconds));
        arm.facts.push((TIME, (seconds > 0.0 && !arm.is_start).then(|| time(seconds))));
    }
    let compared = Comparison::over_seeds(
        &PROFILE,
        arms,
        |run| rules(&run.search),
        &[
            (&HYPERVOLUME, |run| run.end.hypervolume),
            (&WEAKEST_AT_ZERO, |run| run.end.weakest_at_zero.unwrap_or(0.0)),
        ],
    );
    let finish = |(comparison, runs): (Comparison, Vec<Vec<Evolved>>)| {
        caveats(&comparison.arms, &runs, notes);
        (comparison, Evidence(runs))
    };
    compared.into_iter().map(finish).collect()
}

fn caveats(arms: &[Arm], runs: &[Vec<Evolved>], notes: &mut Notes) {
    // The names of the arms with such a run, if there are any.
    let having = |is_such: &dyn Fn(&Arm, &Evolved) -> bool| {
        let all = arms.iter().zip(runs).filter(|(arm, _)| !arm.is_start);
        let found = all.filter(|(arm, runs)| runs.iter().any(|run| is_such(arm, run)));
        named(found.map(|(arm, _)| arm))
    };
    let anneals = |arm: &Arm, run: &Evolved| {
        !arm.has_solver() && run.search.algorithm == Algorithm::Anneal && run.generation > 0
    };
    if having(&anneals).is_some() && arms.iter().any(Arm::has_solver) {
        notes.warn(
            "An evaluation is not the same work for all: annealing scores one small change, and an \
             outside solver has a whole board scored.",
        );
    }
    if let Some(names) = having(&|_, run| run.start != runs[0][0].start) {
        notes.warn(format!("{names} started from another board than {}.", called(&arms[0])));
    }
    if let Some(names) = having(&|_, run| run.is_short) {
        notes.warn(format!("In {names}, a run ended with evaluations to spare."));
    }
    if let Some(names) = having(&|_, run| run.is_coarse) {
        notes.warn(format!(
            "The last whole generation within the limit counts for {names}, as improvements.csv is \
             missing or incomplete."
        ));
    }
    if let Some(names) = having(&|_, run| run.end.weakest_at_zero.is_none()) {
        notes.details.push(format!("In {names}, a run has no board at peace, and scores 0 there."));
    }
}

fn rules(Search { start, pieces, .. }: &Search) -> String {
    let pieces = if pieces.iter().eq(Kind::VARIANTS) {
        "all pieces".to_owned()
    } else {
        pieces.iter().map(|kind| format!("{kind}s")).collect::<Vec<_>>().join(" and ")
    };
    format!("{0}×{0}, {1} teams, {pieces}", start.size(), start.teams().len())
}
