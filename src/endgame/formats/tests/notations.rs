//! Problem files in the notations of chess users.

use crate::endgame::formats::problems::ProblemFile;
use crate::endgame::{Game, Origin, Position, Problem, Rules, Size};
use proptest::prelude::*;

use super::games::shortest;
use crate::testing::seeded;

const FEN: &str = "k3/3R/2K1/4";

/// Each problem as its name and its position.
#[track_caller]
fn read(text: &str) -> Vec<String> {
    let file: ProblemFile = text.parse().unwrap_or_else(|error| panic!("{text}\n{error}"));
    file.problems.iter().map(|problem| format!("{}: {}", problem.name, problem.position)).collect()
}

#[track_caller]
fn refusal(text: &str) -> String {
    text.parse::<ProblemFile>().unwrap_err().to_string()
}

#[test]
fn a_position_in_results_is_read_by_the_order_of_its_pieces() {
    let read = |text| Position::parse(text, Size::STANDARD);
    for text in ["Ke6 Rh7 ka8", "KE6 RH7 KA8", "ke6 rh7 ka8", " ke6\u{a0}Rh7  Ka8"] {
        assert_eq!(read(text), Ok(Problem::benchmark()[0].position), "{text}");
    }
    for text in ["", "Ke6 Rh7", "Rh7 Ke6 ka8", "Ke6 Qh7 ka8", "Ke6 Rh9 ka8", "Ke6 Rh7 ka8 x"] {
        assert!(read(text).is_err(), "{text}");
    }
    assert!(read("Kb7 Rh6 ka8").unwrap_err().contains("the kings touch"));
    assert!(Position::parse("Ke6 Rh9 ka12", Size::new(12).unwrap()).is_ok());
}

