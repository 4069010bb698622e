//! The Pareto front of the two objectives.

use super::Score;

/// The scores that no other beats in both objectives, each with something that achieves it.
///
/// Points are in order of attacks, and so also in order of value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Front<T> {
    points: Vec<(Score, T)>,
}

impl<T> Front<T> {
    pub(crate) const fn new() -> Self {
        Self { points: Vec::new() }
    }

    pub(crate) fn points(&self) -> &[(Score, T)] {
        &self.points
    }

    /// Adds the score unless a point is at least as good, and says whether it did.
    pub(crate) fn offer(&mut self, score: Score, item: impl FnOnce() -> T) -> bool {
        let after = self.points.partition_point(|(known, _)| known.attacks <= score.attacks);
        let rival = self.points[..after].last().map(|(known, _)| *known);
        if rival.is_some_and(|rival| rival.weakest >= score.weakest) {
            return false;
        }
        let start = after - usize::from(rival.is_some_and(|rival| rival.attacks == score.attacks));
        let beaten =
            self.points[after..].partition_point(|(known, _)| known.weakest <= score.weakest);
        self.points.splice(start..after + beaten, [(score, item())]);
        true
    }

    /// What achieves exactly this score, if it is on the front.
    pub(crate) fn get_mut(&mut self, score: Score) -> Option<&mut T> {
        let at =
            self.points.binary_search_by_key(&score.attacks, |(known, _)| known.attacks).ok()?;
        let (known, item) = &mut self.points[at];
        (*known == score).then_some(item)
    }

    /// The area, in attacks × points, that the front dominates up to `(reference_attacks, 0)`.
    pub(crate) fn hypervolume(&self, reference_attacks: usize) -> f64 {
        let (mut area, mut below) = (0.0, 0.0);
        for (score, _) in &self.points {
            let width = reference_attacks.saturating_sub(score.attacks);
            area += width as f64 * (score.weakest.points() - below);
            below = score.weakest.points();
        }
        area
    }
}

/// The attack count of the hypervolume's reference point, whose value is 0.
///
/// It is about the attacks on a board full of queens with a band of rows for each team. So it depends
/// on the game alone, and lies beyond any good front.
pub(crate) const fn reference_attacks(size: usize, teams: usize) -> usize {
    3 * size * (teams - 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::teams::Value;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn the_front_and_its_area_are_those_of_the_definition(
            offered in prop::collection::vec((0..12_usize, 0..12_u32), 0..30),
        ) {
            let mut front = Front::new();
            for &(attacks, quarters) in &offered {
                front.offer(Score { attacks, weakest: Value::from_quarters(quarters) }, || ());
            }
            let covers = |a: (usize, u32), b: (usize, u32)| a.0 <= b.0 && a.1 >= b.1;
            let mut unbeaten = offered.clone();
            unbeaten.retain(|&b| offered.iter().all(|&a| a == b || !covers(a, b)));
            unbeaten.sort_unstable();
            unbeaten.dedup();
            let kept = front.points().iter().map(|(s, ())| (s.attacks, s.weakest.quarters()));
            prop_assert_eq!(kept.collect::<Vec<_>>(), unbeaten);

            let cells = (0..10).flat_map(|attacks| (1..12).map(move |quarters| (attacks, quarters)));
            let covered = cells.filter(|&cell| offered.iter().any(|&a| covers(a, cell))).count();
            prop_assert_eq!((front.hypervolume(10) * 4.0) as usize, covered);
        }
    }
}
