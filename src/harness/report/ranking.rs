//! The picture of a ranking.

use itertools::Itertools;

use crate::harness::compare::text::tables::ranked_by;
use crate::harness::compare::text::wording::called;
use crate::harness::compare::{Comparison, Plotted};
use crate::harness::plot::{Axis, Picture, Plot, Scale, Series, Shape};
use crate::input::printable;

/// The plotted arms from the best down, in the measure that puts the best ahead of the next.
pub(super) fn picture(comparison: &Comparison) -> Option<Picture> {
    let ranking = &comparison.ranking;
    let is_deciding = |measure| ranking.lead.first().is_none_or(|gap| gap.measure == measure);
    let has_value = |criterion: usize| ranking.places[0].estimates[criterion].is_some();
    let mut criteria = ranking.criteria.iter().copied().enumerate();
    let (criterion, measure) =
        criteria.rfind(|&(criterion, measure)| is_deciding(measure) && has_value(criterion))?;
    let place = |own: &Plotted| ranking.places.iter().find(|place| place.arm == own.index);
    let plotted = comparison.plotted_by_rank();
    // Long labels would leave no room for the plot, and go in its legend.
    let labels_fit = plotted.iter().all(|own| own.arm.label.chars().count() <= Axis::LONGEST_LABEL);
    let name = |own: &Plotted| {
        let rank = place(own).map_or(0, |place| place.rank);
        if labels_fit { format!("{rank}. {}", printable(&own.arm.label)) } else { rank.to_string() }
    };
    let series = |(row, own): (usize, &Plotted)| {
        let estimate = place(own)?.estimates[criterion]?;
        let reach = estimate.interval.map_or([estimate.value; 2], |ends| [ends.low, ends.high]);
        let series = own.series(Shape::Interval { point: (estimate.value, -(row as f64)), reach });
        Some(if labels_fit { Series { label: String::new(), ..series } } else { series })
    };

    let plot = Plot {
        title: format!("Ranking: {}", measure.name),
        x: Axis::new(measure.name, if measure.is_share() { Scale::Share } else { Scale::Linear }),
        y: Axis::new("rank", Scale::Names(plotted.iter().map(name).collect_vec())),
        series: plotted.iter().enumerate().filter_map(series).collect(),
    };
    let (what, baseline) = (ranked_by(comparison), called(&comparison.arms[0]));
    Picture::of(
        "ranking",
        &plot,
        format!("{what}. Bars are 95% intervals. The baseline is {baseline}."),
    )
}
