//! What the endgame adds to a comparison: a table of problems, plots, and games.

mod changes;
mod games;
mod plots;

use crate::endgame::runs::measures::{self, EFFORT, Evidence};
use crate::endgame::views::html::replay;
use crate::harness::Error;
use crate::harness::compare::text::document::Table;
use crate::harness::compare::{Appendix, Comparison, Exhibits, Reading};
use crate::harness::plot::Gallery;
use crate::harness::report::MOST_PLOTTED;

pub(crate) fn compare(reading: Reading) -> Result<Vec<Comparison>, Error> {
    let compared = measures::compare(reading)?.into_iter();
    Ok(compared.map(|(comparison, evidence)| comparison.with(evidence)).collect())
}

impl Exhibits for Evidence {
    fn tables(&self, comparison: &Comparison) -> Vec<Table> {
        changes::table(&comparison.arms, self).into_iter().collect()
    }

    fn galleries(&self, Comparison { arms, .. }: &Comparison) -> Vec<Gallery> {
        plots::galleries(&arms[..arms.len().min(MOST_PLOTTED)], self)
    }

    /// The games of the trained arm with the least expected effort.
    fn appendix(&self, comparison: &Comparison) -> Option<Appendix> {
        let effort = comparison.tables.iter().find(|table| *table.measure == EFFORT)?;
        let (arm, games, _) =
            itertools::izip!(&comparison.arms, &self.illustrations, &effort.figures)
                .filter_map(|(arm, own, figure)| {
                    Some((arm, own.games.as_ref()?, figure.estimate.value))
                })
                .min_by(|a, b| a.2.total_cmp(&b.2))?;
        Some(Appendix { assets: replay::assets(), section: games::section(&arm.label, games) })
    }
}
