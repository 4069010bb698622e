//! A study as a Slurm job array for each stage, with a job that collects the results after them.
//!
//! Run folders are made before the submission, and hold their settings and inputs. A task thus only
//! resumes runs, and later edits to the experiment file cannot reach it. A run of a later stage has
//! to wait for its source, so its task makes it, from the experiment as `study.toml` has it.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fmt, fs};

use anyhow::ensure;
use itertools::Itertools;

use super::Plan;
use crate::harness::console::{self, signals, warn};
use crate::harness::numbers::counted;
use crate::harness::puzzle::Puzzle;
use crate::harness::run::Total;
use crate::harness::{Error, files};
use crate::input::printable;

/// Names the arrays of a submission.
const JOB: &str = "job.txt";
/// Each of its lines has a task, the rounds, a run and the effort.
const TASK_RUNS: &str = "runs.txt";

/// A run for a task to resume: its folder within the study, and its total.
pub(crate) type TaskRun = (String, Total);

/// What the user's flags allow an array.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub tasks: Option<NonZeroUsize>,
    /// The tasks at a time.
    pub jobs: Option<NonZeroUsize>,
    pub threads: Option<NonZeroUsize>,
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

/// Submits the unfinished runs of `plan` with the user's `sbatch` options, and says if there were any.
pub(crate) fn submit<P: Puzzle>(
    plan: &Plan<P>,
    limits: Limits,
    sbatch: &[OsString],
) -> anyhow::Result<bool> {
    let stages = unfinished_stages(plan)?;
    if stages.is_empty() {
        return Ok(false);
    }
    let user = UserOptions::sift(sbatch);
    if user.has_array {
        let remedy = "to limit them, give --tasks or --jobs before the --";
        warn(format!("--array is left out, as rooklab numbers the tasks itself; {remedy}"));
    }
    let most_tasks = user.array_limit().min(limits.tasks.map_or(usize::MAX, NonZeroUsize::get));
    let folder = submissions(&plan.folder).find(|folder| !folder.exists()).unwrap_or_default();
    let program = console::own_program()?
        .iter()
        .map(|word| quoted(word))
        .try_collect::<_, Vec<_>, _>()?
        .join(" ");
    let study = script_word(&plan.folder)?;
    let code = code_flags(plan)?;
    let inputs = &plan.inputs;
    let mut submitter = Submitter { program, study, code, inputs, user, arrays: Vec::new() };
    let mut submitted = Vec::new();
    for (runs, stage) in stages.iter().zip(1..) {
        let own = if stage == 1 { folder.clone() } else { folder.join(format!("stage-{stage}")) };
        let tasks = runs.len().min(most_tasks);
        let job = submitter.array(&own, runs, tasks, limits)?;
        submitted.push(format!(
            "{} as job {job}, an array of {}",
            counted(runs.len() as u64, "runs"),
            counted(tasks as u64, "tasks")
        ));
        submitter.arrays.push(job);
        let jobs: String = submitter.arrays.iter().map(JobId::parsable).collect();
        files::replace(&folder.join(JOB), jobs.as_bytes())?;
    }

    let (job, success) = submitter.collector(&folder)?;
    let writes = if submitter.user.has_wait && success { "wrote" } else { "writes" };
    let (study, logs) = (plan.folder.display(), folder.display());
    let results =
        format!("Job {job} then {writes} the results in {study}. The logs are in {logs}.");
    let arrays = submitted.join(",\nand after those ");
    console::print(format!("Submitted {arrays}.\n{}\n", printable(&results)))?;
    ensure!(success, "job {job} failed; {} says why", folder.join("collect.log").display());
    Ok(true)
}

/// Makes the folders of the runs that can start now, and sorts all unfinished runs by the number of
/// stages that they have to wait for.
fn unfinished_stages<P: Puzzle>(plan: &Plan<P>) -> anyhow::Result<Vec<Vec<TaskRun>>> {
    let mut stages = Vec::<Vec<_>>::new();
    let mut stage_of = HashMap::new();
    for (index, run) in plan.runs.iter().enumerate() {
        ensure!(!signals::received(), "stopped before submitting; repeat the command to submit");
        let awaited = run.source.and_then(|source| stage_of.get(&source));
        let stage = match awaited.filter(|_| !plan.has_started(run)) {
            Some(earlier) => earlier + 1,
            None if run.finished().is_some() => continue,
            None => match plan.prepare(run) {
                Ok(()) => 0,
                Err(error) => {
                    warn(format!("{}, seed {} is left out: {error}", run.label, run.seed));
                    continue;
                }
            },
        };
        stage_of.insert(index, stage);
        stages.resize_with(stages.len().max(stage + 1), Vec::new);
        stages[stage].push((run.folder.clone(), run.total));
    }
    Ok(stages)
}

/// Submits jobs, each to start when the arrays before it have ended.
struct Submitter<'a> {
    /// This program and the study's folder, as words of a script.
    program: String,
    study: String,
    /// See [`code_flags`].
    code: String,
    /// The folder of the experiment file.
    inputs: &'a Path,
    user: UserOptions,
    arrays: Vec<JobId>,
}

