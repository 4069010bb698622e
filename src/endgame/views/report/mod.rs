//! What the endgame adds to a comparison: a table of problems, plots, and games.

mod changes;
mod games;
mod plots;

use crate::endgame::runs::measures::{self, Evidence};
use crate::endgame::views::html;
use crate::harness::Error;
use crate::harness::compare::text::document::Table;
use crate::harness::compare::{Appendix, Comparison, Figures, Loader};
use crate::harness::plot::Gallery;

pub(crate) fn compare(loader: Loader) -> Result<Vec<Comparison>, Error> {
    let compared = measures::compare(loader)?.into_iter();
    Ok(compared.map(|(comparison, evidence)| comparison.with(evidence)).collect())
}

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

    /// The games of the best arm that can play.
    fn appendix(&self, comparison: &Comparison) -> Option<Appendix> {
        let played =
            |arm: usize| Some((arm, self.runs[arm].iter().find_map(|run| run.games.as_ref())?));
        let (arm, games) = comparison.ranking.order().find_map(played)?;
        Some(Appendix { assets: html::assets(), section: games::section(comparison, arm, games) })
    }
}
