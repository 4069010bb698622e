//! The measures against the evaluations that they took.

use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Plotted};
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Shape, Spread};
use crate::teams::runs::measures::{Evidence, Evolved, Snapshot, grid};

pub(super) fn gallery(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let picture = |name, title: &str, read| {
        let plot = Plot {
            title: format!("{title} against evaluations"),
            x: Axis::new("evaluations", Scale::Log),
            y: Axis::new(title.to_lowercase(), Scale::Linear),
            series: plotted
                .iter()
                .map(|own| own.series(curve(own.arm, &evidence.0[own.index], read)))
                .collect(),
        };
        Picture::of(name, plot, "Higher is better.")
    };
    let pictures = [
        picture("hypervolume", "Hypervolume", |at| at.hypervolume),
        picture("weakest", "Weakest team at peace", |at| at.weakest_at_zero.unwrap_or(0.0)),
    ];
    Gallery {
        heading: "Progress",
        introduction: Spread::EXPLANATION.to_owned(),
        pictures: pictures.into_iter().flatten().collect(),
    }
}

/// It runs as far as all seeds are known, and then to the figure that is compared.
fn curve(arm: &Arm, runs: &[Evolved], read: fn(&Snapshot) -> f64) -> Shape {
    let ends = runs.iter().map(|run| read(&run.end));
    if runs.iter().all(|run| run.generation == 0) {
        return Shape::Level(mean(ends));
    }
    let inherited = mean(arm.runs.iter().map(|run| run.inherited.amount as f64));
    let spread = |point: u64| {
        let at = |run: &Evolved| run.history.iter().find(|at| at.evaluations == point).map(read);
        Spread::of(inherited + point as f64, runs.iter().map(at).collect::<Option<Vec<_>>>()?)
    };
    let end = mean(runs.iter().map(|run| run.end.evaluations as f64));
    let points = grid().take_while(|&point| (point as f64) < end);
    Shape::Curve(points.filter_map(spread).chain(Spread::of(inherited + end, ends)).collect())
}
