//! An analysis in words: who leads, how sure that is, and the notes that limit the answer.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::arm::{called, named};
use super::document::{Block, Document};
use super::measure::MARGIN;
use super::statistics::{Basis, FEWEST_SEEDS, Summary, Verdict};
use super::{Analysis, Arm, Comparison, Measure, Place, cost, tables};
use crate::harness::numbers::{counted, grouped, listed};

/// With fewer seeds than this, a lead within noise is put down to their number.
const ENOUGH_SEEDS: usize = 10;

/// For each comparison its answer and its ranking, and then the notes that could change those.
pub(crate) fn summary(analysis: &Analysis) -> Document {
    let mut blocks = Vec::new();
    for comparison in &analysis.comparisons {
        blocks.push(Block::Lead(answer(analysis, comparison)));
        blocks.push(Block::Table(tables::ranking(comparison)));
    }
    let warnings = warnings(analysis);
    blocks.extend((!warnings.is_empty()).then_some(Block::List(warnings)));
    Document(blocks)
}

/// Every measure with its intervals and verdicts, and the remaining notes.
pub(crate) fn details(analysis: &Analysis) -> Document {
    let mut blocks = Vec::new();
    for comparison in &analysis.comparisons {
        blocks.push(Block::Heading(tables::title(comparison)));
        blocks.extend(tables::details(comparison).into_iter().map(Block::Table));
    }
    let notes = remaining_notes(analysis);
    if !notes.is_empty() {
        blocks.extend([Block::Heading("Notes".to_owned()), Block::List(notes)]);
    }
    Document(blocks)
}

pub(crate) fn whole(analysis: &Analysis) -> Document {
    Document([summary(analysis), details(analysis)].into_iter().flat_map(|part| part.0).collect())
}

fn answer(analysis: &Analysis, comparison: &Comparison) -> Vec<String> {
    let answer = match &comparison.arms[..] {
        [_] if comparison.absent.is_empty() && analysis.comparisons.len() > 1 => None,
        [only] if comparison.absent.is_empty() => {
            Some(format!("{} stands alone; name another run to compare it with.", called(only)))
        }
        [only] => Some(format!("Only {} has results.", called(only))),
        _ => Some(lead(comparison)),
    };
    chain!(mismatch(analysis, comparison), answer, cost::inequality(comparison)).collect()
}

/// Sets the leader against the best of the rows that do not tie with it.
fn lead(comparison: &Comparison) -> String {
    let (ranking, rows) = (&comparison.ranking, comparison.arms.len());
    let (first, rest) = ranking.places.split_at(ranking.places.partition_point(|it| it.rank == 1));
    let leaders = names(comparison, first);
    let Some(next) = rest.first() else { return format!("{leaders} tie in every ranked measure.") };
    let (passed_over, counted) = ranking.criteria.split_at(next.passed_over);
    let near = measures_where(comparison, next, passed_over, Ordering::is_ne);
    let ahead = measures_where(comparison, next, counted, Ordering::is_lt);
    let behind = measures_where(comparison, next, counted, Ordering::is_gt);
    let (rival, margin) = (called(&comparison.arms[next.arm]), 100.0 * MARGIN);
    if ahead.is_empty() {
        let level = if behind.is_empty() { "tie".into() } else { format!("are within {margin}%") };
        return format!("{leaders} and {rival} {level} in every ranked measure that both have.");
    }
    let (subject, trails) = match first.len() {
        1 if rows == 2 => (format!("{leaders} leads {rival}"), "trails"),
        1 => (
            format!("{leaders} is the first of {rows} rows. It leads the next, {rival},"),
            "trails",
        ),
        _ => (format!("{leaders} tie for first of {rows} rows. They lead {rival}"), "trail"),
    };
    let behind = if behind.is_empty() { behind } else { format!(", but {trails} in {behind}") };
    let near =
        if near.is_empty() { near } else { format!(" They are within {margin}% in {near}.") };
    format!("{subject} in {ahead}{behind}.{near} {}.", certainty(comparison, rest))
}

