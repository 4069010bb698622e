//! A run while a puzzle reads its results.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::arm::Run;
use super::selection::Set;
use super::source::{Form, Source};
use super::text::wording::listed;
use crate::harness::numbers::grouped;
use crate::harness::run::{INPUTS, Job, LogSpec, Saved, Total, last_error};
use crate::harness::{Error, files};

/// A run that has reached `round`.
pub(crate) struct LoadedRun<'a, J> {
    pub folder: &'a Path,
    pub saved: &'a Saved,
    pub job: &'a J,
    pub round: u32,
    /// Whether an earlier round may stand in, as nobody asked for this one.
    pub is_round_free: bool,
    /// The problems that count, if the user has chosen.
    pub set: Option<Set>,
    /// The most that it may have spent itself, by the user's limit and the total of a study's cell.
    pub limit: Option<u64>,
    /// Whether a report may show pictures that need more of it than its logs. That holds for one
    /// run of each arm.
    pub is_illustrated: bool,
    /// Whether a crash of its solver has ended it where it counts.
    pub(super) has_failed: bool,
}

impl<'a, J: Job> LoadedRun<'a, J> {
    pub(super) fn new(
        saved: &'a Saved,
        job: &'a J,
        source: &Source,
        is_illustrated: bool,
    ) -> Result<Self, Error> {
        let (path, focus, puzzle) = (saved.path(), source.focus, J::profile());
        let progress = job.progress();
        let Some(last) = progress.completed else {
            return Err(Error::unfit(path, "it has no results yet; wait for it, or resume it"));
        };
        let short = |unit: &str, has: u64, wanted: u64| {
            let [has, wanted] = [has, wanted].map(grouped);
            let cause = format!("its {unit} go up to {has}, not to {wanted}; resume it to go on");
            Err(Error::unfit(path, cause))
        };
        let cost = focus.cost.or(focus.evaluations.filter(|_| puzzle.effort.is_some()));
        let mut limit = cost.map(|cost| own_limit(saved, cost)).transpose()?;
        let mut round = focus.round.unwrap_or(last);
        match (source.form, puzzle.effort) {
            (Form::Cell(Total { effort: total @ 1.., .. }), Some(unit)) => {
                let effort = *limit.insert(limit.map_or(total, |own| own.min(total)));
                if !Total::effort(effort).is_reached(&progress) {
                    return short(unit, progress.cost, effort);
                }
                round = round.min(last);
            }
            (Form::Cell(Total { rounds, .. }), _) if !progress.has_ended() => {
                round = focus.round.unwrap_or(rounds).min(rounds);
            }
            _ => {}
        }
        if progress.has_ended() {
            round = round.min(last);
        } else if last < round {
            return short(puzzle.rounds, last.into(), round.into());
        }
        let folder = if path.is_dir() { path } else { files::parent(path) };
        let is_cut_short =
            source.form == Form::Runs && round == last && last_error(folder).is_some();
        let has_failed = progress.has_failed() || is_cut_short;
        let is_round_free =
            focus.round.is_none() && source.form == Form::Runs && source.paths.len() == 1;
        Ok(Self {
            folder,
            saved,
            job,
            round,
            is_round_free,
            set: focus.set,
            limit,
            is_illustrated,
            has_failed,
        })
    }

    /// The text of a log, unless it has been deleted.
    pub(crate) fn log(&self, log: LogSpec) -> Result<Option<impl BufRead + use<J>>, Error> {
        let exists = self.folder.join(log.name).exists();
        exists.then(|| self.saved.log(log.name).map(BufReader::new)).transpose()
    }

    /// The error for a log without the `rows` that are needed. It leaves the run out, with a note.
    pub(crate) fn gap(&self, log: LogSpec, rows: &str) -> Error {
        let remedy = self.rest(log).unwrap_or_else(|| "restore it from a copy".to_owned());
        Error::Gap(format!("{} has no {rows}; {remedy}", self.folder.join(log.name).display()))
    }

    /// What is amiss with it or its logs.
    pub(super) fn notes(&self, row: &str) -> impl Iterator<Item = String> {
        let edited = self.saved.edited_log().map(|log| self.folder.join(log));
        let edited = edited.map(|log| {
            let state = if log.exists() { "is not as the run wrote it" } else { "is missing" };
            format!("{} {state}.", log.display())
        });
        let set_aside = J::profile().logs.iter().filter_map(|&log| {
            let path = self.folder.join(log.name);
            Some(format!("{} was once edited; {}.", path.display(), self.rest(log)?))
        });
        let has_ended = self.job.progress().has_ended() && self.round > 0;
        let ending = self.job.describe().caveat.filter(|_| has_ended);
        let ending = ending.map(|caveat| match self.folder.display().to_string() {
            folder if folder == row => format!("“{row}”: {caveat}."),
            folder => format!("“{row}”, in its run {folder}: {caveat}."),
        });
        edited.into_iter().chain(set_aside).chain(ending)
    }

    /// Where resuming has put edited versions of a log.
    fn rest(&self, log: LogSpec) -> Option<String> {
        let path = self.folder.join(log.name);
        let aside = (1..u32::MAX).map(|number| path.with_extension(format!("edited-{number}.csv")));
        let aside = listed(aside.take_while(|it| it.exists()).map(|it| it.display().to_string()));
        (!aside.is_empty()).then(|| format!("the rest of its rows are in {aside}"))
    }

    pub(super) fn run(&self) -> Run {
        let (description, progress) = (self.job.describe(), self.job.progress());
        let inputs = description.inputs.iter().filter(|input| !input.is_default);
        let by_effort =
            self.saved.total().filter(|total| total.effort > 0 && total.is_reached(&progress));
        let by_effort = by_effort.filter(|_| progress.completed == Some(self.round));
        Run {
            puzzle: J::profile(),
            folder: self.folder.to_owned(),
            inputs: inputs
                .map(|input| (input.flag, self.folder.join(INPUTS).join(input.name)))
                .collect(),
            seed: self.saved.seed(),
            total: by_effort.unwrap_or(Total::rounds(self.round)),
            sources: self.saved.sources().to_vec(),
            inherited: self.saved.inherited_cost(),
            spent: 0,
            revisions: self.saved.revisions(&description),
        }
    }
}

/// What is left of `cost` after that which a run has inherited.
fn own_limit(saved: &Saved, cost: u64) -> Result<u64, Error> {
    let (run, inherited) = (saved.path().display(), saved.inherited_cost());
    cost.checked_sub(inherited.amount).ok_or_else(|| {
        Error::Gap(format!("{run} inherited a cost of {inherited}; raise --cost to include it"))
    })
}
