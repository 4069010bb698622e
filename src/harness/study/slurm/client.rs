//! Slurm's own commands, and what they answer.

use std::ffi::{OsStr, OsString};
use std::process::{Command, Output, Stdio};
use std::{env, fmt};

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
    /// Those in `text`, one to a line. Some sites print their own news too.
    pub(super) fn all_in(text: &str) -> impl Iterator<Item = Self> {
        text.lines().filter_map(|line| {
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
pub(super) struct UserOptions {
    /// Without `--array`, and without `--quiet` and `--wait`, which hide or delay a job's number.
    pub rest: Vec<OsString>,
    pub has_wait: bool,
    pub has_array: bool,
    clusters: Option<String>,
}

impl UserOptions {
    /// Reads `options` as `getopt_long` does: `-QWa1-3` is `--quiet --wait --array=1-3`, a value
    /// may be the next word, and a long option may be cut short.
    pub(super) fn sift(options: &[OsString]) -> Self {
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
    pub(super) fn array_limit(&self) -> usize {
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
pub(super) fn submit(sbatch: &mut Command) -> Result<(JobId, bool), Error> {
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