/// Those of `criteria` in which the leader's order to `rival` is as wanted, with both values.
fn measures_where(
    comparison: &Comparison,
    rival: &Place,
    criteria: &[&Measure],
    is_wanted: fn(Ordering) -> bool,
) -> String {
    let mut measures = Vec::new();
    for measure in criteria {
        if let Some(own) = comparison.estimate(measure, comparison.ranking.leader())
            && let Some(other) = comparison.estimate(measure, rival.arm)
            && is_wanted(measure.order(own.value, other.value))
        {
            measures.push(tables::against(measure, own.value, other.value));
        }
    }
    listed(measures)
}

/// Whether the lead over `rivals` is more than chance.
fn certainty(comparison: &Comparison, rivals: &[Place]) -> String {
    let Comparison { arms, ranking, tables, .. } = comparison;
    let close = rivals.iter().filter(|place| place.verdict != Some(Verdict::Worse)).collect_vec();
    let lead = match rivals {
        [one] if close.is_empty() => format!("lead in {}", listed(&one.losses)),
        [_] => "lead".to_owned(),
        _ if close.is_empty() => "lead over all the others".to_owned(),
        _ => format!("lead over {}", names(comparison, close.iter().copied())),
    };
    let lacks_seeds = |&&Place { arm, verdict, .. }: &&Place| {
        let mut summaries = tables.iter().filter_map(|table| table.summary(arm));
        let seeds = arms[arm].seed_count().min(arms[ranking.leader()].seed_count());
        matches!(verdict, Some(Verdict::TooFewSeeds | Verdict::IdenticalSeeds))
            || (seeds < ENOUGH_SEEDS && summaries.any(|summary| summary.basis == Basis::Seeds))
    };
    if close.is_empty() && arms.iter().any(Arm::is_one_training) {
        format!("The {lead} is more than chance for these runs, but other seeds may differ")
    } else if close.is_empty() {
        format!("The {lead} is more than chance")
    } else if close.iter().any(lacks_seeds) {
        format!("So few seeds cannot rule out that the {lead} is chance")
    } else if close.iter().all(|place| place.verdict == Some(Verdict::TooFewProblems)) {
        format!("So few problems differ that the {lead} may be chance")
    } else {
        format!("The {lead} may be chance")
    }
}

fn names<'a>(comparison: &Comparison, places: impl IntoIterator<Item = &'a Place>) -> String {
    named(places.into_iter().map(|place| &comparison.arms[place.arm])).unwrap_or_default()
}

/// Why a comparison is not part of the first.
fn mismatch(analysis: &Analysis, comparison: &Comparison) -> Option<String> {
    let [own, first] = [comparison, &analysis.comparisons[0]].map(|each| called(&each.arms[0]));
    Some(format!("{own} is not comparable with {first}: {}.", comparison.mismatch.as_ref()?))
}

/// The round or the cost at which the rows are taken, if any of them has more than one.
pub(crate) fn moment(comparisons: &[Comparison]) -> Option<String> {
    let mut moments = IndexMap::<String, Vec<&Arm>>::new();
    for Comparison { puzzle, arms, .. } in comparisons {
        let unit = puzzle.rounds.trim_end_matches('s');
        for arm in arms.iter().filter(|arm| !arm.is_start) {
            let moment = match (arm.limit(), arm.round) {
                (Some(limit), _) => {
                    format!("within a cost of {}", counted(limit, puzzle.cost_unit))
                }
                _ if arm.is_at_bests() => format!("at the best {unit} of each seed"),
                (None, Some(round)) if round > 0 || !arm.runs.is_empty() => {
                    format!("at {unit} {}", grouped(round))
                }
                _ => continue,
            };
            moments.entry(moment).or_default().push(arm);
        }
    }
    if let Ok(only) = moments.keys().exactly_one() {
        return Some(format!("Shown {only}."));
    }
    let each =
        moments.into_iter().filter_map(|(moment, arms)| Some(format!("{} {moment}", named(arms)?)));
    Some(each.format("; ").to_string())
        .filter(|all| !all.is_empty())
        .map(|all| format!("Shown are {all}."))
}

