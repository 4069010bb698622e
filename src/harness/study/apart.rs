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
use crate::harness::settings::naming_code;
use crate::harness::solver::Stop;

const POLL: Duration = Duration::from_millis(20);

/// Has `rooklab worker run` take a `run` of the `study` to its `total`. The files that its `settings`
/// name are found from `inputs`.
pub(super) fn drive_apart(
    [study, inputs]: [&Path; 2],
    (run, total): (&str, Total),
    settings: &toml::Table,
    threads: usize,
    stop: Stop,
) -> Result<Ending, Error> {
    let folder = study.join(run);
    let lost = Error::io("start a process for", &folder);
    let program = own_program().map_err(&lost)?;
    let mut command = Command::new(&program[0]);
    command.args(&program[1..]).args(["worker", "run", "--threads", &threads.to_string()]);
    for (key, value) in naming_code(settings) {
        command.args(["--code", key, &value]).arg(Path::new(".").join(inputs));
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
