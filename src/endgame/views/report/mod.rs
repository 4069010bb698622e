//! What the endgame adds to a comparison: a table of problems, plots, and games.

mod changes;
mod games;
mod plots;

use crate::endgame::runs::measures::Evidence;
use crate::endgame::views::html;
use crate::harness::compare::text::document::Table;
use crate::harness::compare::{Appendix, Comparison, Figures};
use crate::harness::plot::Gallery;

impl Figures for Evidence {
    fn remark(&self, comparison: &Comparison, first: usize, other: usize) -> Option<String> {
        changes::remark(comparison, self, [first, other])
    }

    fn tables(&self, comparison: &Comparison) -> Vec<Table> {
        changes::table(comparison, self).into_iter().collect()
    }

    fn galleries(&self, comparison: &Comparison) -> Vec<Gallery> {
        let [by_cost, by_epoch] = plots::learning(comparison, self);
        vec![by_cost, by_epoch, plots::problems(comparison, self)]
    }

    /// The games of the best arm that has any.
    fn appendix(&self, comparison: &Comparison) -> Option<Appendix> {
        let played =
            |arm: usize| Some((arm, self.runs[arm].iter().find_map(|run| run.games.as_ref())?));
        let (arm, games) = comparison.ranking.order().find_map(played)?;
        Some(Appendix { assets: html::assets(), section: games::section(comparison, arm, games) })
    }
}
