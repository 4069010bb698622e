//! Games before and after training, to step through.

use maud::{Markup, html};

use crate::endgame::runs::measures::Games;
use crate::endgame::views::html::replay::replay;
use crate::harness::numbers::counted;
use crate::input::printable;

pub(super) fn section(label: &str, games: &Games) -> Markup {
    let Games { seed, epoch, candidates, pairs } = games;
    let trained = format!("after {}", counted(*epoch, "epochs"));
    html! {
        section {
            h2 { "Games before and after training" }
            p.aside {
                "Played by " (printable(label)) " with seed " (seed) ". Of its first "
                (counted(*candidates as u64, "problems"))
                ", these have the largest, the median and the smallest saving in positions."
            }
            div.games {
                @for [before, after] in pairs {
                    (replay(&format!("{} without experience", before.problem.name), before))
                    (replay(&format!("{} {trained}", after.problem.name), after))
                }
            }
        }
    }
}
