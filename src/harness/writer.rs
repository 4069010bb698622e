//! A run that this process may change: making or resuming it, and committing checkpoints.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::console::{self, warn};
use super::files::{self, Warn};
use super::puzzle::{Algorithms, Puzzle, Start};
use super::run::checkpoint::NewBest;
use super::run::{
    Ancestry, Best, Goal, Job, Lock, LogPrefix, Logs, Parent, Profile, Record, Request, Revision,
    Run, Spec, Target, Total, Views, checkpoint, folder, make_room,
};
use super::settings::{self, Declared, PARAM_PREFIX, Unused, flag_value, flag_words};
use super::solver::{Ledger, Stop};
use super::{Blame, Error};

/// A new run before it has a folder.
pub(crate) struct NewRun<J> {
    pub job: J,
    pub record: Record,
    pub unused: Vec<Unused>,
    inputs: Vec<(&'static str, String)>,
}

impl<J: Job> NewRun<J> {
    pub(crate) fn start<P: Puzzle<Job = J>>(
        puzzle: &P,
        request: &Request<P::Inputs>,
        sources: &[Run],
        goal: Goal,
        warn: Warn,
    ) -> Result<Self, Error> {
        sources.iter().try_for_each(|source| source.check_puzzle(P::PROFILE))?;
        let Start { mut job, settings, inputs } = puzzle.start(request, sources, warn)?;
        let Algorithms { revisions, unused } = puzzle.algorithms(&settings)?;
        let mut spec = Spec {
            puzzle: P::PROFILE.name.to_owned(),
            settings: in_effect(&settings, &unused),
            seed: request.seed.unwrap_or(0),
            from: sources.iter().map(|source| parent(&source.record, P::PROFILE)).collect(),
            ..Spec::default()
        };
        spec.inputs
            .extend(inputs.iter().map(|(name, text)| (name.to_string(), xxh3_64(text.as_bytes()))));
        spec.admit(&with_solver(revisions, &job), job.solver());

        let program = env!("CARGO_PKG_VERSION").to_owned();
        let mut record = Record { program, spec, ..Record::default() };
        for source in sources {
            record.sources.push(source.path().display().to_string());
            record.ancestry.add(&source.record);
        }
        aim(&mut job, &mut record, goal, P::PROFILE);
        update(&mut record, &job);
        Ok(Self { job, record, unused, inputs })
    }
}

/// How a run that starts from `source` names it in its spec.
pub(crate) fn parent(source: &Record, puzzle: &Profile) -> Parent {
    let (rounds, effort) = (source.progress.completed.unwrap_or(0), source.progress.cost);
    let reached = match puzzle.effort {
        Some(_) => Total::effort(effort),
        None if source.progress.fraction > 0.0 => Total { rounds, effort },
        None => Total::rounds(rounds),
    };
    Parent { id: source.id, reached: Some(reached) }
}

pub(crate) struct Writer<J> {
    pub job: J,
    pub record: Record,
    puzzle: &'static Profile,
    folder: PathBuf,
    lock: Lock,
    /// The algorithms that this program would put to work on it.
    revisions: Vec<Revision>,
    ledger: Option<Ledger>,
    /// The logs as they stood at the end of the best round.
    logs_at_best: Vec<LogPrefix>,
    /// The files for people that could not be replaced at the last try.
    stale: HashSet<&'static str>,
}

impl<J: Job> Writer<J> {
    /// Opens the run in `folder` if it agrees with `request`, or makes it if there is none.
    pub(crate) fn open<P: Puzzle<Job = J>>(
        puzzle: &P,
        folder: &Path,
        request: &Request<P::Inputs>,
        goal: Goal,
    ) -> Result<Self, Error> {
        if folder.ends_with(checkpoint::BEST) {
            let cause =
                "a run goes on from its latest state; to go on from this one, give it to --from";
            return Err(Error::unfit(folder, cause));
        }
        let folder =
            if folder.ends_with(checkpoint::FILE) { files::parent(folder) } else { folder };
        let open = if folder::is_run(folder) { resume } else { create };
        // They are of no use if the run is refused.
        let mut warnings = Vec::new();
        let (job, record, lock) = open(puzzle, folder, request, goal, &mut |warning| {
            warnings.push(format!("{}: {warning}", folder.display()));
        })?;

        let settings = P::Settings::layered(&[&record.spec.settings]).map_err(Error::usage)?;
        let Algorithms { revisions, unused } = puzzle.algorithms(&settings)?;
        // A study has said so once for all its runs.
        if request.study.is_none() {
            warnings.extend(settings::warnings(&unused, &request.given));
        }
        let mut writer = Self {
            revisions: with_solver(revisions, &job),
            job,
            record,
            puzzle: P::PROFILE,
            folder: folder.to_owned(),
            lock,
            ledger: request.study.as_deref().map(Ledger::of),
            logs_at_best: Vec::new(),
            stale: HashSet::new(),
        };
        writer.check_code(request)?;
        warnings.into_iter().for_each(warn);
        Ok(writer)
    }

