//! Whether the rows have cost the same, and how to make them.

use super::arm::{called, named};
use super::{Arm, Comparison, Observation};
use crate::harness::numbers::grouped;

/// Costs within this factor of each other count as equal.
const EQUAL: f64 = 1.1;

/// Names the dearest row and a much cheaper one, if possible one that has learnt too.
pub(super) fn inequality(comparison: &Comparison) -> Option<String> {
    let known = rivals(comparison).filter(|arm| !arm.is_cost_partial());
    let costs = known.filter_map(|arm| Some((arm.cost()?.round() as u64, arm)));
    let (most, dear) = costs.clone().max_by_key(|&(cost, _)| cost)?;
    let cheaper = costs.filter(|&(cost, _)| most as f64 > EQUAL * cost as f64);
    let (least, cheap) = cheaper.min_by_key(|&(cost, _)| (cost == 0, cost))?;
    let remedy =
        if dear.limit().is_some() { unstarted(comparison) } else { advice(comparison, cheap) };
    Some(format!(
        "The costs differ: {} spent {} {} and {} {}.{}",
        called(dear),
        grouped(most),
        comparison.puzzle.cost_unit,
        called(cheap),
        grouped(least),
        remedy.map_or_else(String::new, |remedy| format!(" {remedy}"))
    ))
}

fn rivals(comparison: &Comparison) -> impl Iterator<Item = &Arm> + Clone {
    comparison.arms.iter().filter(|arm| !arm.is_start)
}

/// The learners that the user's limit leaves at their start.
fn unstarted(comparison: &Comparison) -> Option<String> {
    let has_learnt = |arm: &Arm| arm.runs.iter().any(|run| run.whole_cost > run.cost());
    let names = named(rivals(comparison).filter(|arm| arm.round == Some(0) && has_learnt(arm)))?;
    Some(format!("This limit leaves {names} untrained."))
}

/// A limit that `cheap` reaches and that leaves no run at its start, or else what to train.
fn advice(comparison: &Comparison, cheap: &Arm) -> Option<String> {
    let spent = cheap.runs.iter().map(Observation::cost).max().filter(|&cost| cost > 0)?;
    let reach = cheap.runs.iter().map(|run| run.whole_cost).max()?.max(spent);
    let runs = || rivals(comparison).flat_map(|arm| arm.runs.iter().map(move |run| (arm, run)));
    let needed = runs().map(|(_, run)| least_limit(run)).max()?;
    if needed <= reach {
        return Some(format!("To give them the same limit, use --cost {}.", spent.max(needed)));
    }

    let is_late = |run: &Observation| least_limit(run) > reach;
    let late = named(rivals(comparison).filter(|arm| arm.runs.iter().any(is_late)))?;
    // A shorter epoch is no help to a run that has inherited too much.
    let inherited = runs().filter(|(_, run)| is_late(run)).map(|(_, run)| run.inherited.amount);
    let other_way = match reach.saturating_sub(inherited.max()?) {
        room @ 1.. => format!(", or {late} anew with an --epoch-cost of at most {room}"),
        0 => String::new(),
    };
    Some(format!(
        "The same limit would leave {late} untrained. Train {} on to a cost of {}{other_way}.",
        called(cheap),
        grouped(needed)
    ))
}

/// The least `--cost` at which `run` is past its start, if it ever is.
const fn least_limit(run: &Observation) -> u64 {
    run.inherited.plus(run.first_step).amount
}
