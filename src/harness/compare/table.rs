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
        let present = present.collect_vec();
        let order = |a: &Sample, b: &Sample| measure.order(a.mean(), b.mean());
        let &(best, leader) = present.iter().min_by(|a, b| order(a.1, b.1))?;
        let baseline = samples.iter().position(Option::is_some)?;

        let mut standings = vec![None; samples.len()];
        let (mut rivals, mut tests) = (Vec::new(), Vec::new());
        for &(arm, sample) in &present {
            let first = samples[baseline].as_ref().filter(|_| arm != baseline);
            let summary = Summary::of(measure, sample, first);
            let ahead = present.iter().filter(|(_, other)| order(other, sample).is_lt()).count();
            standings[arm] = Some(Standing { summary, rank: ahead + 1, against_best: None });
            if arm != best {
                rivals.push(arm);
                tests.push(Test::of(measure, leader, sample));
            }
        }
        correct(&mut tests);
        for (arm, test) in rivals.into_iter().zip(tests) {
            // Between the baseline and the best there is a verdict already, which this must not outdo.
            let known = standings[arm.max(best)].and_then(|later| later.summary.contrast);
            let is_noise = arm.min(best) == baseline
                && known.is_some_and(|known| known.verdict == Verdict::WithinNoise);
            if let Some(standing) = &mut standings[arm] {
                standing.against_best =
                    Some(if is_noise { Verdict::WithinNoise } else { test.verdict() });
            }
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
