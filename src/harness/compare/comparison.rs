//! Arms that can be compared, and their figures.

use indexmap::IndexMap;

use super::statistics::{Figure, Sample};
use super::{Arm, Exhibits, Measure};
use crate::harness::Profile;

/// Arms that played the same game, by the same rules, on the same problems.
pub(crate) struct Comparison {
    pub puzzle: &'static Profile,
    pub arms: Vec<Arm>,
    /// The rules, in words.
    pub rules: String,
    /// Why it is not part of the first comparison.
    pub mismatch: Option<String>,
    pub cost: &'static Cost,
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

/// One measure for all the arms of a comparison.
pub(crate) struct MeasureTable {
    pub measure: &'static Measure,
    /// The number of problems that it covers, in a puzzle that has problems.
    pub problems: Option<usize>,
    /// One for each arm.
    pub figures: Vec<Figure>,
}

/// A measure, and how to take it from the results of one run.
pub(crate) type Gauge<T> = (&'static Measure, fn(&T) -> f64);

impl Comparison {
    /// For a puzzle whose runs each give one value for each measure. Arms are comparable if their
    /// `rules` read the same. The results come back with their comparison, by arm and run.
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
        let compare = |(rules, (arms, runs)): (String, (Vec<Arm>, Vec<Vec<T>>))| {
            let table = |&(measure, read): &Gauge<T>| {
                let values = runs.iter().map(|runs| runs.iter().map(read).collect());
                let samples = arms.iter().zip(values).map(|(arm, v)| arm.sample(v, Vec::new()));
                MeasureTable::of(measure, samples)
            };
            let (puzzle, tables) = (arms[0].puzzle, gauges.iter().map(table).collect());
            let mismatch = (rules != first).then(|| format!("other rules ({rules}; not {first})"));
            (Self { puzzle, arms, rules, mismatch, cost, tables, exhibits: Box::new(()) }, runs)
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
}

impl MeasureTable {
    /// Contrasts the other samples with the first, of which there must be one.
    pub(crate) fn of(measure: &'static Measure, mut samples: impl Iterator<Item = Sample>) -> Self {
        let first = samples.next().expect("a comparison has an arm");
        let mut figures = vec![Figure::of(measure, &first, None)];
        figures.extend(samples.map(|sample| Figure::of(measure, &sample, Some(&first))));
        let problems = Some(first.by_problem.len()).filter(|&problems| problems > 0);
        Self { measure, problems, figures }
    }
}