/// The notes that could change the conclusion.
fn warnings(analysis: &Analysis) -> Vec<String> {
    let unknown_cost = |is_such: fn(&Arm) -> bool, cause: &str| {
        let names = named(analysis.arms().filter(|arm| is_such(arm)))?;
        Some(format!("The whole cost of {names} is unknown: {cause}."))
    };
    let csvs = unknown_cost(|arm| arm.runs.is_empty() && arm.round > Some(0), "a CSV lacks it");
    let heirs = unknown_cost(Arm::is_cost_partial, "an older run cannot say what it inherited");
    let revisions = analysis.comparisons.iter().flat_map(|each| mixed_revisions(&each.arms));
    chain!(analysis.notes.warnings.clone(), revisions, csvs, heirs).unique().collect()
}

/// A note for each algorithm of which more than one revision has worked on the runs.
fn mixed_revisions(arms: &[Arm]) -> Vec<String> {
    let mut users = BTreeMap::<&str, BTreeMap<u64, &Arm>>::new();
    for arm in arms.iter().filter(|arm| !arm.is_start) {
        for (algorithm, number) in arm.runs.iter().flat_map(|run| &run.revisions) {
            users.entry(algorithm).or_default().entry(*number).or_insert(arm);
        }
    }
    let mut notes = Vec::new();
    for (algorithm, users) in users.into_iter().filter(|(_, users)| users.len() > 1) {
        let each = listed(users.iter().map(|(number, arm)| format!("{number} in {}", called(arm))));
        notes.push(format!(
            "This comparison mixes revisions of {algorithm}, which may differ: {each}."
        ));
    }
    notes
}

/// All that one who sees only the figures must be told.
pub(crate) fn beside_figures(analysis: &Analysis) -> Vec<String> {
    let of = |each| [mismatch(analysis, each), cost::inequality(each)];
    analysis.comparisons.iter().flat_map(of).flatten().chain(warnings(analysis)).collect()
}

/// The notes on the detailed tables.
fn remaining_notes(analysis: &Analysis) -> Vec<String> {
    let mut notes = analysis.notes.details.clone();
    for comparison @ Comparison { arms, tables, ranking, .. } in &analysis.comparisons {
        if let [leader, next, ..] = &ranking.places[..] {
            notes.extend(comparison.figures.remark(comparison, next.arm, leader.arm));
        }
        for (table, index) in tables.iter().cartesian_product(1..arms.len()) {
            let sides = [&arms[table.baseline], &arms[index]];
            notes.extend(table.summary(index).and_then(|own| caveat(sides, &own)));
        }
        notes.extend((0..arms.len()).filter_map(|index| absences(comparison, index)));
    }
    notes.into_iter().unique().collect()
}

fn absences(comparison: &Comparison, arm: usize) -> Option<String> {
    let lacking = comparison.tables.iter().filter(|table| table.standings[arm].is_none());
    let (lacking, arm) = (listed(lacking.map(|it| it.measure.name)), called(&comparison.arms[arm]));
    (!lacking.is_empty())
        .then(|| format!("{arm} has no figure for {lacking} on the problems of the others."))
}

fn caveat(sides: [&Arm; 2], figure: &Summary) -> Option<String> {
    let verdict = figure.contrast?.verdict;
    match (verdict, figure.basis) {
        (Verdict::TooFewSeeds | Verdict::IdenticalSeeds, _) => Some(format!(
            "A verdict over seeds needs at least {FEWEST_SEEDS} a side, and 6 to 10 are better; \
             a study (rooklab run) makes them."
        )),
        (Verdict::Same, _) | (_, Basis::Seeds) => None,
        _ if sides.iter().any(|side| side.is_one_training()) => Some(
            "With one run a side, the intervals are over problems and hold only for these runs. To \
             judge their settings, run a study with several seeds (rooklab run)."
                .to_owned(),
        ),
        _ if sides.iter().any(|side| side.seed_count() > 1) => Some(
            "Where all seeds give identical results, they count as one run, and the interval is \
             over problems."
                .to_owned(),
        ),
        _ => None,
    }
}
