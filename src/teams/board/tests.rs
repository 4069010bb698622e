//! The board against the homework's answers.

use crate::teams::{Board, Error, Operation, Square, Team};

#[test]
fn the_example_has_the_homeworks_score() {
    let board = Board::example();
    assert_eq!(board.attack_count(), 18);
    assert_eq!(board.weakest_value().to_string(), "10");
    assert_eq!(board.value().to_string(), "62.75");
    assert_eq!(board.team_value(Team::Purple).to_string(), "16.5");
}

#[test]
fn each_crossover_of_the_example_has_its_known_attacks() {
    let board = Board::example();
    let attacks = |crossover: fn(&Board, usize) -> Result<Board, Error>| -> Vec<_> {
        (1..8).map(|cut| crossover(&board, cut).unwrap().attack_count()).collect()
    };
    assert_eq!(attacks(Board::horizontal_crossover), [17, 18, 21, 21, 21, 18, 19]);
    assert_eq!(attacks(Board::vertical_crossover), [18, 18, 16, 17, 16, 16, 18]);
}

#[test]
fn a_friend_blocks_a_slider_and_a_team_without_a_piece_is_worth_nothing() {
    let board = Board::read("RR RP GP / . . . / . . .", Some(3)).unwrap();
    assert_eq!(board.attack_count(), 0);
    assert_eq!(board.weakest_value().to_string(), "0");
    assert_eq!(board.delete_piece(Square { x: 2, y: 1 }).unwrap().attack_count(), 1);
}

#[test]
fn operations_that_do_not_fit_the_board_are_errors() {
    let board = Board::example();
    for text in ["h0", "v8", "d1,1", "d9,1", "d0,0"] {
        assert!(board.apply(text.parse().unwrap()).is_err(), "{text}");
    }
    for text in ["", "h", "x3", "d3", "h300", "é1"] {
        assert!(text.parse::<Operation>().is_err(), "{text}");
    }
}
