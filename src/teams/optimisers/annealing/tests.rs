//! The incremental scorers, held against the naive one.

use proptest::prelude::*;
use rand::SeedableRng;
use strum::VariantArray;

use super::lines::Lines;
use super::neighbourhood::Neighbourhood;
use super::pieces::Pieces;
use super::territory::Territory;
use crate::teams::optimisers::Random;
use crate::teams::optimisers::scorer::{Count, Scorer};
use crate::teams::testing::{boards, naive_score};
use crate::teams::{Kind, Piece};

/// Commits a hundred random changes, or with `peaceful` only those that add no attack, and checks
/// every score claimed on the way. Returns how many it checked.
fn wander(neighbourhood: &mut impl Neighbourhood, peaceful: bool, seed: u64) -> usize {
    let random = &mut Random::seed_from_u64(seed);
    let (mut scorer, mut checked) = (Scorer::new([], Count::default()), 0);
    for _ in 0..100 {
        neighbourhood.refresh();
        let change = neighbourhood.propose(random);
        let tally = neighbourhood.evaluate(change, scorer.count_incremental());
        if !peaceful || tally.attacks <= neighbourhood.tally().attacks {
            neighbourhood.commit(change, tally);
        }
        let actual = naive_score(&neighbourhood.board());
        if let Some(claimed) = neighbourhood.score() {
            assert_eq!(claimed, actual);
            checked += 1;
        } else {
            assert_ne!(actual.attacks, 0);
        }
    }
    checked
}

fn kinds() -> impl Strategy<Value = Vec<Kind>> {
    prop::sample::subsequence(Kind::VARIANTS, 1..=Kind::VARIANTS.len())
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn any_change_of_a_square_is_scored_as_the_rules_say(board in boards(2..=12_usize), seed: u64) {
        let mut pieces = Pieces::new(&board, Kind::VARIANTS);
        prop_assert_eq!(pieces.board(), board);
        prop_assert_eq!(wander(&mut pieces, false, seed), 100);
    }

    #[test]
    fn peace_is_claimed_exactly_when_it_holds(board in boards(2..=12_usize), kinds in kinds(), seed: u64) {
        wander(&mut Territory::new(&board, &kinds, seed as u16 % 64), false, seed);
        prop_assert_eq!(wander(&mut Territory::new(&board.cleared(), &kinds, 41), true, seed), 100);
    }

    #[test]
    fn no_piece_of_a_peaceful_board_could_be_dearer(board in boards(2..=10_usize), kinds in kinds(), seed: u64) {
        let mut territory = Territory::new(&board.cleared(), &kinds, 41);
        wander(&mut territory, true, seed);
        let board = territory.board();
        for (square, piece) in board.pieces() {
            prop_assert!(kinds.contains(&piece.kind));
            for &kind in kinds.iter().filter(|kind| kind.value() > piece.kind.value()) {
                let mut promoted = board.clone();
                promoted.place(square, Piece { kind, ..piece }).unwrap();
                prop_assert_ne!(promoted.attack_count(), 0);
            }
        }
    }

    #[test]
    fn any_change_of_a_line_is_scored_as_the_rules_say(
        board in boards(prop_oneof![15 => 2..=12_usize, 1 => 63..=64_usize]),
        seed: u64,
    ) {
        let mut lines = Lines::new(&board);
        prop_assert_eq!(wander(&mut lines, false, seed), 100);

        // A pause keeps the board alone, and must lose no queen.
        let (before, after) = (lines.board(), Lines::new(&lines.board()).board());
        prop_assert!(before.pieces().all(|(square, piece)| after.get(square) == Some(piece)));
    }
}
