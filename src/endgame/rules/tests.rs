//! The rules against answers that were found without them.

use std::collections::HashSet;

use cozy_chess::{Board, BoardBuilder, Color, File, Rank};
use proptest::prelude::*;

use crate::endgame::testing::{naive_successors, positions, random_starts, rules};
use crate::endgame::{
    Defender, Error, Game, Origin, Position, Problem, Rules, Size, Square, Step, Tablebase,
};
use crate::testing::seeded;

fn chess_square(square: Square) -> cozy_chess::Square {
    cozy_chess::Square::new(
        File::index(usize::from(square.x() - 1)),
        Rank::index(usize::from(8 - square.y())),
    )
}

fn chess_board(position: Position) -> Board {
    use cozy_chess::Piece::{King, Rook};
    let mut builder = BoardBuilder::empty();
    *builder.square_mut(chess_square(position.white_king())) = Some((King, Color::White));
    *builder.square_mut(chess_square(position.rook())) = Some((Rook, Color::White));
    *builder.square_mut(chess_square(position.black_king())) = Some((King, Color::Black));
    builder.build().unwrap()
}

/// The squares that pieces of the side to move can go to, as bit sets by their own squares.
fn chess_moves(board: &Board) -> [u64; 64] {
    let mut targets = [0; 64];
    board.generate_moves(|moves| {
        targets[moves.from as usize] |= moves.to.0;
        false
    });
    targets
}

#[test]
fn moves_and_safe_squares_agree_with_a_chess_library_on_every_position() {
    for position in Position::all(Size::STANDARD) {
        let board = chess_board(position);
        let mut ours = [0; 64];
        for white in position.moves() {
            let (from, to) =
                (chess_square(position.square_of(white.piece)), chess_square(white.to));
            ours[from as usize] += to.bitboard().0;

            let mut after = board.clone();
            after.play_unchecked(cozy_chess::Move { from, to, promotion: None });
            let safe: u64 = position
                .safe_squares_after(white)
                .map(|square| chess_square(square).bitboard().0)
                .sum();
            assert_eq!(
                safe,
                chess_moves(&after)[chess_square(position.black_king()) as usize],
                "{position} {white:?}"
            );
        }
        assert_eq!(ours, chess_moves(&board), "{position}");
    }
}

#[test]
fn the_whole_game_has_the_known_numbers_of_positions_and_moves() {
    let game = Game::new(Rules::default()).unwrap();
    let (mut positions, mut moves, mut mates, mut stalemates, mut rooks_lost) = (0, 0, 0, 0, 0);
    for position in Position::all(Size::STANDARD) {
        positions += 1;
        for (_, step) in game.successors(position) {
            moves += 1;
            mates += u32::from(step == Step::Mate);
            stalemates += u32::from(step == Step::Stalemate);
            rooks_lost += u32::from(step == Step::RookLost);
        }
    }
    assert_eq!((positions, moves), (175_168, 3_383_416));
    assert_eq!((mates, stalemates, rooks_lost), (1512, 1036, 261_204));
}

fn histogram(rules: Rules) -> Vec<u32> {
    let tablebase = Tablebase::shared(rules).unwrap();
    let mut counts = Vec::new();
    for position in Position::all(rules.size) {
        let moves = tablebase.mate_in(position).unwrap() as usize;
        counts.resize(counts.len().max(moves), 0);
        counts[moves - 1] += 1;
    }
    counts
}

#[test]
fn shortest_mates_have_the_known_histograms() {
    assert_eq!(histogram(rules(6)), [560, 2568, 2976, 7197, 8759, 3202, 178]);
    assert_eq!(histogram(rules(8)), [1512, 7784, 8572, 23298, 35633, 45830, 41286, 11040, 213]);
    assert_eq!(
        histogram(rules(10)),
        [3168, 17408, 18494, 53648, 87408, 123_995, 142_739, 151_199, 118_461, 25127, 433]
    );
    assert_eq!(
        histogram(rules(8).with_defender(Defender::Perfect)),
        [
            1512, 4676, 3852, 1900, 4848, 8708, 11320, 17172, 20088, 19016, 20476, 21480, 17824,
            16136, 5244, 916
        ]
    );
}

#[test]
fn the_benchmark_has_its_known_shortest_mates() {
    let shortest = |rules| {
        let tablebase = Tablebase::shared(rules).unwrap();
        Problem::benchmark()
            .iter()
            .map(|problem| tablebase.mate_in(problem.position).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(shortest(rules(8)), [3, 4, 2, 4, 6, 4, 4, 3, 4, 4, 4, 6, 4]);
    assert_eq!(
        shortest(rules(8).with_origin(Origin::BottomLeft)),
        [3, 4, 2, 4, 5, 4, 4, 3, 4, 4, 4, 6, 4]
    );
    assert_eq!(
        shortest(rules(8).with_defender(Defender::Perfect)),
        [4, 7, 4, 4, 8, 7, 8, 6, 8, 5, 8, 7, 8]
    );
}

#[test]
fn play_against_either_defender_takes_as_long_as_the_tablebase_says() {
    for rules in [
        rules(5),
        rules(8).with_defender(Defender::Perfect),
        rules(9).with_origin(Origin::BottomLeft),
    ] {
        let (game, tablebase) = (Game::new(rules).unwrap(), Tablebase::shared(rules).unwrap());
        for start in random_starts(rules, 2000, 0) {
            let moves = |(_, step)| match step {
                Step::Mate => Some(1),
                Step::Continues(next) => tablebase.mate_in(next).map(|rest| rest + 1),
                Step::Stalemate | Step::RookLost => None,
            };
            assert_eq!(game.successors(start).filter_map(moves).min(), tablebase.mate_in(start));
        }
    }
}

#[test]
fn large_boards_have_no_tablebase_and_no_perfect_defender() {
    assert!(Tablebase::compute(rules(17)).is_none());
    let refusal = Game::new(rules(17).with_defender(Defender::Perfect)).unwrap_err();
    assert!(matches!(refusal, Error::TooLargeForPerfectDefender(_)));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_board_plays_as_the_naive_rules_do(position in positions(), from_bottom: bool) {
        let origin = if from_bottom { Origin::BottomLeft } else { Origin::TopLeft };
        let rules = Rules::new(position.size()).with_origin(origin);
        let ours: Vec<_> = Game::new(rules).unwrap().successors(position).collect();
        let naive = naive_successors(rules, position);
        prop_assert_eq!(ours.len(), naive.len());
        prop_assert_eq!(ours.into_iter().collect::<HashSet<_>>(), naive.into_iter().collect());
    }

    #[test]
    fn the_legal_actions_are_the_numbers_of_the_moves(position in positions()) {
        let by_number: Vec<_> = (0..70).filter_map(|action| position.move_of(action)).collect();
        let mut moves: Vec<_> = position.moves().collect();
        moves.sort_by_key(|white| white.action(position));
        let bits = moves.iter().map(|white| 1 << white.action(position)).sum::<u64>();
        prop_assert_eq!((by_number, position.legal_actions()), (moves, bits));
    }
}