impl Submitter<'_> {
    /// Shares `runs` among so many `tasks`.
    fn array(
        &self,
        folder: &Path,
        runs: &[TaskRun],
        tasks: usize,
        limits: Limits,
    ) -> Result<JobId, Error> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let list = runs.iter().enumerate().format_with("", |(index, (run, total)), write| {
            write(&format_args!("{} {} {run} {}\n", index % tasks, total.rounds, total.effort))
        });
        files::replace(&folder.join(TASK_RUNS), list.to_string().as_bytes())?;

        let mut arguments = format!(r#" {} "$SLURM_ARRAY_TASK_ID""#, script_word(folder)?);
        if !self.arrays.is_empty() {
            arguments.extend([" --inputs ", &script_word(self.inputs)?]);
        }
        arguments += &self.code;
        let mut sbatch = self.sbatch(folder, "task", &arguments, "task-%a.log", limits.threads)?;
        let throttle = limits.jobs.map(|jobs| format!("%{jobs}")).unwrap_or_default();
        sbatch.env_remove("SBATCH_WAIT").arg(format!("--array=0-{}{throttle}", tasks - 1));
        let advice = format!("if the cluster does not allow you {tasks} jobs, lower --tasks");
        let submitted = run_sbatch(sbatch.arg(script_path(folder, "task")?));
        Ok(submitted.map_err(|error| self.explain(&error, (tasks > 1).then_some(advice)))?.0)
    }

    /// The job, and whether `sbatch` succeeded, which under `--wait` is whether the job did.
    fn collector(&self, folder: &Path) -> Result<(JobId, bool), Error> {
        let mut sbatch = self.sbatch(folder, "collect", "", "collect.log", None)?;
        sbatch.args(self.user.has_wait.then_some("--wait")).arg(script_path(folder, "collect")?);
        run_sbatch(&mut sbatch).map_err(|error| self.explain(&error, None))
    }

    /// Adds `advice` to a refusal, and what to do about the jobs that came before it.
    fn explain(&self, refusal: &Error, advice: Option<String>) -> Error {
        let earlier = self.arrays.last().map(|job| {
            format!("job {job} is submitted; once it has ended, repeat this command for the rest")
        });
        Error::Slurm([refusal.to_string()].into_iter().chain(advice).chain(earlier).join("\n"))
    }

    /// Writes a script that runs `rooklab worker NAME`, and returns an `sbatch` with the options that
    /// the user may override, and then the user's own. In `log`, `%a` stands for the task.
    fn sbatch(
        &self,
        folder: &Path,
        name: &str,
        arguments: &str,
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
        let Self { program, study, .. } = self;
        let script =
            format!("#!/bin/sh\nexec {program} worker {name} {study}{arguments}{redirection}\n");
        files::replace(&script_path(folder, name)?, script.as_bytes())?;
        let mut sbatch = Command::new("sbatch");
        sbatch.args([format!("--job-name=rooklab-{name}"), format!("--output={output}")]);
        sbatch.args(threads.map(|threads| format!("--cpus-per-task={threads}")));
        sbatch.args(["--open-mode=append", "--requeue"]).args(&self.user.rest).arg("--parsable");
        if let Some(first) = self.arrays.first() {
            // `afterok` would wait for ever after one failure.
            let jobs = self.arrays.iter().map(|job| job.number).format(":");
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

/// A task runs no code for being named in a run, so its script gives those settings again.
fn code_flags<P: Puzzle>(plan: &Plan<P>) -> Result<String, Error> {
    let mut flags = String::new();
    for (key, value) in plan.code() {
        let folder = script_word(&Path::new(".").join(&plan.inputs))?;
        flags.extend([" --code ", key, " ", &quoted(value.as_ref())?, " ", &folder]);
    }
    Ok(flags)
}

fn absolute(path: &Path) -> Result<PathBuf, Error> {
    std::path::absolute(path).map_err(Error::io("find", path))
}

fn script_word(path: &Path) -> Result<String, Error> {
    quoted(absolute(path)?.as_os_str())
}

/// A word that the shell takes as text.
fn quoted(word: &OsStr) -> Result<String, Error> {
    let quoted = word.to_str().and_then(|text| shlex::try_quote(text).ok());
    let refusal = || {
        Error::Slurm(format!("{} cannot go into a job script; use a plainer name", word.display()))
    };
    quoted.map(Into::into).ok_or_else(refusal)
}

/// Slurm's own default, for clusters that do not tell theirs.
const USUAL_ARRAY_SIZE: usize = 1001;

/// A job as `sbatch --parsable` names it: `ID`, or `ID;CLUSTER`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct JobId {
    number: u64,
    cluster: Option<String>,
}

impl JobId {
    /// Those in `text`, one to a line. Some sites print their own news too.
    fn all_in(text: &str) -> impl Iterator<Item = Self> {
        text.lines().filter_map(|line| {
            let mut parts = line.trim().split(';');
            let number = parts.next()?.parse().ok()?;
            Some(Self { number, cluster: parts.next().map(str::to_owned) })
        })
    }

    fn parsable(&self) -> String {
        let cluster = self.cluster.as_ref().map(|name| format!(";{name}"));
        format!("{}{}\n", self.number, cluster.unwrap_or_default())
    }

    /// The option that sends a command to its cluster.
    fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|name| format!("--clusters={name}"))
    }

    /// Whether any of its tasks is waiting or running.
    fn is_queued(&self) -> Result<bool, Error> {
        let number = self.number.to_string();
        let mut squeue = Command::new("squeue");
        // These are a user's own filters and formats, any of which could hide the job.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") || name == "SLURM_CLUSTERS" {
                squeue.env_remove(name);
            }
        }
        // Asked for a single job that Slurm has forgotten, `squeue` fails; asked for two, it does not.
        squeue.args(["--all", "--noheader", "--format=%F", &format!("--jobs={number},{number}")]);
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

