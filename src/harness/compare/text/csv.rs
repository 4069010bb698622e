//! A comparison as one tidy table: a row for each arm and measure.

use std::io::{self, Write};

use crate::harness::cells::guard;
use crate::harness::compare::Analysis;
use crate::harness::compare::statistics::Estimate;

pub(crate) const HEADER: &str = "run,set,round,seeds,cost,measure,problems,value,low,high,over,\
    baseline,difference,difference_low,difference_high,ratio,ratio_low,ratio_high,verdict,\
    rank,against_best";

pub(crate) fn write(analysis: &Analysis, out: impl Write) -> io::Result<()> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    csv.write_record(HEADER.split(','))?;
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
