//! Folders as each version of the formats stored them. Every release must open them whole, so they
//! are never made anew.

use std::fs;
use std::path::Path;

use crate::lab::{Lab, Row, assert_has, example};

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
    // This program has the agent and the operator that some of the runs were made with.
    let lab = if fixture == "v3" { Lab::running(example("lab")) } else { Lab::new() };
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture),
        &lab.path(""),
    );
    lab
}

#[test]
fn a_stored_training_opens_whole_and_resumes() {
    let lab = lab_with("v1/endgame");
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
    let lab = lab_with("v1/teams");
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

/// The study's algorithms or defaults have changed, so repeating it makes new runs.
fn assert_study_opens_and_keeps_its_runs(lab: &Lab, name: &str) {
    let stored = lab.rows(&format!("{name}/study.csv"));
    let state = |row: &Row| fs::read(lab.path(&format!("{name}/{}/experience.bin", row["run"])));
    let before: Vec<_> = stored.iter().map(|row| state(row).unwrap()).collect();
    lab.run(&format!("compare {name}"));
    lab.run(&format!("run {name}.toml --out {name}"));
    assert!(stored.iter().map(|row| state(row).unwrap()).eq(before));
    assert_eq!(lab.rows(&format!("{name}/study.earlier-1.csv")), stored);
}

#[test]
fn stored_studies_open_and_keep_their_runs() {
    for (fixture, name) in
        [("v1/studies", "endgame"), ("v1/studies", "teams"), ("v2", "budget"), ("v3", "stages")]
    {
        assert_study_opens_and_keeps_its_runs(&lab_with(fixture), name);
    }
}

#[test]
fn a_stored_study_with_unchanged_algorithms_reuses_its_runs() {
    let lab = lab_with("v3");
    let stored = lab.read("budget/study.csv");
    assert_has(&lab.exits(0, "run budget.toml --out budget").1, "0 finished now, 2 before");
    assert_eq!(lab.rows("budget/study.csv").len() + 1, stored.lines().count());
}

#[test]
fn a_comparison_says_where_revisions_are_mixed() {
    let lab = lab_with("v1/teams");
    lab.run("teams evolve --from run --generations 0 --run new");
    let warnings = || lab.exits(0, "compare run new --csv -").1;
    assert_has(&warnings(), "mixes revisions of anneal, which may differ: 1 in “run” and");
    lab.run("teams evolve --run run --more 1");
    assert!(warnings().contains("1 in “run” and") && !warnings().contains("“new”."));
}

/// The run was made with `--from` by a release that did not record the cost of its source.
#[test]
fn a_comparison_says_that_an_older_run_cannot_tell_its_whole_cost() {
    let lab = lab_with("v2-heir");
    lab.run("train heir/inputs/train.txt --from heir --epochs 0 --run next");
    for run in ["heir", "next"] {
        assert_has(&lab.run(&format!("inspect {run}")), "it cannot say how many it inherited");
    }
    lab.run("train heir/inputs/train.txt --size 4 --epochs 1 --run fresh");
    let text = lab.run("compare heir fresh");
    assert!(text.lines().any(|line| line.starts_with("heir") && line.contains(" at least ")));
    assert_has(&text, "The whole cost of “heir” is unknown: an older run cannot say");
    assert!(!text.contains("The costs differ"));
    assert_has(&lab.run("compare heir fresh --csv -"), "\nheir,train,1,1,,mated,");
}

/// Each line of `commands.txt` made the run of its number. The next rows depend on all that a run
/// holds, but once an algorithm has a new revision they no longer equal those of a fresh run.
#[cfg(unix)]
fn assert_runs_go_on_as_if_they_had_never_stopped(version: &str) {
    let lab = lab_with(version);
    let commands: Vec<_> = lab.read("commands.txt").lines().map(str::to_owned).zip(1..).collect();
    // The last comes first, while the runs that it started from are as they were.
    for (command, number) in commands.into_iter().rev() {
        let log = if command.starts_with("train") { "results.csv" } else { "improvements.csv" };
        let logs = [log, if log == "results.csv" { "epochs.csv" } else { "generations.csv" }];
        let (stored, fresh) = (format!("runs/{number}"), format!("fresh/{number}"));
        let logged = lab.read(&format!("{stored}/{log}"));
        let longer = command.strip_suffix('2').unwrap().to_owned() + "4";
        let messages = lab.exits(0, &format!("{longer} --run {stored}")).1;
        assert!(lab.read(&format!("{stored}/{log}")).starts_with(&logged));
        if !messages.contains("other revisions") {
            let is_untested = command.starts_with("train") && !command.contains("--test-random");
            let untested = if is_untested { "--test-random 0" } else { "" };
            lab.run(&format!("{longer} {untested} --run {fresh}"));
            for log in logs {
                let [stored, mut fresh] =
                    [&stored, &fresh].map(|run| lab.rows(&format!("{run}/{log}")));
                for row in &mut fresh {
                    row.retain(|column, _| stored[0].contains_key(column));
                }
                assert_eq!(stored, fresh, "{command}");
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn runs_of_version_2_go_on() {
    assert_runs_go_on_as_if_they_had_never_stopped("v2");
}

#[test]
#[cfg(unix)]
fn runs_of_version_3_go_on() {
    assert_runs_go_on_as_if_they_had_never_stopped("v3");
}
