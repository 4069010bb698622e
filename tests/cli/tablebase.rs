//! Shortest mates above 16×16. The expected lengths come from an independent retrograde analysis.

use crate::lab::{Lab, Row};

fn lab() -> Lab {
    let lab = Lab::new();
    let starts = ["Ka1 Rb2 ki9", "Kq17 Ra2 kc3", "Kj10 Rq1 kp15", "Kb15 Rq16 ka17"];
    lab.write("large.txt", starts.map(|start| format!("{start} on 17x17\n")).concat());
    lab
}

fn column(rows: &[Row], name: &str) -> String {
    rows.iter().map(|row| &*row[name]).collect::<Vec<_>>().join(",")
}

#[test]
fn solve_knows_the_shortest_mates_of_a_large_board_only_when_asked() {
    let lab = lab();
    for (flags, shortest) in [("", ",,,"), ("--tablebase", "16,17,8,1"), ("--optimal", "16,17,8,1")]
    {
        lab.run(&format!("solve large.txt {flags} --csv rows.csv"));
        assert_eq!(column(&lab.rows("rows.csv"), "optimal_moves"), shortest);
    }
    assert_eq!(column(&lab.rows("rows.csv"), "moves"), "16,17,8,1");
}

#[test]
fn a_run_keeps_the_tablebase_when_it_is_resumed() {
    let lab = lab();
    lab.run("train large.txt --tablebase --test-random 0 --budget 100 --epochs 0");
    lab.run("train --more 1");
    let rows = lab.rows("runs/endgame/results.csv");
    assert_eq!(column(&rows, "optimal_moves"), "16,17,8,1,16,17,8,1");
    assert_eq!(column(&lab.rows("runs/endgame/epochs.csv"), "optimal"), "1,1");
    let facts = lab.run("inspect runs/endgame");
    assert!(facts.contains("--tablebase") && !facts.contains("--tablebase true"), "{facts}");
}

#[test]
fn one_runs_tablebase_changes_nothing_in_the_other_runs_of_a_study() {
    let lab = lab();
    let settings =
        "[settings]\ntrain = 'large.txt'\ntest = { count = 0 }\nbudget = 100\nepochs = 0";
    let grid = "[grid]\ntablebase = [true, false]";
    lab.write("a.toml", format!("problem = 'endgame'\nseeds = 1\n{settings}\n{grid}"));
    lab.run("run a.toml --jobs 1");
    assert_eq!(column(&lab.rows("runs/a/study.csv"), "optimal"), "1,");
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_is_an_error_that_says_how_much_is_needed() {
    let limited = "-c 'ulimit -v 500000; exec \"$0\" \"$@\"'";
    let solve = "solve --tablebase --threads 1 --fen 'Ka1 Rb2 ki9 on 26x26'";
    let command = format!("{limited} '{}' {solve}", env!("CARGO_BIN_EXE_rooklab"));
    let error = Lab::running("sh".into()).fails(&command);
    assert!(error.contains("on 26×26 takes 832 MB of memory"), "{error}");
}
