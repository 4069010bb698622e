//! Folders as version 1 of the formats stored them. Every release must open them whole, so they
//! are never made anew.

use std::fs;
use std::path::Path;

use crate::lab::{Lab, assert_has};

fn lab_with(fixture: &str) -> Lab {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let target = to.join(entry.file_name());
            if entry.path().is_dir() {
                copy(&entry.path(), &target);
            } else {
                fs::copy(entry.path(), target).unwrap();
            }
        }
    }
    let lab = Lab::new();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(fixture),
        &lab.path(""),
    );
    lab
}

#[test]
fn a_stored_training_opens_whole_and_resumes() {
    let lab = lab_with("endgame");
    assert_eq!(lab.run("inspect run --csv -"), lab.read("table.csv"));
    lab.run("solve run/inputs/test.txt --experience run --csv solved.csv");
    assert!(lab.rows("run/results.csv").ends_with(&lab.rows("solved.csv")));

    let logged = lab.read("run/results.csv");
    let messages = lab.exits(0, "train --run run --more 1").1;
    assert_has(&messages, "table learner");
    assert_eq!(messages.matches("warning").count(), 1);
    assert!(lab.read("run/results.csv").starts_with(&logged));
    let last = lab.rows("run/results.csv").pop().unwrap();
    assert_eq!(
        [&last["epoch"], &last["defender"], &last["origin"], &last["budget"]],
        ["3", "perfect", "bottom-left", "500"]
    );
}

#[test]
fn a_stored_evolution_opens_whole_and_resumes() {
    let lab = lab_with("teams");
    assert_eq!(lab.run("inspect run --csv -"), lab.read("run/front.csv"));

    let logged = lab.read("run/generations.csv");
    assert_has(&lab.exits(0, "teams evolve --run run --more 1").1, "revision");
    assert_has(&lab.read("run/improvements.csv"), "operator\n93178,0,13.25,start\n");
    assert!(lab.read("run/generations.csv").starts_with(&logged));
    let volumes =
        lab.rows("run/generations.csv").into_iter().map(|row| row["hypervolume"].parse().unwrap());
    let volumes: Vec<f64> = volumes.collect();
    assert!(volumes.len() == 4 && volumes.is_sorted());
}

#[test]
fn stored_studies_keep_their_runs() {
    let lab = lab_with("studies");
    for name in ["endgame", "teams"] {
        let stored = lab.read(&format!("{name}/study.csv"));
        lab.run(&format!("compare {name}"));
        assert_has(
            &lab.exits(0, &format!("run {name}.toml --out {name}")).1,
            "0 finished now, 1 before",
        );
        assert_eq!(lab.read(&format!("{name}/study.csv")), stored);
    }
}

#[test]
fn a_comparison_says_where_revisions_are_mixed() {
    let lab = lab_with("teams");
    lab.run("teams evolve --from run --generations 0 --run new");
    let warnings = || lab.exits(0, "compare run new --csv -").1;
    assert_has(&warnings(), "This comparison mixes revisions of anneal: “run” has 1 and “new” has");
    lab.run("teams evolve --run run --more 1");
    assert_has(&warnings(), "“run” mixes revisions 1 and");
}
