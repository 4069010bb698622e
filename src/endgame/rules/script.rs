//! The formula by which the black king heads for the centre.

use itertools::Itertools;

use super::{Directions, Rules, Square};

/// The scripted defender's choices, for every square.
#[derive(Debug)]
pub(super) struct Script(Box<[Choices]>);

/// Its choice from one square, for every set of safe neighbours.
#[derive(Debug, Clone)]
pub(super) struct Choices([Square; Directions::SETS]);

impl Script {
    pub(super) fn new(rules: Rules) -> Self {
        let corner = Square::at(rules.size.side() - 1, rules.size.side() - 1);
        let mut script = vec![Choices([corner; Directions::SETS]); corner.index() + 1];
        for king in rules.size.squares() {
            // Each neighbour takes over all sets that hold it, so the best one comes last.
            let neighbours = Directions::on_board(king, rules.size).squares(king);
            for to in neighbours.sorted_by_key(|&square| cost(rules, square)).rev() {
                let bit = Directions::onto(king, to).bits();
                for (set, choice) in (0..).zip(&mut script[king.index()].0) {
                    *choice = if set & bit == 0 { *choice } else { to };
                }
            }
        }
        Self(script.into())
    }

    #[inline]
    pub(super) fn choices(&self, king: Square) -> &Choices {
        &self.0[king.index()]
    }
}

impl Choices {
    #[inline]
    pub(super) fn among(&self, safe: Directions) -> Square {
        self.0[usize::from(safe.bits()) % Directions::SETS]
    }
}

/// Ten times `|x-c|*5 + |y-c|*3 + (x+y)*0.1`, then the tie-breaks `y` and `x`. Black takes the least.
fn cost(rules: Rules, square: Square) -> (i32, i32, i32) {
    let (x, y) = rules.pair(square);
    let (x, y) = (i32::from(x), i32::from(y));
    let centre = rules.size.side() / 2 + 1;
    ((x - centre).abs() * 50 + (y - centre).abs() * 30 + x + y, y, x)
}
