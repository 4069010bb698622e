//! The picture of a ranking: a bar for each row and criterion, faded where it decided nothing.

use itertools::Itertools;
use maud::{Markup, html};

use crate::harness::compare::text::wording;
use crate::harness::compare::{Comparison, Direction, Measure, Plotted};
use crate::harness::plot::Picture;
use crate::input::printable;

const WIDTH: usize = 720;
const MARGIN: usize = 16;
/// The room above the first row, for the title and the names of the criteria.
const HEAD: usize = 84;
const LINE: usize = 18;
const BAR: usize = 14;
/// The room for a value, beside the longest bar.
const VALUE: usize = 80;
/// The characters of a label that fit on one line.
const LABEL: usize = 76;
const FADED: f64 = 0.25;

pub(super) fn picture(comparison: &Comparison) -> Picture {
    let (criteria, places) = (&comparison.ranking.criteria, &comparison.ranking.places);
    let column = (WIDTH - MARGIN) / criteria.len();
    let plotted = comparison.plotted();
    let (mut rows, mut y) = (Vec::new(), HEAD);
    for own in &plotted {
        let at = places.iter().position(|place| place.arm == own.index).unwrap_or(0);
        // A criterion counts for a row if it was needed to part it from a neighbour.
        let neighbours = places.iter().skip(at.max(1)).take(if at == 0 { 1 } else { 2 });
        let needed = neighbours.map(|place| place.decided_by.unwrap_or(usize::MAX)).max();
        let label = format!("{}. {}", places[at].rank, printable(&own.arm.label));
        let lines = textwrap::wrap(&label, LABEL);
        let top = y + (lines.len() - 1) * LINE + 6;
        rows.push(html! {
            @for (number, line) in lines.iter().enumerate() {
                text x=(MARGIN) y=(y + number * LINE) { (line) }
            }
            @for (index, measure) in criteria.iter().enumerate() {
                g transform={ "translate(" (MARGIN + index * column) " " (top) ")" } {
                    (bar(comparison, &plotted, own, measure, column - VALUE, Some(index) <= needed))
                }
            }
        });
        y = top + BAR + LINE + 6;
    }
    let title = format!("Ranked by {}", criteria.iter().map(|it| it.name).join(", then "));
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(WIDTH) height=(y - 8)
            viewBox={ "0 0 " (WIDTH) " " (y - 8) } font-family="sans-serif" font-size="14" fill="#1d2733"
        {
            title { (title) }
            rect width="100%" height="100%" fill="#fff" {}
            text x=(MARGIN) y="26" font-size="16" font-weight="bold" { (title) }
            @for (index, measure) in criteria.iter().enumerate() {
                text x=(MARGIN + index * column) y="54" fill="#56626f" font-size="13" {
                    (measure.name)
                    @if measure.better == Direction::Lower { " (less is better)" }
                }
            }
            @for row in rows { (row) }
        }
    };
    let caption = "A later measure counts only between rows that are level in the earlier ones, which \
                   for a share or a score means within 1% of the best. Its bar is faded where it \
                   did not count. The thin lines are 95% intervals.";
    Picture::new("ranking", svg.into_string(), caption)
}

/// A bar with its interval and its value. The longest of the `plotted` takes all the `room`.
fn bar(
    comparison: &Comparison,
    plotted: &[Plotted],
    own: &Plotted,
    measure: &Measure,
    room: usize,
    counts: bool,
) -> Markup {
    let ends = |arm: usize| {
        let estimate = comparison.estimate(measure, arm)?;
        let value = estimate.value;
        Some(estimate.interval.map_or([value; 3], |ends| [ends.low, value, ends.high]))
    };
    let Some(values) = ends(own.index) else { return html! {} };
    let most = plotted.iter().filter_map(|each| ends(each.index)).flatten().fold(1e-9, f64::max);
    let [low, end, high] = values.map(|value| (room as f64 * value / most).round());
    html! {
        rect width=(end.max(1.0)) height=(BAR) fill=(own.style.css()) opacity=[(!counts).then_some(FADED)] {}
        path d={ "M" (low) " " (BAR / 2) "H" (high) } stroke="#1d2733" opacity=[(!counts).then_some(FADED)] {}
        text x=(high + 6.0) y=(BAR - 2) font-size="13" font-weight=[counts.then_some("bold")] {
            (wording::value(measure, values[1]))
        }
    }
}
