//! The formula by which the black king heads for the centre.

use super::chess::Directions;
use super::{Rules, Square};

/// The scripted defender's choice for every square and every set of safe neighbours.
#[derive(Debug)]
pub(super) struct Script {
    choices: Box<[[Square; Directions::SETS]]>,
}

impl Script {
    pub(super) fn new(rules: Rules) -> Self {
        let corner = Square::at(rules.size.side() - 1, rules.size.side() - 1);
        let mut choices = vec![[corner; Directions::SETS]; corner.index() + 1];
        for king in rules.size.squares() {
            let off_board = |safe: Directions| safe.without(Directions::on_board(king, rules.size));
            for (bits, choice) in (0..).zip(&mut choices[king.index()]) {
                let safe = Directions::from_bits(bits);
                let squares = safe.without(off_board(safe)).squares(king);
                *choice = squares.min_by_key(|&square| reluctance(rules, square)).unwrap_or(king);
            }
        }
        Self { choices: choices.into() }
    }

    #[inline]
    pub(super) fn choose(&self, king: Square, safe: Directions) -> Square {
        self.choices[king.index()][usize::from(safe.bits()) % Directions::SETS]
    }
}

/// Ten times `|x-c|*5 + |y-c|*3 + (x+y)*0.1`, then the tie-breaks `y` and `x`. Black takes the least.
fn reluctance(rules: Rules, square: Square) -> (i32, i32, i32) {
    let (x, y) = rules.pair(square);
    let (x, y) = (i32::from(x), i32::from(y));
    let centre = rules.size.side() / 2 + 1;
    ((x - centre).abs() * 50 + (y - centre).abs() * 30 + x + y, y, x)
}
