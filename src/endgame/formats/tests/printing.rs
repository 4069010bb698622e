//! Boards as programs really print them: turned, labelled, framed, coloured and logged.

use crate::endgame::formats::problems::ProblemFile;
use crate::endgame::formats::referee::Referee;
use crate::endgame::{Problem, Rules, Size, Square};
use itertools::Itertools;

use super::games::{Board, at, ruling};

const GAME: [&str; 3] = ["Ke6 Rh7 kf8", "Ke6 Rc7 ke8", "Ke6 Rc8 ke8"];

/// Each row of a board, from the top.
fn rows(board: Board) -> Vec<Vec<char>> {
    let letter = |square: Square| {
        board.iter().position(|&own| own == square).map_or('.', |piece| ['K', 'R', 'k'][piece])
    };
    Size::STANDARD.squares().map(letter).collect_vec().chunks(8).map(<[_]>::to_vec).collect()
}

fn plain(board: Board) -> String {
    rows(board).iter().map(|row| row.iter().join(" ") + "\n").collect()
}

/// The rows with their ranks, and the line of files.
fn labelled(board: Board, [a_is_right, one_is_top]: [bool; 2]) -> (String, String) {
    let (mut rows, mut files) =
        ((1..=8).rev().zip(rows(board)).collect_vec(), ('a'..='h').collect_vec());
    if a_is_right {
        files.reverse();
        for (_, row) in &mut rows {
            row.reverse();
        }
    }
    if one_is_top {
        rows.reverse();
    }
    let rows = rows.iter().map(|(rank, row)| format!("{rank} {}", row.iter().join(" "))).join("\n");
    (rows + "\n", format!("  {}\n", files.iter().join(" ")))
}

/// Cells between bars, each `height` lines tall, with `rule` between the rows.
fn boxed(board: Board, height: usize, rule: &str) -> String {
    let line = |row: &[char], is_middle| {
        let cell = |&letter| if is_middle && letter != '.' { letter } else { ' ' };
        format!("| {} |\n", row.iter().map(cell).join(" | "))
    };
    let rank = |row: &Vec<char>| (0..height).map(|at| line(row, at == height / 2)).join("");
    format!("{rule}\n{}{rule}\n", rows(board).iter().map(rank).join(&format!("{rule}\n")))
}

fn game(draw: impl Fn(Board) -> String) -> String {
    format!("TR03\n{}", GAME.map(|board| draw(at(board))).join("\n"))
}

/// Both `solve` and `check` must see TR03 in what `draw` prints, once `edit` has changed it.
#[track_caller]
fn assert_read(draw: impl Fn(Board) -> String, edit: impl Fn(&str) -> String) {
    let text = edit(&format!("TR03\n{}", draw(at(GAME[0]))));
    let file = text.parse::<ProblemFile>().map_err(|error| error.to_string());
    assert_eq!(file, Ok(vec![Problem::benchmark().remove(2)].into()), "{text}");
    let text = edit(&game(draw));
    let marking = Referee::new(Rules::default(), Problem::benchmark()).check(&text).unwrap();
    assert_eq!((marking.rulings[2].moves, marking.warnings), (Some(2), vec![]), "{text}");
}

fn logged(prefix: &str, text: &str) -> String {
    let line = |(number, line)| prefix.replace('#', &format!("{}", 7 + number)) + line + "\n";
    text.lines().enumerate().map(line).collect()
}

#[test]
fn labels_decide_which_way_up_a_board_is() {
    for flips in [[false, false], [true, false], [false, true], [true, true]] {
        for layout in ["rf", "fr", "frf"] {
            let draw = |board| {
                let (rows, files) = labelled(board, flips);
                layout.chars().map(|part| if part == 'r' { &*rows } else { &*files }).collect()
            };
            assert_read(draw, str::to_owned);
            assert_read(draw, |text| text.replace("\n\n", "\n"));
            assert_read(draw, |text| text.replace('\n', "\n\n"));
            assert_read(draw, |text| logged("10:15:# INFO ", text));
        }
    }
}

#[test]
fn each_diagram_of_a_game_has_its_own_labels() {
    let [white, black] = [[false; 2], [true; 2]];
    let boards = GAME.into_iter().zip([white, black, white]).map(|(b, side)| labelled(at(b), side));
    let below: String = boards.clone().map(|(rows, files)| rows + &files).collect();
    let above: String = boards.map(|(rows, files)| files + &rows).collect();
    assert_eq!([ruling(&below), ruling(&above)], ["mate: the shortest"; 2]);
}

#[test]
fn numbers_for_both_rows_and_columns_are_x_and_y() {
    for first in [0, 1] {
        let draw = |board| {
            let rows =
                (first..).zip(rows(board)).map(|(y, row)| format!("{y} {}", row.iter().join(" ")));
            format!("  {}\n{}\n", (first..first + 8).join(" "), rows.format("\n"))
        };
        assert_read(draw, str::to_owned);
    }
}

#[test]
fn labels_that_leave_a_doubt_are_pointed_out() {
    let (rows, files) = labelled(at(GAME[0]), [false, true]);
    let file: ProblemFile = rows.parse().unwrap();
    assert_eq!(file.problems[0].position.to_string(), "Ke3 Rh2 kf1");
    assert!(file.warnings[0].message.contains("add a line with the files"));
    for (text, cause) in [
        (rows.replace('3', "4") + &files, "numbered out of order"),
        (plain(at(GAME[0])) + "h g f e d c b a", "from Black's side"),
        (rows + "8 7 6 5 4 3 2 1", "from Black's side"),
    ] {
        let refusal = text.parse::<ProblemFile>().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        let marking = Referee::new(Rules::default(), Problem::benchmark()).check(&text).unwrap();
        assert!(marking.warnings[0].message.contains(cause));
    }
}

#[test]
fn frames_and_tall_cells_are_passed_over() {
    for rule in ["+---+---+---+", "- - - - - - - - - - - - - - - - -", "- - - - - - - -"] {
        for height in 1..=3 {
            assert_read(|board| boxed(board, height, rule), str::to_owned);
        }
        assert_read(|board| format!("{rule}\n{}{rule}\n", plain(board)), str::to_owned);
    }
    assert_read(|board| plain(board).replace('.', "-"), str::to_owned);
}

#[test]
fn colour_codes_are_passed_over() {
    let colour = |text: &str| text.replace('R', "\x1b[1;32mR\x1b[0m").replace('\n', "\x1b[K\n");
    assert_read(plain, colour);
}

#[test]
fn a_loggers_text_is_passed_over() {
    for prefix in ["2026-03-02 10:15:#,250 - solver - INFO - ", "INFO:root:", "[# ms] ", "10:15:# "]
    {
        assert_read(plain, |text| logged(prefix, text));
        assert_read(|board| plain(board).replace(' ', ""), |text| logged(prefix, text));
        assert_read(|board| boxed(board, 1, "+---+---+"), |text| logged(prefix, text));
        // One message of several lines.
        assert_read(|board| prefix.replace('#', "9") + &plain(board), str::to_owned);
    }
}
