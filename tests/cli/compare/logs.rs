//! Runs whose logs were edited or deleted.

use std::fs;

use super::{compared, find, said};
use crate::lab::{Lab, assert_has};

fn trained() -> Lab {
    let lab = Lab::new();
    lab.run("train --epochs 1 --budget 500 --test-random 0 --run a");
    lab.run("solve --budget 500 --csv b.csv");
    lab
}

fn keep_lines(lab: &Lab, count: usize) {
    let log = lab.read("a/results.csv");
    lab.write("a/results.csv", log.split_inclusive('\n').take(count).collect::<String>());
}

#[test]
fn the_rows_that_are_left_are_compared() {
    let lab = trained();
    keep_lines(&lab, 26);
    assert_has(&said(&lab, "a"), "results.csv has 12 train rows for epoch 1, not 13");
    assert_eq!(find(&compared(&lab, "a"), "a", "mated")["problems"], "12");
    keep_lines(&lab, 14);
    assert_has(&said(&lab, "b.csv a"), "has no train rows for epoch 1, so epoch 0 counts");
}

#[test]
fn after_resuming_the_file_with_the_rest_is_named() {
    let lab = trained();
    keep_lines(&lab, 26);
    lab.run("train --run a --more 1");
    assert_has(
        &said(&lab, "a"),
        "no train rows for epoch 0; the rest of its rows are in a/results.edited-1.csv",
    );
    assert_eq!(find(&compared(&lab, "b.csv a"), "a", "mated")["round"], "2");
    assert_has(&lab.run("report b.csv a --out -"), "a/results.edited-1.csv");
}

#[test]
fn a_deleted_log_leaves_out_only_what_it_held() {
    let lab = trained();
    fs::remove_file(lab.path("a/results.csv")).unwrap();
    assert_has(&said(&lab, "b.csv a"), "“a” has no figures: a/results.csv has no train rows");
    lab.run("train --run a --more 1");
    assert_has(&said(&lab, "a"), "“the start” has no figures");

    lab.run("teams evolve --size 4 --generations 1 --algorithm nsga2 --run t");
    let whole = compared(&lab, "t").pop().unwrap();
    fs::remove_file(lab.path("t/generations.csv")).unwrap();
    assert_eq!(compared(&lab, "t").pop().unwrap()["value"], whole["value"]);
}

#[test]
fn an_evolution_counts_as_long_as_one_of_its_files_tells_its_front() {
    let lab = Lab::new();
    let figures = |run: &str, lost: &[&str]| {
        lab.run(&format!("teams evolve --size 4 --evaluations 500 --run {run}"));
        for file in lost {
            fs::remove_file(lab.path(&format!("{run}/{file}.csv"))).unwrap();
        }
        lab.run(&format!("compare {run} whole --csv figures.csv"));
        lab.rows("figures.csv")[0]["value"].clone()
    };
    let whole = figures("whole", &[]);
    assert_eq!(figures("a", &["generations", "front"]), whole);
    assert_eq!(figures("b", &["generations", "improvements"]), whole);
}
