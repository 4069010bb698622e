//! Arms that can be compared, and their figures.

use indexmap::IndexMap;
use itertools::Itertools;
use maud::Markup;

use super::statistics::Sample;
use super::text::document::Table;
use super::{Arm, Measure, MeasureTable, Ranking};
use crate::harness::Profile;
use crate::harness::plot::{Gallery, Series, Shape, Style};

/// The answer for two arms is how one differs from the other.
const FEWEST_RANKED: usize = 3;

/// Arms that played the same game, by the same rules, on the same problems.
pub(crate) struct Comparison {
    pub puzzle: &'static Profile,
    /// The first is the baseline.
    pub arms: Vec<Arm>,
    /// The rules, in words.
    pub rules: String,
    /// Why it is not part of the first comparison.
    pub mismatch: Option<String>,
    /// What a reader must know before trusting its findings, each in whole sentences.
    pub warnings: Vec<String>,
    pub cost: &'static Cost,
    pub ranking: Ranking,
    /// In the order of their importance.
    pub tables: Vec<MeasureTable>,
    pub figures: Box<dyn Figures>,
}

/// What a puzzle counts the cost of a run in.
pub(crate) struct Cost {
    /// The heading of its column.
    pub name: &'static str,
    /// What follows an amount.
    pub unit: &'static str,
    /// What completes "Runs, and".
    pub description: &'static str,
}

/// A puzzle's own tables and pictures. `()` has none.
pub(crate) trait Figures {
    /// What is plainly so of the results of `other` against those of `first`, whatever a test makes
    /// of it, in whole sentences.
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
    /// `samples` has those of some arms for a measure, over the problems on which all of them have
    /// one. The arms are ranked by `criteria`, each only where those before it tie.
    pub(crate) fn new(
        arms: Vec<Arm>,
        rules: String,
        cost: &'static Cost,
        [measures, criteria]: [&[&'static Measure]; 2],
        samples: impl Fn(&[Arm], &Measure, &[usize]) -> Vec<Option<Sample>>,
    ) -> Self {
        let samples = |measure: &Measure, wanted: &[usize]| samples(&arms, measure, wanted);
        let mut ranking = Ranking::of(arms.len(), criteria, &samples);
        let all = (0..arms.len()).collect_vec();
        let table = |&measure: &&'static Measure| {
            MeasureTable::of(measure, &samples(measure, &all), &ranking)
        };
        let tables = measures.iter().filter_map(table).collect_vec();
        if arms.len() >= FEWEST_RANKED {
            ranking.estimate(&tables, &samples);
        }
        let (puzzle, warnings, figures) = (arms[0].puzzle, Vec::new(), Box::new(()));
        Self { puzzle, arms, rules, mismatch: None, warnings, cost, ranking, tables, figures }
    }

    /// For a puzzle whose runs each give one value for each measure, in the order that ranks them.
    /// Arms are comparable if their `rules` read the same. The results come back with their
    /// comparison, by arm and run.
    pub(crate) fn over_seeds<T>(
        arms: Vec<(Arm, Vec<T>)>,
        rules: impl Fn(&T) -> String,
        cost: &'static Cost,
        metrics: &[Metric<T>],
    ) -> Vec<(Self, Vec<Vec<T>>)> {
        let mut groups = IndexMap::<String, (Vec<Arm>, Vec<Vec<T>>)>::new();
        for (arm, runs) in arms {
            groups.entry(rules(&runs[0])).or_default().extend([(arm, runs)]);
        }
        let first = groups.keys().next().cloned().unwrap_or_default();
        let measures = metrics.iter().map(|&(measure, _)| measure).collect_vec();
        let compare = |(rules, (arms, runs)): (String, (Vec<Arm>, Vec<Vec<T>>))| {
            let values = |arms: &[Arm], measure: &Measure, wanted: &[usize]| {
                let metric = metrics.iter().find(|metric| metric.0 == measure);
                let of = |&arm: &usize| {
                    let by_seed = runs[arm].iter().map(metric?.1).collect();
                    Some(arms[arm].sample(by_seed, Vec::new()))
                };
                wanted.iter().map(of).collect()
            };
            let mismatch = (rules != first).then(|| format!("other rules ({rules}; not {first})"));
            (Self { mismatch, ..Self::new(arms, rules, cost, [&measures; 2], values) }, runs)
        };
        groups.into_iter().map(compare).collect()
    }

    /// Adds the puzzle's own tables and pictures.
    pub(crate) fn with(self, figures: impl Figures + 'static) -> Self {
        Self { figures: Box::new(figures), ..self }
    }

    /// Whether its runs solve a set of problems.
    pub(crate) fn has_problems(&self) -> bool {
        self.tables.iter().any(|table| table.problems.is_some())
    }

    /// Whether some tables cover fewer problems than others, as not every run solves them all.
    pub(crate) fn is_partial(&self) -> bool {
        !self.tables.iter().map(|table| table.problems).all_equal()
    }

    /// Whether its answer is a ranking.
    pub(crate) const fn is_ranked(&self) -> bool {
        self.arms.len() >= FEWEST_RANKED
    }

    /// The baseline and the best of the others, as many as one plot can tell apart.
    pub(crate) fn plotted(&self) -> Vec<Plotted<'_>> {
        let shown = [0].into_iter().chain(self.ranking.order()).unique().take(Style::ARMS).sorted();
        let plotted =
            |(style, index)| Plotted { index, arm: &self.arms[index], style: Style::Arm(style) };
        shown.enumerate().map(plotted).collect()
    }

    /// As [`Self::plotted`], the best first.
    pub(crate) fn plotted_by_rank(&self) -> Vec<Plotted<'_>> {
        let mut plotted = self.plotted();
        plotted.sort_by_key(|own| self.ranking.order().position(|arm| arm == own.index));
        plotted
    }
}

impl Plotted<'_> {
    pub(crate) fn series(&self, shape: Shape) -> Series {
        Series { label: self.arm.label.clone(), style: self.style, shape }
    }
}
