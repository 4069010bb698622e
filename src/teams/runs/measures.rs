//! Comparing evolutions of teams: their measures, and fronts against each other.

use itertools::Itertools;
use strum::VariantArray;

use super::evolved::Evolved;
use super::files::PROFILE;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{
    Arm, Comparison, Direction, Fact, Judged, Measure, Notes, called, named,
};
use crate::harness::numbers::time;
use crate::teams::board::Front;
use crate::teams::optimisers::{Algorithm, Search};
use crate::teams::{Kind, Score, Value};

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
        for (run, own) in arm.runs.iter_mut().zip(&*runs) {
            // A limit can cut an evolution after any evaluation.
            (run.spent, run.first_step) = (own.end.evaluations, own.end.evaluations.min(1));
        }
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
    let mut comparisons = Vec::new();
    for (comparison, runs) in compared {
        caveats(&comparison.arms, &runs, notes);
        comparisons.push((comparison, Evidence(runs)));
    }
    comparisons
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

/// The empirical attainment surface (Fonseca and Fleming): the best scores that at least `count`
/// of `fronts` match or beat. Each front is in order of attacks.
pub(crate) fn surface(fronts: &[&[Score]], count: usize) -> Vec<Score> {
    let mut surface = Front::new();
    for attacks in fronts.iter().copied().flatten().map(|score| score.attacks).sorted().dedup() {
        let values = fronts.iter().filter_map(|front| best_within(front, attacks));
        if let Some(weakest) = values.sorted().rev().nth(count.saturating_sub(1)) {
            surface.offer(Score { attacks, weakest }, || ());
        }
    }
    surface.points().iter().map(|&(score, ())| score).collect()
}

/// Whether `front` matches or beats every point of `other`, and is not the same.
pub(crate) fn dominates(front: &[Score], other: &[Score]) -> bool {
    front != other
        && other.iter().all(|score| best_within(front, score.attacks) >= Some(score.weakest))
}

fn best_within(front: &[Score], attacks: usize) -> Option<Value> {
    front[..front.partition_point(|score| score.attacks <= attacks)]
        .last()
        .map(|score| score.weakest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surfaces_and_their_hypervolumes_are_those_of_moocore() {
        let data = include_str!("../../../tests/statistics/attainment.csv");
        let cases: Vec<(String, usize, String, f64)> =
            csv::Reader::from_reader(data.as_bytes()).deserialize().try_collect().unwrap();
        assert_eq!(cases.len(), 15);
        let front = |text: &str| {
            let numbers = text.split(' ').map(|number| number.parse::<u32>().unwrap());
            let score = |(attacks, quarters)| Score {
                attacks: attacks as usize,
                weakest: Value::from_quarters(quarters),
            };
            numbers.tuples().map(score).collect_vec()
        };
        for (fronts, count, expected, hypervolume) in cases {
            let fronts = fronts.split('/').map(front).collect_vec();
            let found = surface(&fronts.iter().map(Vec::as_slice).collect_vec(), count);
            assert_eq!(found, front(&expected));
            let mut area = Front::new();
            for &score in &found {
                area.offer(score, || ());
            }
            assert!((area.hypervolume(30) - hypervolume).abs() < 1e-9);
            assert!(
                count > 1 || fronts.iter().all(|own| dominates(&found, own) != (found == *own))
            );
        }
    }
}
