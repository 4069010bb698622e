//! The endgame's plots.

use itertools::Itertools;

use crate::endgame::runs::measures::{Evidence, Score};
use crate::endgame::runs::{EpochSummary, Set, Tally};
use crate::harness::compare::Arm;
use crate::harness::plot::{Axis, Ink, Plot, Scale, Series, Shape, Spread};
use crate::harness::plot::{Gallery, Picture};

/// A longer learning curve is thinned to about this many epochs.
const MOST_EPOCHS: usize = 200;
const BUDGETS: u32 = 96;
const MOST_SCATTERS: usize = 3;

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
        axis: "mean positions generated",
        scale: Scale::Log,
        reading: |tally| Some(tally.mean_generated()),
        optimum: |moves| moves,
        caption: "Over all problems. The optimum is one position a move.",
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

pub(super) fn galleries(arms: &[Arm], evidence: &Evidence) -> Vec<Gallery> {
    let shortest = evidence.illustrations[..arms.len()].iter().flat_map(|own| &own.shortest);
    let shortest: Vec<_> =
        shortest.copied().unique_by(|&(set, moves)| (set as u8, moves.to_bits())).collect();
    let mut rows = evidence.curves.iter().flatten().flatten();
    let has_failures = rows.any(|row| row.tally.solved < row.tally.problems);
    // Without a failure, the share mated is a flat line.
    let curves = CURVES.iter().filter(|curve| has_failures || !matches!(curve.scale, Scale::Share));
    let curves = curves.flat_map(|curve| [Set::Train, Set::Test].map(|set| (curve, set)));
    let curves = curves.filter_map(|(curve, set)| {
        let plot = curve.plot(set, arms, evidence, &shortest);
        Picture::of(&format!("{set}-{}", curve.name), &plot, curve.caption)
    });
    let scatters = (1..arms.len()).take(MOST_SCATTERS).map(|at| scatter(arms, evidence, at));
    vec![
        Gallery {
            heading: "Learning curves",
            introduction: "A line is the mean over the seeds, and its band spans them all. A run \
                           without training is a dashed level."
                .to_owned(),
            pictures: curves.collect(),
        },
        Gallery {
            heading: "Problem by problem",
            introduction: "On the problems and at the epochs that are compared above.".to_owned(),
            pictures: [budgets(arms, evidence)].into_iter().chain(scatters).flatten().collect(),
        },
    ]
}

impl Curve {
    fn plot(&self, set: Set, arms: &[Arm], evidence: &Evidence, shortest: &[(Set, f64)]) -> Plot {
        let mut series = Vec::new();
        for (index, (arm, runs)) in arms.iter().zip(&evidence.curves).enumerate() {
            let spreads = self.spreads(set, runs);
            let label = arm.label.clone();
            let shape = (!spreads.is_empty()).then(|| Shape::progress(spreads));
            series.extend(shape.map(|shape| Series { label, ink: Ink::Arm(index), shape }));
        }
        series.extend(shortest.iter().filter(|(own, _)| *own == set).map(|&(_, moves)| Series {
            label: "optimum".to_owned(),
            ink: Ink::Guide,
            shape: Shape::Level((self.optimum)(moves)),
        }));
        let problems = if set == Set::Train { "Training" } else { "Test" };
        Plot {
            title: format!("{problems} problems: {}", self.axis),
            x: Axis::new("epoch", Scale::Whole),
            y: Axis::new(self.axis, self.scale.clone()),
            series,
        }
    }

    fn spreads(&self, set: Set, runs: &[Vec<EpochSummary>]) -> Vec<Spread> {
        let rows = runs.first().into_iter().flatten().enumerate();
        let rows: Vec<_> = rows.filter(|(_, row)| row.set == set).collect();
        let stride = rows.len().div_ceil(MOST_EPOCHS);
        // Most is learnt in the first epochs, so those all stay.
        let is_kept = |at: usize| at < 20 || at.is_multiple_of(stride) || at + 1 == rows.len();
        let kept = rows.iter().enumerate().filter(|&(at, _)| is_kept(at));
        kept.filter_map(|(_, &(index, row))| {
            let values = runs.iter().filter_map(|run| (self.reading)(&run.get(index)?.tally));
            Spread::of(row.epoch.into(), values)
        })
        .collect()
    }
}

/// A search with a smaller budget is the start of the same search, so one run gives the curve.
fn budgets(arms: &[Arm], evidence: &Evidence) -> Option<Picture> {
    let charged = |score: &Score| score.charged.unwrap_or(score.generated);
    let all = evidence.scores.iter().take(arms.len()).flatten().flatten();
    let largest = f64::from(all.map(charged).max()?);
    let mut budgets: Vec<_> = (0..=BUDGETS)
        .map(|step| largest.powf(f64::from(step) / f64::from(BUDGETS)).round() as u32)
        .collect();
    budgets.dedup();

    let series = |(index, (arm, runs)): (usize, (&Arm, &Vec<Vec<Score>>))| {
        // What it would have mated beyond its own budget is not known.
        let failures = runs.iter().flatten().filter(|score| score.moves.is_none());
        let limit = failures.map(charged).max().unwrap_or(u32::MAX);
        let spread = |budget: u32| {
            let is_mated = |score: &&Score| score.moves.is_some() && score.generated <= budget;
            let share =
                |run: &Vec<Score>| run.iter().filter(is_mated).count() as f64 / run.len() as f64;
            Spread::of(budget.into(), runs.iter().map(share))
        };
        let mut known: Vec<_> = budgets.iter().map(|&budget| budget.min(limit)).collect();
        known.dedup();
        let shape = Shape::Curve(known.into_iter().filter_map(spread).collect());
        Series { label: arm.label.clone(), ink: Ink::Arm(index), shape }
    };
    let plot = Plot {
        title: "Share mated against budget".to_owned(),
        x: Axis::new("budget in positions", Scale::Log),
        y: Axis::new("share mated", Scale::Share),
        series: arms.iter().zip(&evidence.scores).enumerate().map(series).collect(),
    };
    Picture::of("budget", &plot, "What each would have mated, had its searches stopped sooner.")
}

fn scatter(arms: &[Arm], evidence: &Evidence, index: usize) -> Option<Picture> {
    let [first, own] = [0, index].map(|index| &arms[index].label);
    let points = evidence.changes(index).map(|change| (change.before.effort, change.after.effort));
    let dots = Shape::Dots(points.collect());
    let plot = Plot {
        title: "Positions generated for each problem".to_owned(),
        x: Axis::new(first, Scale::Log),
        y: Axis::new(own, Scale::Log),
        series: vec![
            Series { label: "a problem".to_owned(), ink: Ink::Arm(index), shape: dots },
            Series { label: "no change".to_owned(), ink: Ink::Guide, shape: Shape::Diagonal },
        ],
    };
    let caption = format!(
        "Below the line, {own} needs fewer. Means over the seeds; a failure costs its budget."
    );
    Picture::of(&format!("scatter-{index}"), &plot, caption)
}
