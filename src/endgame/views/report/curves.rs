//! Learning curves.

use itertools::Itertools;

use crate::endgame::runs::measures::{Evidence, RunResults, Score};
use crate::endgame::runs::{Set, Tally};
use crate::harness::compare::{Comparison, Plotted};
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Series, Shape, Spread, Style};

/// A longer learning curve is thinned to about this many epochs.
const MOST_EPOCHS: usize = 200;

/// One kind of learning curve.
struct Curve {
    name: &'static str,
    axis: &'static str,
    scale: Scale,
    reading: fn(&Tally) -> Option<f64>,
    /// The best that is possible, given the mean length of the shortest mates.
    optimum: fn(f64) -> f64,
    caption: &'static str,
}

const CURVES: [Curve; 3] = [
    Curve {
        name: "positions",
        axis: "mean positions per search",
        scale: Scale::Log,
        reading: |tally| Some(tally.mean_generated()).filter(|&mean| mean > 0.0),
        optimum: |moves| moves,
        caption: "The arithmetic mean over all problems. The optimum is one position a move.",
    },
    Curve {
        name: "moves",
        axis: "mean moves to mate",
        scale: Scale::Linear,
        reading: Tally::mean_moves,
        optimum: |moves| moves,
        caption: "Over the problems mated; a run that misses long mates can lie below the optimum.",
    },
    Curve {
        name: "mated",
        axis: "share mated",
        scale: Scale::Share,
        reading: |tally| Some(f64::from(tally.solved) / f64::from(tally.problems.max(1))),
        optimum: |_| 1.0,
        caption: "Within the budget.",
    },
];

pub(super) fn gallery(comparison: &Comparison, evidence: &Evidence) -> Gallery {
    let plotted = comparison.plotted();
    let has_failures = plotted.iter().any(|own| {
        let mut rows = evidence.runs[own.index].iter().flat_map(|run| &run.curve);
        rows.any(|row| row.tally.solved < row.tally.problems)
            || evidence.scores(own.index).flatten().any(|score| score.moves.is_none())
    });
    // Without a failure, the share mated is a flat line.
    let curves = CURVES.iter().filter(|curve| has_failures || !matches!(curve.scale, Scale::Share));
    let pictures = curves.cartesian_product([Set::Train, Set::Test]).filter_map(|(curve, set)| {
        Picture::of(
            &format!("{set}-{}", curve.name),
            &curve.plot(set, &plotted, evidence),
            curve.caption,
        )
    });
    Gallery {
        heading: "Learning curves",
        introduction: "A line is the mean over the seeds, and its band spans them all. A run \
                       without training, or a CSV, is a dashed level."
            .to_owned(),
        pictures: pictures.collect(),
    }
}

impl Curve {
    fn plot(&self, set: Set, plotted: &[Plotted], evidence: &Evidence) -> Plot {
        // Whatever a CSV calls its problems, they are those that the runs are compared on.
        let is_compared =
            plotted.iter().any(|own| !own.arm.runs.is_empty() && own.arm.set == Some(set));
        let series = |own: &Plotted| {
            let mut spreads = self.spreads(set, &evidence.runs[own.index]);
            if own.arm.runs.is_empty() && is_compared {
                let values =
                    evidence.scores(own.index).filter_map(|run| (self.reading)(&tally(run)));
                spreads.extend(Spread::of(0.0, values));
            }
            (!spreads.is_empty()).then(|| own.series(Shape::progress(spreads)))
        };
        let shortest =
            plotted.iter().flat_map(|own| &evidence.runs[own.index]).flat_map(|run| &run.shortest);
        let optima =
            shortest.filter(|(own, _)| *own == set).map(|&(_, moves)| (self.optimum)(moves));
        let optima = optima.unique_by(|optimum| optimum.to_bits()).map(|optimum| Series {
            label: "optimum".to_owned(),
            style: Style::Guide,
            shape: Shape::Level(optimum),
        });
        let problems = if set == Set::Train { "Training" } else { "Test" };
        Plot {
            title: format!("{problems} problems: {}", self.axis),
            x: Axis::new("epoch", Scale::Whole),
            y: Axis::new(self.axis, self.scale.clone()),
            series: plotted.iter().filter_map(series).chain(optima).collect(),
        }
    }

    fn spreads(&self, set: Set, runs: &[RunResults]) -> Vec<Spread> {
        let rows = runs[0].curve.iter().enumerate();
        let rows: Vec<_> = rows.filter(|(_, row)| row.set == set).collect();
        let stride = rows.len().div_ceil(MOST_EPOCHS);
        // Most is learnt in the first epochs, so those all stay.
        let is_kept = |at: usize| at < 20 || at.is_multiple_of(stride) || at + 1 == rows.len();
        let kept = rows.iter().enumerate().filter(|&(at, _)| is_kept(at));
        kept.filter_map(|(_, &(index, row))| {
            let values = runs.iter().filter_map(|run| (self.reading)(&run.curve.get(index)?.tally));
            Spread::of(row.epoch.into(), values)
        })
        .collect()
    }
}

/// The sums that the curves read.
fn tally(run: &[Score]) -> Tally {
    Tally {
        problems: run.len() as u32,
        solved: run.iter().filter(|score| score.moves.is_some()).count() as u32,
        moves: run.iter().filter_map(|score| score.moves).map(u64::from).sum(),
        generated: run.iter().filter_map(|score| score.generated).map(u64::from).sum(),
        ..Tally::default()
    }
}
