use crate::endgame::formats::referee::{Referee, Verdict};
use crate::endgame::{Problem, Rules};
use proptest::prelude::*;

use super::games::{ruling, rulings};
use crate::testing::seeded;

const TAGS: &str = "[Event \"TR03\"]\n[SetUp \"1\"]\n[FEN \"5k2/7R/4K3/8/8/8/8/8 w - - 0 1\"]\n\n";

#[test]
fn a_ruling_on_the_benchmark_names_the_right_reply() {
    let mut referee = Referee::new(Rules::default(), Problem::benchmark());
    let marking = referee.check("[FEN \"5k2/7R/4K3/8/8/8/8/8 w\"] 1. Rc7 Kg8").unwrap();
    assert_eq!(marking.rulings[2].verdict, Verdict::WrongReply);
    assert_eq!(marking.rulings[2].detail, "move 1: Black goes to g8; the rules send it to e8");
}

#[test]
fn every_spelling_of_a_game_is_the_same_mate() {
    for moves in [
        "1. Rc7 Ke8 2. Rc8# 1-0",
        "1.Rc7 1...Ke8 2.Rc8++",
        "41. Rh7-c7!? $1 Kf8–e8 42. Rcc8 # 1–0",
        "h7c7 f8e8 c7c8 *",
        "1. ♖c7 ♚e8 2. ♖c8#",
        "1. Rc7 { [%clk 0:01] a comment ; (\n# with Rh8 }\n%escaped Rh8\nKe8 ; Rh8\n2. Rc8#",
        "1. Rc7 (1. Rh8+ Kg7 (1... Ke8 {)}) 2. Ra8) 1... Ke8\n\n2. Rc8# 1-0 {Well done}\nThe end",
    ] {
        assert_eq!(ruling(&format!("{TAGS}{moves}")), "mate: the shortest", "{moves}");
    }
}

#[test]
fn a_tag_may_run_over_two_lines() {
    for (space, _) in TAGS.match_indices(' ') {
        let tags = format!("{}\r\n{}", &TAGS[..space], &TAGS[space + 1..]);
        let rulings = rulings(&format!("{tags}1. Rc7 Ke8 2. Rc8#"));
        assert_eq!((&*rulings[0].problem.name, rulings[0].moves), ("TR03", Some(2)), "{tags}");
    }
}

#[test]
fn a_game_with_the_letters_of_another_language_is_not_marked() {
    for moves in ["1. Tc7 Ke8 2. Tc8#", "1. Rf6 Re8 2. Th7-h8", "1. Лc7 Крe8 2. Лc8#"] {
        let mut referee = Referee::new(Rules::default(), Problem::benchmark());
        let marking = referee.check(&format!("{TAGS}{moves}")).unwrap();
        assert_eq!((marking.games, marking.rulings[2].verdict), (0, Verdict::Missing));
        assert!(marking.warnings[0].message.contains("not English"), "{moves}");
    }
}

#[test]
fn each_fault_is_told_in_words() {
    for (moves, expected) in [
        ("1. Rc7 Ke8 *", "unfinished: move 2: the game stops at Ke6 Rc7 ke8"),
        ("1. Rh8# 1-0", "unfinished: move 1: the game stops, but Rh8 does not mate Black"),
        (
            "1. Rh6 Ke8 2. Ra6",
            "illegal-move: move 2: the rook goes from h6 to a6, over the white king",
        ),
        ("1. Rc6", "illegal-move: move 1: the rook goes from h7 to c6, along no row or column"),
        ("1. Ke4", "illegal-move: move 1: the white king goes from e6 to e4, more than one step"),
        ("1. Qc7", "illegal-move: move 1: 'Qc7' is no move of a king (K) or a rook (R)"),
        ("1. a7c7", "illegal-move: move 1: 'a7c7' starts from a square on which White has no"),
        ("1. Rc7 2. Rc8#", "illegal-move: move 1: 'Rc8#' is no move of the black king"),
        ("1. Rc7 Ke8 2. Rc8# Kf8", "illegal-move: move 2: Black is mated, but the game goes on"),
        ("1. Rc7 {oops Ke8 2. Rc8#", "illegal-move: move 1: '{' is never closed"),
        ("1. Rg7 Kxg7", "rook-lost: move 1: after Rg7 Black takes the rook"),
    ] {
        let found = ruling(&format!("{TAGS}{moves}"));
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn one_bad_game_does_not_take_the_next_with_it() {
    let next = "[Event \"B\"][FEN \"6k1/8/6K1/8/8/8/8/R7 w\"] 1. Ra8#";
    for first in ["", "1. Rc7 { open\n", "1. Rc7 ( Rh8\n", "1. Rc7 Ke8 *"] {
        let rulings = rulings(&format!("{TAGS}{first}{next}"));
        assert_eq!((rulings.len(), rulings[1].verdict), (2, Verdict::Mate), "{first}");
    }
}

#[test]
fn games_that_are_not_checked_are_named() {
    let text = "[Event \"All\"]\n1. e4 *\n[FEN \"k7/8/1K6/8/8/8/8/7R b\"]\n*\n[FEN \"k7/8/1K6/8/8/8/8/7R w\"]";
    let marking = Referee::new(Rules::default(), Problem::benchmark()).check(text).unwrap();
    let warnings: Vec<_> = marking.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(warnings.len(), 3);
    for (warning, cause) in
        warnings.iter().zip(["no FEN tag", "Black to move", "no problem starts"])
    {
        assert!(warning.contains(cause), "{warning}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn comments_and_variations_change_nothing(
        asides in prop::array::uniform3("( \\{[^{}\\[\r\x1b]{0,20}\\}| \\(1\\. Rh8 (\\(Ra1\\))?\\)| \\$[0-9]| ;\\PC{0,20}\n|\n){0,3}"),
    ) {
        let [a, b, c] = asides;
        prop_assert_eq!(ruling(&format!("{TAGS}1. Rc7{a} Ke8{b} 2. Rc8#{c} 1-0")), "mate: the shortest");
    }
}