#[test]
fn a_position_on_one_line_is_named_by_its_id_or_its_label() {
    for (line, name) in [
        (r#"FEN w - - id "A \"long\" way\\";"#, r#"A "long" way\"#),
        (r#"FEN w - - c0 "the id is # here"; id "second"; # not "this""#, "second"),
        (r#"FEN w - - id "set # 3; a";"#, "set # 3; a"),
        (r#""FEN w - - id ""saved by Excel"";""#, "saved by Excel"),
        ("FEN w - - 0 1 ;D1 15 ;D2 66 # id \"no\"", "P1"),
        ("FEN w - - bm #2; id two words;", "two words"),
        ("Edge drill (easy): FEN w - - 0 1", "Edge drill (easy)"),
        ("12.\tFEN", "12"),
        ("Drill 4 - Fen: \"FEN w\"", "Drill 4"),
        ("position fen FEN w - - 0 1", "P1"),
        ("Ka1 Rd1 kb4", "P1"),
        ("mine: kb4, Ka1, Rd1 on 4×4", "mine"),
        ("KA1 RD1 KB4", "P1"),
    ] {
        let expected = format!("{name}: Ka1 Rd1 kb4");
        assert_eq!(read(&line.replace("FEN", "1k2/4/4/K2R")), [expected], "{line}");
    }
}

#[test]
fn diagrams_of_other_programs_are_read() {
    let boxed = "+---+---+---+---+\n| k |   |   |   | 4\n+---+---+---+---+\n|   |   |   | R | 3\n\
                 +---+---+---+---+\n|   |   | K |   | 2\n+---+---+---+---+\n|   |   |   |   | 1\n\
                 +---+---+---+---+\n  a   b   c   d\n";
    for text in [
        "k . . .\n. . . R\n. . K .\n. . . .",
        "k...\n...R\n..K.\n....",
        "  +---------+\n4 | ♚ · · · |\n3 | · · · ♖ |\n2 | · · ♔ · |\n1 | · · · · |\n    A B C D",
        "['BK', '--', '--', '--']\n['--', '--', '--', 'WR']\n['--', '--', 'WK', '--']\n--,--,--,--",
        boxed,
        &format!("{boxed}\nFen: {FEN} w - - 0 1\nKey: 8F8F01D4\nCheckers: "),
    ] {
        assert_eq!(read(text), ["P1: Kc2 Rd3 ka4"], "{text}");
    }
    assert_eq!(read(&format!("one\n{boxed}{boxed}")), ["one: Kc2 Rd3 ka4", "P2: Kc2 Rd3 ka4"]);
    assert!(refusal(&format!("{boxed}Fen: {FEN} b")).contains("Black to move"));
    assert_eq!(read(&boxed.replace("a   b   c   d", "d c b a")), ["P1: Kb2 Ra3 kd4"]);
}

#[test]
fn the_starts_of_games_are_problems() {
    let text = format!(
        "[Event \"One \\\"A\\\"\"]\n[FEN \"{FEN} w - - 0 1\"]\n\n{{ 1/2/3/k }} 1. Kb2 *\n\n\
         [Event \"?\"]\n[FEN \"1k2/4/4/K2R w\"]\n{FEN} w id last"
    );
    assert_eq!(read(&text), ["One \"A\": Kc2 Rd3 ka4", "P2: Ka1 Rd1 kb4", "last: Kc2 Rd3 ka4"]);
}

#[test]
fn a_position_or_a_setting_is_never_a_title() {
    for (first, cause) in [
        ("Misprint: k7/3R/2K1/4", "rank 4 has 8 squares"),
        ("Misprint: k3/3R/2X1/4", "'X', which is not a piece"),
        ("Kc2 Rd3", "not a whole position"),
        ("Kc2 Rd3 ka12", "outside 8×8"),
        ("Kc2 Rd3 ka4 b", "followed by 'b'"),
        ("defender: perfect", "is a setting"),
        ("--origin bottom-left", "is a setting"),
        ("size = 12", "is a setting"),
        ("Week 3, Black to move", "is a setting"),
        ("k3/4/4/K2R w D -", "castling"),
    ] {
        for count in ["", "1\n"] {
            let refusal = refusal(&format!("{first}\n{count}{FEN}"));
            assert!(refusal.starts_with("line 1") && refusal.contains(cause), "{refusal}");
        }
    }
    let named: ProblemFile = "Black to play\nk...\n...R\n..K.\n....".parse().unwrap();
    assert!(named.warnings[0].message.contains("sets nothing"));
    for title in ["Due 3/10/2016", "From example.org/ai/2016/week3/krk", "Size matters"] {
        assert_eq!(read(&format!("{title}\n{FEN}")).len(), 1);
    }
}

#[test]
fn faults_after_the_twentieth_are_counted() {
    let error = format!("{FEN} b\n").repeat(33).parse::<ProblemFile>().unwrap_err();
    assert_eq!(error.faults()[19].line, Some(20));
    assert_eq!(error.faults()[20].to_string(), "and 13 more");
}

#[test]
fn a_transposed_origin_is_the_game_on_the_transposed_board() {
    let moves = |origin, position: &str| {
        let game = Game::new(Rules::default().with_origin(origin)).unwrap();
        let turns = shortest(&game, position.parse::<ProblemFile>().unwrap().problems[0].position);
        turns.len()
    };
    // The same start, with its rows from the top, or from the bottom, as columns from the left.
    assert_eq!(moves(Origin::TopLeft, "Kh3 Rc7 kf1"), 4);
    assert_eq!(moves(Origin::TopLeftTransposed, "Kh3 Rc7 kf1"), 5);
    assert_eq!(moves(Origin::TopLeft, "Kf1 Rb6 kh3"), 5);
    assert_eq!(moves(Origin::BottomLeftTransposed, "Kh6 Rc2 kf8"), 5);
}

#[test]
fn the_first_two_origins_keep_their_stored_numbers() {
    let stored = |number: u32| {
        let bytes = number.to_le_bytes();
        bincode::serde::decode_from_slice::<Origin, _>(&bytes, bincode::config::legacy()).unwrap().0
    };
    assert_eq!([0, 1].map(stored), [Origin::TopLeft, Origin::BottomLeft]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_name_survives_writing(
        name in "(\\[Event \"|Kc2|Rd3|ka4|k3/3R/2K1/4|--|a b c d|[.#\"\\\\;|K]|id|\\w)( ?(Kc2|Rd3|ka4|--|[.#\"\\\\;|K]|id|\\w)){0,5}",
    ) {
        let position = FEN.parse::<ProblemFile>().unwrap().problems[0].position;
        let problems = vec![Problem::new(name, position); 2];
        let text = ProblemFile::from(problems.clone()).to_string();
        prop_assert_eq!(text.parse::<ProblemFile>().map(|file| file.problems), Ok(problems));
    }
}
