//! The median attainment surface of each arm.

use itertools::Itertools;

use super::latest::when;
use crate::harness::compare::Plotted;
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Shape};
use crate::teams::runs::measures::{Evidence, surface};

pub(super) fn gallery(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    // Where the front that counts is not known, the latest stands in.
    let stand_ins =
        |own: &Plotted| evidence.representatives(own.index).filter(|run| run.front.is_none());
    let series = |own: &Plotted| {
        let known = evidence.0[own.index].iter().filter_map(|run| run.front.as_deref());
        let fronts = known.chain(stand_ins(own).map(|run| &run.latest.front[..])).collect_vec();
        let [best, line, worst] = [1, fronts.len().div_ceil(2), fronts.len()].map(|count| {
            let scores = surface(&fronts, count).into_iter();
            scores.map(|score| (score.attacks as f64, score.weakest.points())).collect_vec()
        });
        (!fronts.is_empty()).then(|| own.series(Shape::Steps { line, band: [worst, best] }))
    };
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
        series: plotted.iter().filter_map(series).collect(),
    };
    Gallery {
        heading: "Fronts",
        introduction: when(plotted.iter().flat_map(stand_ins)).to_owned(),
        pictures: Picture::of("fronts", plot, caption).into_iter().collect(),
    }
}
