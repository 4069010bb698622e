//! The settings behind a report.

use maud::{Markup, html};

use super::html::lines;
use crate::harness::compare::Analysis;
use crate::harness::run::text::flags;
use crate::input::printable;

pub(super) fn section(analysis: &Analysis) -> Markup {
    html! {
        section {
            h2 { "Settings" }
            dl {
                @for arm in analysis.arms() {
                    dt { (printable(&arm.label)) }
                    dd {
                        @if arm.runs.is_empty() { "Read from a CSV file." } @else {
                            code { (printable(&flags(&arm.settings))) }
                        }
                    }
                }
            }
            @for (_, study) in &analysis.studies {
                details {
                    summary { "The experiment file of " (printable(&study.name)) }
                    pre { (lines(&study.experiment)) }
                }
            }
        }
    }
}
