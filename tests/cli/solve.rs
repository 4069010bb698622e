use std::fs::{self, File};

use crate::lab::{Lab, assert_has};
#[cfg(unix)]
use crate::lab::{signal, wait_until};

#[test]
fn a_row_has_the_moves_of_its_mate_and_none_without_one() {
    let lab = Lab::new();
    lab.run("solve --problem TR03 --csv results.csv");
    assert_eq!(lab.rows("results.csv")[0]["line"], "h7c7 c7c8");
    lab.run("solve --problem TR03 --budget 1 --csv results.csv");
    assert_eq!(lab.rows("results.csv")[0]["line"], "");
}

#[test]
fn a_game_is_diagrams_with_moves_and_ends_with_the_summary() {
    let game = Lab::new().run("solve --fen 'k3/3R/1K2/4'");
    let expected = "\
P1
BK -- -- --
-- -- -- WR
-- WK -- --
-- -- -- --
1. Rd4# (4,2) -> (4,1)

P1: mate in 1 white move (the shortest), 4 positions generated

problem  outcome  moves  shortest  generated
--------------------------------------------
P1       mate         1         1          4

1 of 1 mated, 1 optimally: 1 move, 4 positions generated
";
    assert_eq!(game, expected);
}

#[test]
fn the_origin_changes_the_pairs_and_not_the_notation() {
    assert_has(
        &Lab::new().run("solve --fen 'k3/3R/1K2/4' --origin bottom-left"),
        "1. Rd4# (4,3) -> (4,4)",
    );
}

#[test]
fn an_unsolved_problem_is_a_result_and_says_why() {
    let lab = Lab::new();
    assert_has(
        &lab.run("solve --problem tr05 --budget 10 --csv rows.csv"),
        "the budget of 10 positions ran out",
    );
    let row = &lab.rows("rows.csv")[0];
    assert_eq!(
        [&row["outcome"], &row["moves"], &row["optimal_moves"], &row["generated"]],
        ["budget", "", "6", "10"]
    );
}

#[test]
fn csv_on_standard_output_is_all_that_is_printed() {
    let csv = Lab::new().run("solve --csv -");
    let header = "epoch,set,problem,outcome,moves,optimal_moves,generated,time_us,position,size,defender,origin,strategy,budget,line";
    assert_eq!(csv.lines().next(), Some(header));
    assert_eq!(csv.lines().filter(|line| line.contains(",mate,")).count(), 13);
    assert_eq!(csv.lines().count(), 14);
}

#[test]
fn boards_of_mixed_sizes_come_from_standard_input_in_notepads_encoding() {
    let lab = Lab::new();
    let text =
        lab.run("problems --count 1 --size 4") + &lab.run("problems --count 1 --size 26 --as-fen");
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    lab.write("mixed.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let input = File::open(lab.path("mixed.txt")).unwrap();
    assert!(lab.command("solve - --csv rows.csv").stdin(input).output().unwrap().status.success());
    let sizes: Vec<_> = lab.rows("rows.csv").iter().map(|row| row["size"].clone()).collect();
    assert_eq!(sizes, ["4", "26"]);
}

#[test]
fn faults_name_the_file_the_line_and_the_problem() {
    let lab = Lab::new();
    let text = include_str!("../../data/training.txt")
        .replace("-- WK -- -- -- -- -- --", "-- WK -- -- -- -- --");
    lab.write("problems.txt", text);
    assert_has(
        &lab.fails("solve problems.txt"),
        "problems.txt:15: TR02 row 3 has 7 squares, expected 8",
    );
    assert_has(&lab.fails("solve --problem TR1"), "did you mean");
    assert_has(&lab.fails("solve nowhere.txt"), "cannot read nowhere.txt");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let lab = Lab::new();
    File::create(lab.path("huge.txt")).unwrap().set_len(2 << 30).unwrap();
    assert_has(&lab.fails("solve huge.txt"), "larger than 1024 MiB");
}

#[test]
fn experience_is_never_changed_and_is_refused_under_other_rules() {
    let lab = Lab::new();
    lab.run("train --epochs 1");
    let saved = fs::read(lab.path("runs/endgame/experience.bin")).unwrap();
    lab.write("other.txt", lab.run("problems --count 20"));
    lab.run("solve other.txt --experience runs/endgame --strategy beam");
    lab.write("six.txt", lab.run("problems --count 1 --size 6"));
    for other_rules in ["--defender perfect", "--origin bottom-left", "six.txt"] {
        let error = lab.fails(&format!("solve --experience runs/endgame {other_rules}"));
        assert_has(&error, "runs/endgame: the experience was made under other rules");
    }
    assert!(fs::read(lab.path("runs/endgame/experience.bin")).unwrap() == saved);
}

#[test]
fn names_cannot_become_formulas_or_steer_the_terminal() {
    let lab = Lab::new();
    let named = |name| format!("{name}\nBK -- -- --\n-- -- -- WR\n-- WK -- --\n-- -- -- --\n");
    lab.write("odd.txt", ["=1+1", "'@home", "a,\"b\"", "\u{1b}[2Jx"].map(named).concat());
    let printed = lab.run("solve odd.txt --csv rows.csv");
    assert!(!printed.contains('\u{1b}'));
    let names: Vec<_> = lab.rows("rows.csv").iter().map(|row| row["problem"].clone()).collect();
    assert_eq!(names[..3], ["'=1+1", "''@home", "a,\"b\""]);
}

#[test]
#[cfg(unix)]
fn a_signal_keeps_the_finished_rows_under_another_name() {
    for name in ["INT", "TERM"] {
        let lab = Lab::new();
        lab.write("many.txt", lab.run("problems --count 20000 --size 20 --as-fen"));
        let child =
            lab.start("solve many.txt --budget 100000 --summary --csv rows.csv --out games.txt");
        wait_until(|| {
            let mut files = std::fs::read_dir(lab.path("")).unwrap().map(Result::unwrap);
            files.any(|file| file.file_name() != "many.txt" && file.metadata().unwrap().len() > 0)
        });
        let (_, message) = signal(child, name);
        let rows = lab.rows("rows.partial-1.csv").len();
        assert_has(&message, &format!("stopped after {rows} of 20000 problems; they are in rows."));
        assert_has(&lab.read("games.partial-1.txt"), &format!(" of {rows} mated"));
        assert!(!lab.path("rows.csv").exists());
    }
}
