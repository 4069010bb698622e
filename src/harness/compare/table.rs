//! One measure for all the arms of a comparison.

use itertools::Itertools;

use super::statistics::{Figure, Sample, Test, Verdict, correct};
use super::{Measure, Ranking};

pub(crate) struct MeasureTable {
    pub measure: &'static Measure,
    /// The number of problems that it covers, in a puzzle that has problems.
    pub problems: Option<usize>,
    /// The arm that the others are set against: the first that has a value.
    pub baseline: usize,
    /// One for each arm that has a value.
    pub entries: Vec<Option<Entry>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub figure: Figure,
    /// From 1. Equal values share one.
    pub rank: usize,
    /// Against the best in this measure, corrected for the number of comparisons.
    pub against_best: Option<Verdict>,
}

impl MeasureTable {
    /// There is none if no arm has a sample. Of equal values, that of the higher ranked is best.
    pub(super) fn of(
        measure: &'static Measure,
        samples: &[Option<Sample>],
        ranking: &Ranking,
    ) -> Option<Self> {
        let present = ranking.order().filter_map(|arm| Some((arm, samples[arm].as_ref()?)));
        let present = present.map(|(arm, sample)| (arm, sample, sample.mean())).collect_vec();
        let &(best, leader, _) = present.iter().min_by(|a, b| measure.order(a.2, b.2))?;
        let baseline = samples.iter().position(Option::is_some)?;

        let mut entries = vec![None; samples.len()];
        for &(arm, sample, mean) in &present {
            let figure =
                Figure::of(measure, sample, samples[baseline].as_ref().filter(|_| arm != baseline));
            let ahead = present.iter().filter(|other| measure.order(other.2, mean).is_lt());
            entries[arm] = Some(Entry { figure, rank: ahead.count() + 1, against_best: None });
        }
        let rivals = || present.iter().filter(|&&(arm, ..)| arm != best);
        let mut tests = rivals().map(|(_, own, _)| Test::of(measure, leader, own)).collect_vec();
        correct(&mut tests);
        for (&(arm, ..), test) in rivals().zip(tests) {
            // Between the baseline and the best there is a verdict already, which this must not outdo.
            let known = entries[arm.max(best)].filter(|_| arm.min(best) == baseline);
            let known = known.and_then(|entry| Some(entry.figure.contrast?.verdict));
            let verdict =
                known.filter(|&known| known == Verdict::WithinNoise).unwrap_or(test.verdict());
            entries[arm] = entries[arm].map(|entry| Entry { against_best: Some(verdict), ..entry });
        }
        let problems = Some(leader.by_problem.len()).filter(|&problems| problems > 0);
        Some(Self { measure, problems, baseline, entries })
    }

    pub(crate) fn figure(&self, arm: usize) -> Option<Figure> {
        Some(self.entries[arm]?.figure)
    }

    pub(crate) fn has_contrasts(&self) -> bool {
        self.entries.iter().flatten().count() > 1
    }

    /// Whether changes from the baseline are shown as ratios. There is none to zero.
    pub(crate) fn shows_ratios(&self) -> bool {
        let mut contrasts = self.entries.iter().flatten().filter_map(|entry| entry.figure.contrast);
        self.measure.is_judged_by_ratio() && contrasts.all(|contrast| contrast.ratio.is_some())
    }
}
