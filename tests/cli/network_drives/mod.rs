//! File systems without locks or syncs, by errors injected into the real binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use rustix::process::{Pid, Signal, kill_process};

use crate::lab::{Lab, assert_has, signal, wait_until};

const ENOLCK: &str = "37";

static SHIM: LazyLock<PathBuf> = LazyLock::new(|| {
    let library =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("shim-{}.so", std::process::id()));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/network_drives/shim.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", source, "-o"]).arg(&library);
    assert!(rustc.status().unwrap().success());
    library
});

fn start(lab: &Lab, (variable, errno): (&str, &str), arguments: &str) -> Child {
    let mut command = lab.command(arguments);
    command.env("LD_PRELOAD", &*SHIM).env(variable, errno);
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Whether it succeeded, and its messages.
fn end(child: Child) -> (bool, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

fn without_locks(lab: &Lab, arguments: &str) -> Child {
    start(lab, ("LOCK_ERRNO", ENOLCK), arguments)
}

fn endless_training(lab: &Lab, locks: (&str, &str)) -> Child {
    let child = start(lab, locks, "train --budget 100 --epochs 100000000 --run run");
    let log = lab.path("run/epochs.csv");
    wait_until(|| fs::read_to_string(&log).is_ok_and(|log| log.lines().count() > 2));
    child
}

#[test]
fn runs_studies_and_outputs_need_neither_locks_nor_syncs() {
    // Locks: NFS without its daemon, Cray's DVS, macOS. Syncs: not supported, and not for this file.
    let locks = [ENOLCK, "524", "45"].map(|errno| ("LOCK_ERRNO", errno));
    for fault in locks.into_iter().chain(["95", "22"].map(|errno| ("SYNC_ERRNO", errno))) {
        let lab = Lab::new();
        lab.write("a.toml", "problem = 'teams'\n[settings]\nsize = 3\ngenerations = 1");
        for command in ["run a.toml", "run a.toml", "teams score --csv score.csv"] {
            let (success, messages) = end(start(&lab, fault, command));
            assert!(success, "{fault:?}: {messages}");
        }
        assert_eq!(lab.rows("runs/a/study.csv").len(), 2);
        assert!(!lab.path("runs/a/.lease").exists());
    }
}

#[test]
fn a_sync_that_fails_leaves_the_old_output() {
    let lab = Lab::new();
    let old = lab.run("teams score --csv -") + "old";
    lab.write("score.csv", &old);
    let (success, messages) = end(start(&lab, ("SYNC_ERRNO", "5"), "teams score --csv score.csv"));
    assert!(!success);
    assert_has(&messages, "score.csv: Input/output error");
    assert_eq!(lab.read("score.csv"), old);
}

#[test]
fn without_locks_a_second_writer_is_refused_even_if_it_has_them() {
    let lab = Lab::new();
    let first = endless_training(&lab, ("LOCK_ERRNO", ENOLCK));
    let second = end(without_locks(&lab, "train --more 1 --run run")).1;
    let third = end(lab.start("train --more 1 --run run")).1;
    assert_eq!(signal(first, "TERM").0, Some(143));
    assert_has(&second, "in use by another rooklab");
    assert_has(&third, "in use by another rooklab");
}

#[test]
fn where_every_lock_succeeds_a_second_writer_is_still_refused() {
    let (lab, local_locks) = (Lab::new(), ("LOCK_ERRNO", "none"));
    let first = endless_training(&lab, local_locks);
    let second = end(start(&lab, local_locks, "train --more 1 --run run")).1;
    assert_eq!(signal(first, "TERM").0, Some(143));
    assert_has(&second, "in use by another rooklab");
}

#[test]
fn without_locks_a_suspended_writer_loses_the_run_and_leaves_it_alone() {
    let lab = Lab::new();
    let first = endless_training(&lab, ("LOCK_ERRNO", ENOLCK));
    kill_process(Pid::from_child(&first), Signal::STOP).unwrap();
    let (success, messages) = end(without_locks(&lab, "train --more 2 --run run"));
    let logged = lab.read("run/results.csv");
    let woken = signal(first, "CONT");
    assert!(success, "{messages}");
    assert_has(&woken.1, "took over");
    assert_eq!(lab.read("run/results.csv"), logged);
    assert!(!lab.exits(0, "train --more 1 --run run").1.contains("warning"));
}
