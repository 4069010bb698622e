//! A study as a Slurm job array, with a job that collects the results after it.
//!
//! All run folders are made before the submission, and hold their settings and inputs. A task thus
//! only resumes runs, and later edits to the experiment file cannot reach it.

use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::harness::run::Total;
use crate::harness::{Error, files};

/// Slurm's own default, for clusters that do not tell theirs.
const USUAL_ARRAY_SIZE: usize = 1001;
/// Each of its lines has a task, the rounds, a run and, from version 2 on, the effort.
const TASK_RUNS: &str = "runs.txt";

/// A run for a task to resume: its folder within the study, and its total.
pub(crate) type TaskRun = (String, Total);

/// How to submit.
pub(crate) struct Options<'a> {
    /// The `rooklab` that the nodes are to run.
    pub program: &'a Path,
    pub most_tasks: Option<NonZeroUsize>,
    pub tasks_at_a_time: Option<NonZeroUsize>,
    /// The user's own options for `sbatch`.
    pub sbatch: &'a [OsString],
}

pub(crate) struct Submission {
    pub array_job: String,
    pub tasks: usize,
    pub collecting_job: String,
    /// Holds the scripts and their logs.
    pub folder: PathBuf,
}

/// Fails unless there is an `sbatch` to submit with.
pub(crate) fn check_available() -> Result<(), Error> {
    output_of(Command::new("sbatch").arg("--version")).map(drop)
}

/// Submits `runs`, of which there is at least one. Beyond the array limit, tasks take several.
pub(crate) fn submit(
    study: &Path,
    runs: &[TaskRun],
    options: &Options,
) -> Result<Submission, Error> {
    let tasks =
        runs.len().min(array_limit()).min(options.most_tasks.map_or(usize::MAX, NonZeroUsize::get));
    let mut folders = (1..u32::MAX).map(|number| study.join("slurm").join(number.to_string()));
    let folder = folders.find(|folder| !folder.exists()).unwrap_or_default();
    fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;

    let mut list = String::new();
    for (index, (run, Total { rounds, effort })) in runs.iter().enumerate() {
        let _ = writeln!(list, "{} {rounds} {run} {effort}", index % tasks);
    }
    files::replace(&folder.join(TASK_RUNS), list.as_bytes())?;
    let [program, study, submission] = [options.program, study, &folder].map(shell_word);
    let (program, study, submission) = (program?, study?, submission?);

    let throttle = options.tasks_at_a_time.map_or_else(String::new, |tasks| format!("%{tasks}"));
    let task = format!("{program} slurm task {study} {submission} \"$SLURM_ARRAY_TASK_ID\"");
    let array = format!("--array=0-{}{throttle}", tasks - 1);
    let array_job = sbatch(&folder, "task", &task, "task-%a.log", &array, options)?;
    // `afterok` would wait for ever after one failure.
    let after = format!("--dependency=afterany:{array_job}");
    let collect = format!("{program} slurm collect {study}");
    let collecting_job = sbatch(&folder, "collect", &collect, "collect.log", &after, options)
        .map_err(|error| {
            Error::Slurm(format!(
                "{error}\njob {array_job} is submitted; repeat this command after it to collect"
            ))
        })?;
    Ok(Submission { array_job, tasks, collecting_job, folder })
}

/// The share of one task in the submission whose folder is `submission`.
pub(crate) fn runs_of_task(submission: &Path, task: usize) -> Result<Vec<TaskRun>, Error> {
    let path = submission.join(TASK_RUNS);
    let list = fs::read_to_string(&path).map_err(Error::io("read", &path))?;
    let parse = |line: &str| {
        let mut words = line.split(' ');
        let (rounds, run) = (words.next()?.parse().ok()?, words.next()?.to_owned());
        Some((run, Total { rounds, effort: words.next().map_or(Ok(0), str::parse).ok()? }))
    };
    let prefix = format!("{task} ");
    let own = list.lines().filter_map(|line| line.strip_prefix(&prefix)).map(parse);
    let edited = || Error::unfit(&path, "it was edited; submit again");
    own.collect::<Option<_>>().ok_or_else(edited)
}

/// Writes a script that runs `command`, submits it, and returns the job's id.
fn sbatch(
    folder: &Path,
    name: &str,
    command: &str,
    log: &str,
    last: &str,
    options: &Options,
) -> Result<String, Error> {
    let script = absolute(&folder.join(format!("{name}.sh")))?;
    files::replace(&script, format!("#!/bin/sh\nexec {command}\n").as_bytes())?;
    // Slurm reads `%` in a log's path as a pattern, even in the folders above it.
    let logs = absolute(folder)?.to_string_lossy().replace('%', "%%");
    let mut sbatch = Command::new("sbatch");
    sbatch.arg(format!("--job-name=rooklab-{name}")).arg(format!("--output={logs}/{log}"));
    // The user's options come after those that they may override, and before those that they may not.
    sbatch
        .args(["--open-mode=append", "--requeue"])
        .args(options.sbatch)
        .args(["--parsable", last])
        .arg(script);
    let answer = output_of(&mut sbatch)?;
    let id = answer
        .lines()
        .filter_map(|line| line.split(';').next())
        .rfind(|id| id.parse::<u64>().is_ok());
    id.map(str::to_owned)
        .ok_or_else(|| Error::Slurm(format!("sbatch submitted no job: {}", answer.trim())))
}

/// The most tasks in one array.
fn array_limit() -> usize {
    let config = output_of(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let number_after = |key: &str| {
        let rest = config.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let size = number_after("MaxArraySize").unwrap_or(USUAL_ARRAY_SIZE);
    size.min(number_after("max_array_tasks").unwrap_or(size)).max(1)
}

fn output_of(command: &mut Command) -> Result<String, Error> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().map_err(|cause| {
        Error::Slurm(format!(
            "cannot start {program} ({cause}); --slurm needs a machine that can submit jobs"
        ))
    })?;
    if !output.status.success() {
        return Err(Error::Slurm(format!(
            "{program} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn absolute(path: &Path) -> Result<PathBuf, Error> {
    std::path::absolute(path).map_err(Error::io("find", path))
}

/// An absolute path, quoted so that the shell takes it as text.
fn shell_word(path: &Path) -> Result<String, Error> {
    let absolute = absolute(path)?;
    let quoted = absolute.to_str().and_then(|text| shlex::try_quote(text).ok());
    let refusal = || {
        Error::Slurm(format!("{} cannot go into a job script; use a plainer path", path.display()))
    };
    quoted.map(Into::into).ok_or_else(refusal)
}
