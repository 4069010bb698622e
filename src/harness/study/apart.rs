//! A study's run in a process of its own. Runs that shared a Python would take turns at its lock, and
//! see each other's variables.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::harness::Error;
use crate::harness::console::{own_program, signals};
use crate::harness::run::{Ending, Total};
use crate::harness::settings::imports;
use crate::harness::solver::Stop;

const POLL: Duration = Duration::from_millis(20);

/// Whether a run with these `settings` needs that.
pub(crate) fn is_needed(settings: &toml::Table) -> bool {
    settings.iter().any(|(key, value)| imports(key, value))
}

/// Has `rooklab worker run` take a `run` of the `study` to its `total`. It is given the settings that
/// name `code`, each with the folder that its files are found from.
pub(crate) fn drive<'a>(
    study: &Path,
    (run, total): (&str, Total),
    code: impl Iterator<Item = (&'a str, String, &'a Path)>,
    threads: usize,
    stop: Stop,
) -> Result<Ending, Error> {
    let folder = study.join(run);
    let lost = Error::io("start a process for", &folder);
    let program = own_program().map_err(&lost)?;
    let mut command = Command::new(&program[0]);
    command.args(&program[1..]).args(["worker", "run", "--threads", &threads.to_string()]);
    for (key, value, folder) in code {
        command.args(["--code", key, &value]).arg(Path::new(".").join(folder));
    }
    command.arg("--").arg(study).args([run, &total.rounds.to_string(), &total.effort.to_string()]);

    let mut worker = command.stdin(Stdio::piped()).spawn().map_err(&lost)?;
    let status = loop {
        if stop() {
            worker.stdin = None;
        }
        match worker.try_wait().map_err(&lost)? {
            Some(status) => break status,
            None => thread::sleep(POLL),
        }
    };
    if status.success() {
        Ok(Ending::Complete)
    } else if stop() {
        Ok(Ending::Interrupted)
    } else {
        Err(Error::unfit(&folder, format!("its process failed ({status}); the cause is above")))
    }
}

/// For that process: it stops when its input ends, which happens however the study's process ends.
pub(crate) fn stop_with_study() {
    thread::spawn(|| {
        let _ = io::stdin().read_to_end(&mut Vec::new());
        signals::interrupt();
    });
}