    /// Fails unless the user's own code is as it was. In a study, so must rooklab's be.
    fn check_code<I>(&mut self, request: &Request<I>) -> Result<(), Error> {
        let (Record { spec, progress, logs, .. }, solver) = (&mut self.record, self.job.solver());
        let mut changes = solver.map_or(Vec::new(), |it| spec.code.changes(it));
        if changes.is_empty() {
            let revised = spec.revised(&self.revisions).into_iter();
            let revised = revised.filter(|it| it.is_users || request.study.is_some());
            changes.extend(revised.map(|it| it.algorithm.clone()));
        }
        if !changes.is_empty() {
            if request.study.is_some() {
                let cause = "its code has been edited since the submission; repeat `rooklab run`";
                return Err(Error::unfit(&self.folder, cause));
            }
            if progress.completed.is_some() || !logs.iter().all(|it| it.is_blank(self.puzzle.logs))
            {
                return Err(Error::other_code(&self.folder, &changes));
            }
            // It has no figures yet, as when its solver crashed at once.
            (spec.code, spec.revisions) = Default::default();
        }
        Ok(())
    }

    /// Readies the run for work under this program's algorithms, and opens its logs.
    pub(super) fn begin(&mut self) -> Result<Logs, Error> {
        let revised = self.record.spec.revised(&self.revisions);
        if !revised.is_empty() {
            warn(format!(
                "{} continues with other revisions of its algorithms than it began with: {}\n\
                 for results from one revision alone, start a new run with another --run",
                self.folder.display(),
                revised.iter().map(|new| format!("{} {}", new.algorithm, new.number)).format(", ")
            ));
        }
        self.record.spec.admit(&self.revisions, self.job.solver());
        folder::note_error(&self.folder, None);
        let logs =
            Logs::open(&self.folder, self.puzzle.logs, &self.record.logs, self.record.closed)?;
        self.logs_at_best = logs.prefixes();
        Ok(logs)
    }

    /// Does one step, and writes its rows.
    pub(super) fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let best = self.job.progress().best;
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
        if self.job.progress().best != best {
            self.logs_at_best = logs.prefixes();
        }
        // The last checkpoint vouches for rows that are gone.
        if is_cleared { self.save(logs, false) } else { Ok(()) }
    }

