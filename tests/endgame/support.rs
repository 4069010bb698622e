//! What the tests share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rooklab::endgame::{Game, Position, Rules, Sampler, Size, Solution, Square, Step};

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn rules(side: usize) -> Rules {
    Rules::new(Size::new(side).unwrap())
}

pub(crate) fn random_starts(rules: Rules, count: usize, seed: u64) -> Vec<Position> {
    Sampler::new(rules)
        .random(count, seed)
        .unwrap()
        .iter()
        .map(|problem| problem.position)
        .collect()
}

/// Legal positions on boards of every size. The pieces stand close, where the rules have most to say.
pub(crate) fn positions() -> impl Strategy<Value = Position> {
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
pub(crate) fn assert_mates(game: &Game, start: Position, solution: &Solution) {
    let mut step = Step::Continues(start);
    for turn in &solution.turns {
        assert_eq!(step, Step::Continues(turn.position));
        step = game.play(turn.position, turn.white).expect("a legal move");
        let reply = if let Step::Continues(next) = step { Some(next.black_king()) } else { None };
        assert_eq!(turn.reply, reply);
    }
    assert_eq!(step, Step::Mate);
}
