//! What teams add to a comparison: plots of progress and of fronts, and the best boards.

mod galleries;
mod operators;

use crate::harness::compare::text::wording::called;
use crate::harness::compare::{Comparison, Figures};
use crate::harness::plot::Gallery;
use crate::teams::runs::measures::{Evidence, dominates};

impl Figures for Evidence {
    /// With one run a side, whether one front dominates the other.
    fn remark(&self, comparison: &Comparison, first: usize, other: usize) -> Option<String> {
        [[first, other], [other, first]].into_iter().find_map(|sides| {
            let [[winner], [loser]] = sides.map(|arm| &self.0[arm][..]) else { return None };
            dominates(winner.front.as_ref()?, loser.front.as_ref()?).then(|| {
                let [winner, loser] = sides.map(|arm| called(&comparison.arms[arm]));
                format!(
                    "The front of {winner} dominates that of {loser}. That holds for these two \
                     runs; other seeds may give other fronts."
                )
            })
        })
    }

    fn galleries(&self, comparison: &Comparison) -> Vec<Gallery> {
        let plotted = comparison.plotted();
        vec![
            galleries::progress(&plotted, self),
            galleries::fronts(&plotted, self),
            operators::gallery(&plotted, self),
            galleries::boards(&plotted, self),
        ]
    }
}
