//! A run that this process may change: opening it, and committing checkpoints.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::checkpoint::{self, Record};
use super::folder::{self, Lock};
use super::goal::Plan;
use super::log::Mark;
use super::{Goal, Job, Logs, Request, Saved, settings_table};
use crate::harness::Error;
use crate::harness::files::{self, Warn};

pub(super) struct Writer<J> {
    pub job: J,
    pub record: Record,
    folder: PathBuf,
    _lock: Lock,
}

impl<J: Job> Writer<J> {
    /// Opens the run in `folder` if it agrees with `request`, or makes it if there is none.
    pub(super) fn open(
        folder: &Path,
        request: &Request<J>,
        goal: Goal,
        warn: Warn,
    ) -> Result<Self, Error> {
        let folder =
            if folder.ends_with(checkpoint::FILE) { files::parent(folder) } else { folder };
        let writer = if folder::is_run(folder) {
            Self::resume(folder, request, goal)?
        } else {
            let new = Self::create(folder, request, goal)?;
            if goal.more.is_some() {
                warn(format!(
                    "there was no run at {} to go on with; starting one",
                    folder.display()
                ));
            }
            new
        };
        writer
            .job
            .caveat()
            .iter()
            .for_each(|caveat| warn(format!("{}: {caveat}", folder.display())));
        Ok(writer)
    }

    fn resume(folder: &Path, request: &Request<J>, goal: Goal) -> Result<Self, Error> {
        // A folder that is not ours must not even get a lock file.
        if !checkpoint::is_experience(&folder.join(checkpoint::FILE)) {
            Saved::open(folder)?;
        }
        let lock = Lock::take(folder, folder)?;
        let saved = Saved::open(folder)?;
        let job: J = saved.job()?;
        let mut record = saved.record;

        let is_source =
            |from: &&PathBuf| record.from.iter().any(|kept| may_be_same(kept.as_ref(), from));
        if let Some(from) = request.from.as_ref().filter(|from| !is_source(from)) {
            return Err(Error::OtherSource {
                run: folder.to_owned(),
                from: from.display().to_string(),
            });
        }
        let differences = request.differences(&job, record.seed);
        if !differences.is_empty() {
            return Err(Error::Contradiction { run: folder.to_owned(), differences });
        }
        record.plan = goal.plan(&job, record.plan, !record.closed);
        Ok(Self { job, record, folder: folder.to_owned(), _lock: lock })
    }

    fn create(folder: &Path, request: &Request<J>, goal: Goal) -> Result<Self, Error> {
        folder::check_vacant(folder)?;
        let seed = request.seed.unwrap_or(0);
        let source = request.from.as_deref().map(|from| Saved::open(from)?.job()).transpose()?;
        let job =
            J::create(&request.overrides, seed, &request.inputs, source).map_err(|error| {
                match &request.from {
                    Some(from) if !error.is_usage() => error.within(from),
                    _ => error,
                }
            })?;
        let mut record = Record {
            kind: J::KIND,
            program: env!("CARGO_PKG_VERSION").to_owned(),
            seed,
            from: request.from.as_ref().map(|from| from.display().to_string()),
            plan: goal.plan(&job, Plan::default(), false),
            logs: Vec::new(),
            closed: false,
        };
        let (lock, ()) = folder::create(folder, |draft| {
            let inputs = draft.join(folder::INPUTS);
            fs::create_dir_all(&inputs).map_err(Error::io("create", &inputs))?;
            for (name, text) in job.input_copies() {
                files::replace(&inputs.join(name), text.as_bytes())?;
            }
            files::replace(
                &draft.join(folder::DESCRIPTION),
                description(&job, &record).as_bytes(),
            )?;
            record.logs = Logs::create(draft, J::LOGS)?;
            commit(draft, &job, &record)
        })?;
        Ok(Self { job, record, folder: folder.to_owned(), _lock: lock })
    }

    pub(super) fn open_logs(&self, warn: Warn) -> Result<Logs, Error> {
        Logs::open(&self.folder, J::LOGS, &self.record.logs, self.record.closed, warn)
    }

    /// Commits the job with the rows that it has logged so far.
    pub(super) fn save(&mut self, marks: Vec<Mark>, closed: bool) -> Result<(), Error> {
        (self.record.logs, self.record.closed) = (marks, closed);
        commit(&self.folder, &self.job, &self.record)
    }
}

/// Paths are kept as typed, so one may have been typed in another working directory.
fn may_be_same(kept: &Path, given: &Path) -> bool {
    let names = |path: &Path| -> PathBuf {
        path.components()
            .filter(|part| matches!(part, Component::Normal(name) if *name != checkpoint::FILE))
            .collect()
    };
    files::same_file(kept, given)
        || names(kept).ends_with(names(given))
        || names(given).ends_with(names(kept))
}

/// The checkpoint goes last, so that the views of a finished run are never out of date.
fn commit(folder: &Path, job: &impl Job, record: &Record) -> Result<(), Error> {
    for (name, bytes) in job.views() {
        files::replace(&folder.join(name), &bytes)?;
    }
    files::replace(&folder.join(checkpoint::FILE), &checkpoint::encode(record, &job.store()))?;
    files::sync_folder(folder);
    Ok(())
}

fn description(job: &impl Job, record: &Record) -> String {
    let mut table = toml::Table::new();
    table.insert("program".into(), format!("rooklab {}", record.program).into());
    table.insert("format".into(), checkpoint::VERSION.into());
    table.insert("problem".into(), record.kind.to_string().into());
    table.insert("seed".into(), (record.seed as i64).into());
    table.extend(record.from.clone().map(|from| ("from".to_owned(), from.into())));
    table.insert("settings".into(), settings_table(&job.settings()).into());
    format!("# For people to read. Resuming uses {} alone.\n{table}", checkpoint::FILE)
}
