use crate::endgame::formats::referee::{Referee, Verdict};
use crate::endgame::formats::sampler::Sampler;
use crate::endgame::{Defender, Game, Origin, Problem, Rules, Size};
use proptest::prelude::*;

use super::games::{Layout, Played, at, diagram, ruling, rulings, shortest};
use crate::testing::seeded;

const LAYOUTS: [Layout; 6] = [
    Layout::Pgn,
    Layout::Counted,
    Layout::Ruled,
    Layout::HalfMoves,
    Layout::WhiteMoves,
    Layout::Bare,
];

/// Ways in which programs and editors change a text without changing its games.
const HABITS: [fn(&str) -> String; 8] = [
    |text| text.replace("\n\n", "\n\n- - - - - - - - - - - -\n\n"),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\n\n"),
    |text| text.replace("\n\n", "\n"),
    |text| text.replace(' ', "\t"),
    |text| text.replace("-- ", ". ").replace("WK", "K").replace("WR", "R").replace("BK", "k"),
    |text| format!("\u{feff}Homework 1\n13\n{text}\nAll done in 0.3 s. Total: 52 moves"),
    |text| text.trim_end().to_owned(),
];

fn print(rules: Rules, problems: &[Problem], layout: Layout) -> String {
    let game = Game::new(rules).unwrap();
    problems.iter().map(|problem| Played::shortest(&game, problem).print(layout)).collect()
}

fn diagrams(boards: &[&str]) -> String {
    boards.iter().map(|board| diagram(Size::STANDARD, at(board)) + "\n").collect()
}

#[test]
fn the_benchmark_is_mated_in_every_layout() {
    let mut referee = Referee::new(Rules::default(), Problem::benchmark());
    for layout in LAYOUTS {
        let marking =
            referee.check(&print(Rules::default(), &Problem::benchmark(), layout)).unwrap();
        let moves: Vec<_> = marking.rulings.iter().filter_map(|ruling| ruling.moves).collect();
        assert_eq!(moves, [3, 4, 2, 4, 6, 4, 4, 3, 4, 4, 4, 6, 4], "{layout:?}");
    }
}

#[test]
fn each_fault_is_told_in_words() {
    for (sequel, expected) in [
        ("Ke6 Rc7 ke8", "mate: the shortest; the final Rc8# is not drawn"),
        ("Ke6 Rc7 kg8", "wrong-reply: move 1: Black goes to g8; the rules send it to e8"),
        (
            "Ke6 Rc7 kg7",
            "illegal-move: move 1: Black goes to g7, into check; the rules send it to e8",
        ),
        (
            "Ke6 Rc7 kd8",
            "illegal-move: move 1: the black king goes from f8 to d8; is a move left out?",
        ),
        ("Ke6 Rh7 ke8", "illegal-move: move 1: White does not move; is a move left out?"),
        (
            "Ke7 Rh7 kg8",
            "illegal-move: move 1: the white king goes from e6 to e7, next to the black king",
        ),
        ("Ke6 Rg7 kg7", "rook-lost: move 1: after Rg7 Black takes the rook"),
        (
            "Kd6 Rh7 ke8",
            "unfinished: move 2: the game stops at Kd6 Rh7 ke8, and Black is not mated",
        ),
    ] {
        assert_eq!(ruling(&diagrams(&["Ke6 Rh7 kf8", sequel])), expected);
    }
    let misprinted =
        diagrams(&["Ke6 Rh7 kf8", "Ke6 Rc7 ke8"]).replace("-- -- WR -- --", "-- WR -- --");
    assert_eq!(
        ruling(&misprinted),
        "illegal-move: move 1: the diagram on line 10 row 2 has 7 squares, expected 8"
    );
}

#[test]
fn the_replies_are_checked_in_a_game_that_is_drawn_after_whites_moves() {
    let game = |last| ruling(&diagrams(&["Ke6 Rh7 kf8", "Ke6 Rc7 kf8", last]));
    assert_eq!(game("Ke6 Rc8 ke8"), "mate: the shortest");
    assert_eq!(
        game("Ke6 Rc8 kg8"),
        "wrong-reply: move 1: Black goes to g8; the rules send it to e8"
    );
}

