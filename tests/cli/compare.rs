mod answer;
mod cost;
mod logs;
mod ranking;
mod rows;
mod sets;
mod teams;
mod verdicts;

use std::fs;

use crate::lab::{Lab, Row, assert_has, wait_until};

/// The rows that `compare --csv` writes for `arguments`.
pub(crate) fn compared(lab: &Lab, arguments: &str) -> Vec<Row> {
    lab.run(&format!("compare {arguments} --csv compared.csv"));
    lab.rows("compared.csv")
}

/// What `compare --details` prints, without its line breaks.
pub(crate) fn detailed(lab: &Lab, arguments: &str) -> String {
    said(lab, &format!("{arguments} --details"))
}

/// What `compare` prints, without its line breaks.
pub(crate) fn said(lab: &Lab, arguments: &str) -> String {
    lab.run(&format!("compare {arguments}")).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub(crate) fn find<'a>(rows: &'a [Row], run: &str, measure: &str) -> &'a Row {
    rows.iter().find(|row| row["run"] == run && row["measure"] == measure).unwrap()
}

pub(crate) fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// A study of three cells on a small board, in the folder `study`.
pub(crate) fn study(seeds: u32) -> Lab {
    let lab = Lab::new();
    let experiment = format!(
        "problem = 'endgame'\nseeds = {seeds}\n\
         [settings]\nsize = 6\nbudget = 500\ntrain = {{ count = 60 }}\ntest = {{ count = 40 }}\n\
         [[cases]]\nname = 'blind'\nepochs = 0\nstrategy = 'breadth-first'\n\
         [[cases]]\nname = 'untrained'\nepochs = 0\n\
         [[cases]]\nname = 'trained'\nepochs = 2\n"
    );
    lab.write("small.toml", experiment);
    assert_has(&lab.run("run small.toml --out study --jobs 1"), "is the first of 3 rows");
    lab
}

#[test]
fn a_run_does_not_differ_from_itself() {
    let lab = Lab::new();
    lab.run("train --epochs 1 --run a");
    assert_has(&said(&lab, "a a/"), "“a” and “a (2)” tie in every ranked measure.");
    let rows = compared(&lab, "a a/experience.bin");
    let verdicts: Vec<_> = rows.iter().skip(1).step_by(2).map(|row| &row["verdict"]).collect();
    assert_eq!(verdicts, ["same"; 6]);
}

#[test]
fn a_trained_run_beats_breadth_first() {
    let lab = Lab::new();
    lab.run("train --epochs 2 --run trained");
    lab.run("solve --strategy breadth-first --csv blind.csv");
    let text = detailed(&lab, "blind.csv trained");
    assert_has(&text, "“trained” leads “blind.csv” in share mated (100% against");
    assert_has(&text, "no mate → 6 10,000 → 6");
    assert_has(&text, "With one run a side");

    let rows = compared(&lab, "blind.csv trained");
    let effort = find(&rows, "trained", "effort");
    // The benchmark's shortest mates have 52 moves, and a remembered move costs one position.
    assert_eq!((&*effort["value"], &*effort["over"]), ("4.0", "problems"));
    assert!(number(effort, "ratio_high") < 0.01);
    let epochs = lab.rows("trained/epochs.csv");
    let cost: f64 = epochs.iter().map(|row| number(row, "learning_generated")).sum();
    assert!(cost > 0.0 && (number(effort, "cost") - cost).abs() < 0.5);
}

#[test]
fn epoch_and_set_choose_the_rows_of_a_run_and_of_its_csv() {
    let lab = Lab::new();
    lab.write("test.txt", lab.run("problems --count 20"));
    lab.run("train --test test.txt --epochs 2 --run a");
    let epochs = lab.rows("a/epochs.csv");
    for (flags, row) in
        [("", 5), ("--epoch 1", 3), ("--set train", 4), ("--epoch 0 --set train", 0)]
    {
        let rows = compared(&lab, &format!("a a/results.csv {flags}"));
        for run in ["a", "a/results.csv"] {
            let (found, logged) = (find(&rows, run, "effort"), &epochs[row]);
            assert_eq!([&found["round"], &found["set"]], [&logged["epoch"], &logged["set"]]);
            assert!((number(found, "value") - number(logged, "mean_generated")).abs() < 1e-3);
        }
    }
    assert_has(&lab.fails("compare a --epoch 3"), "a: its epochs go up to 2, not to 3");
    assert_has(&lab.fails("compare a/results.csv --epoch 3"), "no rows for epoch 3");
}

#[test]
fn a_single_run_is_set_against_its_start() {
    let lab = Lab::new();
    lab.run("train --epochs 1 --test-random 0 --run a");
    assert_has(&said(&lab, "a"), "“a” leads “the start”");
    assert!(!said(&lab, "a").contains("costs differ"));
    let text = said(&lab, "a --evaluations 10");
    assert_has(&text, "--evaluations does not apply to endgame");
    assert_has(&lab.fails("compare a --set test"), "it has no test set");
}

