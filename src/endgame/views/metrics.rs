//! Plots of the figures that agents have logged.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::endgame::runs::measures::{Evidence, Logged};
use crate::harness::compare::{Comparison, Plotted, called};
use crate::harness::plot::{Axis, Gallery, Picture, Plot, Scale, Shape, Spread};

/// Of positive values that are further apart than this, the logarithms are drawn.
const WIDE: f64 = 1000.0;

/// A plot for each name.
pub(super) fn gallery(comparison: &Comparison, evidence: &Evidence) -> Gallery {
    let plotted = comparison.plotted();
    let all = plotted.iter().flat_map(|own| logged(own, evidence));
    let names: BTreeSet<_> = all.map(|row| &*row.name).collect();
    let (mut pictures, mut undrawn) = (Vec::new(), Vec::new());
    for (name, number) in names.into_iter().zip(1..) {
        let gaps = gaps(name, &plotted, evidence);
        match plot(name, &plotted, evidence) {
            Some(plot) => {
                let caption = format!("Its mean in each epoch, from metrics.csv.{gaps}");
                pictures.extend(Picture::of(&format!("metric-{number}"), &plot, caption));
            }
            None => undrawn.push(gaps),
        }
    }
    let introduction =
        format!("Two agents may mean different things by one name.{}", undrawn.concat());
    Gallery { heading: "What the agents have logged", introduction, pictures }
}

/// A sentence for each row that has logged a value of `name` which no axis can show.
fn gaps(name: &str, plotted: &[Plotted], evidence: &Evidence) -> String {
    let mut sentences = Vec::new();
    for own in plotted {
        let rows = logged(own, evidence).filter(|row| row.name == name && !row.value.is_finite());
        if let Some(Logged { epoch, value, .. }) = rows.min_by_key(|row| row.epoch) {
            let arm = called(own.arm);
            sentences.push(format!(
                " In epoch {epoch}, the {name} of {arm} is {value} and is not drawn."
            ));
        }
    }
    sentences.concat()
}

fn logged<'a>(own: &Plotted, evidence: &'a Evidence) -> impl Iterator<Item = &'a Logged> + use<'a> {
    evidence.runs[own.index].iter().flat_map(|run| &run.logged)
}

fn plot(name: &str, plotted: &[Plotted], evidence: &Evidence) -> Option<Plot> {
    let drawn = |own| logged(own, evidence).filter(|row| row.name == name && row.value.is_finite());
    let (least, most) =
        plotted.iter().flat_map(drawn).map(|row| row.value).minmax().into_option()?;
    let unit = Unit::for_values(least, most);
    let mut series = Vec::new();
    for own in plotted {
        let mut by_epoch = BTreeMap::<u32, Vec<f64>>::new();
        for row in drawn(own) {
            by_epoch.entry(row.epoch).or_default().push(unit.express(row.value));
        }
        let spreads =
            by_epoch.into_iter().filter_map(|(epoch, values)| Spread::of(epoch.into(), values));
        let spreads = spreads.collect_vec();
        series.extend((!spreads.is_empty()).then(|| own.series(Shape::Curve(spreads))));
    }
    let (x, y) = (Axis::new("epoch", Scale::Whole), Axis::new(unit.label(), Scale::Linear));
    Some(Plot { title: format!("Logged: {name}"), x, y, series })
}

/// Brings values of any size to one that an axis can show.
#[derive(Clone, Copy)]
enum Unit {
    Logarithm,
    PowerOfTen(i32),
}

impl Unit {
    fn for_values(least: f64, most: f64) -> Self {
        let largest = most.max(-least);
        if least > 0.0 && most > WIDE * least {
            Self::Logarithm
        } else if largest == 0.0 || (1e-3..1e6).contains(&largest) {
            Self::PowerOfTen(0)
        } else {
            Self::PowerOfTen((largest.log10().floor() as i32).max(f64::MIN_10_EXP))
        }
    }

    fn express(self, value: f64) -> f64 {
        match self {
            Self::Logarithm => value.log10(),
            Self::PowerOfTen(power) => value / 10_f64.powi(power),
        }
    }

    fn label(self) -> String {
        match self {
            Self::Logarithm => "log10 of the value".to_owned(),
            Self::PowerOfTen(0) => "value".to_owned(),
            Self::PowerOfTen(power) => format!("value in units of 1e{power}"),
        }
    }
}