#[test]
fn a_start_alone_is_a_mate_only_with_the_move_below_it() {
    let start = diagrams(&["Ke6 Rc7 ke8"]);
    for (below, moves) in [
        ("", None),
        ("Mate in 1", None),
        ("1. Rc6#", None),
        ("1. Rc8", Some(1)),
        ("I play Rc8#", Some(1)),
    ] {
        assert_eq!(rulings(&format!("{start}{below}"))[0].moves, moves, "{below}");
    }
}

#[test]
fn a_game_may_pass_through_the_start_of_another_problem() {
    let first = Problem::benchmark().remove(0);
    let turns = shortest(&Game::new(Rules::default()).unwrap(), first.position);
    let text = print(Rules::default(), std::slice::from_ref(&first), Layout::Bare);
    let problems = vec![first, Problem::new("on the way", turns[2].position)];
    let rulings = Referee::new(Rules::default(), problems).check(&text).unwrap().rulings;
    assert_eq!((rulings[0].moves, rulings[1].verdict), (Some(3), Verdict::Missing));
}

#[test]
fn a_start_that_solve_gave_up_is_a_game_of_its_own() {
    let [first, second] = ["Ke6 Rc7 ke8", "Ke6 Rc6 kd8"].map(|start| diagrams(&[start]));
    let rulings = rulings(&format!("A\n{first}A: unsolved\nB\n{second}B: unsolved"));
    assert_eq!(rulings.iter().map(|r| r.verdict).collect::<Vec<_>>(), [Verdict::Unfinished; 2]);
}

#[test]
fn an_echo_of_the_problem_is_no_game_and_the_last_game_counts() {
    let start = diagrams(&["Ke6 Rh7 kf8"]);
    let [wrong, right] =
        ["Ke6 Rc7 kg8", "Ke6 Rc7 ke8"].map(|next| diagrams(&["Ke6 Rh7 kf8", next]));
    let mut referee = Referee::new(Rules::default(), Problem::benchmark());
    let text =
        format!("TR03\n{wrong}TR03 is\n{start}Solution of TR03\n{right}That was TR03\n{start}");
    let ruling = &referee.check(&text).unwrap().rulings[2];
    assert_eq!(ruling.moves, Some(2));
    assert!(ruling.detail.ends_with("(the last of 2 games)"), "{}", ruling.detail);
}

#[test]
fn replies_by_other_rules_are_recognised() {
    let own = Rules::default();
    let problems = Sampler::new(own).random(200, 0).unwrap();
    let mut referee = Referee::new(own, problems.clone());
    for other in [
        own.with_origin(Origin::BottomLeft),
        own.with_origin(Origin::TopLeftTransposed),
        own.with_origin(Origin::BottomLeftTransposed),
        own.with_defender(Defender::Perfect),
    ] {
        let fits = referee.check(&print(other, &problems, Layout::Counted)).unwrap().fits;
        assert!(fits.contains(&other) && !fits.contains(&own), "{other}: {fits:?}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn true_games_pass_however_they_are_printed(
        side in 5..=8_usize,
        seed: u64,
        layout in prop::sample::select(&LAYOUTS[1..]),
        habits in prop::sample::subsequence(&HABITS[..], 0..=3),
    ) {
        let rules = Rules::new(Size::new(side).unwrap());
        let problems = Sampler::new(rules).random(8, seed).unwrap();
        let text = habits.iter().fold(print(rules, &problems, layout), |text, habit| habit(&text));
        let known = Referee::new(rules, problems).check(&text).unwrap().rulings;
        for rulings in [known, rulings(&text)] {
            prop_assert_eq!(rulings.len(), 8, "{}", text);
            prop_assert!(rulings.iter().all(|r| r.moves.is_some() && r.moves == r.optimal_moves));
        }
    }

    #[test]
    fn no_edit_makes_a_mate_shorter_than_the_shortest(
        layout in prop::sample::select(&LAYOUTS[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..60_usize, "(--|WK|WR|BK|[\n{}()\"\\[]|\\PC){0,3}"), 1..6),
    ) {
        let mut text: Vec<_> = print(Rules::default(), &Problem::benchmark()[..3], layout).chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + removed), inserted.chars());
        }
        let mut referee = Referee::new(Rules::default(), Problem::benchmark()).with_other_starts();
        for ruling in referee.check(&String::from_iter(text)).unwrap().rulings {
            prop_assert!(ruling.moves.is_none() || ruling.moves >= ruling.optimal_moves);
            prop_assert!(!ruling.detail.contains(char::is_control));
        }
    }
}
