//! Problem files in the course's format, and random sets of problems.

use std::collections::HashSet;

use crate::endgame::formats::problems::ProblemFile;
use crate::endgame::formats::sampler::Sampler;
use crate::endgame::{Error, Position, Problem, Rules, Size, Square, Tablebase};
use crate::testing::seeded;
use proptest::prelude::*;

const CLEAN: &str = "2\nfirst one\nBK -- -- --\n-- -- -- WR\n-- -- WK --\n-- -- -- --\n\n\
                     Übung\n-- -- -- BK\n-- WK -- --\n-- -- -- --\nWR -- -- --\n\n";

fn rules(side: usize) -> Rules {
    Rules::new(Size::new(side).unwrap())
}

/// Legal positions on boards of every size.
fn positions() -> impl Strategy<Value = Position> {
    let boards = (4..=26_u8).prop_flat_map(|side| (Just(side), prop::array::uniform6(1..=side)));
    boards.prop_filter_map("illegal", |(side, lines)| {
        let square = |piece: usize| Square::new(lines[2 * piece], lines[2 * piece + 1]);
        Position::new(Size::new(side.into()).ok()?, square(0)?, square(1)?, square(2)?).ok()
    })
}

fn read(text: &str) -> ProblemFile {
    text.parse().unwrap()
}

fn faults(text: &str) -> Vec<String> {
    text.parse::<ProblemFile>().unwrap_err().faults().iter().map(ToString::to_string).collect()
}

#[test]
fn the_writer_gives_back_the_clean_text() {
    assert_eq!(read(CLEAN).to_string(), CLEAN);
    assert_eq!(read(CLEAN).problems[0].position.to_string(), "Kc2 Rd3 ka4");
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  \n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', " # a comment\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace(' ', " \u{a0} "),
        CLEAN.replace("WK", "wk").replace("BK", "Bk"),
        CLEAN.replace("--", "—"),
        CLEAN.replace("--", "––"),
        CLEAN.replace("--", "."),
        CLEAN.replace("--", ".."),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}# set 1\nProblems for week 3\n\n{CLEAN}"),
        CLEAN[2..].to_owned(),
    ];
    for variant in variants {
        assert_eq!(read(&variant), read(CLEAN), "{variant:?}");
    }
}

#[test]
fn a_wrong_count_and_a_repeated_name_are_warnings() {
    let file = read(&CLEAN.replacen('2', "5", 1).replace("Übung", "first one"));
    assert_eq!(file.problems.len(), 2);
    let warnings: Vec<_> = file.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(
        warnings,
        [
            "line 1: the count is '5', but the file goes on with 2",
            "line 8: the name 'first one' is also on line 2"
        ]
    );
}

#[test]
fn joined_files_and_numbers_as_names_are_understood() {
    let file = read(&format!("{CLEAN}{}", CLEAN.replace("first one", "17").replace("Übung", "18")));
    let names: Vec<_> = file.problems.iter().map(|problem| problem.name.as_str()).collect();
    assert_eq!(names, ["first one", "Übung", "17", "18"]);
    assert_eq!(file.warnings, []);
}

#[test]
fn all_faults_are_reported_at_once_with_line_name_and_cause() {
    let text = "6
short\nBK -- -- --\n-- -- WR\n-- -- WK --\n-- -- -- --
queen\nBK -- -- --\n-- -- -- WQ\n-- -- WK --\n-- -- -- --
touch\nBK WK -- --\n-- -- -- WR\n-- -- -- --\n-- -- -- --
check\nBK -- -- WR\n-- -- -- --\n-- -- WK --\n-- -- -- --
stray
twins\nBK -- -- --\n-- -- WR WR\n-- -- -- --\n-- -- -- --
flat\nBK -- -- --\n-- -- -- WR\n-- -- WK --";
    assert_eq!(
        faults(text),
        [
            "line 4: short row 2 has 3 squares, expected 4",
            "line 9: queen row 2 has 'WQ', expected WK, WR, BK or --",
            "line 12: touch is illegal: the kings touch",
            "line 17: check is illegal: Black is in check with White to move",
            "line 22: 'stray' has no diagram; if it is a comment, start it with #",
            "line 23: twins has no white king",
            "line 23: twins has 2 white rooks, expected one",
            "line 28: flat has 3 rows, expected 4",
        ]
    );
}

#[test]
fn diagrams_that_run_together_are_not_misread() {
    assert_eq!(
        faults(&CLEAN.replace("Übung\n", "")),
        ["line 2: first one has 8 rows, expected 4; is a name missing between two diagrams?"]
    );
}

