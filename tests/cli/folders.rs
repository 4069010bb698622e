//! Runs and studies that have been through git, a spreadsheet or a file manager.

use std::fs;
use std::process::Command;

use crate::lab::{Lab, assert_has};
#[cfg(unix)]
use crate::lab::{signal, wait_until};

const STUDY: &str = "problem = 'endgame'\nseeds = 2\n[settings]\nbudget = 200\nepochs = 1\n";

#[test]
fn a_study_goes_on_after_a_clone_with_autocrlf() {
    let lab = Lab::new();
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.org"]);
        git.args(arguments.split(' ')).current_dir(lab.path(""));
        git.env("GIT_CONFIG_GLOBAL", lab.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.output().map(|output| assert!(output.status.success(), "git {arguments}"))
    };
    if git("init mine").is_err() {
        return eprintln!("skipped, as there is no git");
    }
    lab.write("mine/a.toml", STUDY);
    lab.run("run mine/a.toml --out mine/study");
    for arguments in
        ["-C mine add .", "-C mine commit -m .", "clone -c core.autocrlf=true mine copy"]
    {
        git(arguments).unwrap();
    }
    assert!(lab.read("copy/study/study.csv").contains("\r\n"));
    assert_eq!(lab.run("compare copy/study"), lab.run("compare mine/study"));

    let mut results = Vec::new();
    for (folder, epochs) in [("copy", 1), ("copy", 2), ("mine", 2)] {
        let file = format!("{folder}/a.toml");
        lab.write(&file, lab.read(&file).replace("epochs = 1", &format!("epochs = {epochs}")));
        let messages = lab.exits(0, &format!("run {file} --out {folder}/study")).1;
        assert!(!messages.contains("edited") && !messages.contains("lacks"), "{messages}");
        results.push(lab.rows(&format!("{folder}/study/study.csv")));
    }
    assert_eq!(results[0].len(), 2 * 2 * 2);
    assert_eq!(results[1], results[2]);
}

#[test]
fn the_same_rows_are_the_same_log() {
    let lab = Lab::new();
    lab.run("train --budget 200 --epochs 2 --run calm");
    let ways: [fn(&str) -> String; 3] = [
        |log| format!("\u{feff}{}\r\n", log.replace('\n', "\r\n")),
        |log| log.replace('\n', "\r"),
        |log| log.trim_end().to_owned(),
    ];
    for (run, resave) in ways.into_iter().enumerate() {
        lab.run(&format!("train --budget 200 --epochs 1 --run {run}"));
        for log in ["epochs.csv", "results.csv"].map(|log| format!("{run}/{log}")) {
            lab.write(&log, resave(&lab.read(&log)));
        }
        assert!(!lab.run(&format!("compare {run}")).contains("not as the run wrote"));
        assert!(!lab.exits(0, &format!("train --more 1 --run {run}")).1.contains("warning"));
        assert_eq!(lab.rows(&format!("{run}/results.csv")), lab.rows("calm/results.csv"));
    }
}

#[test]
fn a_study_never_loses_rows_without_keeping_the_old_table() {
    let lab = Lab::new();
    lab.write("a.toml", STUDY);
    lab.run("run a.toml");
    let full = lab.read("runs/a/study.csv");
    let log = format!("runs/a/{}/epochs.csv", lab.rows("runs/a/study.csv")[0]["run"]);
    fs::remove_file(lab.path(&log)).unwrap();
    assert_has(&lab.fails("run a.toml"), "study.earlier-1.csv");
    lab.fails("run a.toml");
    assert_eq!(lab.read("runs/a/study.earlier-1.csv"), full);
    assert_eq!(lab.rows("runs/a/study.csv").len(), 4);
    assert!(!lab.path("runs/a/study.earlier-2.csv").exists());
}

#[test]
fn another_experiment_file_of_the_same_name_is_pointed_out() {
    let lab = Lab::new();
    lab.write("monday/a.toml", STUDY);
    lab.write("friday/a.toml", STUDY.replace("200", "100"));
    lab.run("run monday/a.toml");
    let monday = lab.read("runs/a/study.csv");
    assert_has(&lab.exits(0, "run friday/a.toml").1, "was the study of `rooklab run monday/a.toml");
    assert_eq!(lab.read("runs/a/study.earlier-1.csv"), monday);
}

#[test]
fn a_folder_with_only_a_file_managers_clutter_is_empty() {
    let lab = Lab::new();
    lab.write("a.toml", STUDY);
    for file in ["run/.DS_Store", "run/._.DS_Store", "study/Thumbs.db", "study/Desktop.ini"] {
        lab.write(file, "");
    }
    lab.run("train --epochs 0 --run run");
    lab.run("run a.toml --out study");
    assert!(lab.path("run/experience.bin").exists() && lab.path("study/study.csv").exists());
}

#[test]
#[cfg(unix)]
fn an_interrupted_more_is_finished_by_repeating_it() {
    for name in ["INT", "TERM"] {
        let lab = Lab::new();
        lab.run("train --budget 200 --epochs 1");
        for lines in [5, 7] {
            let logged = || lab.read("runs/endgame/epochs.csv").lines().count();
            let wanted = logged() + lines;
            let child = lab.start("train --more 1000000");
            wait_until(|| logged() >= wanted);
            assert_has(&signal(child, name).1, "--epochs 1000001");
        }
    }
}
