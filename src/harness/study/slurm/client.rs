//! Slurm's own commands, and what they answer.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::process::{Command, Output, Stdio};

use crate::harness::Error;

/// Slurm's own default, for clusters that do not tell theirs.
const USUAL_ARRAY_SIZE: usize = 1001;

/// A job as `sbatch --parsable` names it: `ID`, or `ID;CLUSTER`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct JobId {
    pub number: u64,
    pub cluster: Option<String>,
}

impl JobId {
    /// The last in `answer`, as some sites print their own news first.
    pub(super) fn in_answer(answer: &str) -> Option<Self> {
        answer.lines().rev().find_map(|line| {
            let mut parts = line.trim().split(';');
            let number = parts.next()?.parse().ok()?;
            Some(Self { number, cluster: parts.next().map(str::to_owned) })
        })
    }

    pub(super) fn parsable(&self) -> String {
        let cluster = self.cluster.as_ref().map(|name| format!(";{name}"));
        format!("{}{}\n", self.number, cluster.unwrap_or_default())
    }

    /// The option that sends a command to its cluster.
    pub(super) fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|name| format!("--clusters={name}"))
    }

    /// Whether any of its tasks is waiting or running.
    pub(super) fn is_queued(&self) -> Result<bool, Error> {
        let number = self.number.to_string();
        let mut squeue = Command::new("squeue");
        // Asked for a single job that Slurm has forgotten, `squeue` fails; asked for two, it does not.
        squeue.args(["--noheader", "--format=%F", &format!("--jobs={number},{number}")]);
        let queue = answer_of(squeue.args(self.cluster_option()))?;
        Ok(queue.lines().any(|line| line.trim() == number))
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.number)?;
        self.cluster.iter().try_for_each(|name| write!(f, " on the cluster {name}"))
    }
}

/// Fails unless there is an `sbatch` to submit with.
pub(crate) fn check_available() -> Result<(), Error> {
    answer_of(Command::new("sbatch").arg("--version")).map(drop)
}

/// The most tasks in one array.
pub(super) fn array_limit() -> usize {
    let config = answer_of(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let number_after = |key: &str| {
        let rest = config.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let size = number_after("MaxArraySize").unwrap_or(USUAL_ARRAY_SIZE);
    size.min(number_after("max_array_tasks").unwrap_or(size)).max(1)
}

/// A user's options for `sbatch`, without the two that would hide or delay the job's number.
pub(super) struct UserOptions<'a> {
    pub rest: Vec<&'a OsStr>,
    /// Whether `--wait` was among them.
    pub wait: bool,
}

impl<'a> UserOptions<'a> {
    pub(super) fn sift(options: &'a [OsString]) -> Self {
        let mut sifted = Self { rest: Vec::new(), wait: false };
        for option in options {
            match option.to_str().unwrap_or_default() {
                "--wait" | "-W" | "-QW" | "-WQ" => sifted.wait = true,
                "--quiet" | "--quie" | "--qui" | "--qu" | "-Q" => {}
                _ => sifted.rest.push(option),
            }
        }
        sifted
    }
}

/// Runs `sbatch --parsable`. A job that it has waited for counts as submitted, however it ended.
pub(super) fn submit(sbatch: &mut Command) -> Result<(JobId, bool), Error> {
    let output = output_of(sbatch)?;
    let answer = String::from_utf8_lossy(&output.stdout);
    match JobId::in_answer(&answer) {
        Some(job) => Ok((job, output.status.success())),
        None if !output.status.success() => Err(failure(sbatch, &output)),
        None => Err(Error::Slurm(format!("sbatch submitted no job: {}", answer.trim()))),
    }
}

fn answer_of(command: &mut Command) -> Result<String, Error> {
    let output = output_of(command)?;
    if !output.status.success() {
        return Err(failure(command, &output));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn output_of(command: &mut Command) -> Result<Output, Error> {
    command.stdin(Stdio::null()).output().map_err(|cause| {
        Error::Slurm(format!(
            "cannot start {} ({cause}); --slurm needs a machine that can submit jobs",
            command.get_program().display()
        ))
    })
}

fn failure(command: &Command, output: &Output) -> Error {
    let cause = String::from_utf8_lossy(&output.stderr);
    Error::Slurm(format!("{} failed: {}", command.get_program().display(), cause.trim()))
}
