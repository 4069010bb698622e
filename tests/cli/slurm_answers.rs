//! Answers that a cluster of one node cannot give, from stand-ins for Slurm's commands.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::lab::{Lab, assert_has};
use crate::study::STUDY;

/// All that `run --slurm` prints when each of `commands` is that script. They log their arguments.
fn submit(lab: &Lab, commands: &[(&str, &str)]) -> String {
    lab.write("a.toml", STUDY);
    for (name, script) in commands {
        let file = format!("bin/{name}");
        lab.write(&file, format!("#!/bin/sh\necho \"$@\" >> {name}.log\n{script}"));
        fs::set_permissions(lab.path(&file), Permissions::from_mode(0o755)).unwrap();
    }
    let output = lab.command("run a.toml --slurm").env("PATH", lab.path("bin")).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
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
