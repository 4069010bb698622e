//! A comparison's tables in HTML: one at a glance, and the rest on request.

use maud::{Markup, html};

use super::MOST_PLOTTED;
use crate::harness::compare::statistics::{Basis, Figure, Verdict};
use crate::harness::compare::text::document::Table;
use crate::harness::compare::text::{tables, wording};
use crate::harness::compare::{Arm, Comparison, Measure};
use crate::harness::numbers::{counted, or_missing};
use crate::harness::plot::Ink;
use crate::input::printable;

pub(super) fn section(comparison: &Comparison) -> Markup {
    html! {
        section {
            h2 { (tables::title(comparison)) }
            div.scroll tabindex="0" { (overview(comparison)) }
            p.aside {
                "Under each figure is its 95% bootstrap interval, and how it compares with the \
                 first row. Intervals are over seeds"
                @if comparison.has_problems() {
                    " and hold for these problems; those marked † are over problems"
                }
                "."
            }
            details {
                summary { "The comparison in full" }
                @for each in &tables::of(comparison) { div.scroll { (table(each)) } }
            }
        }
    }
}

fn overview(comparison: &Comparison) -> Markup {
    html! {
        table.overview {
            thead { tr {
                th.text { "run" }
                @for table in &comparison.tables {
                    th title=(wording::caption(table)) {
                        (table.measure.name)
                        @if let Some(problems) = table.problems {
                            small { (counted(problems as u64, "problems")) }
                        }
                    }
                }
                th { "cost" small { (comparison.cost.unit) } }
            } }
            tbody {
                @for (index, arm) in comparison.arms.iter().enumerate() {
                    tr style=[colour(index)] {
                        (name(comparison, arm))
                        @for table in &comparison.tables {
                            (figure(table.measure, &table.figures[index]))
                        }
                        td data-name=(comparison.cost.unit) {
                            b { (or_missing(arm.cost.map(wording::amount))) }
                        }
                    }
                }
            }
        }
    }
}

/// Ties a row to its lines in the plots.
fn colour(index: usize) -> Option<String> {
    (index < MOST_PLOTTED).then(|| format!("--ink: {}", Ink::Arm(index).css()))
}

fn name(comparison: &Comparison, arm: &Arm) -> Markup {
    let facts = [
        arm.set.map(|set| format!("{set} set")),
        arm.round.map(|round| counted(round, comparison.puzzle.rounds)),
        (arm.runs.len() > 1).then(|| counted(arm.runs.len() as u64, "seeds")),
    ];
    html! {
        th.text scope="row" {
            (printable(&arm.label))
            small { (facts.into_iter().flatten().collect::<Vec<_>>().join(", ")) }
        }
    }
}

fn figure(measure: &Measure, figure: &Figure) -> Markup {
    let interval = wording::interval(figure.estimate, |end| wording::value(measure, end));
    html! {
        td data-name=(measure.name) {
            b { (wording::value(measure, figure.estimate.value)) }
            small {
                (interval)
                @if figure.basis == Basis::Problems && !interval.is_empty() { " †" }
            }
            @if let Some(contrast) = figure.contrast {
                @let [change, _] = wording::change(measure, contrast);
                span class={ "verdict " (contrast.verdict) } {
                    (wording::verdict(contrast.verdict))
                    @if matches!(contrast.verdict, Verdict::Better | Verdict::Worse) {
                        ": " (change)
                    }
                }
            }
        }
    }
}

fn table(Table { caption, header, text_columns, rows }: &Table) -> Markup {
    html! {
        table {
            caption { (printable(caption)) }
            thead { tr {
                @for (column, name) in header.iter().enumerate() {
                    th.text[column < *text_columns] { (name) }
                }
            } }
            tbody {
                @for row in rows {
                    tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.text[column < *text_columns] { (printable(cell)) }
                        }
                    }
                }
            }
        }
    }
}
