//! What the endgame adds to a comparison: a table of problems, plots, and games.

use maud::{Markup, html};

use super::html::{self, replay};
use super::{metrics, plots};
use crate::endgame::runs::Attempt;
use crate::endgame::runs::measures::{Evidence, Games, MeanScore};
use crate::harness::compare::document::Table;
use crate::harness::compare::{Appendix, Comparison, Figures, Plotted, called};
use crate::harness::numbers::{amount, counted, grouped, or_missing};
use crate::harness::plot::Gallery;
use crate::input::printable;

/// The changed problems that are listed for one arm, and about that many for all together.
const MOST_CHANGES: usize = 5;

impl Figures for Evidence {
    /// How often the mates of `other` are longer and shorter, if each side is one run and they differ.
    fn remark(&self, comparison: &Comparison, first: usize, other: usize) -> Option<String> {
        let ([before], [after]) = (&self.runs[first][..], &self.runs[other][..]) else {
            return None;
        };
        let (mut mated, mut longer, mut shorter, mut sums) = (0_u64, 0, 0, [0, 0]);
        for (before, after) in before.results.scores.iter().zip(&after.results.scores) {
            let (Some(before), Some(after)) = (before.moves, after.moves) else { continue };
            mated += 1;
            longer += u64::from(after > before);
            shorter += u64::from(after < before);
            sums = [sums[0] + u64::from(before), sums[1] + u64::from(after)];
        }
        let how = match (longer, shorter) {
            (0, 0) => return None,
            (_, 0) => format!("longer on {longer}"),
            (0, _) => format!("shorter on {shorter}"),
            _ => format!("longer on {longer} and shorter on {shorter}"),
        };
        Some(format!(
            "The mates of {} are {how} of the {} that both mated: {} against {}.",
            called(&comparison.arms[other]),
            counted(mated, "problems"),
            counted(sums[1], "moves"),
            grouped(sums[0])
        ))
    }

    fn tables(&self, comparison: &Comparison) -> Vec<Table> {
        changed_problems(comparison, self).into_iter().collect()
    }

    fn galleries(&self, comparison: &Comparison) -> Vec<Gallery> {
        let [by_cost, by_epoch] = plots::learning(comparison, self);
        vec![
            by_cost,
            by_epoch,
            metrics::gallery(comparison, self),
            plots::problems(comparison, self),
        ]
    }

    /// The games of each row that is plotted, the leader's first.
    fn appendix(&self, comparison: &Comparison) -> Option<Appendix> {
        let (mut played, mut lacking) = (Vec::new(), Vec::new());
        // A run's start is in the run's own games.
        for Plotted { index, arm, .. } in
            comparison.plotted().into_iter().filter(|it| !it.arm.is_start)
        {
            match self.runs[index].iter().find_map(|run| run.games.as_ref()) {
                Some(Ok(games)) => played.push((arm, games)),
                Some(Err(cause)) => lacking.push((arm, *cause)),
                None => lacking.push((arm, "it is a CSV, and games come from the logs of runs")),
            }
        }
        let section = html! {
            section {
                h2 { "Games" }
                @for (arm, cause) in lacking {
                    p.aside { "There are no games of " (printable(&called(arm))) ": " (cause) "." }
                }
                @for (at, (arm, games)) in played.into_iter().enumerate() {
                    details open[at == 0] {
                        summary { "Played by " (printable(&called(arm))) " with seed " (games.seed) }
                        (replays(games))
                    }
                }
            }
        };
        Some(Appendix { assets: html::assets(), section })
    }
}

/// How the rows differ from the first, problem by problem.
fn changed_problems(comparison: &Comparison, evidence: &Evidence) -> Option<Table> {
    let (arms, plotted) = (&comparison.arms, comparison.plotted());
    let each = MOST_CHANGES.div_ceil(plotted.len().max(2) - 1);
    let mut rows = Vec::new();
    for &Plotted { index, arm, .. } in plotted.iter().filter(|own| own.index > 0) {
        for change in evidence.largest_changes(index, each) {
            let sides: [MeanScore; 2] = [change.before, change.after];
            let moves = sides.map(|side| side.moves.map_or_else(|| "no mate".to_owned(), brief));
            let effort = sides.map(|side| or_missing(side.effort.map(brief)));
            let problem = change.problem.to_owned();
            rows.push(vec![arm.label.clone(), problem, moves.join(" → "), effort.join(" → ")]);
        }
    }
    (!rows.is_empty()).then(|| Table {
        caption: format!("The problems that changed most from {}", arms[0].label),
        header: vec!["run", "problem", "moves", "effort"],
        text_columns: 2,
        rows,
        key: Vec::new(),
    })
}

/// A mean of counts, which is often a whole number.
fn brief(mean: f64) -> String {
    if mean < 1000.0 { ((mean * 10.0).round() / 10.0).to_string() } else { amount(mean) }
}

/// Games before and after training, to step through.
fn replays(Games { epoch, candidates, shown, .. }: &Games) -> Markup {
    let titled = |epoch: u32, game: &Attempt| {
        replay(&format!("{} at epoch {epoch}", game.problem.name), game)
    };
    html! {
        p.aside {
            "Of its first " (counted(*candidates as u64, "problems")) ", these have the "
            @if *epoch > 0 {
                "best, the median and the worst change from epoch 0 to epoch " (epoch)
                ": first by whether they are mated, then by their moves, and then by their effort."
            } @else {
                "largest, the median and the smallest effort."
            }
        }
        div.games.paired[*epoch > 0 && shown.len() > 1] {
            @for (before, after) in shown {
                (titled(0, before))
                @if let Some(after) = after { (titled(*epoch, after)) }
            }
        }
    }
}
