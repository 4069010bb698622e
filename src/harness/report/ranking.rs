//! The picture of a ranking: a bar for each row and criterion, faded where it decided nothing.

use maud::{Markup, html};

use crate::harness::compare::statistics::Estimate;
use crate::harness::compare::{Comparison, Direction, Measure, Place, Plotted, tables};
use crate::harness::plot::Picture;
use crate::harness::plot::parts::{FAINT, INK, LINE, MARGIN, page, paragraph, rounded};

/// That of a phone, so that its text is not shrunk there.
const WIDTH: f64 = 360.0;
/// The baseline of the criteria's names, and that of the first row's label.
const NAMES: f64 = 52.0;
const HEAD: f64 = 96.0;
const BAR: f64 = 12.0;
/// The room beside the longest bar.
const GAP: f64 = 14.0;
const LABEL_COLUMNS: usize = 38;
const CAPTION: &str = "A later measure counts only between rows that are level in the earlier ones, \
    which for a share or a score means within 1% of the best. Its bar is faded where it did not \
    count. The thin lines are 95% intervals.";

/// The bars of one criterion.
struct Column {
    measure: &'static Measure,
    left: f64,
    /// The length of a bar whose value is 1.
    unit: f64,
}

pub(super) fn picture(comparison: &Comparison) -> Picture {
    let places = &comparison.ranking.places;
    let plotted = comparison.plotted();
    let columns = columns(comparison, &plotted);
    let (mut rows, mut y) = (Vec::new(), HEAD);
    for own in &plotted {
        let at = places.iter().position(|place| place.arm == own.index).unwrap_or(0);
        let label = format!("{}. {}", places[at].rank, own.arm.label);
        let (label, last_line) = paragraph(&label, LABEL_COLUMNS, (MARGIN, y));
        let middle = last_line + 7.0 + BAR / 2.0;
        rows.push(html! {
            (label)
            @for (index, column) in columns.iter().enumerate() {
                @if let Some(estimate) = comparison.estimate(column.measure, own.index) {
                    (column.bar(own, estimate, middle, counts(places, at, index)))
                }
            }
        });
        y = middle + LINE + 8.0 + LINE;
    }
    let contents = html! {
        @for Column { measure, left, .. } in &columns {
            g fill=(FAINT) font-size="13" {
                text x=(left) y=(NAMES) { (measure.name) }
                @if measure.better == Direction::Lower {
                    text x=(left) y=(NAMES + 16.0) { "(less is better)" }
                }
            }
        }
        @for row in rows { "\n" (row) }
    };
    Picture::new(
        "ranking",
        page("Ranked by each measure in turn", WIDTH, y - 12.0, &contents),
        CAPTION,
    )
}

/// The criteria side by side. In each, the longest of the `plotted` takes all the room.
fn columns(comparison: &Comparison, plotted: &[Plotted]) -> Vec<Column> {
    let criteria = &comparison.ranking.criteria;
    let width = ((WIDTH - MARGIN) / criteria.len() as f64).floor();
    let mut columns = Vec::new();
    for (index, &measure) in criteria.iter().enumerate() {
        let estimates = plotted.iter().filter_map(|own| comparison.estimate(measure, own.index));
        let most = estimates.map(reach).fold(1e-9, f64::max);
        let left = MARGIN + index as f64 * width;
        columns.push(Column { measure, left, unit: (width - GAP) / most });
    }
    columns
}

/// Where a bar or its interval ends.
fn reach(Estimate { value, interval }: Estimate) -> f64 {
    interval.map_or(value, |ends| ends.high.max(value))
}

/// Whether `criterion` was needed to part the row at place `at` from a neighbour.
fn counts(places: &[Place], at: usize, criterion: usize) -> bool {
    // A place says what parts it from the one above, so the leader's says nothing.
    let partings = &places[at.max(1)..places.len().min(at + 2)];
    partings.iter().any(|place| place.decided_by.is_none_or(|decider| criterion <= decider))
}

impl Column {
    /// A bar with its interval, and its value below.
    fn bar(&self, own: &Plotted, estimate: Estimate, y: f64, counts: bool) -> Markup {
        let x = |value: f64| rounded(self.left + value * self.unit);
        html! {
            g.bar opacity=[(!counts).then_some(0.25)] {
                (own.style.bar((self.left, y), (estimate.value * self.unit).max(1.0), BAR))
                @if let Some(ends) = estimate.interval {
                    path d={ "M" (x(ends.low)) " " (y) "m0-3v6m0-3H" (x(ends.high)) "m0-3v6" }
                        fill="none" stroke=(INK) {}
                }
            }
            text x=(self.left) y=(y + LINE + 2.0) font-size="13"
                font-weight=[counts.then_some("bold")] { (tables::value(self.measure, estimate.value)) }
        }
    }
}
