//! Games before and after training, to step through.

use maud::{Markup, html};

use crate::endgame::runs::measures::Games;
use crate::endgame::views::html::replay;
use crate::harness::compare::Comparison;
use crate::harness::compare::text::wording::called;
use crate::harness::numbers::counted;
use crate::input::printable;

pub(super) fn section(comparison: &Comparison, arm: usize, games: &Games) -> Markup {
    let Games { seed, epoch, candidates, shown } = games;
    let trained = format!("after {}", counted(*epoch, "epochs"));
    let is_trained = shown.iter().any(|(_, after)| after.is_some());
    html! {
        section {
            h2 { @if is_trained { "Games before and after training" } @else { "Games" } }
            p.aside {
                @if arm != comparison.ranking.leader() {
                    "The first row is a CSV, or its results.csv has no column of lines, so these \
                     games are from another. "
                }
                "Played by " (printable(&called(&comparison.arms[arm]))) " with seed " (seed)
                ". Of its first " (counted(*candidates as u64, "problems"))
                ", these have the largest, the median and the smallest "
                @if is_trained { "saving in positions." } @else { "number of positions." }
            }
            div.games.paired[is_trained && shown.len() > 1] {
                @for (before, after) in shown {
                    (replay(&format!("{} without experience", before.problem.name), before))
                    @if let Some(after) = after {
                        (replay(&format!("{} {trained}", after.problem.name), after))
                    }
                }
            }
        }
    }
}
