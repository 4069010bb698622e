//! A study as a Slurm job array, with a job that collects the results after it.
//!
//! All run folders are made before the submission, and hold their settings and inputs. A task thus
//! only resumes runs, and later edits to the experiment file cannot reach it.

mod client;

use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::client::UserOptions;
pub(crate) use self::client::{JobId, check_available};
use crate::harness::run::Total;
use crate::harness::solver::Program;
use crate::harness::{Error, files};

/// Names the array of a submission.
const JOB: &str = "job.txt";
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
    pub threads: Option<NonZeroUsize>,
    /// The outside solvers of the runs.
    pub solvers: Vec<&'a Program>,
    /// The user's own options for `sbatch`.
    pub sbatch: &'a [OsString],
}

pub(crate) struct Submission {
    pub array_job: JobId,
    pub tasks: usize,
    pub collecting_job: JobId,
    /// Whether the collecting job succeeded, if it was waited for.
    pub success: Option<bool>,
    /// Holds the scripts and their logs.
    pub folder: PathBuf,
}

/// The folders of a study's submissions, past and future.
fn submissions(study: &Path) -> impl Iterator<Item = PathBuf> {
    (1..u32::MAX).map(|number| study.join("slurm").join(number.to_string()))
}

/// The array of the study's last submission, if it has not ended.
pub(crate) fn queued_array(study: &Path) -> Result<Option<JobId>, Error> {
    let past = submissions(study).take_while(|folder| folder.exists());
    let recorded = past.filter_map(|folder| fs::read_to_string(folder.join(JOB)).ok()).last();
    let Some(job) = recorded.as_deref().and_then(JobId::in_answer) else { return Ok(None) };
    let unknown = |error| {
        let remedy = format!("if it has ended, remove {}", study.join("slurm").display());
        Error::Slurm(format!("{error}\njob {job} may still be queued; {remedy}"))
    };
    Ok(job.is_queued().map_err(unknown)?.then_some(job))
}

/// Submits `runs`, of which there is at least one. Beyond the array limit, tasks take several.
pub(crate) fn submit(
    study: &Path,
    runs: &[TaskRun],
    options: &Options,
) -> Result<Submission, Error> {
    let tasks = runs
        .len()
        .min(client::array_limit())
        .min(options.most_tasks.map_or(usize::MAX, NonZeroUsize::get));
    let folder = submissions(study).find(|folder| !folder.exists()).unwrap_or_default();
    fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;

    let mut list = String::new();
    for (index, (run, Total { rounds, effort })) in runs.iter().enumerate() {
        let _ = writeln!(list, "{} {rounds} {run} {effort}", index % tasks);
    }
    files::replace(&folder.join(TASK_RUNS), list.as_bytes())?;
    let [program, study, submission] = [options.program, study, &folder].map(script_word);
    let (program, study, submission) = (program?, study?, submission?);

    let throttle = options.tasks_at_a_time.map_or_else(String::new, |tasks| format!("%{tasks}"));
    let solvers: String =
        options.solvers.iter().copied().map(solver_flag).collect::<Result<_, _>>()?;
    let task =
        format!("{program} slurm task {study} {submission} \"$SLURM_ARRAY_TASK_ID\"{solvers}");
    let array = format!("--array=0-{}{throttle}", tasks - 1);
    let user = UserOptions::sift(options.sbatch);
    let mut tasks_job = sbatch(&folder, "task", &task, "task-%a.log", options.threads, &user)?;
    tasks_job.env_remove("SBATCH_WAIT").arg(array).arg(script_path(&folder, "task")?);
    let (array_job, _) = client::submit(&mut tasks_job).map_err(|error| match tasks {
        1 => error,
        _ => Error::Slurm(format!(
            "{error}\nif {tasks} jobs are more than the cluster allows you, ask for fewer with --tasks"
        )),
    })?;
    files::replace(&folder.join(JOB), array_job.parsable().as_bytes())?;

    let collect = format!("{program} slurm collect {study}");
    let mut collector = sbatch(&folder, "collect", &collect, "collect.log", None, &user)?;
    // `afterok` would wait for ever after one failure.
    collector.arg(format!("--dependency=afterany:{}", array_job.number));
    collector.args(array_job.cluster_option()).args(user.wait.then_some("--wait"));
    collector.arg(script_path(&folder, "collect")?);
    let (collecting_job, success) = client::submit(&mut collector).map_err(|error| {
        Error::Slurm(format!(
            "{error}\njob {array_job} is submitted; repeat this command after it to collect"
        ))
    })?;
    let success = (user.wait || !success).then_some(success);
    Ok(Submission { array_job, tasks, collecting_job, success, folder })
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

fn script_path(folder: &Path, name: &str) -> Result<PathBuf, Error> {
    absolute(&folder.join(format!("{name}.sh")))
}

/// A task runs no stored command, so its script gives each solver again.
fn solver_flag(Program { command, folder, timeout, .. }: &Program) -> Result<String, Error> {
    let command = shlex::try_quote(command).map_err(|error| Error::Slurm(error.to_string()))?;
    Ok(format!(" --solver {command} {} {timeout}", script_word(folder)?))
}

/// Writes a script that runs `command`, and returns an `sbatch` with the options that the user may
/// override, and then the user's own. In `log`, `%a` stands for the task.
fn sbatch(
    folder: &Path,
    name: &str,
    command: &str,
    log: &str,
    threads: Option<NonZeroUsize>,
    user: &UserOptions,
) -> Result<Command, Error> {
    let logs = absolute(folder)?.to_string_lossy().into_owned();
    // Slurm reads a log's whole path as a pattern. `%` can be escaped there, but a backslash turns
    // all patterns off, so then the script opens the log itself.
    let (output, redirection) = if logs.contains('\\') {
        let log = log.replace("%a", "\"$SLURM_ARRAY_TASK_ID\"");
        ("/dev/null".to_owned(), format!(" >> {}/{log} 2>&1", script_word(folder)?))
    } else {
        (format!("{}/{log}", logs.replace('%', "%%")), String::new())
    };
    let script = format!("#!/bin/sh\nexec {command}{redirection}\n");
    files::replace(&script_path(folder, name)?, script.as_bytes())?;
    let mut sbatch = Command::new("sbatch");
    sbatch.args([format!("--job-name=rooklab-{name}"), format!("--output={output}")]);
    sbatch.args(threads.map(|threads| format!("--cpus-per-task={threads}")));
    sbatch.args(["--open-mode=append", "--requeue"]).args(&user.rest).arg("--parsable");
    Ok(sbatch)
}

fn absolute(path: &Path) -> Result<PathBuf, Error> {
    std::path::absolute(path).map_err(Error::io("find", path))
}

/// An absolute path, quoted so that the shell takes it as text.
fn script_word(path: &Path) -> Result<String, Error> {
    let absolute = absolute(path)?;
    let quoted = absolute.to_str().and_then(|text| shlex::try_quote(text).ok());
    let refusal = || {
        Error::Slurm(format!("{} cannot go into a job script; use a plainer path", path.display()))
    };
    quoted.map(Into::into).ok_or_else(refusal)
}