    /// Records the files that the solver has loaded. If one has changed, the step must not count.
    fn note_sources(&mut self) -> Result<(), Error> {
        let Some(solver) = self.job.solver() else { return Ok(()) };
        let files = &mut self.record.spec.code.files;
        for source in solver.take_sources() {
            let is_same = match (files.get(&source.name), &self.ledger) {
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
            files.entry(source.name.clone()).or_insert(source);
        }
        Ok(())
    }

    /// Commits the job with the rows that it has logged so far, and writes its views.
    pub(super) fn save(&mut self, logs: &Logs, closed: bool) -> Result<(), Error> {
        let had_best = self.record.progress.best.is_some();
        update(&mut self.record, &self.job);
        logs.sync()?;
        self.record.logs = logs.prefixes();
        self.lock.check()?;
        let best = self.folder.join(checkpoint::BEST);
        if !had_best && self.record.progress.best.is_some() && best.exists() {
            make_room(&best)?;
        }
        let mut due = Vec::new();
        for (name, text) in views(&self.job, &self.record) {
            if Views::shows(&self.folder, name, &text) {
                self.record.views.settle(name, &text);
            } else {
                self.record.views.announce(name, &text);
                due.push((name, text));
            }
        }
        // A run that stays open writes its views again when its command is repeated.
        self.record.closed = closed && due.is_empty();
        let is_best = self.commit()?;
        let written = due.iter().filter(|(name, text)| self.write_view(name, text)).count();
        if closed && !due.is_empty() && written == due.len() {
            self.record.closed = true;
            self.lock.check()?;
            let best = if is_best { NewBest::Same } else { NewBest::None };
            checkpoint::commit(&self.folder, &self.record, &self.job, best)?;
        }
        Ok(())
    }

    /// Writes the checkpoint, and that of a new best round. Says whether the two are one.
    fn commit(&mut self) -> Result<bool, Error> {
        let Self { folder, record, job, logs_at_best, .. } = self;
        let best = job.take_best();
        let is_same = matches!(best, Some(Best::Present));
        match best {
            None => checkpoint::commit(folder, record, job, NewBest::None)?,
            Some(Best::Present) => checkpoint::commit(folder, record, job, NewBest::Same)?,
            Some(Best::Past { progress, history, state }) => {
                let target = Target { total: progress.completed.map(Total::rounds), more: None };
                let logs = logs_at_best.clone();
                let past =
                    Record { progress, history, target, logs, closed: true, ..record.clone() };
                checkpoint::commit(folder, record, job, NewBest::Other(&past, &state))?;
            }
        }
        Ok(is_same)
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

fn create<P: Puzzle>(
    puzzle: &P,
    folder: &Path,
    request: &Request<P::Inputs>,
    goal: Goal,
    warn: Warn,
) -> Result<(P::Job, Record, Lock), Error> {
    folder::check_vacant(folder)?;
    let mut sources: Vec<_> = request.from.iter().map(|it| Run::open(it)).try_collect()?;
    let mut named = HashSet::new();
    sources.retain(|source| named.insert(parent(&source.record, P::PROFILE)));
    let new = NewRun::start(puzzle, request, &sources, goal, warn);
    let NewRun { job, mut record, inputs, .. } =
        new.map_err(|error| match (&sources[..], &error) {
            ([source], Error::Refused { blame: Blame::Inputs, .. }) => error.within(source.path()),
            _ => error,
        })?;

    let lock = folder::create(folder, || {
        let copies = folder.join(folder::INPUTS);
        fs::create_dir_all(&copies).map_err(Error::io("create", &copies))?;
        for (name, text) in &inputs {
            files::replace(&copies.join(name), text.as_bytes())?;
        }
        record.logs = Logs::create(folder, P::PROFILE.logs)?;
        // These are left of a run that never got a result.
        for (name, _) in views(&job, &record) {
            if let Ok(text) = fs::read(folder.join(name)) {
                record.views.announce(name, &text);
            }
        }
        checkpoint::commit(folder, &record, &job, NewBest::None)
    })?;
    if goal.more.is_some() {
        console::warn(format!(
            "there was no run at {} to continue, so a new one starts there",
            folder.display()
        ));
    }
    Ok((job, record, lock))
}

fn resume<P: Puzzle>(
    puzzle: &P,
    folder: &Path,
    request: &Request<P::Inputs>,
    goal: Goal,
    warn: Warn,
) -> Result<(P::Job, Record, Lock), Error> {
    // A folder that is not ours must not even get a lock file.
    if !Run::is_file(&folder.join(checkpoint::FILE)) {
        Run::open(folder)?;
    }
    let lock = Lock::take(folder)?;
    let mut run = Run::open(folder)?;
    run.check_puzzle(P::PROFILE)?;
    for key in std::mem::take(&mut run.record.open_settings) {
        run.record.spec.settings.extend(request.given.get(&key).map(|value| (key, value.clone())));
    }

    let settings: P::Settings = run.settings()?;
    // A command that names another component is told of that, and not that the run's is lacking.
    let algorithms = puzzle.algorithms(&settings);
    let unused = algorithms.as_ref().map_or(&[][..], |it| &it.unused);
    run.record.spec.settings = in_effect(&settings, unused);
    let differences = differences(&run.record, request, unused);
    if !differences.is_empty() {
        return Err(Error::contradiction(folder, P::PROFILE.command, &differences));
    }
    algorithms.map_err(|error| error.within(folder))?;
    let mut job = puzzle.resume(&run, request, warn)?;

    let mut record = run.record;
    checkpoint::recover_best(folder, &record.progress)?;
    for (name, text) in job.views() {
        record.views.announce(name, &text);
    }
    aim(&mut job, &mut record, goal, P::PROFILE);
    Ok((job, record, lock))
}

/// Where `request` differs from the run, each to follow "was started with".
fn differences<I>(record: &Record, request: &Request<I>, unused: &[Unused]) -> Vec<String> {
    let mut differences = Vec::new();
    if !request.from.is_empty() && !has_sources(record, &request.from) {
        let asked = request.from.iter().map(|from| from.display()).join(" and ");
        differences.push(match record.sources.join(" and ") {
            kept if kept.is_empty() => "no --from".to_owned(),
            kept if kept == asked => format!("another run than is now in {asked}"),
            kept => format!("--from {kept}, not {asked}"),
        });
    }
    for (key, asked) in &request.given {
        match record.spec.settings.get(key) {
            Some(kept) if kept == asked => {}
            Some(kept) if !kept.is_bool() => {
                differences.push(format!(
                    "{}, not {}",
                    flag_words(key, kept).join(" "),
                    flag_value(asked)
                ));
            }
            // That asks for none.
            None if ["0", ""].contains(&&*flag_value(asked)) && !key.starts_with(PARAM_PREFIX) => {}
            None if unused.iter().any(|(unused, _)| unused == key) => {}
            _ => differences.push(match key.strip_prefix(PARAM_PREFIX) {
                Some(name) => format!("no --param {name}"),
                None => format!("no --{key}"),
            }),
        }
    }
    if let Some(asked) = request.seed.filter(|&asked| asked != record.spec.seed) {
        differences.push(format!("--seed {}, not {asked}", record.spec.seed));
    }
    differences
}

/// Whether the run started from those at `paths`, which may have gone on since.
fn has_sources(record: &Record, paths: &[PathBuf]) -> bool {
    let from = &record.spec.from;
    let sources: Result<Vec<_>, _> =
        paths.iter().map(|path| Run::open(path).map(|it| it.record)).collect();
    let Some(sources) = sources.ok().filter(|_| !from.is_empty()) else {
        // A run that is gone, or whose ID was not recorded, is known only by its name.
        let (asked, kept) = (paths.iter().unique(), record.sources.iter().unique());
        return asked.clone().count() == kept.clone().count()
            && asked.zip(kept).all(|(asked, kept)| files::same_file(asked, kept.as_ref()));
    };
    if from.iter().all(|parent| parent.reached.is_some()) {
        return sources.iter().map(|it| it.id).unique().eq(from.iter().map(|it| it.id).unique());
    }
    // Its record does not say which of its ancestors were its sources.
    let mut ancestry = Ancestry::default();
    for source in &sources {
        ancestry.add(source);
    }
    ancestry.costs.keys().eq(record.ancestry.costs.keys())
}

pub(crate) fn in_effect(settings: &impl Declared, unused: &[Unused]) -> toml::Table {
    let mut table = settings.to_table();
    table.retain(|key, _| unused.iter().all(|&(unused, _)| unused != key));
    table
}

/// The files that a solver's command names stand in for the number that an algorithm has.
fn with_solver(mut revisions: Vec<Revision>, job: &impl Job) -> Vec<Revision> {
    revisions.extend(job.solver().map(|it| Revision::new(&it.command, it.revision, true)));
    revisions
}

/// Decides where this command is to stop, and tells the job.
fn aim(job: &mut impl Job, record: &mut Record, goal: Goal, puzzle: &Profile) {
    record.target = goal.target(&job.progress(), record.target, puzzle.default_rounds);
    job.aim_at(record.target.total);
    if puzzle.effort.is_some() && job.solver().is_some() {
        record.spec.total = record.target.total;
    }
}

/// Brings `record` up to where `job` stands.
fn update(record: &mut Record, job: &impl Job) {
    if record.progress.completed.is_none() {
        record.id = record.spec.digest();
    }
    (record.progress, record.history) = (job.progress(), job.history());
}

/// The names and contents of a run's files for people.
fn views(job: &impl Job, record: &Record) -> Vec<(&'static str, Vec<u8>)> {
    let mut views = job.views();
    views.push((folder::DESCRIPTION, record.description().into_bytes()));
    views
}