/// The most tasks in one array, on the cluster of this name or else on this one.
fn array_limit(cluster: Option<&str>) -> usize {
    let mut scontrol = Command::new("scontrol");
    scontrol.env_remove("SLURM_CLUSTERS").args(cluster.map(|name| format!("--clusters={name}")));
    let config = answer_of(scontrol.args(["show", "config"])).unwrap_or_default();
    let number_after = |key: &str| {
        let rest = config.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let size = number_after("MaxArraySize").unwrap_or(USUAL_ARRAY_SIZE);
    size.min(number_after("max_array_tasks").unwrap_or(size)).max(1)
}

/// A user's options for `sbatch`, apart from those that rooklab has to carry out itself.
#[derive(Default)]
struct UserOptions {
    /// Without `--array`, and without `--quiet` and `--wait`, which hide or delay a job's number.
    rest: Vec<OsString>,
    has_wait: bool,
    has_array: bool,
    clusters: Option<String>,
}

impl UserOptions {
    /// Reads `options` as `getopt_long` does: `-QWa1-3` is `--quiet --wait --array=1-3`, a value
    /// may be the next word, and a long option may be cut short.
    fn sift(options: &[OsString]) -> Self {
        let variable = |name| env::var(name).ok().filter(|value: &String| !value.is_empty());
        let clusters = variable("SBATCH_CLUSTERS").or_else(|| variable("SLURM_CLUSTERS"));
        let mut sifted = Self { clusters, ..Self::default() };
        let mut words = options.iter().flat_map(|word| unbundled(word));
        while let Some(word) = words.next() {
            let text = word.to_str().unwrap_or_default();
            let (name, own_value) = match text.split_once('=') {
                _ if !text.starts_with("--") => text.split_at_checked(2).unwrap_or_default(),
                parts => parts.unwrap_or((text, "")),
            };
            let mut value = || match own_value {
                "" => words.next().unwrap_or_default().to_string_lossy().into_owned(),
                _ => own_value.to_owned(),
            };
            match name {
                "-Q" | "--qu" | "--qui" | "--quie" | "--quiet" => {}
                "-W" | "--wait" => sifted.has_wait = true,
                "-a" | "--ar" | "--arr" | "--arra" | "--array" => {
                    value();
                    sifted.has_array = true;
                }
                "-M" | "--cluster" | "--clusters" => {
                    let clusters = sifted.clusters.insert(value());
                    sifted.rest.push(format!("--clusters={clusters}").into());
                }
                _ => sifted.rest.push(word),
            }
        }
        sifted
    }

    /// The most tasks in an array that fits any cluster which `sbatch` may choose.
    fn array_limit(&self) -> usize {
        let named = self.clusters.iter().flat_map(|names| names.split(','));
        named.map(|name| array_limit(Some(name))).min().unwrap_or_else(|| array_limit(None))
    }
}

/// The options in a word such as `-HQa1-3`, one by one.
fn unbundled(word: &OsStr) -> Vec<OsString> {
    const SWITCHES: [char; 6] = ['H', 'O', 'Q', 'W', 's', 'v'];
    match word.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(letters) if letters.len() > 1 && letters.starts_with(SWITCHES) => {
            let (first, rest) = letters.split_at(1);
            [vec![format!("-{first}").into()], unbundled(format!("-{rest}").as_ref())].concat()
        }
        _ => vec![word.to_owned()],
    }
}

/// Runs `sbatch --parsable`. A job that it has waited for counts as submitted, however it ended.
fn run_sbatch(sbatch: &mut Command) -> Result<(JobId, bool), Error> {
    let output = output_of(sbatch)?;
    let answer = String::from_utf8_lossy(&output.stdout);
    match JobId::all_in(&answer).last() {
        Some(job) => Ok((job, output.status.success())),
        None if !output.status.success() => Err(failure(sbatch, &output)),
        None => Err(Error::Slurm(format!("sbatch submitted no job, and said: {}", answer.trim()))),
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
            "cannot start {} ({cause}); run this on a machine that can submit jobs, or leave out --slurm",
            command.get_program().display()
        ))
    })
}

fn failure(command: &Command, output: &Output) -> Error {
    let cause = String::from_utf8_lossy(&output.stderr);
    Error::Slurm(format!("{} failed: {}", command.get_program().display(), cause.trim()))
}