#[test]
fn fen_and_epd_lines_are_problems() {
    let file =
        read("k7/7R/4K3/8/8/8/8/8 w - - 0 1\n5k2/7R/4K3/8/8/8/8/8 w - - bm Rc7; id \"TR 03\";\n");
    let benchmark = Problem::benchmark();
    assert_eq!(
        file.problems,
        [Problem::new("P1", benchmark[0].position), Problem::new("TR 03", benchmark[2].position)]
    );
    assert_eq!(benchmark[0].position.fen(), "k7/7R/4K3/8/8/8/8/8 w - - 0 1");
}

#[test]
fn an_id_that_looks_like_something_else_survives_writing() {
    for id in ["k7/7R/4K3/8/8/8/8/8", "#1", "-- WK"] {
        let file = read(&format!("k7/7R/4K3/8/8/8/8/8 w - - id \"{id}\";"));
        assert_eq!(file.problems[0].name, id);
        assert_eq!(read(&file.to_string()), file);
    }
    let unquoted = read("k7/7R/4K3/8/8/8/8/8 w - - id 1/2/3/4 \"x\"");
    assert_eq!(read(&unquoted.to_string()), unquoted);
}

#[test]
fn chess_that_is_not_this_game_is_explained() {
    let causes = faults(
        "k7/7R/4K3/8/8/8/8/8 b\nk7/7Q/4K3/8/8/8/8/8 w\nk7/7R/4K2/8/8/8/8/8\nk7/8/8/8/8/8/8/4K2R w K -",
    );
    for (cause, expected) in
        causes.iter().zip(["Black to move", "white queen", "rank 6 has 7 squares", "castling"])
    {
        assert!(cause.contains(expected), "{cause}");
    }
    assert_eq!(causes.len(), 4);
    assert!(faults("k3/3R/1K2/4 w - - 0 1,k3/3R/2K1/4 w")[0].contains("a line of its own"));
}

#[test]
fn random_sets_are_distinct_and_can_take_every_position() {
    let all = Position::all(rules(4).size).count();
    let set = Sampler::new(rules(4)).random(all, 0).unwrap();
    assert_eq!(set.iter().map(|problem| problem.position).collect::<HashSet<_>>().len(), all);
    let rest = Sampler::new(rules(4)).excluding(set[1..].iter().map(|problem| problem.position));
    assert_eq!(rest.random(1, 7).unwrap()[0].position, set[0].position);
    assert_eq!(rest.random(2, 7), Err(Error::TooFewPositions { wanted: 2, available: 1 }));
}

#[test]
fn a_graded_set_has_as_many_of_each_length_easiest_first() {
    let tablebase = Tablebase::shared(rules(8)).unwrap();
    let set = Sampler::new(rules(8)).mate_in(2..=4).random(7, 0).unwrap();
    let lengths: Vec<_> =
        set.iter().map(|problem| tablebase.mate_in(problem.position).unwrap()).collect();
    assert_eq!(lengths, [2, 2, 2, 3, 3, 4, 4]);
    assert_eq!(Sampler::new(rules(8)).mate_in(9..=20).all().unwrap().len(), 213);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn what_is_written_is_read_back(named in prop::collection::vec(("[A-Zé0-9=<][a-z0-9\"']{2,8}( [a-z]{3})?", positions()), 1..4)) {
        let problems: Vec<_> = named.into_iter().map(|(name, position)| Problem::new(name, position)).collect();
        prop_assert_eq!(&read(&ProblemFile::from(problems.clone()).to_string()).problems, &problems);
        prop_assert_eq!(read(&problems[0].position.fen()).problems[0].position, problems[0].position);
    }

    #[test]
    fn any_text_gives_problems_or_faults_on_its_own_lines(text in "((--|WK|WR|BK|[KRk0-9/]{1,12}|w|id|\"|#|\\PC)[ \n]){0,60}") {
        match text.parse::<ProblemFile>() {
            Ok(file) => prop_assert!(!file.problems.is_empty()),
            Err(error) => prop_assert!(error.faults().iter().all(|fault| fault.line <= Some(text.lines().count()))),
        }
    }

    #[test]
    fn losing_one_square_is_never_silent(position in positions(), lost: prop::sample::Index) {
        let mut text = position.diagram();
        let at = 3 * lost.index(text.len() / 3);
        text.replace_range(at..at + 2, "");
        let text = format!("name\n{text}");
        prop_assert!(text.parse::<ProblemFile>().is_err());
    }
}
