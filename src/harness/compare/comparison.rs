//! Arms that can be compared: their order overall and in each measure, whether that is more than
//! chance, and their puzzle's own figures.

use std::iter::zip;

use indexmap::IndexMap;
use itertools::Itertools;
use maud::Markup;

use super::arm::Arm;
use super::document::Table;
use super::measure::Measure;
use super::statistics::{Estimate, Sample, Summary, Test, Verdict, correct};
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
        let mut sampled = Vec::new();
        for &measure in criteria {
            let by_arm = samples(&arms, measure);
            if by_arm.iter().any(Option::is_some) {
                sampled.push((measure, by_arm));
            }
        }
        let ranking = Ranking::of(arms.len(), &sampled);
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
        let mut compared = Vec::new();
        for (rules, (arms, runs)) in groups {
            let samples = |arms: &[Arm], measure: &Measure| {
                let metric = metrics.iter().find(|metric| metric.0 == measure);
                let mut samples = Vec::new();
                for (arm, runs) in zip(arms, &runs) {
                    let by_seed = metric.map(|(_, read)| runs.iter().map(read).collect());
                    samples.push(by_seed.map(|by_seed| arm.sample(by_seed, Vec::new())));
                }
                samples
            };
            let mismatch = (rules != first).then(|| format!("other rules ({rules}; not {first})"));
            let comparison = Self::new(puzzle, arms, rules, [&measures; 2], samples);
            compared.push((Self { mismatch, ..comparison }, runs));
        }
        compared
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

