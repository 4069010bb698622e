//! The measures against the evaluations that they took.

use crate::harness::compare::Plotted;
use crate::harness::compare::statistics::mean;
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
                .map(|own| own.series(curve(&evidence.0[own.index], read)))
                .collect(),
        };
        Picture::of(name, &plot, "Higher is better.")
    };
    let pictures = [
        picture("hypervolume", "Hypervolume", |at| at.hypervolume),
        picture("weakest", "Weakest team at zero attacks", |at| at.weakest_at_zero.unwrap_or(0.0)),
    ];
    Gallery {
        heading: "Progress",
        introduction: "A line is the mean over the seeds, and its band spans them all.".to_owned(),
        pictures: pictures.into_iter().flatten().collect(),
    }
}

/// It runs as far as all seeds are known, and then to the figure that is compared.
fn curve(runs: &[Evolved], read: fn(&Snapshot) -> f64) -> Shape {
    let ends = runs.iter().map(|run| read(&run.end));
    if runs.iter().all(|run| run.generation == 0) {
        return Shape::Level(mean(ends));
    }
    let spread = |point: u64| {
        let at = |run: &Evolved| run.history.iter().find(|at| at.evaluations == point).map(read);
        Spread::of(point as f64, runs.iter().map(at).collect::<Option<Vec<_>>>()?)
    };
    let end = mean(runs.iter().map(|run| run.end.evaluations as f64));
    // A logarithmic axis would give most of its room to the time before the first gain.
    let first_gain = |run: &Evolved| {
        let gain = run.history.iter().find(|at| at.hypervolume > run.history[0].hypervolume);
        gain.unwrap_or(&run.end).evaluations
    };
    let first = runs.iter().map(first_gain).min().unwrap_or(0);
    let points =
        grid().skip_while(|&point| point < first).take_while(|&point| (point as f64) < end);
    Shape::Curve(points.filter_map(spread).chain(Spread::of(end, ends)).collect())
}
