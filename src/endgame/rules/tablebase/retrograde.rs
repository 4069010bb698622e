//! Retrograde analysis: from the mates backwards, one move at a time.
//!
//! All positions with the same two kings are handled at once, as a set of rook squares.

use super::squares::Squares;
use super::{Tablebase, index_of};
use crate::endgame::rules::script::Script;
use crate::endgame::rules::{BlackOptions, Directions, Placement, Surroundings};
use crate::endgame::{Defender, Rules, Size, Square};

/// For one pair of kings, sets of rook squares.
#[derive(Clone, Default)]
struct RookSets {
    /// With White to move: legal, and no mate found yet.
    open: Squares,
    /// With White to move: a mate is known.
    won: Squares,
    /// With Black to move: it is mated, or has a reply other than taking the rook.
    at_risk: Squares,
    /// With Black to move: where it may go in each direction, in the order of its neighbours.
    replies: [Squares; 9],
    /// With Black to move: every reply leads to a won position.
    lost: Squares,
}

struct Analysis {
    size: Size,
    kings: Vec<RookSets>,
}

pub(super) fn analyse(rules: Rules) -> Vec<u8> {
    let size = rules.size;
    let mut analysis = Analysis::new(rules);
    let mut moves = vec![0; usize::from(size.get()).pow(6)];
    for mate_in in 1..=u8::MAX {
        for (white_king, black_king) in king_pairs(size) {
            analysis.find_losses(white_king, black_king);
        }
        let mut progress = false;
        for (white_king, black_king) in king_pairs(size) {
            analysis.find_wins(white_king, black_king).for_each(|rook| {
                moves[Tablebase::index(size, Placement { white_king, rook, black_king })] = mate_in;
                progress = true;
            });
        }
        if !progress {
            break;
        }
    }
    moves
}

fn king_pairs(size: Size) -> impl Iterator<Item = (Square, Square)> {
    size.squares().flat_map(move |white| {
        size.squares()
            .filter(move |&black| white.distance(black) > 1)
            .map(move |black| (white, black))
    })
}

impl Analysis {
    fn new(rules: Rules) -> Self {
        let size = rules.size;
        let script = Script::new(rules);
        let mut analysis =
            Self { size, kings: vec![RookSets::default(); usize::from(size.get()).pow(4)] };
        for (white_king, black_king) in king_pairs(size) {
            let index = analysis.index(white_king, black_king);
            let kings = &mut analysis.kings[index];
            for rook in size.squares().filter(|&rook| rook != white_king && rook != black_king) {
                let surroundings = Surroundings::of(Placement { white_king, rook, black_king });
                if !surroundings.in_check() {
                    kings.open.insert(rook);
                }
                match surroundings.options(size) {
                    BlackOptions::Stalemated | BlackOptions::TakesRook => {}
                    BlackOptions::Mated => kings.at_risk.insert(rook),
                    BlackOptions::Moves(safe) => {
                        kings.at_risk.insert(rook);
                        let mut reply = |to| kings.replies[direction(black_king, to)].insert(rook);
                        match rules.defender {
                            Defender::Scripted => reply(script.choices(black_king).among(safe)),
                            Defender::Perfect => safe.squares(black_king).for_each(reply),
                        }
                    }
                }
            }
        }
        analysis
    }

    /// Black has lost wherever none of its replies leads out of the won positions.
    fn find_losses(&mut self, white_king: Square, black_king: Square) {
        let index = self.index(white_king, black_king);
        let kings = &self.kings[index];
        let mut lost = kings.at_risk;
        for to in Directions::on_board(black_king, self.size).squares(black_king) {
            let won = self.kings[self.index(white_king, to)].won;
            lost = lost.without(kings.replies[direction(black_king, to)].without(won));
        }
        self.kings[index].lost = lost;
    }

    /// The open positions in which White has a move to a lost one.
    fn find_wins(&mut self, white_king: Square, black_king: Square) -> Squares {
        let index = self.index(white_king, black_king);
        let kings = &self.kings[index];
        if kings.open.is_empty() {
            return Squares::default();
        }
        // Where Black is not in check, the black king is never in the rook's way.
        let mut wins = kings.lost.within_rook_move(white_king);
        for to in Directions::on_board(white_king, self.size).squares(white_king) {
            wins = wins.union(self.kings[self.index(to, black_king)].lost);
        }
        let kings = &mut self.kings[index];
        let wins = wins.intersection(kings.open);
        kings.open = kings.open.without(wins);
        kings.won = kings.won.union(wins);
        wins
    }

    fn index(&self, white_king: Square, black_king: Square) -> usize {
        index_of(self.size, [white_king, black_king])
    }
}

fn direction(from: Square, to: Square) -> usize {
    Directions::onto(from, to).bits().trailing_zeros() as usize
}