/// A measure that ranks, with each arm's sample if it has one.
type Criterion = (&'static Measure, Vec<Option<Sample>>);

/// The arms in the lexicographic order of some measures, in which a hair decides only at the end.
pub(crate) struct Ranking {
    /// The measures that decide, each only between arms that are near in those before it.
    pub criteria: Vec<&'static Measure>,
    /// The leader first.
    pub places: Vec<Place>,
}

pub(crate) struct Place {
    pub arm: usize,
    /// From 1. Arms that tie share one.
    pub rank: usize,
    /// The index of the criterion that puts it behind the arm above, unless they tie.
    pub decided_by: Option<usize>,
    /// This many criteria were passed over before one put it behind the leader.
    pub passed_over: usize,
    /// Against the leader, corrected for the number of comparisons. The leader has none.
    pub verdict: Option<Verdict>,
    /// The names of the criteria in which it is behind the leader by more than chance.
    pub losses: Vec<&'static str>,
}

impl Ranking {
    fn of(arms: usize, criteria: &[Criterion]) -> Self {
        let mut places = places(arms, criteria);
        let leader = places[0].arm;
        let mut tests = Vec::new();
        for place in &mut places[1..] {
            tests.push(place.test_against(leader, criteria));
        }
        correct(&mut tests);
        for (place, test) in zip(&mut places[1..], tests) {
            place.verdict = Some(test.verdict());
        }
        Self { criteria: criteria.iter().map(|&(measure, _)| measure).collect(), places }
    }

    /// The arms, the leader first.
    pub(crate) fn order(&self) -> impl Iterator<Item = usize> {
        self.places.iter().map(|place| place.arm)
    }

    pub(crate) fn leader(&self) -> usize {
        self.places[0].arm
    }
}

impl Place {
    /// One test that it is behind the leader. It notes its losses on the way.
    fn test_against(&mut self, leader: usize, criteria: &[Criterion]) -> Test {
        let (mut names, mut tests) = (Vec::new(), Vec::new());
        for (measure, samples) in &criteria[self.passed_over..] {
            if let (Some(leader), Some(own)) = (&samples[leader], &samples[self.arm]) {
                names.push(measure.name);
                tests.push(Test::of(measure, leader, own));
            }
        }
        for (index, test) in losses(&tests) {
            if test.verdict() == Verdict::Worse {
                self.losses.push(names[index]);
            }
        }
        overall(&tests)
    }
}

/// The arms in their order, as yet without verdicts.
fn places(arms: usize, criteria: &[Criterion]) -> Vec<Place> {
    let tiers = tiers(arms, criteria);
    let parting = |a: usize, b: usize| zip(&tiers[a], &tiers[b]).position(|(a, b)| a != b);
    let mut places = Vec::<Place>::new();
    for arm in (0..arms).sorted_by_key(|&arm| &tiers[arm]) {
        let (mut rank, mut decided_by, mut passed_over) = (places.len() + 1, None, 0);
        if let (Some(leader), Some(above)) = (places.first(), places.last()) {
            match parting(above.arm, arm) {
                Some(step) => decided_by = Some(step % criteria.len()),
                None => rank = above.rank,
            }
            if let Some(step) = parting(leader.arm, arm)
                && criteria.get(step).is_some_and(|(_, samples)| samples[arm].is_some())
            {
                passed_over = step;
            }
        }
        places.push(Place {
            arm,
            rank,
            decided_by,
            passed_over,
            verdict: None,
            losses: Vec::new(),
        });
    }
    places
}

/// For each arm, its tier after each step. A step splits every tier by one criterion: the best arm
/// takes those that are near it, then the best of the rest does, and so on. The criteria then come
/// round again without their margins. An arm without a value comes last.
fn tiers(arms: usize, criteria: &[Criterion]) -> Vec<Vec<usize>> {
    let mut tiers = vec![Vec::new(); arms];
    for (has_margin, (measure, samples)) in [true, false].into_iter().cartesian_product(criteria) {
        let values = samples.iter().map(|own| own.as_ref().map(Sample::mean)).collect_vec();
        let is_level = |arm: usize, best: usize| match (values[arm], values[best]) {
            (Some(value), Some(best)) if has_margin => measure.is_near(value, best),
            (Some(value), Some(best)) => measure.order(value, best).is_eq(),
            (value, best) => value.is_none() && best.is_none(),
        };
        let before = tiers.clone();
        let order = (0..arms).sorted_by(|&a, &b| {
            before[a].cmp(&before[b]).then(measure.sorting(values[a], values[b]))
        });
        let (order, mut tier) = (order.collect_vec(), 0);
        for (at, &arm) in order.iter().enumerate() {
            let best = order[tier];
            if before[arm] != before[best] || !is_level(arm, best) {
                tier = at;
            }
            tiers[arm].push(tier);
        }
    }
    tiers
}

/// The tests, by their index, that may show a rival to be behind the leader. Any criterion can,
/// unless the rival has clearly won an earlier one. Each pays for all that were tried (Bonferroni).
fn losses(tests: &[Test]) -> impl Iterator<Item = (usize, Test)> {
    let tried = tests.iter().filter(|test| test.p.is_ok()).count() as f64;
    let open = tests.iter().take_while(|test| test.verdict() != Verdict::Better).enumerate();
    open.filter(|(_, test)| !test.is_better)
        .map(move |(index, &test)| (index, Test { p: test.p.map(|p| p * tried), ..test }))
}

/// One test that a rival is behind the leader.
fn overall(tests: &[Test]) -> Test {
    let p = match tests.iter().find(|test| test.p != Err(Verdict::Same)) {
        None => Err(Verdict::Same),
        Some(first) if tests.iter().all(|test| test.p.is_err()) => first.p,
        Some(_) => Ok(losses(tests).filter_map(|(_, test)| test.p.ok()).fold(1.0, f64::min)),
    };
    Test { p, is_better: false }
}

/// One measure for all the arms of a comparison.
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
    fn of(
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

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand_distr::{Distribution, StandardNormal};

    use super::*;
    use crate::harness::compare::{Direction, Judged};

    const FIRST: Measure = Measure {
        id: "first",
        name: "first",
        meaning: "",
        better: Direction::Higher,
        judged: Judged::ByDifference,
    };
    const SECOND: Measure = Measure { name: "second", better: Direction::Lower, ..FIRST };

    /// Ranks arms that have, for each of the two measures, a value for each seed.
    fn ranked(arms: &[[Vec<f64>; 2]]) -> Ranking {
        let samples = |at: usize| {
            arms.iter()
                .map(|arm| Some(Sample { by_seed: arm[at].clone(), ..Sample::default() }))
                .collect()
        };
        Ranking::of(arms.len(), &[(&FIRST, samples(0)), (&SECOND, samples(1))])
    }

    /// Of 500 studies of 12 cells, the first of them `ahead` by so many standard deviations: those
    /// that name a sole winner, and those that call one of the equal cells worse than another.
    fn simulate(seeds: usize, ahead: f64) -> (usize, usize) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut sole, mut wrong) = (0, 0);
        for _ in 0..500 {
            let mut values = |mean: f64| {
                let noise = Distribution::<f64>::sample_iter(StandardNormal, &mut random);
                noise.take(seeds).map(|noise| mean + noise).collect_vec()
            };
            let cell = |cell| [values(if cell == 0 { ahead } else { 0.0 }), values(0.0)];
            let ranking = ranked(&(0..12).map(cell).collect_vec());
            let beaten = ranking.places.iter().filter(|own| own.verdict == Some(Verdict::Worse));
            let beaten = beaten.count();
            sole += usize::from(beaten == 11);
            wrong += usize::from(beaten > 0 && (ahead == 0.0 || ranking.leader() != 0));
        }
        println!("{seeds} seeds, {ahead} ahead: {sole} sole winners, {wrong} with a wrong verdict");
        (sole, wrong)
    }

    #[test]
    fn equal_cells_seldom_have_a_winner_and_a_clear_winner_is_named() {
        for seeds in [3, 5, 10] {
            let (sole, wrong) = simulate(seeds, 0.0);
            assert!(sole <= 5 && wrong <= 35, "{sole} and {wrong} of 500");
        }
        assert!(simulate(10, 4.0).0 > 475);
    }

    #[test]
    fn a_later_criterion_breaks_ties() {
        let near = |mean: f64, wobble: f64| vec![mean - wobble, mean, mean + wobble, mean, mean];
        let ranking = ranked(&[
            [near(5.0, 0.1), near(1.0, 0.1)],
            [near(9.0, 0.0), near(7.0, 0.2)],
            [near(9.0, 0.0), near(4.0, 0.3)],
            [near(9.0, 0.0), near(4.0, 0.3)],
        ]);
        let places = ranking.places.iter().map(|place| (place.arm, place.rank, place.verdict));
        let (same, worse) = (Some(Verdict::Same), Some(Verdict::Worse));
        assert_eq!(
            places.collect_vec(),
            [(2, 1, None), (3, 1, same), (1, 3, worse), (0, 4, worse)]
        );
        let reasons = ranking.places.iter().map(|place| (place.decided_by, place.losses.clone()));
        assert_eq!(
            reasons.collect_vec(),
            [(None, vec![]), (None, vec![]), (Some(1), vec!["second"]), (Some(0), vec!["first"])]
        );
    }
}
