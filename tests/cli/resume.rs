//! Signals, kills, second writers and edited logs.

use std::fs;
use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[cfg(unix)]
use crate::lab::signal;
use crate::lab::{Lab, assert_has, wait_until};

fn has_rows(lab: &Lab, log: &str) -> bool {
    fs::read_to_string(lab.path(log)).is_ok_and(|text| text.lines().count() > 30)
}

#[test]
#[cfg(unix)]
fn a_signal_saves_and_says_how_to_continue() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let lab = Lab::new();
        let child = lab.start("train --run 'my run' --epochs 1000000");
        wait_until(|| has_rows(&lab, "my run/results.csv"));
        let (status, note) = signal(child, name);
        assert_eq!(status, Some(code));
        assert_has(&note, "rooklab train --run 'my run' --epochs 1000000");

        lab.run("train --run 'my run' --more 1");
        let rows = lab.rows("my run/results.csv");
        lab.run(&format!("train --run calm --epochs {}", rows.last().unwrap()["epoch"]));
        assert_eq!(rows, lab.rows("calm/results.csv"));
    }
}

#[test]
fn a_run_in_progress_can_be_read_but_not_written() {
    let lab = Lab::new();
    let mut child = lab.start("train --epochs 1000000");
    wait_until(|| has_rows(&lab, "runs/endgame/results.csv"));
    let second_writer = lab.command("train --epochs 1000000 --time-limit 1").output().unwrap();
    let readers = ["inspect runs/endgame", "solve --experience runs/endgame"]
        .map(|command| lab.command(command).output().unwrap());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_has(&String::from_utf8(second_writer.stderr).unwrap(), "in use by another rooklab");
    assert!(readers.iter().all(|reader| reader.status.success()));
}

/// Kills `command` at seeded moments, again and again in one folder until it gets through, and
/// holds each result against an undisturbed one. `KILLS` sets their number.
fn assert_survives_kills(lab: &Lab, command: &str, logs: &[&str]) {
    let kills: u32 = std::env::var("KILLS").map_or(6, |kills| kills.parse().unwrap());
    let started = Instant::now();
    lab.run(&format!("{command} calm"));
    let duration = started.elapsed();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut killed = 0;
    for folder in (0..).map(|number| format!("killed-{number}")) {
        for _ in 0..2 {
            let mut child = lab.start(&format!("{command} {folder}"));
            // Cubed, so that many kills fall in the short time in which the folder is made.
            std::thread::sleep(duration.mul_f64(rng.random::<f64>().powi(3)));
            child.kill().unwrap();
            killed += u32::from(!child.wait().unwrap().success());
        }
        assert!(!lab.exits(0, &format!("{command} {folder}")).1.contains("warning"));
        for log in logs {
            assert_eq!(
                lab.rows(&format!("{folder}/{log}")),
                lab.rows(&format!("calm/{log}")),
                "{folder}/{log}"
            );
        }
        if killed >= kills {
            break;
        }
    }
}

#[test]
fn a_killed_training_ends_like_an_undisturbed_one() {
    let lab = Lab::new();
    lab.write("train.txt", lab.run("problems --count 100"));
    assert_survives_kills(
        &lab,
        "train train.txt --epochs 8 --budget 2000 --run",
        &["epochs.csv", "results.csv", "metrics.csv"],
    );
    assert!(lab.learnt("killed-0/best.bin") == lab.learnt("calm/best.bin"));
}

#[test]
fn a_killed_evolution_ends_like_an_undisturbed_one() {
    let logs = ["generations.csv", "front.csv", "operators.csv"];
    assert_survives_kills(&Lab::new(), "teams evolve --size 5 --generations 20 --run", &logs);
}

#[test]
fn a_killed_study_ends_like_an_undisturbed_one() {
    let lab = Lab::new();
    lab.write(
        "a.toml",
        "problem = 'endgame'\nseeds = 3\n[settings]\nepochs = 3\n[grid]\nbudget = [500, 3000]",
    );
    assert_survives_kills(&lab, "run a.toml --out", &["study.csv"]);
}