#[test]
fn a_study_is_compared_over_seeds_unless_they_are_identical() {
    let lab = study(3);
    let rows = compared(&lab, "study");
    let [untrained, trained] = ["untrained", "trained"].map(|run| find(&rows, run, "effort"));
    assert_eq!([&untrained["over"], &untrained["verdict"]], ["problems", "better"]);
    assert_eq!([&trained["over"], &trained["verdict"]], ["seeds", "better"]);
    assert_has(&detailed(&lab, "study"), "Where all seeds give identical results");

    let is_last =
        |row: &&Row| row["cell"] == "trained" && row["epoch"] == "2" && row["set"] == "test";
    let logged = lab.rows("study/study.csv");
    let sum: f64 = logged.iter().filter(is_last).map(|row| number(row, "mean_generated")).sum();
    assert!((number(trained, "value") - sum / 3.0).abs() < 1e-3);
    assert_eq!(trained["seeds"], "3");
}

#[test]
fn two_seeds_are_too_few_and_a_missing_run_is_reported() {
    let lab = study(2);
    assert_has(&said(&lab, "study"), "So few seeds cannot rule out that the lead over “untrained”");
    let run = lab.rows("study/study.csv").pop().unwrap();
    fs::remove_dir_all(lab.path("study").join(&run["run"])).unwrap();
    assert_has(&said(&lab, "study"), "“trained” lacks 1 of its 2 runs");
    fs::remove_dir_all(lab.path("study/runs")).unwrap();
    assert_has(&lab.fails("compare study"), "no run has results to compare yet");
}

#[test]
fn a_lone_result_says_whether_its_rivals_are_missing_or_were_never_named() {
    let lab = study(1);
    let run = lab.rows("study/study.csv").pop().unwrap();
    fs::remove_dir_all(lab.path("study").join(&run["run"])).unwrap();
    let text = said(&lab, "study");
    assert_has(&text, "Only “blind” has results.");
    assert_has(&text, "trained - - - - - left out");

    lab.run("train --epochs 0 --run untrained");
    assert_has(&said(&lab, "untrained"), "“untrained” stands alone; name another run");
}

#[test]
fn other_rules_problems_or_games_are_not_comparable() {
    let lab = Lab::new();
    lab.write("random.txt", lab.run("problems --count 13"));
    lab.run("solve --csv a.csv");
    lab.run("solve --origin bottom-left --csv rules.csv");
    lab.run("solve random.txt --csv problems.csv");
    lab.run("teams evolve --size 4 --generations 0 --run teams");
    let text = said(&lab, "a.csv rules.csv problems.csv teams");
    assert_has(&text, "“rules.csv” is not comparable with “a.csv”: other rules (8×8, scripted");
    assert_has(&text, "“problems.csv” is not comparable with “a.csv”: other problems (0 of its 13");
    assert_has(&text, "“teams” is not comparable with “a.csv”: another game");
    let rows = compared(&lab, "a.csv rules.csv");
    let row = find(&rows, "rules.csv", "mated");
    assert_eq!([&row["verdict"], &row["ratio"]], ["not-comparable", ""]);
}

#[test]
fn evolutions_are_compared_by_their_logged_generations() {
    let lab = Lab::new();
    lab.run("teams evolve --size 5 --generations 3 --run all");
    lab.run("teams evolve --size 5 --generations 3 --operators place --run place");
    lab.run("teams evolve --size 5 --generations 1 --pieces queen --run queens");
    let rows = compared(&lab, "all place --generation 2");
    let logged = &lab.rows("place/generations.csv")[2];
    let found = find(&rows, "place", "hypervolume");
    assert!((number(found, "value") - number(logged, "hypervolume")).abs() < 1e-9);
    assert!((number(found, "cost") - number(logged, "evaluations")).abs() < 1e-9);
    assert_eq!([&found["verdict"], &found["low"]], ["too-few-seeds", ""]);
    assert_has(&said(&lab, "all queens"), "other rules (5×5, 5 teams, queens; not 5×5");
}

#[test]
fn a_run_in_progress_is_read_as_far_as_its_checkpoint() {
    let lab = Lab::new();
    let mut command =
        lab.command("train --run a --test-random 0 --epochs 1000000 --time-limit 120 --threads 1");
    let mut training = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    // This fails until the first epoch is saved.
    wait_until(|| lab.command("compare a --epoch 1").output().unwrap().status.success());
    let running = lab.command("compare a --csv -").output().unwrap();
    training.kill().unwrap();
    training.wait().unwrap();
    assert_has(str::from_utf8(&running.stdout).unwrap(), ",effort,13,4.0,");

    // A kill can leave half a row beyond the checkpoint.
    let before = compared(&lab, "a");
    lab.write("a/results.csv", lab.read("a/results.csv") + "9,tra");
    assert_eq!(compared(&lab, "a"), before);
}
