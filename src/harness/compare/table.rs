//! One measure for all the arms of a comparison.

use itertools::Itertools;

use super::measure::Measure;
use super::ranking::Ranking;
use super::statistics::{Sample, Summary, Test, Verdict, correct};

pub(crate) struct MeasureTable {
    pub measure: &'static Measure,
    /// The number of problems that it covers, in a puzzle that has problems.
    pub problems: Option<usize>,
    /// The arm that the others are set against: the first that has a value.
    pub baseline: usize,
    /// One for each arm that has a value.
    pub standings: Vec<Option<Standing>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub summary: Summary,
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

        let mut standings = vec![None; samples.len()];
        for &(arm, sample, mean) in &present {
            let first = samples[baseline].as_ref().filter(|_| arm != baseline);
            let summary = Summary::of(measure, sample, first);
            let ahead = present.iter().filter(|other| measure.order(other.2, mean).is_lt());
            standings[arm] =
                Some(Standing { summary, rank: ahead.count() + 1, against_best: None });
        }
        let rivals = || present.iter().filter(|&&(arm, ..)| arm != best);
        let mut tests = rivals().map(|(_, own, _)| Test::of(measure, leader, own)).collect_vec();
        correct(&mut tests);
        for (&(arm, ..), test) in rivals().zip(tests) {
            // Between the baseline and the best there is a verdict already, which this must not outdo.
            let known = standings[arm.max(best)].filter(|_| arm.min(best) == baseline);
            let known = known.and_then(|entry| Some(entry.summary.contrast?.verdict));
            let verdict =
                known.filter(|&known| known == Verdict::WithinNoise).unwrap_or(test.verdict());
            standings[arm] =
                standings[arm].map(|entry| Standing { against_best: Some(verdict), ..entry });
        }
        let problems = Some(leader.by_problem.len()).filter(|&problems| problems > 0);
        Some(Self { measure, problems, baseline, standings })
    }

    pub(crate) fn summary(&self, arm: usize) -> Option<Summary> {
        Some(self.standings[arm]?.summary)
    }

    pub(crate) fn has_contrasts(&self) -> bool {
        self.standings.iter().flatten().count() > 1
    }

    /// Whether changes from the baseline are shown as ratios. There is none to zero.
    pub(crate) fn shows_ratios(&self) -> bool {
        let mut contrasts =
            self.standings.iter().flatten().filter_map(|entry| entry.summary.contrast);
        self.measure.is_judged_by_ratio() && contrasts.all(|contrast| contrast.ratio.is_some())
    }
}