#[test]
#[cfg(unix)]
fn after_a_failed_write_the_last_checkpoint_resumes() {
    let lab = Lab::new();
    lab.run("train --run calm --epochs 4 --test-random 0");
    lab.run("train --run cramped --epochs 0 --test-random 0");
    // A limit on the size of files fails writes as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" train --run cramped --epochs 4";
    let cramped = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_rooklab")])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    assert_eq!(cramped.status.code(), Some(1));
    assert_has(&String::from_utf8(cramped.stderr).unwrap(), "cannot write cramped/experience.bin");

    lab.run("train --run cramped");
    assert_eq!(lab.rows("cramped/results.csv"), lab.rows("calm/results.csv"));
}

#[test]
fn an_edited_view_is_kept_and_other_line_ends_are_no_edit() {
    let lab = Lab::new();
    let evolve = "teams evolve --size 4 --algorithm nsga2 --run run";
    lab.run(&format!("{evolve} --generations 3"));
    let [best, settings] = ["run/best.txt", "run/run.toml"].map(|name| lab.read(name));
    lab.write("run/best.txt", format!("# For the paper\n{best}"));
    lab.write("run/run.toml", format!("# Monday\n{settings}"));
    lab.write("run/front.csv", lab.read("run/front.csv").replace('\n', "\r\n"));
    for _ in 0..2 {
        lab.run(&format!("{evolve} --more 3"));
    }
    assert_eq!(lab.read("run/best.edited-1.txt"), format!("# For the paper\n{best}"));
    assert_eq!(lab.read("run/run.edited-1.toml"), format!("# Monday\n{settings}"));
    assert_eq!(lab.read("run/run.toml"), settings);
    assert_eq!(edited_files(&lab), 2);
}

/// A folder in the place of its draft stops a view where a kill could: after its checkpoint.
#[test]
fn a_view_that_lags_behind_its_checkpoint_is_no_edit() {
    let lab = Lab::new();
    let evolve = "teams evolve --size 4 --algorithm nsga2 --run run --generations";
    lab.run(&format!("{evolve} 1"));
    let early = lab.read("run/front.csv");
    lab.write("run/.front.csv.draft/obstacle", "");
    lab.run(&format!("{evolve} 9"));
    assert_eq!(lab.read("run/front.csv"), early);
    std::fs::remove_dir_all(lab.path("run/.front.csv.draft")).unwrap();
    lab.run(&format!("{evolve} 9"));
    assert_ne!(lab.read("run/front.csv"), early);
    assert_eq!(edited_files(&lab), 0);
}

fn edited_files(lab: &Lab) -> usize {
    let names = std::fs::read_dir(lab.path("run")).unwrap().map(|it| it.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().contains(".edited-")).count()
}

#[test]
fn an_edited_log_is_moved_aside_whole() {
    let lab = Lab::new();
    lab.run("train --test-random 0 --run run --epochs 1");
    let edited = lab.read("run/results.csv").replace(',', ";");
    let added_to = lab.read("run/epochs.csv") + "2,my own row\n";
    lab.write("run/results.csv", &edited);
    lab.write("run/epochs.csv", &added_to);

    let warnings = lab.exits(0, "train --run run --more 1").1;
    assert_has(&warnings, "results.edited-1.csv");
    assert_eq!(lab.read("run/results.edited-1.csv"), edited);
    assert_eq!(lab.read("run/epochs.edited-1.csv"), added_to);
    assert_eq!((lab.rows("run/results.csv").len(), lab.rows("run/epochs.csv").len()), (13, 3));
}

#[test]
fn the_experience_file_alone_resumes() {
    let lab = Lab::new();
    lab.run("train --run calm --epochs 2");
    lab.run("train --run first --epochs 1");
    lab.write("bare/experience.bin", fs::read(lab.path("first/experience.bin")).unwrap());
    assert_has(&lab.exits(0, "train --run bare --more 1").1, "results.csv is missing");
    assert_eq!(lab.rows("bare/results.csv"), lab.rows("calm/results.csv")[2 * 213..]);
}
