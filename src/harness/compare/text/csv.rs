//! A comparison as one tidy table: a row for each entrant and measure.

use std::io::{self, Write};

use crate::harness::cells::guard;
use crate::harness::compare::Comparison;
use crate::harness::compare::statistics::Estimate;

const HEADER: &str = "run,set,round,seeds,cost,measure,problems,value,low,high,over,\
    baseline,difference,difference_low,difference_high,ratio,ratio_low,ratio_high,verdict";

pub(crate) fn write(comparison: &Comparison, out: impl Write) -> io::Result<()> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    csv.write_record(HEADER.split(','))?;
    for contest in &comparison.contests {
        let baseline = guard(&contest.entrants[0].label);
        for standing in &contest.standings {
            for (entrant, figure) in contest.entrants.iter().zip(&standing.figures) {
                let seeds = entrant.runs.len().max(1);
                let contrast = figure.contrast;
                let verdict = contrast.map(|contrast| contrast.verdict.to_string());
                let mismatch = contest.mismatch.as_ref().map(|_| "not-comparable".to_owned());
                csv.serialize((
                    (guard(&entrant.label), entrant.set, entrant.round, seeds, entrant.cost),
                    (standing.measure.to_string(), standing.problems),
                    (cells(Some(figure.estimate)), figure.basis.to_string()),
                    contrast.map(|_| &baseline),
                    cells(contrast.map(|contrast| contrast.difference)),
                    cells(contrast.and_then(|contrast| contrast.ratio)),
                    verdict.or(mismatch),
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
