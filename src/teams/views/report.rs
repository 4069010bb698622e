//! What teams add to a comparison: plots of progress, fronts and operators, and the best boards.

use std::cmp::Reverse;

use itertools::Itertools;
use maud::html;

use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Appendix, Arm, Comparison, Figures, Plotted, called, named};
use crate::harness::numbers::listed;
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Shape, Spread};
use crate::input::printable;
use crate::teams::Score;
use crate::teams::optimisers::{OperatorRecord, in_order};
use crate::teams::runs::evolved::{Evolved, FrontFigures, Latest, grid};
use crate::teams::runs::measures::{Evidence, dominates, surface};
use crate::teams::views::svg::board_svg;

impl Figures for Evidence {
    /// With one run a side, whether one front dominates the other.
    fn remark(&self, comparison: &Comparison, first: usize, other: usize) -> Option<String> {
        [[first, other], [other, first]].into_iter().find_map(|sides| {
            let [[winner], [loser]] = sides.map(|arm| &self.0[arm][..]) else { return None };
            dominates(winner.front.as_ref()?, loser.front.as_ref()?).then(|| {
                let [winner, loser] = sides.map(|arm| called(&comparison.arms[arm]));
                format!(
                    "The front of {winner} dominates that of {loser}. That holds for these two \
                     runs; other seeds may give other fronts."
                )
            })
        })
    }

    fn galleries(&self, comparison: &Comparison) -> Vec<Gallery> {
        let plotted = comparison.plotted();
        vec![
            progress(&plotted, self),
            fronts(&plotted, self),
            operators(&plotted, self),
            boards(&plotted, self),
        ]
    }

    /// Says what the pictures leave out, and why.
    fn appendix(&self, comparison: &Comparison) -> Option<Appendix> {
        let plotted = comparison.plotted();
        let lacking = |lacks: fn(&Evolved) -> bool| {
            let rows = plotted.iter().filter(|own| self.0[own.index].iter().any(lacks));
            named(rows.map(|own| own.arm).filter(|arm| !arm.is_start))
        };
        let later = lacking(|run| run.latest.is_none()).map(|names| {
            format!(
                "A run keeps only its latest boards and counts of operators. Those of {names} are \
                 from beyond the generation or cost that is compared."
            )
        });
        let unknown = lacking(|run| run.front.is_none()).map(|names| {
            format!("The front of {names} is unknown: improvements.csv is missing or incomplete.")
        });
        let reasons = later.into_iter().chain(unknown).join(" ");
        let section = html! { section { h2 { "Left out" } p.aside { (printable(&reasons)) } } };
        (!reasons.is_empty()).then(|| Appendix { assets: html! {}, section })
    }
}

/// Boards are shown until they have this many squares in all, which keeps the page small.
const MOST_SQUARES: usize = 10_000;

const SAME_MOMENT: &str = "These are from the generation or cost that is compared above.";

/// The measures against the evaluations that they took.
fn progress(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let picture = |name, title: &str, read| {
        let series = |own: &Plotted| own.series(curve(own.arm, &evidence.0[own.index], read));
        let series = plotted.iter().map(series).collect_vec();
        let plot = Plot {
            title: format!("{title} against evaluations"),
            x: Axis::new("evaluations", Scale::of_costs(&series)),
            y: Axis::new(title.to_lowercase(), Scale::Linear),
            series,
        };
        Picture::of(name, &plot, "Higher is better.")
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
fn curve(arm: &Arm, runs: &[Evolved], read: fn(&FrontFigures) -> f64) -> Shape {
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

/// The median attainment surface of each arm.
fn fronts(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let mut series = Vec::new();
    for own in plotted {
        let fronts = evidence.0[own.index].iter().map(|run| run.front.as_deref());
        if let Some(fronts) = fronts.collect::<Option<Vec<_>>>() {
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
        introduction: SAME_MOMENT.to_owned(),
        pictures: Picture::of("fronts", &plot, caption).into_iter().collect(),
    }
}

/// The corners of what at least `count` of the `fronts` attain.
fn attained(fronts: &[&[Score]], count: usize) -> Vec<(f64, f64)> {
    let scores = surface(fronts, count).into_iter();
    scores.map(|score| (score.attacks as f64, score.weakest.points())).collect()
}

/// The boards at the two ends of each arm's fronts. The first of `plotted` are served first.
fn boards(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let (mut pictures, mut squares, mut left_out) = (Vec::new(), 0, Vec::new());
    for own in plotted {
        let boards = evidence.latest(own.index).flat_map(|latest| &latest.boards);
        let all = boards.map(|board| (board.score(), board));
        let calmest = all.clone().max_by_key(|(score, _)| (Reverse(score.attacks), score.weakest));
        let strongest = all.max_by_key(|(score, _)| (score.weakest, Reverse(score.attacks)));
        for (name, what, end) in [
            ("calmest", "the best with the fewest attacks", calmest),
            ("strongest", "the strongest weakest team", strongest.filter(|_| strongest != calmest)),
        ] {
            let Some((_, board)) = end else { continue };
            squares += board.size().pow(2);
            if squares > MOST_SQUARES {
                left_out.push(called(own.arm));
                continue;
            }
            let (name, caption) =
                (format!("{name}-{}", own.index + 1), format!("{}: {what}.", own.arm.label));
            pictures.push(Picture::new(&name, board_svg(board).into_string(), caption));
        }
    }
    let omission = (!left_out.is_empty()).then(|| {
        let arms = listed(left_out.into_iter().dedup());
        format!(
            " To keep the page small, boards of {arms} are left out; each run's front.csv has them."
        )
    });
    Gallery {
        heading: "Best boards",
        introduction: format!("{SAME_MOMENT}{}", omission.unwrap_or_default()),
        pictures,
    }
}

impl Evidence {
    /// The latest state of an arm's runs, if that is what counts of them all.
    fn latest(&self, arm: usize) -> impl Iterator<Item = &Latest> + Clone {
        let all: Option<Vec<_>> = self.0[arm].iter().map(|run| run.latest.as_ref()).collect();
        all.unwrap_or_default().into_iter()
    }
}

/// What each operator achieved and cost.
fn operators(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let records = |own: &Plotted| evidence.latest(own.index).flat_map(|latest| &latest.operators);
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
        Picture::of(&format!("operator-{name}"), &plot, "Means over the seeds.")
    };
    let pictures = [
        picture("additions", "boards added to the front", |record| record.improvements),
        picture("evaluations", "boards evaluated", |record| record.evaluations),
    ];
    Gallery {
        heading: "Operators",
        introduction: SAME_MOMENT.to_owned(),
        pictures: pictures.into_iter().flatten().collect(),
    }
}
