//! The plots and the best boards of teams.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Comparison, Exhibits, Reading};
use crate::harness::plot::{Axis, Ink, Plot, Scale, Series, Shape, Spread};
use crate::harness::plot::{Gallery, Picture};
use crate::harness::report::MOST_PLOTTED;
use crate::teams::runs::measures::{self, Evidence, Evolved, Snapshot};
use crate::teams::views::svg::board_svg;
use crate::teams::{Board, OperatorRecord};

/// More fronts of one arm would only blur.
const MOST_FRONTS: usize = 10;
/// Boards are shown until they have this many squares in all, which keeps the page small.
const MOST_SQUARES: usize = 10_000;

pub(crate) fn compare(reading: Reading) -> Result<Vec<Comparison>, Error> {
    let compared = measures::compare(reading)?.into_iter();
    Ok(compared.map(|(comparison, evidence)| comparison.with(evidence)).collect())
}

impl Exhibits for Evidence {
    fn galleries(&self, Comparison { arms, .. }: &Comparison) -> Vec<Gallery> {
        galleries(&arms[..arms.len().min(MOST_PLOTTED)], &self.0)
    }
}

fn galleries(arms: &[Arm], runs: &[Vec<Evolved>]) -> Vec<Gallery> {
    let field: Vec<_> = arms.iter().zip(runs.iter().map(Vec::as_slice)).collect();
    let has_gone_on =
        runs.iter().flat_map(|runs| own(runs)).any(|run| run.latest > run.end.generation);
    let latest = if has_gone_on {
        "A run keeps only its latest front, and some have gone beyond the generation compared."
    } else {
        "At the generation compared."
    };
    let curves = [
        progress(&field, "hypervolume", "Hypervolume", |at| at.hypervolume),
        progress(&field, "weakest", "Weakest team at zero attacks", |at| {
            at.weakest_at_zero.unwrap_or(0.0)
        }),
    ];
    let contributions = [
        operators(&field, "additions", "boards added to the front", |record| record.improvements),
        operators(&field, "evaluations", "boards evaluated", |record| record.evaluations),
    ];
    let gallery = |heading, introduction: &str, pictures| Gallery {
        heading,
        introduction: introduction.to_owned(),
        pictures,
    };
    vec![
        gallery(
            "Progress",
            "A line is the mean over the seeds, and its band spans them all.",
            curves.into_iter().flatten().collect(),
        ),
        gallery("Fronts", latest, fronts(&field).into_iter().collect()),
        gallery("Operators", latest, contributions.into_iter().flatten().collect()),
        gallery("Best boards", latest, boards(&field)),
    ]
}

type Field<'a> = [(&'a Arm, &'a [Evolved])];

/// The series of the shapes that `draw` makes for each arm, given its index and its runs.
fn series(field: &Field, draw: impl Fn(usize, &[Evolved]) -> Vec<Shape>) -> Vec<Series> {
    let mut series = Vec::new();
    for (index, (arm, runs)) in field.iter().enumerate() {
        let of = |shape| Series { label: arm.label.clone(), ink: Ink::Arm(index), shape };
        series.extend(draw(index, runs).into_iter().map(of));
    }
    series
}

fn progress(field: &Field, name: &str, title: &str, read: fn(&Snapshot) -> f64) -> Option<Picture> {
    let curve = |_, runs: &[Evolved]| {
        let mut values = BTreeMap::<u32, Vec<f64>>::new();
        for run in runs {
            // Generation 0 has no place on a logarithmic axis, unless it is all that there is.
            for at in run.history.iter().filter(|at| at.generation > 0).chain([&run.end]) {
                values.entry(at.generation).or_default().push(read(at));
            }
        }
        let spreads = values.into_iter().filter_map(|(at, values)| Spread::of(at.into(), values));
        vec![Shape::progress(spreads.collect())]
    };
    let plot = Plot {
        title: format!("{title} by generation"),
        x: Axis::new("generation", Scale::Log),
        y: Axis::new(title.to_lowercase(), Scale::Linear),
        series: series(field, curve),
    };
    Picture::of(name, &plot, "Higher is better.")
}

fn fronts(field: &Field) -> Option<Picture> {
    let front = |run: &Evolved| {
        Shape::Steps(run.front.iter().map(|s| (s.attacks as f64, s.weakest.points())).collect())
    };
    let shapes = |_, runs: &[Evolved]| own(runs).take(MOST_FRONTS).map(front).collect();
    let plot = Plot {
        title: "Pareto fronts".to_owned(),
        x: Axis::new("attacks", Scale::Whole),
        y: Axis::new("weakest team, in points", Scale::Linear),
        series: series(field, shapes),
    };
    Picture::of("fronts", &plot, "A line for each seed. Up and to the left is better.")
}

fn operators(
    field: &Field,
    name: &str,
    what: &str,
    read: fn(&OperatorRecord) -> u64,
) -> Option<Picture> {
    let records = field.iter().flat_map(|(_, runs)| own(runs)).flat_map(|run| &run.operators);
    let used: BTreeSet<_> = records.map(|&(operator, _)| operator).collect();
    let thickness = 0.8 / field.len() as f64;
    let bars = |index: usize, runs: &[Evolved]| {
        let offset = 0.4 - thickness * (index as f64 + 0.5);
        let ends = used.iter().enumerate().map(|(row, operator)| {
            let records = own(runs).flat_map(|run| &run.operators).filter(|r| r.0 == *operator);
            (mean(records.map(|(_, record)| read(record) as f64)), offset - row as f64)
        });
        let ends: Vec<_> = ends.filter(|(mean, _)| mean.is_finite()).collect();
        (!ends.is_empty()).then_some(Shape::Bars { ends, thickness }).into_iter().collect()
    };
    let plot = Plot {
        title: format!("Operators: {what}"),
        x: Axis::new(what, Scale::Whole),
        y: Axis::new("operator", Scale::Names(used.iter().map(ToString::to_string).collect())),
        series: series(field, bars),
    };
    Picture::of(&format!("operator-{name}"), &plot, "Means over the seeds.")
}

fn boards(field: &Field) -> Vec<Picture> {
    let (mut pictures, mut squares) = (Vec::new(), 0);
    for (number, (arm, runs)) in (1..).zip(field) {
        let all = || own(runs).flat_map(|run| &run.boards).map(|board| (board.score(), board));
        let calmest = all().max_by_key(|(score, _)| (Reverse(score.attacks), score.weakest));
        let strongest = all().max_by_key(|(score, _)| (score.weakest, Reverse(score.attacks)));
        let mut show = |name, what, board: &Board| {
            squares += board.size().pow(2);
            pictures.extend((squares <= MOST_SQUARES).then(|| {
                let caption = format!("{}: {what}.", arm.label);
                Picture::new(&format!("{name}-{number}"), board_svg(board).into_string(), caption)
            }));
        };
        calmest.inspect(|(_, board)| show("calmest", "the best with the fewest attacks", board));
        let strongest = strongest.filter(|_| strongest != calmest);
        strongest.inspect(|(_, board)| show("strongest", "the strongest weakest team", board));
    }
    pictures
}

/// The runs whose boards may stand for their arm. Evolved boards say nothing of a start.
fn own(runs: &[Evolved]) -> impl Iterator<Item = &Evolved> {
    runs.iter().filter(|run| run.end.generation > 0 || run.latest == 0)
}
