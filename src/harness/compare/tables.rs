//! The tables of a comparison, for people and as CSV, and how a measure's values read.

use std::io::{self, Write};

use itertools::Itertools;

use super::arm::called;
use super::document::Table;
use super::statistics::{Contrast, Estimate, Summary, Verdict};
use super::{Analysis, Arm, Comparison, Fact, Judged, Measure, MeasureTable, Place};
use crate::harness::numbers::{MISSING, amount, counted, or_missing, share};
use crate::harness::sheet::guard;

const COST: Fact = ("cost", "all that one seed spent on learning, with what it inherited");
const VERDICT: Fact = ("verdict", "only “worse” is behind the first row by more than chance");

pub(crate) fn title(comparison: &Comparison) -> String {
    format!("{}: {}", capitalised(comparison.puzzle.name), comparison.rules)
}

/// The short table: a line for each arm in rank order, and then those without results.
pub(crate) fn ranking(comparison: &Comparison) -> Table {
    let Comparison { arms, absent, ranking, puzzle, .. } = comparison;
    let mut table = Table { text_columns: 1, ..Table::default() };
    let places = ranking.places.iter().map(|place| (&arms[place.arm], Some(place)));
    let lines = places.chain(absent.iter().map(|arm| (arm, None))).collect_vec();
    table.rows.resize(lines.len(), Vec::new());
    // A column without any value is left out.
    let mut add = |(name, meaning): Fact, cell: &dyn Fn(&Arm, Option<&Place>) -> Option<String>| {
        let cells = lines.iter().map(|&(arm, place)| cell(arm, place)).collect_vec();
        if cells.iter().any(Option::is_some) {
            table.header.push(name);
            table.key.extend((!meaning.is_empty()).then_some((name, meaning)));
            table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(or_missing(cell)));
        }
    };
    add(("run", ""), &|arm, _| Some(arm.label.clone()));
    add(("rank", ""), &|_, place| Some(place?.rank.to_string()));
    for measure in &ranking.criteria {
        add((measure.name, measure.meaning), &|_, place| {
            Some(value(measure, comparison.estimate(measure, place?.arm)?.value))
        });
    }
    let has_costs = arms.iter().any(|arm| arm.cost() > Some(0.0) || arm.is_cost_partial());
    if has_costs {
        add(COST, &|arm, _| cost(arm));
    }
    for (index, &(fact, _)) in arms[0].facts.iter().enumerate() {
        add(fact, &|arm, _| arm.facts.get(index)?.1.clone());
    }
    // For two rows, the answer above the table is the verdict.
    let shown = |place: &Place| place.verdict.filter(|_| arms.len() > 2).map(verdict);
    add(VERDICT, &|arm, place| arm.failure.clone().or_else(|| shown(place?)));

    let set = arms.iter().map(|arm| arm.set).all_equal_value().ok().flatten();
    let nouns = set.map_or_else(|| "problems".to_owned(), |set| format!("{set} problems"));
    let problems = comparison.problems().map(|count| counted(count as u64, &nouns));
    let unit = has_costs.then(|| format!("cost in {}", puzzle.cost_unit));
    let caption = [title(comparison)].into_iter().chain(problems).chain(unit).join("; ");
    Table { caption, ..table }
}

/// The arms, then each measure, then the puzzle's own tables.
pub(super) fn details(comparison: &Comparison) -> Vec<Table> {
    let mut tables = vec![arms(comparison)];
    tables.extend(comparison.tables.iter().map(|each| measure(&comparison.arms, each)));
    tables.extend(comparison.figures.tables(comparison));
    tables
}

fn arms(comparison: &Comparison) -> Table {
    let has_sets = comparison.problems().is_some();
    let mut rows = Vec::new();
    for arm in &comparison.arms {
        let mut row = vec![arm.label.clone()];
        row.extend(has_sets.then(|| or_missing(arm.set)));
        row.extend([or_missing(arm.round), arm.seed_count().to_string(), or_missing(cost(arm))]);
        rows.push(row);
    }
    let mut header = vec!["run"];
    header.extend(has_sets.then_some("set"));
    header.extend([comparison.puzzle.rounds.trim_end_matches('s'), "seeds", "cost"]);
    let caption = format!("Runs, and their cost in {}", comparison.puzzle.cost_unit);
    Table { caption, text_columns: header.len() - 3, header, rows, key: Vec::new() }
}

