//! A study as a Slurm job array for each stage, with a job that collects the results after them.
//!
//! Run folders are made before the submission, and hold their settings and inputs. A task thus only
//! resumes runs, and later edits to the experiment file cannot reach it. A run of a later stage has
//! to wait for its source, so its task makes it, from the experiment as `study.toml` has it.

mod client;

use std::ffi::OsString;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

use self::client::UserOptions;
pub(crate) use self::client::{JobId, check_available};
use crate::harness::Error;
use crate::harness::files::{self, Warn};
use crate::harness::run::Total;
use crate::harness::solver::Program;

/// Names the arrays of a submission.
const JOB: &str = "job.txt";
/// Each of its lines has a task, the rounds, a run and, from version 2 on, the effort.
const TASK_RUNS: &str = "runs.txt";

/// A run for a task to resume: its folder within the study, and its total.
pub(crate) type TaskRun = (String, Total);

/// How to submit.
pub(crate) struct Options<'a> {
    /// The `rooklab` that the nodes are to run.
    pub program: &'a Path,
    /// The folder of the experiment file.
    pub inputs: &'a Path,
    pub most_tasks: Option<NonZeroUsize>,
    pub tasks_at_a_time: Option<NonZeroUsize>,
    pub threads: Option<NonZeroUsize>,
    /// The outside solvers of the runs.
    pub solvers: Vec<&'a Program>,
    /// The user's own options for `sbatch`.
    pub sbatch: &'a [OsString],
}

pub(crate) struct Submission {
    /// The job of each stage, and the number of its tasks.
    pub arrays: Vec<(JobId, usize)>,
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

/// An array of the study's last submission that has not ended.
pub(crate) fn queued_array(study: &Path) -> Result<Option<JobId>, Error> {
    let past = submissions(study).take_while(|folder| folder.exists());
    let recorded = past.filter_map(|folder| fs::read_to_string(folder.join(JOB)).ok()).last();
    for job in JobId::all_in(&recorded.unwrap_or_default()) {
        let unknown = |error| {
            let remedy = format!("if it has ended, remove {}", study.join("slurm").display());
            Error::Slurm(format!("{error}\njob {job} may still be queued; {remedy}"))
        };
        if job.is_queued().map_err(unknown)? {
            return Ok(Some(job));
        }
    }
    Ok(None)
}

/// Submits `stages`, each of at least one run. Beyond the array limit, tasks take several runs.
pub(crate) fn submit(
    study: &Path,
    stages: &[Vec<TaskRun>],
    options: &Options,
    warn: Warn,
) -> Result<Submission, Error> {
    let user = UserOptions::sift(options.sbatch);
    if user.has_array {
        warn("--array is left out, as rooklab numbers the tasks; use --tasks or --jobs before the --".into());
    }
    let most_tasks =
        user.array_limit().min(options.most_tasks.map_or(usize::MAX, NonZeroUsize::get));
    let folder = submissions(study).find(|folder| !folder.exists()).unwrap_or_default();
    let mut submitter = Submitter { study, options, user, arrays: Vec::new() };
    for (runs, stage) in stages.iter().zip(1..) {
        let own = if stage == 1 { folder.clone() } else { folder.join(format!("stage-{stage}")) };
        submitter.array(&own, runs, runs.len().min(most_tasks))?;
        let jobs: String = submitter.arrays.iter().map(|(job, _)| job.parsable()).collect();
        files::replace(&folder.join(JOB), jobs.as_bytes())?;
    }
    let (collecting_job, success) = submitter.collector(&folder)?;
    let success = (submitter.user.has_wait || !success).then_some(success);
    Ok(Submission { arrays: submitter.arrays, collecting_job, success, folder })
}

/// Submits jobs, each to start when the arrays before it have ended.
struct Submitter<'a> {
    study: &'a Path,
    options: &'a Options<'a>,
    user: UserOptions,
    arrays: Vec<(JobId, usize)>,
}

impl Submitter<'_> {
    fn array(&mut self, folder: &Path, runs: &[TaskRun], tasks: usize) -> Result<(), Error> {
        let Options { program, inputs, tasks_at_a_time, threads, .. } = *self.options;
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let list = runs.iter().enumerate().format_with("", |(index, (run, total)), write| {
            write(&format_args!("{} {} {run} {}\n", index % tasks, total.rounds, total.effort))
        });
        files::replace(&folder.join(TASK_RUNS), list.to_string().as_bytes())?;

        let [program, study, folder_word, inputs] =
            [program, self.study, folder, inputs].map(script_word);
        let task =
            format!("{} slurm task {} {} \"$SLURM_ARRAY_TASK_ID\"", program?, study?, folder_word?);
        let inputs =
            if self.arrays.is_empty() { String::new() } else { format!(" --inputs {}", inputs?) };
        let solvers: String =
            self.options.solvers.iter().copied().map(solver_flag).try_collect()?;
        let mut sbatch =
            self.sbatch(folder, "task", &(task + &inputs + &solvers), "task-%a.log", threads)?;
        let throttle = tasks_at_a_time.map(|tasks| format!("%{tasks}")).unwrap_or_default();
        sbatch.env_remove("SBATCH_WAIT").arg(format!("--array=0-{}{throttle}", tasks - 1));
        let advice = format!(
            "if {tasks} jobs are more than the cluster allows you, ask for fewer with --tasks"
        );
        let submitted = client::submit(sbatch.arg(script_path(folder, "task")?));
        let (job, _) =
            submitted.map_err(|error| self.explain(&error, (tasks > 1).then_some(advice)))?;
        self.arrays.push((job, tasks));
        Ok(())
    }

    /// The job, and whether `sbatch` succeeded, which under `--wait` is whether the job did.
    fn collector(&self, folder: &Path) -> Result<(JobId, bool), Error> {
        let [program, study] = [self.options.program, self.study].map(script_word);
        let command = format!("{} slurm collect {}", program?, study?);
        let mut sbatch = self.sbatch(folder, "collect", &command, "collect.log", None)?;
        sbatch.args(self.user.has_wait.then_some("--wait")).arg(script_path(folder, "collect")?);
        client::submit(&mut sbatch).map_err(|error| self.explain(&error, None))
    }

    /// Adds `advice` to a refusal, and what to do about the jobs that came before it.
    fn explain(&self, refusal: &Error, advice: Option<String>) -> Error {
        let earlier = self.arrays.last().map(|(job, _)| {
            format!("job {job} is submitted; once it has ended, repeat this command for the rest")
        });
        Error::Slurm([refusal.to_string()].into_iter().chain(advice).chain(earlier).join("\n"))
    }

    /// Writes a script that runs `command`, and returns an `sbatch` with the options that the user may
    /// override, and then the user's own. In `log`, `%a` stands for the task.
    fn sbatch(
        &self,
        folder: &Path,
        name: &str,
        command: &str,
        log: &str,
        threads: Option<NonZeroUsize>,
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
        sbatch.args(["--open-mode=append", "--requeue"]).args(&self.user.rest).arg("--parsable");
        if let Some((first, _)) = self.arrays.first() {
            // `afterok` would wait for ever after one failure.
            let jobs = self.arrays.iter().map(|(job, _)| job.number).format(":");
            sbatch.arg(format!("--dependency=afterany:{jobs}")).args(first.cluster_option());
        }
        sbatch.env_remove("SBATCH_ARRAY_INX");
        Ok(sbatch)
    }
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
    let edited = || Error::unfit(&path, "it was edited; repeat `rooklab run --slurm`");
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
