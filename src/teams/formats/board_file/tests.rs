use itertools::Itertools;
use proptest::prelude::*;

use crate::teams::Board;
use crate::teams::testing::boards;

/// Ways in which people and their editors change a file without changing its meaning.
const HABITS: [fn(&str) -> String; 10] = [
    |text| text.replace("--", "\u{2013}"),
    |text| text.replace("--", "."),
    |text| text.to_lowercase(),
    |text| text.replace(' ', "\t"),
    |text| text.replace(' ', "\u{a0} "),
    |text| format!("My best board, 2nd try\n\n{text}"),
    |text| text.replace('\n', " # checked\n\n"),
    |text| text.trim_end().into(),
    |text| text.replace('\n', "\r\n"),
    |text| format!("\u{feff}{text}"),
];

fn error(text: &str) -> String {
    text.parse::<Board>().unwrap_err().to_string()
}

#[test]
fn a_fault_names_its_line_its_value_and_the_remedy() {
    assert_eq!(error("RQ -- --\n-- --\n-- -- --"), "line 2: row 2 has 2 squares, expected 3");
    assert_eq!(
        error("-- --\n\n-- WK"),
        "line 3: row 2 has 'WK' in column 2; expected --, or a team (R G B P W) and a piece (P N B R Q)"
    );
    assert_eq!(
        error("teams: 2\n-- --\n-- BQ"),
        "line 3: row 2 has 'BQ', but the 2 teams are Red, Green; recolour it or play more teams"
    );
}

#[test]
fn what_is_ambiguous_or_too_large_is_refused() {
    for (text, cause) in [
        ("# nothing", "no board found"),
        ("RQ --\n-- --\n\nRQ --\n-- --", "a file holds one square board"),
        ("teams: 2\nteams: 3\nRQ --\n-- --", "a second number of teams"),
        ("teams: 6\nRQ --\n-- --", "2 to 5 teams, not 6"),
        ("team: 2\nRQ --\n-- --", "'teams: 3'"),
        (&"-- --\n".repeat(65), "at most 64 rows"),
        (&"-- ".repeat(65), "2 to 64 squares a side, not 65"),
    ] {
        assert!(error(text).contains(cause), "{}", error(text));
    }
}

#[test]
fn a_number_of_teams_is_never_taken_for_a_title() {
    let teams = |heading: &str| {
        format!("{heading}\nRQ --\n-- GP").parse::<Board>().map(|board| board.teams().len())
    };
    for heading in ["3 teams", "Three Teams:", "teams = 3", "teams 3", "For 3 teams\nteams: 3"] {
        assert_eq!(teams(heading), Ok(3), "{heading}");
    }
    for heading in
        ["Homework 2, team 7", "Five teams on one board", "Homework 2: teams", "AI teams 2016"]
    {
        assert_eq!(teams(heading), Ok(5), "{heading}");
    }
    for heading in ["Best 3-team board", "number of teams: 3", "teams: -3", "teams: 3.5", "7 teams"]
    {
        assert_eq!(teams(heading).unwrap_err().faults()[0].line, Some(1), "{heading}");
    }
    assert!(teams("the very best board that we have found so far: GQ ./. .").is_err());
}

#[test]
fn boards_of_any_size_and_spelling_may_follow_each_other() {
    let text = "First\nRQ --\n-- GP\nteams: 3\n\nSecond one\nRQ . .\n. . .\n. . BN\nRP GP/BP .\n";
    let boards = Board::read_all(text, None).unwrap();
    let games = boards.iter().map(|board| (board.size(), board.teams().len())).collect_vec();
    assert_eq!(games, [(2, 5), (3, 3), (2, 3)]);
}

#[test]
fn a_fault_is_on_its_line_of_the_whole_file() {
    let text = "RQ .\n. GP\n\n# next\nRQ .\n. . .\n. . BN\n\nRP GP/BP XX\n";
    let error = Board::read_all(text, None).unwrap_err();
    assert_eq!(error.faults().iter().map(|fault| fault.line).collect_vec(), [Some(5), Some(9)]);
}

#[test]
fn labels_decide_which_way_up_a_board_is() {
    let board: Board = "RQ GP ./. . ./. . BN".parse().unwrap();
    for text in [
        "  1 2 3\n1 RQ GP .\n2 . . .\n3 . . BN",
        "0 RQ GP . 0\n1 . . . 1\n2 . . BN 2",
        "3 . . BN\n2 . . .\n1 RQ GP .\n  1 2 3",
        "  3 2 1\n1 . GP RQ\n2 . . .\n3 BN . .",
        "3 RQ GP .\n2 . . .\n1 . . BN\n  a b c",
        "  A B C\n1 . . BN\n2 . . .\n3 RQ GP .",
        "1 BN . .\n2 . . .\n3 . GP RQ\n  c b a",
        "\x1b[2m1\x1b[0m \x1b[31mRQ\x1b[0m GP .\n2 . . .\n3 . . BN",
    ] {
        assert_eq!(text.parse().as_ref(), Ok(&board), "{text}");
        let twice = Board::read_all(&format!("{text}\n{text}"), None);
        assert_eq!(twice, Ok(vec![board.clone(); 2]), "{text}");
    }
    for text in ["1 RQ . .\n3 . . .\n2 . . .", "1 RQ . .\n2 . . .\n. . ."] {
        assert!(error(text).contains("number every row in order"));
    }
    assert!(error("1 RQ . .\n2 . . .\n3 ?? ?? ??").contains("need 3 rows"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn a_board_survives_printing_and_peoples_habits(
        board in boards(2..=12_usize),
        habits in prop::sample::subsequence(&HABITS[..], 0..=HABITS.len()),
    ) {
        let text = habits.iter().fold(board.to_string(), |text, habit| habit(&text));
        prop_assert_eq!(text.parse(), Ok(board));
    }

    #[test]
    fn a_board_on_one_line_reads_back(board in boards(2..=12_usize)) {
        prop_assert_eq!(Board::read(&board.to_line(), Some(board.teams().len())), Ok(board));
    }

    #[test]
    fn a_lost_cell_or_row_is_noticed(board in boards(2..=9_usize), at: prop::sample::Index, whole_row: bool) {
        let line = board.to_line();
        let mut rows: Vec<_> = line.split('/').collect();
        let at = at.index(rows.len());
        rows[at] = if whole_row { "" } else { rows[at].split_once(' ').unwrap().1 };
        prop_assert!(rows.join("\n").parse::<Board>().is_err());
    }

    #[test]
    fn any_text_is_a_board_or_a_printable_fault(text in "(RQ |-- |gp |teams|[:=/#0-9 \n\n]|.){0,40}") {
        match text.parse::<Board>() {
            Ok(board) => prop_assert_eq!(board.to_string().parse(), Ok(board)),
            Err(error) => prop_assert!(error.faults().iter().all(|f| !f.message.contains(char::is_control))),
        }
    }
}
