//! Choosing and checking the format of `solve --out`. `tests/browser` judges what the files hold.

use std::fs;

use crate::lab::{Lab, assert_has};

fn files(lab: &Lab) -> usize {
    fs::read_dir(lab.path("")).unwrap().count()
}

#[test]
fn the_extension_picks_the_format_in_any_letter_case() {
    let lab = Lab::new();
    for (name, start, end) in [
        ("a.pgn", "[Event \"TR01\"]\n", " 1-0\n\n"),
        ("a.SVG", "<svg ", "</svg>\n"),
        ("a.html", "<!DOCTYPE html>", "</html>\n"),
        ("a.Htm", "<!DOCTYPE html>", "</html>\n"),
    ] {
        lab.run(&format!("solve --problem TR01 --out {name}"));
        let copy = lab.read(name);
        assert!(copy.starts_with(start) && copy.ends_with(end), "{name}:\n{copy}");
    }
}

#[test]
fn text_is_what_solve_prints() {
    let lab = Lab::new();
    let printed = lab.run("solve");
    assert_eq!(lab.run("solve --out -"), printed);
    for name in ["games.txt", "games"] {
        lab.run(&format!("solve --summary --out {name}"));
        assert_eq!(lab.read(name), printed);
    }
}

#[test]
fn an_unknown_extension_is_bad_usage() {
    let lab = Lab::new();
    assert_has(&lab.exits(2, "solve --out games.pdf").1, ".txt, .pgn, .svg or .html");
    assert_eq!(files(&lab), 0);
}

#[test]
fn pgn_refuses_another_board_before_any_work() {
    let lab = Lab::new();
    lab.write("mixed.txt", "k7/7R/4K3/8/8/8/8/8 w\nk4/4R/2K2/5/5 w - - id \"small\";\n");
    lab.write("games.pgn", "earlier");
    let (output, error) = lab.exits(1, "solve mixed.txt --out games.pgn --csv rows.csv");
    assert_has(&error, "games.pgn: PGN needs 8×8, but 'small' is on 5×5");
    assert_eq!((output.as_str(), lab.read("games.pgn").as_str(), files(&lab)), ("", "earlier", 2));
}

#[test]
fn pictures_and_pages_state_their_limits() {
    let lab = Lab::new();
    lab.write("many.txt", lab.run("problems --count 10001"));
    assert_has(&lab.fails("solve many.txt --out a.svg"), "up to 200 games, not 10,001");
    assert_has(&lab.fails("solve many.txt --out a.html"), "up to 10,000 games, not 10,001");
    assert_eq!(files(&lab), 1);
}

#[test]
fn csv_and_out_cannot_go_to_one_place() {
    let lab = Lab::new();
    assert_has(&lab.fails("solve --out a.txt --csv a.txt"), "used by this command already");
    assert_has(&lab.exits(2, "solve --out - --csv -").1, "cannot share standard output");
    assert_eq!(files(&lab), 0);
}

#[test]
fn the_picture_in_the_docs_is_what_its_command_draws() {
    let lab = Lab::new();
    let arguments = "solve --problem TR01 --out game.svg";
    assert_has(include_str!("../../docs/watching.md"), arguments);
    lab.run(arguments);
    let is_current = lab.read("game.svg") == include_str!("../../docs/pictures/game.svg");
    assert!(is_current, "run `rooklab {arguments}` in docs/pictures");
}

#[test]
fn the_picture_of_a_position_judges_the_first_choice_and_lists_every_move() {
    let lab = Lab::new();
    lab.run("train --epochs 0");
    for (fen, verdict) in [
        ("7k/8/8/3K4/8/1R6/8/8", "The first choice, Rg3, is right."),
        ("8/8/8/R7/8/8/4K2k/8", "Rg5, is wrong: it mates in 4, not in 2. Kf3, ranked 2, mates"),
    ] {
        assert_has(&lab.run(&format!("inspect runs/endgame --fen {fen} --out moves.svg")), verdict);
        assert_has(&lab.read("moves.svg"), verdict);
    }
    // Each of the 22 moves has a line with its rank, and the colours have a key.
    lab.run("inspect runs/endgame --fen 7k/8/8/3K4/8/1R6/8/8 --out moves.svg");
    for part in [">22<", ">mates soonest<", ">draws<"] {
        assert_has(&lab.read("moves.svg"), part);
    }
}

#[test]
fn a_ranking_names_its_rules_and_explains_its_columns() {
    for (flags, rules) in [
        ("", "against the scripted defender"),
        ("--defender perfect", "against the perfect defender"),
        ("--origin bottom-left", "against the scripted defender, with the origin bottom-left"),
    ] {
        let lab = Lab::new();
        lab.run(&format!("train --size 5 --random 1 --epochs 0 {flags}"));
        let text = lab.run("inspect runs/endgame --fen k4/4R/2K2/5/5 --out moves.svg");
        for shown in [text, lab.read("moves.svg")] {
            assert_has(&shown, rules);
            assert_has(&shown, "white moves to mate");
        }
    }
}

#[test]
fn without_a_tablebase_only_mates_and_draws_are_known() {
    let lab = Lab::new();
    lab.run("train --size 17 --random 1 --budget 9 --epochs 0");
    let fen = format!("k16/16R/1K15{}", "/17".repeat(14));
    let text = lab.run(&format!("inspect runs/endgame --fen {fen}"));
    let truth = |name| {
        let row = text.lines().find(|line| line.split_whitespace().nth(1) == Some(name));
        row.unwrap().split_whitespace().last().unwrap()
    };
    assert_eq!(["Rq17#", "Rb16", "Rq1"].map(truth), ["1", "draw", "?"]);
    assert_has(&text, "The first choice, Rq17#, is right.");
}
