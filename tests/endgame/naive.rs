//! The rules once more, square by square and with no thought of speed, for boards of any size.

use rooklab::endgame::{Move, Origin, Piece, Position, Rules, Square, Step};

type Pair = (i32, i32);

fn pair(square: Square) -> Pair {
    (square.x().into(), square.y().into())
}

fn square((x, y): Pair) -> Square {
    Square::new(x as u8, y as u8).unwrap()
}

fn touch(a: Pair, b: Pair) -> bool {
    (a.0 - b.0).abs() <= 1 && (a.1 - b.1).abs() <= 1
}

fn king_steps(side: i32, from: Pair) -> impl Iterator<Item = Pair> {
    let all = (1..=side).flat_map(move |y| (1..=side).map(move |x| (x, y)));
    all.filter(move |&to| to != from && touch(from, to))
}

fn rook_reach(side: i32, rook: Pair, blockers: &[Pair]) -> Vec<Pair> {
    let is_free = |to: &Pair| {
        (1..=side).contains(&to.0) && (1..=side).contains(&to.1) && !blockers.contains(to)
    };
    let ray =
        |(dx, dy): Pair| (1..).map(move |n| (rook.0 + n * dx, rook.1 + n * dy)).take_while(is_free);
    [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().flat_map(ray).collect()
}

/// White's moves, each with its result against the scripted defender.
pub(crate) fn successors(rules: Rules, position: Position) -> Vec<(Move, Step)> {
    let side = rules.size.get().into();
    let [king, rook, black] =
        [position.white_king(), position.rook(), position.black_king()].map(pair);
    let by_rook =
        rook_reach(side, rook, &[king, black]).into_iter().map(|to| (Piece::Rook, to, king, to));
    let by_king = king_steps(side, king)
        .filter(|&to| to != rook && !touch(to, black))
        .map(|to| (Piece::King, to, to, rook));
    let successor =
        |(piece, to, king, rook)| (Move { piece, to: square(to) }, reply(rules, king, rook, black));
    by_rook.chain(by_king).map(successor).collect()
}

fn reply(rules: Rules, king: Pair, rook: Pair, black: Pair) -> Step {
    let side = i32::from(rules.size.get());
    let attacked = rook_reach(side, rook, &[king]);
    let safe: Vec<_> =
        king_steps(side, black).filter(|to| !touch(*to, king) && !attacked.contains(to)).collect();
    let formula = |&(x, y): &Pair| {
        let (y, centre) =
            (if rules.origin == Origin::TopLeft { y } else { side + 1 - y }, side / 2 + 1);
        (50 * (x - centre).abs() + 30 * (y - centre).abs() + x + y, y, x)
    };
    match safe.iter().copied().min_by_key(formula) {
        _ if safe.contains(&rook) => Step::RookLost,
        Some(to) => Step::Continues(
            Position::new(rules.size, square(king), square(rook), square(to)).unwrap(),
        ),
        None if attacked.contains(&black) => Step::Mate,
        None => Step::Stalemate,
    }
}