fn cost(arm: &Arm) -> Option<String> {
    let bound = if arm.is_cost_partial() { "at least " } else { "" };
    Some(format!("{bound}{}", amount(arm.cost()?.round())))
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn measure(arms: &[Arm], table: &MeasureTable) -> Table {
    let (measure, as_ratio) = (table.measure, table.shows_ratios());
    let mut header = vec!["run", "value", "95% interval", "over"];
    let over = table.problems.map(|count| format!(", over {}", counted(count as u64, "problems")));
    let (name, over) = (capitalised(measure.name), over.unwrap_or_default());
    let mut caption = format!("{name}{over}: {}", measure.meaning);
    if table.has_contrasts() {
        header.extend([if as_ratio { "ratio" } else { "change" }, "95% interval", "verdict"]);
        if arms.len() > 2 {
            caption.extend(["; against ", &called(&arms[table.baseline])]);
        }
    }
    let mut rows = Vec::new();
    for (index, arm) in arms.iter().enumerate() {
        let mut row = vec![arm.label.clone()];
        match table.summary(index) {
            None => row.push(MISSING.to_owned()),
            Some(Summary { estimate, basis, units, contrast }) => {
                row.extend([
                    value(measure, estimate.value),
                    interval(estimate, |end| value(measure, end)),
                    counted(units as u64, &basis.to_string()),
                ]);
                if let Some(contrast) = contrast {
                    row.extend(change(measure, contrast, as_ratio));
                    row.push(verdict(contrast.verdict));
                }
            }
        }
        row.resize(header.len(), String::new());
        rows.push(row);
    }
    Table { caption, header, text_columns: 1, rows, key: Vec::new() }
}

pub(crate) const CSV_HEADER: &str = "run,set,round,seeds,cost,measure,problems,value,low,high,over,\
    baseline,difference,difference_low,difference_high,ratio,ratio_low,ratio_high,verdict,\
    rank,against_best";

/// One tidy table, with a row for each arm and measure.
pub(crate) fn write_csv(analysis: &Analysis, out: impl Write) -> io::Result<()> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    csv.write_record(CSV_HEADER.split(','))?;
    for comparison in &analysis.comparisons {
        for table in &comparison.tables {
            let baseline = guard(&comparison.arms[table.baseline].label);
            for (arm, entry) in comparison.arms.iter().zip(&table.standings) {
                let Some(entry) = entry else { continue };
                let (figure, seeds) = (entry.summary, arm.seed_count());
                let cost = arm.cost().filter(|_| !arm.is_cost_partial());
                let contrast = figure.contrast;
                let verdict = contrast.map(|contrast| contrast.verdict.to_string());
                let mismatch = comparison.mismatch.as_ref().map(|_| "not-comparable".to_owned());
                csv.serialize((
                    (guard(&arm.label), arm.set, arm.round, seeds, cost),
                    (table.measure.id, table.problems),
                    (cells(Some(figure.estimate)), figure.basis.to_string()),
                    contrast.map(|_| &baseline),
                    cells(contrast.map(|contrast| contrast.difference)),
                    cells(contrast.and_then(|contrast| contrast.ratio)),
                    verdict.or(mismatch),
                    (entry.rank, entry.against_best.map(|verdict| verdict.to_string())),
                ))?;
            }
        }
    }
    csv.flush()
}

/// The value and the two ends of its interval.
fn cells(estimate: Option<Estimate>) -> [Option<f64>; 3] {
    let interval = estimate.and_then(|estimate| estimate.interval);
    let numbers = [estimate.map(|e| e.value), interval.map(|i| i.low), interval.map(|i| i.high)];
    // Further digits would depend on the order of the sums. Adding zero turns -0 into 0.
    numbers.map(|number| Some((number? * 1e8).round() / 1e8 + 0.0))
}

pub(crate) fn verdict(verdict: Verdict) -> String {
    verdict.to_string().replace('-', " ")
}

pub(crate) fn value(measure: &Measure, value: f64) -> String {
    match measure.judged {
        Judged::AsShares => share(value),
        Judged::AsScores => format!("{value:.3}"),
        Judged::ByDifference => format!("{value:.2}"),
        Judged::ByRatio | Judged::AsGeometricMeans => amount(value),
    }
}

/// A measure with two of its values.
pub(crate) fn against(measure: &Measure, own: f64, other: f64) -> String {
    let [mut own_text, mut other_text] = [own, other].map(|each| value(measure, each));
    // Two values that differ must not read alike.
    if own_text == other_text && measure.order(own, other).is_ne() {
        let (factor, unit) = if measure.is_share() { (100.0, "%") } else { (1.0, "") };
        let decimals = (-(factor * (own - other).abs()).log10()).ceil().max(1.0) as usize;
        [own_text, other_text] =
            [own, other].map(|each| format!("{:.decimals$}{unit}", factor * each));
    }
    format!("{} ({own_text} against {other_text})", measure.name)
}

/// The two ends of an interval, if there is one.
pub(crate) fn interval(estimate: Estimate, format: impl Fn(f64) -> String) -> String {
    estimate
        .interval
        .map_or_else(String::new, |ends| format!("{} to {}", format(ends.low), format(ends.high)))
}

/// The ratio or the difference that a verdict rests on, and its interval.
pub(crate) fn change(measure: &Measure, contrast: Contrast, as_ratio: bool) -> [String; 2] {
    let difference = |value: f64| match measure {
        _ if measure.is_share() => format!("{:+.1}", 100.0 * value),
        _ if measure.is_judged_by_ratio() => {
            format!("{}{}", if value < 0.0 { '-' } else { '+' }, amount(value.abs()))
        }
        _ if measure.judged == Judged::AsScores => format!("{value:+.3}"),
        _ => format!("{value:+.2}"),
    };
    let unit = if measure.is_share() { " pp" } else { "" };
    match contrast.ratio.filter(|_| as_ratio) {
        Some(ratio) => [format!("×{}", amount(ratio.value)), interval(ratio, amount)],
        None => [
            difference(contrast.difference.value) + unit,
            interval(contrast.difference, difference),
        ],
    }
}
