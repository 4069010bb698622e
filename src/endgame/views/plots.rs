//! The plots of a comparison: learning curves, and the searches one by one.

use itertools::Itertools;

use crate::endgame::runs::measures::{Evidence, RunResults, Score, spending};
use crate::endgame::runs::{Set, Tally};
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Comparison, Plotted, called};
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Series, Shape, Spread, Style};

const COST: &str = "cost: positions to learn";
/// The points of a distribution's line.
const STEPS: u32 = 96;
const MOST_SCATTERS: usize = 3;

/// What the curves are drawn against.
#[derive(Clone, Copy, PartialEq)]
enum Along {
    Epochs,
    Cost,
}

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

const CURVES: [Curve; 4] = [
    Curve {
        name: "optimal",
        axis: "share optimal",
        scale: Scale::Share,
        reading: |tally| (tally.measured > 0).then(|| share(tally.optimal, tally)),
        optimum: |_| 1.0,
        caption: "The share of all problems that were mated in the fewest possible moves.",
    },
    Curve {
        name: "positions",
        axis: "mean positions per search",
        scale: Scale::Log,
        reading: |tally| Some(tally.mean_generated()).filter(|&mean| mean > 0.0),
        optimum: |moves| moves,
        caption: "The mean over all problems. The optimum is one position for each move.",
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
        reading: |tally| Some(share(tally.solved, tally)),
        optimum: |_| 1.0,
        caption: "The share of all problems that were mated within the budget.",
    },
];

/// Against cost on the problems that are compared, and by epoch on both sets.
pub(super) fn learning(comparison: &Comparison, evidence: &Evidence) -> [Gallery; 2] {
    let plotted = comparison.plotted();
    let has_failures = plotted.iter().any(|own| {
        let mut rows = evidence.runs[own.index].iter().flat_map(|run| &run.curve);
        rows.any(|row| row.tally.solved < row.tally.problems)
            || evidence.scores(own.index).flatten().any(|score| score.moves.is_none())
    });
    // Without a failure, the share mated is a flat line.
    let curves = CURVES.iter().filter(|curve| has_failures || curve.name != "mated");
    let pictures = |along: Along, sets: &[Set]| {
        let suffix = if along == Along::Epochs { "" } else { "-by-cost" };
        let mut pictures = Vec::new();
        for (curve, &set) in curves.clone().cartesian_product(sets) {
            let name = format!("{set}-{}{suffix}", curve.name);
            let plot = curve.plot(along, set, &plotted, evidence);
            pictures.extend(Picture::of(&name, &plot, curve.caption));
        }
        pictures
    };
    let learners = plotted.iter().filter(|own| own.arm.cost() > Some(0.0));
    let compared = learners.filter_map(|own| own.arm.set).unique().collect_vec();
    let introduction = format!("{} A row that does not learn is dashed.", Spread::EXPLANATION);
    [
        Gallery {
            heading: "Learning against cost",
            introduction,
            pictures: pictures(Along::Cost, &compared),
        },
        Gallery {
            heading: "Learning by epoch",
            introduction: "An epoch may cost one row much more than another.".to_owned(),
            pictures: pictures(Along::Epochs, &[Set::Train, Set::Test]),
        },
    ]
}

impl Curve {
    fn plot(&self, along: Along, set: Set, plotted: &[Plotted], evidence: &Evidence) -> Plot {
        // Whatever a CSV calls its problems, they are those that the runs are compared on.
        let is_compared =
            plotted.iter().any(|own| !own.arm.runs.is_empty() && own.arm.set == Some(set));
        let (mut series, mut optima) = (Vec::new(), Vec::new());
        for own in plotted {
            let runs = &evidence.runs[own.index];
            let mut spreads = self.spreads(along, set, own.arm, runs);
            if own.arm.runs.is_empty() && is_compared {
                let values =
                    evidence.scores(own.index).filter_map(|run| (self.reading)(&tally(run)));
                spreads.extend(Spread::of(0.0, values));
            }
            if !spreads.is_empty() {
                series.push(own.series(Shape::progress(spreads)));
            }
            let shortest = runs.iter().flat_map(|run| &run.shortest).filter(|(of, _)| *of == set);
            optima.extend(shortest.map(|&(_, moves)| (self.optimum)(moves)));
        }
        for optimum in optima.into_iter().unique_by(|optimum| optimum.to_bits()) {
            let shape = Shape::Level(optimum);
            series.push(Series { label: "optimum".to_owned(), style: Style::Guide, shape });
        }
        let problems = if set == Set::Train { "Training" } else { "Test" };
        Plot {
            title: format!("{problems} problems: {}", self.axis),
            x: match along {
                Along::Epochs => Axis::new("epoch", Scale::Whole),
                Along::Cost => Axis::new(COST, Scale::of_costs(&series)),
            },
            y: Axis::new(self.axis, self.scale.clone()),
            series,
        }
    }

    /// Against cost, a seed with fewer epochs stays at its last, so that the curve ends at the
    /// figures that are compared. By epoch, it goes as far as all the seeds do.
    fn spreads(&self, along: Along, set: Set, arm: &Arm, runs: &[RunResults]) -> Vec<Spread> {
        let inherited = mean(arm.runs.iter().map(|run| run.inherited.amount as f64));
        let of_set = |run| spending(run).filter(|(_, row)| row.set == set).collect_vec();
        let curves = runs.iter().map(|run| of_set(&run.curve)).collect_vec();
        let (fewest, most) = curves.iter().map(Vec::len).minmax().into_option().unwrap_or_default();
        let epochs = if along == Along::Cost && fewest > 0 { most } else { fewest };
        let mut spreads = Vec::new();
        for at in 0..epochs {
            let rows = curves.iter().map(|curve| curve[at.min(curve.len() - 1)]);
            let x = match along {
                Along::Epochs => curves[0][at].1.epoch.into(),
                Along::Cost => inherited + mean(rows.clone().map(|(spent, _)| spent as f64)),
            };
            spreads.extend(Spread::of(x, rows.filter_map(|(_, row)| (self.reading)(&row.tally))));
        }
        spreads
    }
}

fn share(part: u32, tally: &Tally) -> f64 {
    f64::from(part) / f64::from(tally.problems.max(1))
}

/// The sums that the curves read.
fn tally(run: &[Score]) -> Tally {
    let mut tally = Tally::default();
    for score in run {
        tally.problems += 1;
        tally.solved += u32::from(score.moves.is_some());
        tally.measured += u32::from(score.optimal_moves.is_some());
        tally.optimal += u32::from(score.moves.is_some() && score.moves == score.optimal_moves);
        tally.moves += u64::from(score.moves.unwrap_or(0));
        tally.generated += u64::from(score.generated.unwrap_or(0));
    }
    tally
}

pub(super) fn problems(comparison: &Comparison, evidence: &Evidence) -> Gallery {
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
    Picture::of("budget", &plot, caption)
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
    Picture::of(&format!("scatter-{}", own.index), &plot, caption)
}
