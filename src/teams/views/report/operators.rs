//! What each operator achieved and cost.

use super::galleries::when;
use crate::harness::compare::Plotted;
use crate::harness::compare::statistics::mean;
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Shape};
use crate::teams::optimisers::{OperatorRecord, in_order};
use crate::teams::runs::measures::Evidence;

pub(super) fn gallery(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let records =
        |own: &Plotted| evidence.representatives(own.index).flat_map(|run| &run.latest.operators);
    let used = in_order(plotted.iter().flat_map(records).map(|(name, _)| name.as_str()));
    let thickness = 0.8 / plotted.len() as f64;
    let picture = |name: &str, what: &str, read: fn(&OperatorRecord) -> u64| {
        let bars = |(slot, own): (usize, &Plotted)| {
            let offset = 0.4 - thickness * (slot as f64 + 0.5);
            let ends = used.iter().enumerate().map(|(row, operator)| {
                let records = records(own).filter(|(user, _)| user == operator);
                (mean(records.map(|(_, record)| read(record) as f64)), offset - row as f64)
            });
            let ends: Vec<_> = ends.filter(|(mean, _)| mean.is_finite()).collect();
            (!ends.is_empty()).then(|| own.series(Shape::Bars { ends, thickness }))
        };
        let plot = Plot {
            title: format!("Operators: {what}"),
            x: Axis::new(what, Scale::Whole),
            y: Axis::new("operator", Scale::Names(used.iter().map(ToString::to_string).collect())),
            series: plotted.iter().enumerate().filter_map(bars).collect(),
        };
        Picture::of(&format!("operator-{name}"), plot, "Means over the seeds.")
    };
    let pictures = [
        picture("additions", "boards added to the front", |record| record.improvements),
        picture("evaluations", "boards evaluated", |record| record.evaluations),
    ];
    Gallery {
        heading: "Operators",
        introduction: when(plotted.iter().flat_map(|own| evidence.representatives(own.index)))
            .to_owned(),
        pictures: pictures.into_iter().flatten().collect(),
    }
}
