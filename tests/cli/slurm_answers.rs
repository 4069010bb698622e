//! Answers that a cluster of one node cannot give, from stand-ins for Slurm's commands.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::lab::{Lab, assert_has};
use crate::study::STUDY;

/// `run --slurm` where each of `commands` is that script. They log their arguments.
fn command(lab: &Lab, commands: &[(&str, &str)]) -> Command {
    lab.write("a.toml", STUDY);
    for (name, script) in commands {
        let file = format!("bin/{name}");
        lab.write(&file, format!("#!/bin/sh\necho \"$@\" >> {name}.log\n{script}"));
        fs::set_permissions(lab.path(&file), Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = lab.command("run a.toml --slurm");
    command.env_clear().env("PATH", lab.path("bin"));
    command
}

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn submit(lab: &Lab, commands: &[(&str, &str)]) -> String {
    printed(&mut command(lab, commands))
}

#[test]
fn a_job_on_another_cluster_is_collected_and_looked_for_there() {
    let lab = Lab::new();
    let commands = [("sbatch", "echo '41;north'"), ("squeue", "echo 'CLUSTER: north'; echo 41")];
    assert_has(&submit(&lab, &commands), "job 41 on the cluster north");
    assert_has(&lab.read("sbatch.log"), "--dependency=afterany:41 --clusters=north");
    assert_has(&submit(&lab, &commands), "still queued");
    assert_has(&lab.read("squeue.log"), "--clusters=north");
    assert_has(&submit(&lab, &[("squeue", "exit 1")]), "may still be queued");
}

#[test]
fn a_refused_array_points_to_fewer_tasks() {
    let refusal = "[ \"$1\" = --version ] || { echo QOSMaxSubmitJobPerUserLimit >&2; exit 1; }";
    let message = submit(&Lab::new(), &[("sbatch", refusal)]);
    assert_has(&message, "QOSMaxSubmitJobPerUserLimit");
    assert_has(&message, "--tasks");
}

#[test]
fn the_array_fits_every_cluster_that_it_may_go_to() {
    let sizes =
        "case $1 in *=north) n=3;; *=south) n=2;; *) n=9;; esac; echo \"MaxArraySize = $n\"";
    for (options, variable, tasks) in [
        ("", "", 4),
        ("--clusters=north", "", 3),
        ("--clusters north,south", "", 2),
        ("-M south -HMnorth", "", 3),
        ("", "south", 2),
        ("-M north", "south", 3),
    ] {
        let lab = Lab::new();
        let mut run = command(&lab, &[("sbatch", "echo 41"), ("scontrol", sizes)]);
        run.arg("--").args(options.split_whitespace()).env("SBATCH_CLUSTERS", variable);
        assert_has(&printed(&mut run), &format!("an array of {tasks} tasks"));
    }
}

#[test]
fn a_users_array_reaches_no_job() {
    for options in ["--array=5-7 -H", "-H --arr 5-7", "-a 5-7 -H", "-HQa5-7"] {
        let lab = Lab::new();
        let mut run = command(&lab, &[("sbatch", "echo $SBATCH_ARRAY_INX >> sbatch.log; echo 41")]);
        run.arg("--").args(options.split(' ')).env("SBATCH_ARRAY_INX", "8-9");
        assert_has(&printed(&mut run), "--array is left out");
        let log = lab.read("sbatch.log");
        let jobs = log.split_once("--job-name").unwrap().1;
        assert!(!jobs.contains("8-9"), "{jobs}");
        assert_eq!(jobs.matches(" --requeue -H --parsable").count(), 2, "{jobs}");
    }
}
