//! Arms that can be compared, and their figures.

use indexmap::IndexMap;
use itertools::Itertools;
use maud::Markup;

use super::arm::Arm;
use super::measure::Measure;
use super::ranking::{MeasureTable, Ranking};
use super::statistics::{Estimate, Sample};
use super::text::document::Table;
use crate::harness::plot::{Gallery, Series, Shape, Style};
use crate::harness::run::Profile;

/// Arms that played the same game, by the same rules, on the same problems.
pub(crate) struct Comparison {
    pub puzzle: &'static Profile,
    /// The first is the baseline.
    pub arms: Vec<Arm>,
    /// Those that have no results, and so only a label and a failure.
    pub absent: Vec<Arm>,
    /// The rules, in words.
    pub rules: String,
    /// Why it is not part of the first comparison.
    pub mismatch: Option<String>,
    pub ranking: Ranking,
    pub tables: Vec<MeasureTable>,
    pub figures: Box<dyn Figures>,
}

/// A puzzle's own tables and pictures. `()` has none.
pub(crate) trait Figures {
    /// What is plainly so of `other` against `first`, whatever a test makes of it.
    fn remark(&self, _: &Comparison, _first: usize, _other: usize) -> Option<String> {
        None
    }

    fn tables(&self, _: &Comparison) -> Vec<Table> {
        Vec::new()
    }

    fn galleries(&self, _: &Comparison) -> Vec<Gallery> {
        Vec::new()
    }

    fn appendix(&self, _: &Comparison) -> Option<Appendix> {
        None
    }
}

impl Figures for () {}

/// HTML that follows the pictures in a report.
pub(crate) struct Appendix {
    /// Styles and scripts, which the page holds once however many appendices need them.
    pub assets: Markup,
    pub section: Markup,
}

/// A measure, and how to take it from the results of one run.
pub(crate) type Metric<T> = (&'static Measure, fn(&T) -> f64);

/// An arm that the plots show.
pub(crate) struct Plotted<'a> {
    pub index: usize,
    pub arm: &'a Arm,
    pub style: Style,
}

impl Comparison {
    /// `samples` has each arm's for a measure. The arms are ranked by `criteria`, which are among
    /// the `measures` and must cover all the problems.
    pub(crate) fn new(
        puzzle: &'static Profile,
        arms: Vec<Arm>,
        rules: String,
        [measures, criteria]: [&[&'static Measure]; 2],
        samples: impl Fn(&[Arm], &Measure) -> Vec<Option<Sample>>,
    ) -> Self {
        let criteria = criteria.iter().map(|&measure| (measure, samples(&arms, measure)));
        let criteria = criteria.filter(|(_, samples)| samples.iter().any(Option::is_some));
        let ranking = Ranking::of(arms.len(), &criteria.collect_vec());
        let table = |&measure| MeasureTable::of(measure, &samples(&arms, measure), &ranking);
        let tables = measures.iter().filter_map(table).collect();
        let (absent, figures) = (Vec::new(), Box::new(()));
        Self { puzzle, arms, absent, rules, mismatch: None, ranking, tables, figures }
    }

    /// For a puzzle whose runs each give one value for each measure, in the order that ranks them.
    /// Arms are comparable if their `rules` read the same. The results come back with their
    /// comparison, by arm and run.
    pub(crate) fn over_seeds<T>(
        puzzle: &'static Profile,
        arms: Vec<(Arm, Vec<T>)>,
        rules: impl Fn(&T) -> String,
        metrics: &[Metric<T>],
    ) -> Vec<(Self, Vec<Vec<T>>)> {
        let mut groups = IndexMap::<String, (Vec<Arm>, Vec<Vec<T>>)>::new();
        for (arm, runs) in arms {
            groups.entry(rules(&runs[0])).or_default().extend([(arm, runs)]);
        }
        let first = groups.keys().next().cloned().unwrap_or_default();
        let measures = metrics.iter().map(|&(measure, _)| measure).collect_vec();
        let compare = |(rules, (arms, runs)): (String, (Vec<Arm>, Vec<Vec<T>>))| {
            let samples = |arms: &[Arm], measure: &Measure| {
                let metric = metrics.iter().find(|metric| metric.0 == measure);
                let of = |(arm, runs): (&Arm, &Vec<T>)| {
                    Some(arm.sample(runs.iter().map(metric?.1).collect(), Vec::new()))
                };
                arms.iter().zip(&runs).map(of).collect()
            };
            let mismatch = (rules != first).then(|| format!("other rules ({rules}; not {first})"));
            (Self { mismatch, ..Self::new(puzzle, arms, rules, [&measures; 2], samples) }, runs)
        };
        groups.into_iter().map(compare).collect()
    }

    /// Adds the puzzle's own tables and pictures.
    pub(crate) fn with(self, figures: impl Figures + 'static) -> Self {
        Self { figures: Box::new(figures), ..self }
    }

    pub(crate) fn estimate(&self, measure: &Measure, arm: usize) -> Option<Estimate> {
        Some(self.tables.iter().find(|table| table.measure == measure)?.summary(arm)?.estimate)
    }

    /// The number of its problems, in a puzzle that has problems.
    pub(crate) fn problems(&self) -> Option<usize> {
        self.tables.iter().filter_map(|table| table.problems).max()
    }

    /// The baseline and the best of the others in rank order, as many as one plot can tell apart.
    pub(crate) fn plotted(&self) -> Vec<Plotted<'_>> {
        let shown =
            [0].into_iter().chain(self.ranking.order()).unique().take(Style::ARMS).collect_vec();
        let plotted =
            |(at, index)| Plotted { index, arm: &self.arms[index], style: Style::Arm(at) };
        self.ranking.order().filter(|arm| shown.contains(arm)).enumerate().map(plotted).collect()
    }
}

impl Plotted<'_> {
    pub(crate) fn series(&self, shape: Shape) -> Series {
        Series { label: self.arm.label.clone(), style: self.style, shape }
    }
}
