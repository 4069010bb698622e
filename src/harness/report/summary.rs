//! A comparison's tables in HTML: one at a glance, and the rest on request.

use itertools::Itertools;
use maud::{Markup, html};

use crate::harness::compare::statistics::{Basis, Verdict};
use crate::harness::compare::text::document::Table;
use crate::harness::compare::text::{notes, tables, wording};
use crate::harness::compare::{Comparison, Judged, MeasureTable, Place};
use crate::harness::numbers::{MISSING, counted, or_missing};
use crate::input::printable;

pub(super) fn section(comparison: &Comparison) -> Markup {
    html! {
        section {
            h2 { (tables::title(comparison)) }
            div.frame { (overview(comparison)) }
            p.aside {
                @if comparison.is_ranked() { (tables::ranked_by(comparison)) ". " }
                @if comparison.is_partial() { "A column covers only the problems that it names. " }
                "Under each figure is its 95% bootstrap interval, and how it compares with the \
                 baseline, " (printable(&wording::called(&comparison.arms[0])))
                ". Intervals are over seeds"
                @if comparison.has_problems() {
                    " and hold for these problems; those marked † are over problems"
                }
                "."
                @for sentence in notes::stand_ins(comparison) { " " (printable(&sentence)) }
            }
            details {
                summary { "The comparison in full" }
                @for each in &tables::of(comparison) { div.frame { (table(each)) } }
            }
        }
    }
}

fn overview(comparison: &Comparison) -> Markup {
    let mut places = comparison.ranking.places.iter().collect_vec();
    if !comparison.is_ranked() {
        places.sort_by_key(|place| place.arm);
    }
    // This ties a row to its lines in the plots.
    let plotted = comparison.plotted();
    let colour = |arm: usize| {
        let own = plotted.iter().find(|own| own.index == arm)?;
        Some(format!("--ink: {}", own.style.css()))
    };
    let unit = comparison.cost.unit;
    html! {
        table.overview {
            thead { tr {
                th.text { "run" }
                @for table in &comparison.tables {
                    th title=(wording::caption(table)) { (table.measure.name) small { (basis(table)) } }
                }
                th { "cost" small { (unit) } }
            } }
            tbody {
                @for place in &places {
                    tr style=[colour(place.arm)] {
                        (name(comparison, place))
                        @for table in &comparison.tables { (figure(comparison, table, place.arm)) }
                        td data-name=(unit) {
                            b { (or_missing(comparison.arms[place.arm].cost.map(wording::amount))) }
                        }
                    }
                }
            }
        }
    }
}

/// What the figures of a table are taken over.
fn basis(table: &MeasureTable) -> String {
    let mean =
        (table.measure.judged == Judged::AsGeometricMeans).then(|| "geometric mean".to_owned());
    let problems = table.problems.map(|problems| counted(problems as u64, "problems"));
    mean.into_iter().chain(problems).join(", ")
}

fn name(comparison: &Comparison, place: &Place) -> Markup {
    let arm = &comparison.arms[place.arm];
    let facts = [
        arm.set.map(|set| format!("{set} set")),
        arm.round.map(|round| counted(round, comparison.puzzle.rounds)),
        (arm.seed_count() > 1).then(|| counted(arm.seed_count() as u64, "seeds")),
    ];
    let standing = match place.against_best {
        None => "",
        Some(Verdict::Worse) => ", behind the best",
        Some(_) => ", not told from the best",
    };
    html! {
        th.text scope="row" {
            (printable(&arm.label))
            @if comparison.is_ranked() {
                small.rank { "rank " (place.rank) (standing) @if place.arm == 0 { ", baseline" } }
            }
            small { (facts.into_iter().flatten().join(", ")) }
        }
    }
}

fn figure(comparison: &Comparison, table: &MeasureTable, arm: usize) -> Markup {
    let measure = table.measure;
    // On a narrow screen this stands in for the head of the column.
    let name = if comparison.is_partial() || measure.judged == Judged::AsGeometricMeans {
        format!("{} ({})", measure.name, basis(table))
    } else {
        measure.name.to_owned()
    };
    let Some(figure) = table.summary(arm) else {
        return html! { td data-name=(name) { b { (MISSING) } } };
    };
    let interval = wording::interval(figure.estimate, |end| wording::value(measure, end));
    html! {
        td data-name=(name) {
            b { (wording::value(measure, figure.estimate.value)) }
            small {
                (interval)
                @if figure.basis == Basis::Problems && !interval.is_empty() { "\u{a0}†" }
            }
            @if let Some(contrast) = figure.contrast {
                @let [change, _] = wording::change(measure, contrast, table.shows_ratios());
                span class={ "verdict " (contrast.verdict) } {
                    (wording::verdict(contrast.verdict))
                    @if matches!(contrast.verdict, Verdict::Better | Verdict::Worse) {
                        ": " (change.replace(' ', "\u{a0}"))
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
                        @for (column, (cell, name)) in row.iter().zip(header).enumerate() {
                            td.text[column < *text_columns] data-name=(name) { (printable(cell)) }
                        }
                    }
                }
            }
        }
    }
}
