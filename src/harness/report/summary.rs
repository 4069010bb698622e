//! A contest's tables in HTML: one at a glance, and the rest on request.

use maud::{Markup, html};

use super::MOST_PLOTTED;
use super::plot::Ink;
use crate::harness::compare::statistics::{Basis, Figure, Verdict};
use crate::harness::compare::text::document::Table;
use crate::harness::compare::text::{tables, wording};
use crate::harness::compare::{Contest, Entrant, Measure};
use crate::harness::numbers::{counted, or_missing};
use crate::harness::run::Kind;
use crate::input::printable;

pub(super) fn section(contest: &Contest) -> Markup {
    html! {
        section {
            h2 { (tables::title(contest)) }
            div.scroll tabindex="0" { (overview(contest)) }
            p.aside {
                "Under each figure is its 95% bootstrap interval, and how it compares with the \
                 first row. Intervals are over seeds"
                @if contest.kind() == Kind::Endgame {
                    " and hold for these problems; those marked † are over problems"
                }
                "."
            }
            details {
                summary { "The comparison in full" }
                @for each in &tables::of(contest) { div.scroll { (table(each)) } }
            }
        }
    }
}

fn overview(contest: &Contest) -> Markup {
    html! {
        table.overview {
            thead { tr {
                th.text { "run" }
                @for standing in &contest.standings {
                    th title=(wording::caption(standing)) {
                        (wording::name(standing.measure))
                        @if let Some(problems) = standing.problems {
                            small { (counted(problems as u64, "problems")) }
                        }
                    }
                }
                th { "cost" small { (wording::cost_unit(contest.kind())) } }
            } }
            tbody {
                @for (index, entrant) in contest.entrants.iter().enumerate() {
                    tr style=[colour(index)] {
                        (name(contest, entrant))
                        @for standing in &contest.standings {
                            (figure(standing.measure, &standing.figures[index]))
                        }
                        td data-name=(wording::cost_unit(contest.kind())) {
                            b { (or_missing(entrant.cost.map(wording::amount))) }
                        }
                    }
                }
            }
        }
    }
}

/// Ties a row to its lines in the plots.
fn colour(index: usize) -> Option<String> {
    (index < MOST_PLOTTED).then(|| format!("--ink: {}", Ink::Entrant(index).css()))
}

fn name(contest: &Contest, entrant: &Entrant) -> Markup {
    let facts = [
        entrant.set.map(|set| format!("{set} set")),
        entrant.round.map(|round| counted(round, contest.kind().rounds())),
        (entrant.runs.len() > 1).then(|| counted(entrant.runs.len() as u64, "seeds")),
    ];
    html! {
        th.text scope="row" {
            (printable(&entrant.label))
            small { (facts.into_iter().flatten().collect::<Vec<_>>().join(", ")) }
        }
    }
}

fn figure(measure: Measure, figure: &Figure) -> Markup {
    let interval = wording::interval(figure.estimate, |end| wording::value(measure, end));
    html! {
        td data-name=(wording::name(measure)) {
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
