//! A run that this process may change: opening it, and committing checkpoints.

use std::collections::HashSet;
use std::fs;
use std::iter::zip;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::checkpoint::Record;
use super::{
    Goal, Job, Launch, Lock, Logs, Registry, Resumed, RunSpec, Saved, Stop, checkpoint, folder,
};
use crate::harness::console::warn;
use crate::harness::files;
use crate::harness::{Blame, Error, Profile};

pub(crate) struct Writer {
    pub job: Box<dyn Job>,
    pub(super) record: Record,
    puzzle: &'static Profile,
    folder: PathBuf,
    lock: Lock,
    /// The files for people that could not be replaced at the last try.
    stale: HashSet<&'static str>,
}

impl Writer {
    /// Opens the run in `folder` if it agrees with `spec`, or makes it if there is none.
    pub(crate) fn open(
        folder: &Path,
        spec: &RunSpec,
        goal: Goal,
        puzzles: &'static dyn Registry,
    ) -> Result<Self, Error> {
        let folder =
            if folder.ends_with(checkpoint::FILE) { files::parent(folder) } else { folder };
        let open = if folder::is_run(folder) { Self::resume } else { Self::create };
        let (job, record, lock) = open(folder, spec, goal, puzzles)?;
        if let Some(caveat) = job.describe().caveat {
            warn(format!("{}: {caveat}", folder.display()));
        }
        let (puzzle, folder) = (spec.config.profile(), folder.to_owned());
        Ok(Self { job, record, puzzle, folder, lock, stale: HashSet::new() })
    }

    fn resume(
        folder: &Path,
        spec: &RunSpec,
        goal: Goal,
        puzzles: &'static dyn Registry,
    ) -> Result<(Box<dyn Job>, Record, Lock), Error> {
        // A folder that is not ours must not even get a lock file.
        if !checkpoint::is_experience(&folder.join(checkpoint::FILE)) {
            Saved::open(folder, puzzles)?;
        }
        let lock = Lock::take(folder)?;
        let saved = Saved::open(folder, puzzles)?;
        let launch = Launch {
            solver: spec.solver.as_ref().filter(|program| saved.has_solver(program)),
            last: saved.record().target,
            ..spec.launch(goal)
        };
        let Resumed { job, differing_inputs: mut differences } =
            spec.config.resume(&saved, launch)?;
        let (puzzle, description) = (spec.config.profile(), job.describe());
        let mut record = saved.into_record(&description);
        let are_its_sources = spec.from.len() == record.sources.len()
            && zip(&record.sources, &spec.from).all(|(kept, it)| may_be_same(kept.as_ref(), it));
        if !spec.from.is_empty() && !are_its_sources {
            let asked = spec.from.iter().map(|from| from.display()).join(" and ");
            differences.push(match &record.sources[..] {
                [] => "no --from".to_owned(),
                kept => format!("--from {}, not {asked}", kept.join(" and ")),
            });
        }
        differences.extend(spec.differences(&description, record.seed));
        if !differences.is_empty() {
            return Err(Error::contradiction(folder, puzzle, &differences));
        }
        spec.check_solver(&description).map_err(|error| error.within(folder))?;
        record.target = launch.target(&job.progress());
        Ok((job, record, lock))
    }

    fn create(
        folder: &Path,
        spec: &RunSpec,
        goal: Goal,
        puzzles: &'static dyn Registry,
    ) -> Result<(Box<dyn Job>, Record, Lock), Error> {
        folder::check_vacant(folder)?;
        let (puzzle, seed) = (spec.config.profile(), spec.seed.unwrap_or(0));
        let sources: Vec<_> = spec.from.iter().map(|it| Saved::open(it, puzzles)).try_collect()?;
        let launch = spec.launch(goal);
        let job = spec.config.create(seed, &sources, launch).map_err(|error| {
            match (&spec.from[..], &error) {
                ([from], Error::Refused { blame: Blame::Inputs, .. }) => error.within(from),
                _ => error,
            }
        })?;
        let description = job.describe();
        spec.check_solver(&description)?;
        let mut record = Record {
            seed,
            sources: spec.from.iter().map(|from| from.display().to_string()).collect(),
            ancestry: Saved::ancestry_of(&sources)?,
            target: launch.target(&job.progress()),
            ..Record::new(puzzle, &description)
        };
        let lock = folder::create(folder, || {
            let inputs = folder.join(folder::INPUTS);
            fs::create_dir_all(&inputs).map_err(Error::io("create", &inputs))?;
            for input in &description.inputs {
                files::replace(&inputs.join(input.name), (input.text)().as_bytes())?;
            }
            record.logs = Logs::create(folder, puzzle.logs)?;
            commit(folder, &*job, &record)
        })?;
        if goal.more.is_some() {
            let shown = folder.display();
            warn(format!("there was no run at {shown} to continue, so a new one starts there"));
        }
        Ok((job, record, lock))
    }

    /// Readies the run for work under this program's algorithms, and opens its logs.
    pub(super) fn begin(&mut self) -> Result<Logs, Error> {
        let changed = self.record.admit(&self.job.describe().revisions);
        if !changed.is_empty() {
            let changed = changed.iter().map(|new| format!("{} {}", new.algorithm, new.number));
            warn(format!(
                "{} continues with other revisions of its algorithms than it began with: {}\n\
                 for results from one revision alone, start a new run with another --run",
                self.folder.display(),
                changed.format(", ")
            ));
        }
        folder::note_error(&self.folder, None);
        Logs::open(&self.folder, self.puzzle.logs, &self.record.logs, self.record.closed)
    }

    /// Does one step, and writes its rows.
    pub(super) fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let stepped = self.job.step(logs, stop);
        self.lock.check()?;
        if let Err(error @ Error::Solver(_)) = &stepped {
            folder::note_error(&self.folder, Some(error));
            // A mistyped solver must not leave a run that the corrected command would contradict.
            if logs.are_empty() && self.job.progress().completed.is_none() {
                folder::abandon(&self.folder)?;
            }
        }
        stepped?;
        let is_cleared = logs.are_cleared();
        logs.flush()?;
        // The last checkpoint vouches for rows that are gone.
        if is_cleared { self.save(logs, false) } else { Ok(()) }
    }

    /// Commits the job with the rows that it has logged so far.
    pub(super) fn save(&mut self, logs: &Logs, closed: bool) -> Result<(), Error> {
        self.record.logs = logs.sync()?;
        self.lock.check()?;
        self.write_views();
        // A run that stays open writes its views again when its command is repeated.
        self.record.closed = closed && self.stale.is_empty();
        commit(&self.folder, &*self.job, &self.record)
    }

    /// Windows cannot replace a file that a spreadsheet holds open. That must cost no checkpoint.
    fn write_views(&mut self) {
        let description = (folder::DESCRIPTION, self.record.description(self.puzzle).into_bytes());
        for (name, bytes) in self.job.views().into_iter().chain([description]) {
            match files::replace(&self.folder.join(name), &bytes) {
                Ok(()) => _ = self.stale.remove(name),
                Err(error) if self.stale.insert(name) => warn(format!(
                    "{error}\nthe run continues, but that file is out of date\n\
                     close any program that has it open; if the run has ended, repeat the command"
                )),
                Err(_) => {}
            }
        }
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

fn commit(folder: &Path, job: &dyn Job, record: &Record) -> Result<(), Error> {
    files::replace(&folder.join(checkpoint::FILE), &checkpoint::write(record, job))?;
    files::sync_folder(folder);
    Ok(())
}
