//! A run that this process may change: opening it, and committing checkpoints.

use std::fs;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::goal::Target;
use super::record::Record;
use super::{Goal, Job, Lock, Logs, Request, Resumed, Saved, Stop, checkpoint, folder};
use crate::harness::files::{self, Warn};
use crate::harness::{Blame, Error, Profile, Puzzles};

pub(super) struct Writer {
    pub job: Box<dyn Job>,
    pub record: Record,
    puzzle: &'static Profile,
    folder: PathBuf,
    lock: Lock,
}

impl Writer {
    /// Opens the run in `folder` if it agrees with `request`, or makes it if there is none.
    pub(super) fn open(
        folder: &Path,
        request: &Request,
        goal: Goal,
        puzzles: Puzzles,
        warn: Warn,
    ) -> Result<Self, Error> {
        let folder =
            if folder.ends_with(checkpoint::FILE) { files::parent(folder) } else { folder };
        let shown = folder.display();
        let writer = if folder::is_run(folder) {
            Self::resume(folder, request, goal, puzzles)?
        } else {
            let new = Self::create(folder, request, goal, puzzles)?;
            if goal.more.is_some() {
                warn(format!("there was no run at {shown} to go on with; starting one"));
            }
            new
        };
        if let Some(caveat) = writer.job.caveat() {
            warn(format!("{shown}: {caveat}"));
        }
        Ok(writer)
    }

    fn resume(
        folder: &Path,
        request: &Request,
        goal: Goal,
        puzzles: Puzzles,
    ) -> Result<Self, Error> {
        // A folder that is not ours must not even get a lock file.
        if !checkpoint::is_experience(&folder.join(checkpoint::FILE)) {
            Saved::open(folder, puzzles)?;
        }
        let lock = Lock::take(folder)?;
        let saved = Saved::open(folder, puzzles)?;
        let Resumed { mut job, differing_inputs: mut differences } =
            request.recipe.resume(&saved)?;
        let mut record = saved.into_record(&*job);
        let is_source =
            |from: &&PathBuf| record.from.iter().any(|kept| may_be_same(kept.as_ref(), from));
        if let Some(from) = request.from.as_ref().filter(|from| !is_source(from)) {
            let (run, from) = (folder.to_owned(), from.display().to_string());
            return Err(Error::OtherSource { run, from });
        }
        differences.extend(request.differences(&*job, record.seed));
        if !differences.is_empty() {
            return Err(Error::Contradiction { run: folder.to_owned(), differences });
        }
        let puzzle = request.recipe.profile();
        record.target = goal.target(&*job, record.target, puzzle.default_rounds);
        request.hand_over(&mut *job, record.target.total).map_err(|error| error.within(folder))?;
        Ok(Self { job, record, puzzle, folder: folder.to_owned(), lock })
    }

    fn create(
        folder: &Path,
        request: &Request,
        goal: Goal,
        puzzles: Puzzles,
    ) -> Result<Self, Error> {
        folder::check_vacant(folder)?;
        let (puzzle, seed) = (request.recipe.profile(), request.seed.unwrap_or(0));
        let source = request.from.as_deref().map(|from| Saved::open(from, puzzles)).transpose()?;
        let mut job = request.recipe.create(seed, source.as_ref()).map_err(|error| {
            match (&request.from, &error) {
                (Some(from), Error::Refused { blame: Blame::Inputs, .. }) => error.within(from),
                _ => error,
            }
        })?;
        let target = goal.target(&*job, Target::default(), puzzle.default_rounds);
        request.hand_over(&mut *job, target.total)?;
        let mut record = Record {
            tag: puzzle.tag,
            program: env!("CARGO_PKG_VERSION").to_owned(),
            seed,
            from: request.from.as_ref().map(|from| from.display().to_string()),
            target,
            logs: Vec::new(),
            closed: false,
            settings: job.settings(),
            revisions: job.revisions().into_iter().collect(),
        };
        let lock = folder::create(folder, || {
            let inputs = folder.join(folder::INPUTS);
            fs::create_dir_all(&inputs).map_err(Error::io("create", &inputs))?;
            for (name, text) in job.input_copies() {
                files::replace(&inputs.join(name), text.as_bytes())?;
            }
            record.logs = Logs::create(folder, puzzle.logs)?;
            commit(folder, &*job, &record)
        })?;
        Ok(Self { job, record, puzzle, folder: folder.to_owned(), lock })
    }

    /// Readies the run for work under this program's algorithms, and opens its logs.
    pub(super) fn begin(&mut self, warn: Warn) -> Result<Logs, Error> {
        let changed = self.record.admit(&*self.job);
        if !changed.is_empty() {
            let changed = changed.iter().map(|new| format!("{} {}", new.algorithm, new.number));
            warn(format!(
                "{} goes on under other revisions than it began with: {}",
                self.folder.display(),
                changed.format(", ")
            ));
        }
        let description = self.record.description(self.puzzle);
        files::replace(&self.folder.join(folder::DESCRIPTION), description.as_bytes())?;
        Logs::open(&self.folder, self.puzzle.logs, &self.record.logs, self.record.closed, warn)
    }

    /// Does one step, and writes its rows.
    pub(super) fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let stepped = self.job.step(logs, stop);
        self.lock.check()?;
        // A mistyped solver must not leave a run that the corrected command would contradict.
        if matches!(stepped, Err(Error::Solver(_)))
            && logs.are_empty()
            && self.job.completed().is_none()
        {
            folder::abandon(&self.folder)?;
        }
        stepped?;
        let is_cleared = logs.are_cleared();
        logs.flush()?;
        // The last checkpoint vouches for rows that are gone.
        if is_cleared { self.save(logs, false) } else { Ok(()) }
    }

    /// Commits the job with the rows that it has logged so far.
    pub(super) fn save(&mut self, logs: &Logs, closed: bool) -> Result<(), Error> {
        (self.record.logs, self.record.closed) = (logs.sync()?, closed);
        self.lock.check()?;
        commit(&self.folder, &*self.job, &self.record)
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
fn commit(folder: &Path, job: &dyn Job, record: &Record) -> Result<(), Error> {
    for (name, bytes) in job.views() {
        files::replace(&folder.join(name), &bytes)?;
    }
    files::replace(&folder.join(checkpoint::FILE), &checkpoint::write(record, job))?;
    files::sync_folder(folder);
    Ok(())
}
