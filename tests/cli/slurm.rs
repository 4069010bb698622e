//! Against a real Slurm, which `.ci/slurm` starts with arrays of at most three tasks.

use std::fs;
use std::process::Command;

use crate::lab::{Lab, assert_has, example, wait_until};
use crate::solvers::{SCRIPT, STUDY_OF_SCRIPT};
use crate::stages::STAGES;
use crate::study::STUDY;

fn slurm(command: &str) -> String {
    let words = shlex::split(command).unwrap();
    let output = Command::new(&words[0]).args(&words[1..]).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn wait_for_all_jobs() {
    wait_until(|| slurm("squeue --noheader").is_empty());
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn a_study_beyond_the_array_limit_in_an_awkward_folder_equals_a_local_one() {
    let lab = Lab::new();
    lab.write("a.toml", STUDY);
    lab.run("run a.toml --out local");
    let folder = "it's 100%j \"a\" $(touch x) `b`";
    let command =
        format!("run a.toml --slurm --out {} -- --time=5", shlex::try_quote(folder).unwrap());
    assert_has(&lab.run(&command), "4 runs");
    // Neither the tasks nor the collecting job read the experiment file.
    lab.write("a.toml", "");
    wait_for_all_jobs();

    assert_eq!(lab.rows(&format!("{folder}/study.csv")), lab.rows("local/study.csv"));
    assert_has(&lab.read(&format!("{folder}/slurm/1/task-0.log")), "Saved 2 epochs");
    assert_has(&lab.read(&format!("{folder}/slurm/1/collect.log")), "study.csv");
    assert!(!lab.path(&format!("{folder}/slurm/1/task-3.log")).exists() && !lab.path("x").exists());

    lab.write("a.toml", STUDY);
    assert!(!lab.run(&command).contains("Submitted"));
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn a_requeued_and_a_cancelled_task_resume_from_their_checkpoints() {
    let lab = Lab::new();
    let study = |epochs: usize| format!("problem = 'endgame'\n[settings]\nepochs = {epochs}");
    lab.write("a.toml", study(1_000_000));
    let submitted = lab.run("run a.toml --slurm");
    let job = submitted.split_once("job ").unwrap().1.split(',').next().unwrap();
    let run = fs::read_dir(lab.path("runs/a/runs")).unwrap().next().unwrap().unwrap().path();
    let epochs = || fs::read_to_string(run.join("results.csv")).unwrap().lines().count() / 13;
    let log = || fs::read_to_string(lab.path("runs/a/slurm/1/task-0.log")).unwrap_or_default();
    let stops = || log().matches("Stopped. Saved").count();
    let wait_during_task = |is_so: &dyn Fn() -> bool| {
        wait_until(|| {
            let queued = slurm(&format!("squeue --noheader --jobs={job}"));
            assert!(!queued.is_empty(), "the task ended too soon:\n{}", log());
            is_so()
        });
    };

    wait_during_task(&|| epochs() > 3);
    // Slurm restarts the task once its old credential has expired. Forcing an earlier start can
    // make the node refuse it.
    slurm(&format!("scontrol requeue {job}_0"));
    wait_during_task(&|| stops() == 1);
    let requeued_at = epochs();
    wait_during_task(&|| epochs() > requeued_at + 3);
    slurm(&format!("scancel {job}"));
    wait_for_all_jobs();
    assert_eq!(stops(), 2, "{}", log());
    assert_has(&lab.read("runs/a/slurm/1/collect.log"), "has not finished");

    lab.write("a.toml", study(epochs() + 2));
    lab.run("run a.toml --slurm");
    lab.run("run a.toml --out local");
    wait_for_all_jobs();
    assert_eq!(lab.rows("runs/a/study.csv"), lab.rows("local/study.csv"));
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn a_study_of_an_outside_solver_equals_a_local_one() {
    let lab = Lab::new();
    lab.write("class/it's.sh", SCRIPT);
    lab.write("class/a.toml", STUDY_OF_SCRIPT);
    lab.run("run class/a.toml --out local");
    lab.run("run class/a.toml --slurm");
    wait_for_all_jobs();
    assert_eq!(lab.rows("runs/a/study.csv"), lab.rows("local/study.csv"));
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn an_option_that_sbatch_refuses_is_reported() {
    let lab = Lab::new();
    lab.write("a.toml", STUDY);
    assert_has(&lab.fails("run a.toml --slurm -- --partition=nowhere"), "nowhere");
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn a_queued_study_is_not_submitted_twice() {
    let lab = Lab::new();
    lab.write("a.toml", STUDY);
    lab.run("run a.toml --slurm --threads 2 -- --hold");
    let queue = || slurm("squeue --noheader --name=rooklab-task --format=%F,%C");
    let held = queue();
    assert!(held.ends_with(",2\n"), "{held}");
    let mut again = lab.command("run a.toml --slurm");
    again.envs([("SQUEUE_STATES", "running"), ("SQUEUE_NAMES", "x"), ("SQUEUE_PARTITION", "x")]);
    let printed = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert_has(&printed, "is still queued; nothing was submitted");
    lab.write("a.toml", STUDY.replace("seeds = 2", "seeds = 3"));
    assert_has(&lab.fails("run a.toml --slurm"), "still at work on this study");
    assert_eq!(queue(), held);

    slurm("scancel --state=PENDING");
    wait_for_all_jobs();
    assert_has(&lab.run("run a.toml --slurm -- --hold"), "Submitted 6 runs");
    slurm("scancel --state=PENDING");
    wait_for_all_jobs();
    // Slurm forgets a job some minutes after its end.
    lab.write("runs/a/slurm/2/job.txt", "987654\n");
    assert_has(&lab.run("run a.toml --slurm"), "Submitted 6 runs");
    wait_for_all_jobs();
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn quiet_and_wait_keep_the_collecting_job_and_a_backslash_keeps_the_logs() {
    let lab = Lab::new();
    lab.write("a.toml", STUDY);
    assert_has(&lab.run(r"run a.toml --slurm --out 'a\b 5%' -- --quiet --wait"), "then wrote");
    assert_eq!(lab.rows(r"a\b 5%/study.csv").len(), 4 * 3 * 2);
    assert_has(&lab.read(r"a\b 5%/slurm/1/task-1.log"), "Saved 2 epochs");
    assert_has(&lab.read(r"a\b 5%/slurm/1/collect.log"), "study.csv");
    wait_for_all_jobs();
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn stages_wait_for_each_other_and_equal_local_ones() {
    let lab = Lab::new();
    lab.write("class/a.toml", STAGES.replace("{ count = 8, seed = 9 }", "'third.txt'"));
    let problems = |seed| lab.run(&format!("problems --size 5 --count 3 --seed {seed}"));
    lab.write("class/third.txt", problems(1));
    let submitted = lab.run("run class/a.toml --slurm -- --hold --array=1-2");
    assert_eq!(submitted.matches("4 runs as job").count(), 3, "{submitted}");
    let queued = slurm("squeue --noheader --array --name=rooklab-collect");
    assert_eq!(queued.lines().count(), 1);

    // A stage's problem files are read when it starts, and must still be those of the submission.
    lab.write("class/third.txt", problems(3));
    slurm(&format!("scontrol release {}", slurm("squeue --noheader --format=%F")));
    wait_for_all_jobs();
    assert_has(&lab.read("runs/a/slurm/1/stage-2/task-0.log"), "Saved 1 epoch");
    assert_has(&lab.read("runs/a/slurm/1/stage-3/task-0.log"), "changed since the submission");
    assert_has(&lab.read("runs/a/slurm/1/collect.log"), "it starts from 'second learner=table'");

    assert_has(&lab.run("run class/a.toml --slurm -- --wait"), "Submitted 4 runs as job");
    lab.run("run class/a.toml --out local");
    assert_eq!(lab.rows("runs/a/study.csv"), lab.rows("local/study.csv"));
    wait_for_all_jobs();
}

#[test]
#[ignore = "needs Slurm; run .ci/slurm"]
fn a_users_agent_and_operator_equal_local_ones() {
    let lab = Lab::running(example("lab"));
    for study in [
        "problem = 'endgame'\n\
         settings = { size = 4, train = { count = 5 }, epochs = 2, epoch-cost = 500 }\n\
         cases = [{ name = 'a', strategy = 'q-learning', params.rate = 0.9 }, { from = 'a' }]",
        "problem = 'teams'\n\
         settings = { generations = 2 }\n\
         cases = [{ name = 'a', algorithm = 'nsga2', weights = { swap = 3 } }, { from = 'a' }]",
    ] {
        lab.write("a.toml", study);
        lab.run("run a.toml --out local");
        lab.run("run a.toml --slurm -- --wait");
        assert_eq!(lab.rows("runs/a/study.csv"), lab.rows("local/study.csv"));
    }
    wait_for_all_jobs();
}
