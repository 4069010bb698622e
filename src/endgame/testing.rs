//! What the tests share: positions, a check of mates, and the rules once more, square by square and
//! with no thought of speed.

use proptest::prelude::*;

use super::formats::sampler::Sampler;
use super::{Game, Move, Origin, Piece, Position, Rules, Size, Solution, Square, Step};

pub(super) fn rules(side: usize) -> Rules {
    Rules::new(Size::new(side).unwrap())
}

pub(super) fn random_starts(rules: Rules, count: usize, seed: u64) -> Vec<Position> {
    Sampler::new(rules)
        .random(count, seed)
        .unwrap()
        .iter()
        .map(|problem| problem.position)
        .collect()
}

/// Legal positions on boards of every size. The pieces stand close, where the rules have most to say.
pub(super) fn positions() -> impl Strategy<Value = Position> {
    let near = || (-3..=3_i8, -3..=3_i8);
    let corner = |side: u8| prop_oneof![Just(1), Just(side), 1..=side];
    let boards = (4..=26_u8).prop_flat_map(move |side| {
        (Just(side), corner(side), corner(side), near(), near(), any::<bool>())
    });
    boards.prop_filter_map("illegal", |(side, x, y, king, rook, rook_is_far)| {
        let beside =
            |(dx, dy): (i8, i8)| Square::new(x.checked_add_signed(dx)?, y.checked_add_signed(dy)?);
        let rook =
            if rook_is_far { Square::new(side + 1 - x, beside(rook)?.y()) } else { beside(rook) };
        Position::new(Size::new(side.into()).ok()?, beside(king)?, rook?, Square::new(x, y)?).ok()
    })
}

/// Plays the solution's moves, and checks that each is legal, Black replies as told, and it is mate.
#[track_caller]
pub(super) fn assert_mates(game: &Game, start: Position, solution: &Solution) {
    let mut step = Step::Continues(start);
    for turn in &solution.turns {
        assert_eq!(step, Step::Continues(turn.position));
        step = game.play(turn.position, turn.white).expect("a legal move");
        let reply = if let Step::Continues(next) = step { Some(next.black_king()) } else { None };
        assert_eq!(turn.reply, reply);
    }
    assert_eq!(step, Step::Mate);
}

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
pub(super) fn naive_successors(rules: Rules, position: Position) -> Vec<(Move, Step)> {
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
