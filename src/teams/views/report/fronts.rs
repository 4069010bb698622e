//! The median attainment surface of each arm.

use itertools::Itertools;

use super::latest::when;
use crate::harness::compare::Plotted;
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Shape};
use crate::teams::Score;
use crate::teams::runs::measures::{Evidence, surface};

pub(super) fn gallery(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let (mut series, mut stand_ins) = (Vec::new(), Vec::new());
    for own in plotted {
        let runs = &evidence.0[own.index];
        let mut fronts = runs.iter().filter_map(|run| run.front.as_deref()).collect_vec();
        // Where the front that counts is not known, the latest stands in.
        for run in evidence.representatives(own.index).filter(|run| run.front.is_none()) {
            fronts.push(&run.latest.front);
            stand_ins.push(run);
        }
        if !fronts.is_empty() {
            let [best, line, worst] =
                [1, fronts.len().div_ceil(2), fronts.len()].map(|count| attained(&fronts, count));
            series.push(own.series(Shape::Steps { line, band: [worst, best] }));
        }
    }
    let (title, caption) = if plotted.iter().any(|own| own.arm.seed_count() > 1) {
        let caption = "A line is what at least half of the seeds attain, and its band reaches from \
                       what all attain to what any does. Up and to the left is better.";
        ("Median attainment surfaces", caption)
    } else {
        ("Pareto fronts", "Up and to the left is better.")
    };
    let plot = Plot {
        title: title.to_owned(),
        x: Axis::new("attacks", Scale::Whole),
        y: Axis::new("weakest team, in points", Scale::Linear),
        series,
    };
    Gallery {
        heading: "Fronts",
        introduction: when(stand_ins.into_iter()).to_owned(),
        pictures: Picture::of("fronts", plot, caption).into_iter().collect(),
    }
}

/// The corners of what at least `count` of the `fronts` attain.
fn attained(fronts: &[&[Score]], count: usize) -> Vec<(f64, f64)> {
    let scores = surface(fronts, count).into_iter();
    scores.map(|score| (score.attacks as f64, score.weakest.points())).collect()
}
