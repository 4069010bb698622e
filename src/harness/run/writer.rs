//! A run that this process may change: opening it, and committing checkpoints.

use std::collections::HashSet;
use std::fs;
use std::iter::zip;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::checkpoint::Record;
use super::code::Code;
use super::view::Views;
use super::{
    Goal, Job, Launch, Ledger, Lock, Logs, Registry, Resumed, RunSpec, Saved, Stop, Version,
    checkpoint, folder,
};
use crate::harness::console::warn;
use crate::harness::files;
use crate::harness::solver::Program;
use crate::harness::{Blame, Error, Profile};

pub(crate) struct Writer {
    pub job: Box<dyn Job>,
    pub(super) record: Record,
    puzzle: &'static Profile,
    folder: PathBuf,
    lock: Lock,
    solver: Option<Program>,
    ledger: Option<Ledger>,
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
        let run = open(folder, spec, goal, puzzles)?;
        if let Some(caveat) = run.job.describe().caveat {
            warn(format!("{}: {caveat}", folder.display()));
        }
        Ok(run)
    }

    /// Holds its solver to the same code as the other runs of the study in `folder`.
    pub(crate) fn in_study(self, folder: &Path) -> Self {
        Self { ledger: Some(Ledger::of(folder)), ..self }
    }

    fn new(folder: &Path, spec: RunSpec, job: Box<dyn Job>, record: Record, lock: Lock) -> Self {
        let (puzzle, folder, solver) = (spec.config.profile(), folder.to_owned(), spec.solver);
        Self { job, record, puzzle, folder, lock, solver, ledger: None, stale: HashSet::new() }
    }

    fn resume(
        folder: &Path,
        spec: &RunSpec,
        goal: Goal,
        puzzles: &'static dyn Registry,
    ) -> Result<Self, Error> {
        // A folder that is not ours must not even get a lock file.
        if !checkpoint::is_experience(&folder.join(checkpoint::FILE)) {
            Saved::open(folder, puzzles)?;
        }
        let lock = Lock::take(folder)?;
        let saved = Saved::open(folder, puzzles)?;
        let (version, timeouts) = (saved.version(), saved.record().code.timeouts);
        let spec = spec.for_run(timeouts);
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
        if let Some((kept, solver)) = timeouts.zip(launch.solver) {
            differences.extend(kept.differences(solver.timeout));
        }
        if !differences.is_empty() {
            return Err(Error::contradiction(folder, puzzle, &differences));
        }
        spec.check_solver(&description).map_err(|error| error.within(folder))?;
        if version < Version::V4 {
            for (name, text) in views(&*job, &record, puzzle, version) {
                record.views.announce(name, &text);
            }
        }

        let changes = record.changed_code(&description, launch.solver);
        if !changes.is_empty() {
            if job.progress().completed.is_some()
                || !record.logs.iter().all(|log| log.is_blank(puzzle.logs))
            {
                return Err(Error::other_code(folder, &changes));
            }
            // It has no figures yet, as when its solver crashed at once.
            (record.code, record.revisions) =
                (Code::default(), description.revisions.into_iter().collect());
        }
        if let Some(solver) = launch.solver {
            record.code.admit(solver);
        }
        record.target = launch.target(&job.progress());
        Ok(Self::new(folder, spec, job, record, lock))
    }

    fn create(
        folder: &Path,
        spec: &RunSpec,
        goal: Goal,
        puzzles: &'static dyn Registry,
    ) -> Result<Self, Error> {
        folder::check_vacant(folder)?;
        let spec = spec.for_run(None);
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
        if let Some(solver) = launch.solver {
            record.code.admit(solver);
        }
        let lock = folder::create(folder, || {
            let inputs = folder.join(folder::INPUTS);
            fs::create_dir_all(&inputs).map_err(Error::io("create", &inputs))?;
            for input in &description.inputs {
                files::replace(&inputs.join(input.name), (input.text)().as_bytes())?;
            }
            record.logs = Logs::create(folder, puzzle.logs)?;
            // These are left of a run that never got a result.
            for (name, _) in views(&*job, &record, puzzle, Version::LATEST) {
                if let Ok(text) = fs::read(folder.join(name)) {
                    record.views.announce(name, &text);
                }
            }
            commit(folder, &*job, &record)
        })?;
        if goal.more.is_some() {
            let shown = folder.display();
            warn(format!("there was no run at {shown} to continue, so a new one starts there"));
        }
        Ok(Self::new(folder, spec, job, record, lock))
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
        let stepped = self.note_sources().and(stepped);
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

    /// Records the files that the solver has loaded. If one has changed, the step must not count.
    fn note_sources(&mut self) -> Result<(), Error> {
        let Some(solver) = &self.solver else { return Ok(()) };
        for source in solver.take_sources() {
            let is_same = match (self.record.code.files.get(&source.name), &self.ledger) {
                (Some(known), _) => known.digest == source.digest,
                (None, Some(ledger)) => ledger.admits(&source)?,
                (None, None) => true,
            };
            if !is_same {
                let remedy = match self.ledger {
                    Some(_) => "repeat `rooklab run`, which starts new runs for the new code",
                    None => "undo the change and repeat the command, or name a new --run",
                };
                let cause = format!("has been edited meanwhile, in {}\n{remedy}", source.name);
                return Err(solver.failed(&cause, ""));
            }
            self.record.code.files.entry(source.name.clone()).or_insert(source);
        }
        Ok(())
    }

    /// Commits the job with the rows that it has logged so far, and writes its views.
    pub(super) fn save(&mut self, logs: &Logs, closed: bool) -> Result<(), Error> {
        self.record.logs = logs.sync()?;
        self.lock.check()?;
        let mut due = Vec::new();
        for (name, text) in views(&*self.job, &self.record, self.puzzle, Version::LATEST) {
            if Views::shows(&self.folder, name, &text) {
                self.record.views.settle(name, &text);
            } else {
                self.record.views.announce(name, &text);
                due.push((name, text));
            }
        }
        // A run that stays open writes its views again when its command is repeated.
        self.record.closed = closed && due.is_empty();
        commit(&self.folder, &*self.job, &self.record)?;
        let written = due.iter().filter(|(name, text)| self.write_view(name, text)).count();
        if closed && !due.is_empty() && written == due.len() {
            self.record.closed = true;
            self.lock.check()?;
            commit(&self.folder, &*self.job, &self.record)?;
        }
        Ok(())
    }

    /// Windows cannot replace a file that a spreadsheet holds open. That must not end the run.
    fn write_view(&mut self, name: &'static str, text: &[u8]) -> bool {
        let Err(error) = self.record.views.write(&self.folder, name, text) else {
            self.record.views.settle(name, text);
            self.stale.remove(name);
            return true;
        };
        if self.stale.insert(name) {
            warn(format!(
                "{error}\nthe run continues, but that file is out of date\n\
                 close any program that has it open; if the run has ended, repeat the command"
            ));
        }
        false
    }
}

/// The names and contents of a run's files for people.
fn views(
    job: &dyn Job,
    record: &Record,
    puzzle: &Profile,
    version: Version,
) -> Vec<(&'static str, Vec<u8>)> {
    let mut views = job.views();
    views.push((folder::DESCRIPTION, record.description(puzzle, version).into_bytes()));
    views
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
