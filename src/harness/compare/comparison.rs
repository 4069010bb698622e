//! Arms that can be compared, and their figures.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Arm, Exhibits, Measure, MeasureTable, Ranking};
use crate::harness::Profile;
use crate::harness::plot::{Ink, Series, Shape};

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
    pub exhibits: Box<dyn Exhibits>,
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

/// An arm's values of one measure.
pub(crate) struct Values {
    /// Each run's mean over the problems.
    pub by_seed: Vec<f64>,
    /// Each problem's mean over the runs, if the puzzle has problems.
    pub by_problem: Vec<f64>,
}

/// A measure, and how to take it from the results of one run.
pub(crate) type Gauge<T> = (&'static Measure, fn(&T) -> f64);

/// An arm that the plots show.
pub(crate) struct Plotted<'a> {
    pub index: usize,
    pub arm: &'a Arm,
    pub ink: Ink,
}

impl Comparison {
    /// `values` has those of some arms for a measure, over the problems on which all of them have
    /// one. The arms are ranked by `criteria`, each only where those before it tie.
    pub(crate) fn new(
        arms: Vec<Arm>,
        rules: String,
        cost: &'static Cost,
        [measures, criteria]: [&[&'static Measure]; 2],
        values: impl Fn(&Measure, &[usize]) -> Vec<Option<Values>>,
    ) -> Self {
        let samples = |measure: &Measure, wanted: &[usize]| {
            let values = wanted.iter().zip(values(measure, wanted));
            values.map(|(&arm, values)| Some(arms[arm].sample(values?))).collect_vec()
        };
        let mut ranking = Ranking::of(arms.len(), criteria, &samples);
        let all = (0..arms.len()).collect_vec();
        let table = |&measure: &&'static Measure| {
            MeasureTable::of(measure, &samples(measure, &all), &ranking)
        };
        let tables = measures.iter().filter_map(table).collect_vec();
        if arms.len() >= FEWEST_RANKED {
            ranking.estimate(&tables, &samples);
        }
        let (puzzle, warnings, exhibits) = (arms[0].puzzle, Vec::new(), Box::new(()));
        Self { puzzle, arms, rules, mismatch: None, warnings, cost, ranking, tables, exhibits }
    }

    /// For a puzzle whose runs each give one value for each measure, in the order that ranks them.
    /// Arms are comparable if their `rules` read the same. The results come back with their
    /// comparison, by arm and run.
    pub(crate) fn over_seeds<T>(
        arms: Vec<(Arm, Vec<T>)>,
        rules: impl Fn(&T) -> String,
        cost: &'static Cost,
        gauges: &[Gauge<T>],
    ) -> Vec<(Self, Vec<Vec<T>>)> {
        let mut groups = IndexMap::<String, (Vec<Arm>, Vec<Vec<T>>)>::new();
        for (arm, runs) in arms {
            groups.entry(rules(&runs[0])).or_default().extend([(arm, runs)]);
        }
        let first = groups.keys().next().cloned().unwrap_or_default();
        let measures = gauges.iter().map(|&(measure, _)| measure).collect_vec();
        let compare = |(rules, (arms, runs)): (String, (Vec<Arm>, Vec<Vec<T>>))| {
            let values = |measure: &Measure, wanted: &[usize]| {
                let gauge = gauges.iter().find(|gauge| gauge.0 == measure);
                let of = |&arm: &usize| {
                    let by_seed = runs[arm].iter().map(gauge?.1).collect();
                    Some(Values { by_seed, by_problem: Vec::new() })
                };
                wanted.iter().map(of).collect()
            };
            let mismatch = (rules != first).then(|| format!("other rules ({rules}; not {first})"));
            (Self { mismatch, ..Self::new(arms, rules, cost, [&measures; 2], values) }, runs)
        };
        groups.into_iter().map(compare).collect()
    }

    /// Adds the puzzle's own tables and pictures.
    pub(crate) fn with(self, exhibits: impl Exhibits + 'static) -> Self {
        Self { exhibits: Box::new(exhibits), ..self }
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
        let shown = [0].into_iter().chain(self.ranking.order()).unique().take(Ink::ARMS).sorted();
        let plotted = |(ink, index)| Plotted { index, arm: &self.arms[index], ink: Ink::Arm(ink) };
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
        Series { label: self.arm.label.clone(), ink: self.ink, shape }
    }
}
