//! Plots of the searches one by one.

use itertools::Itertools;

use crate::endgame::runs::measures::{Evidence, Score};
use crate::harness::compare::text::wording::called;
use crate::harness::compare::{Arm, Comparison, Plotted};
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Series, Shape, Spread, Style};

/// The points of a distribution's line.
const STEPS: u32 = 96;
const MOST_SCATTERS: usize = 3;

pub(super) fn gallery(comparison: &Comparison, evidence: &Evidence) -> Gallery {
    let plotted = comparison.plotted();
    let first = (0..comparison.arms.len()).find(|&arm| has_counts(evidence, arm)).unwrap_or(0);
    let rivals = plotted.iter().filter(|own| own.index > first);
    let scatters = rivals.filter_map(|own| scatter(comparison, first, own, evidence));
    let distribution = distribution(&plotted, evidence);
    Gallery {
        heading: "Problem by problem",
        introduction: "On the problems and at the epochs that are compared above.".to_owned(),
        pictures: distribution.into_iter().chain(scatters.take(MOST_SCATTERS)).collect(),
    }
}

/// An answer key has none.
fn has_counts(evidence: &Evidence, arm: usize) -> bool {
    evidence.scores(arm).flatten().any(|score| score.generated.is_some())
}

/// The run-length distribution: the share of the searches that ended in mate within each count.
fn distribution(plotted: &[Plotted], evidence: &Evidence) -> Option<Picture> {
    let scores = plotted.iter().flat_map(|own| evidence.scores(own.index)).flatten();
    let largest = f64::from(scores.filter_map(positions_to_mate).max()?);
    let counts =
        (0..=STEPS).map(|step| largest.powf(f64::from(step) / f64::from(STEPS)).round() as u32);
    let mut series = Vec::new();
    for own in plotted.iter().filter(|own| has_counts(evidence, own.index)) {
        // What it would have mated beyond its own budget is not known.
        let failures = evidence.scores(own.index).flatten().filter(|score| score.moves.is_none());
        let limit = failures.filter_map(|score| score.effort()).max().unwrap_or(u32::MAX);
        let mut spreads = Vec::new();
        for count in counts.clone().map(|count| count.min(limit)).dedup() {
            let shares = evidence.scores(own.index).map(|run| share_mated_within(count, run));
            spreads.extend(Spread::of(count.into(), shares));
        }
        series.push(own.series(Shape::Curve(spreads)));
    }
    let plot = Plot {
        title: "Searches that ended in mate, by their length".to_owned(),
        x: Axis::new("positions that the search took, at most", Scale::Log),
        y: Axis::new("share of the searches", Scale::Share),
        series,
    };
    let caption = "Up and to the left is better. Each search had its row's whole budget. A smaller \
                   --budget can mate more than this shows, as a search that knows a mate may go on \
                   for a shorter one.";
    Picture::of("budget", plot, caption)
}

fn positions_to_mate(score: &Score) -> Option<u32> {
    score.moves.and(score.generated)
}

fn share_mated_within(count: u32, run: &[Score]) -> f64 {
    let mated = run.iter().filter_map(positions_to_mate).filter(|&positions| positions <= count);
    mated.count() as f64 / run.len() as f64
}

fn scatter(
    comparison: &Comparison,
    first: usize,
    own: &Plotted,
    evidence: &Evidence,
) -> Option<Picture> {
    let baseline = &comparison.arms[first];
    let points = evidence
        .changes(first, own.index)
        .filter_map(|change| change.before.effort.zip(change.after.effort));
    // The caption has both labels in full.
    let axis = |arm: &Arm, role: &str| {
        let fits = arm.label.chars().count() <= Axis::LONGEST_LABEL;
        Axis::new(if fits { &arm.label } else { role }, Scale::Log)
    };
    let plot = Plot {
        title: "Effort for each problem".to_owned(),
        x: axis(baseline, "the baseline"),
        y: axis(own.arm, "the other row"),
        series: vec![
            Series {
                label: "a problem".to_owned(),
                style: own.style,
                shape: Shape::Dots(points.collect()),
            },
            Series { label: "no change".to_owned(), style: Style::Guide, shape: Shape::Diagonal },
        ],
    };
    let caption = format!(
        "Below the line, {} needs fewer positions than {}. Means over the seeds; a failure costs the largest budget.",
        called(own.arm),
        called(baseline)
    );
    Picture::of(&format!("scatter-{}", own.index), plot, caption)
}
