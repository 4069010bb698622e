//! What the harness needs to know of a puzzle.

use std::path::Path;

use clap::Arg;

use super::Error;
use super::compare::{Arm, Comparison, Focus, Notes, Point};
use super::files::{Text, Warn};
use super::run::{Job, Profile, Request, Revision, Run};
use super::settings::{Declared, Unused};
use super::study::SettingTable;
use crate::input::Fault;

/// One puzzle, with any components that a user has added to it.
pub(crate) trait Puzzle: Sync {
    const PROFILE: &'static Profile;
    /// The keys of experiment files that stand for its inputs, where its command takes files.
    const INPUT_KEYS: &'static [&'static str];
    /// The other keys that decide what those inputs are.
    const INPUTS_DEPEND_ON: &'static [&'static str];

    type Settings: Declared;
    /// Its problems or boards, as a user asks for them. The default leaves them open.
    type Inputs: Clone + Default + Send + Sync;
    type Job: Job;
    /// What a comparison takes from one run or CSV.
    type Results;

    /// Adds to a flag what only this program knows, such as the names of a user's components.
    fn complete(&self, flag: Arg) -> Arg;

    /// Reads the inputs that a cell of an experiment names. Paths are relative to `folder`.
    fn inputs(
        cell: &SettingTable,
        settings: &Self::Settings,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self::Inputs, Fault>;

    /// The algorithms that work under `settings`, and the settings that they ignore. Fails if this
    /// program lacks one of them.
    fn algorithms(&self, settings: &Self::Settings) -> Result<Algorithms, Error>;

    /// A new job that starts from what `sources` have learnt. The first of them supplies the
    /// settings that are not given.
    fn start(
        &self,
        request: &Request<Self::Inputs>,
        sources: &[Run],
        warn: Warn,
    ) -> Result<Start<Self::Job, Self::Settings>, Error>;

    /// The job of `run`. No stored value may cause a later panic.
    fn resume(
        &self,
        run: &Run,
        request: &Request<Self::Inputs>,
        warn: Warn,
    ) -> Result<Self::Job, Error>;

    /// Reads the record and the logs of `run`, and never its state.
    fn observe(run: &Run, at: Point) -> Result<Self::Results, Error>;

    /// The results of each seed in a CSV, or those of one marked `file` in it.
    fn observe_csv(
        text: &Text,
        _focus: Focus,
        _file: Option<&str>,
    ) -> Result<BySeed<Self::Results>, Error> {
        Err(Error::unfit(text.name.as_ref(), "name the folder of a run or a study instead"))
    }

    /// Sorts arms, each with the results of its seeds, into those that can be compared.
    fn compare(
        arms: Vec<(Arm, Vec<Self::Results>)>,
        notes: &mut Notes,
    ) -> Result<Vec<Comparison>, Error>;

    /// The row that a run's curve would have if a round had ended at exactly this `effort`.
    fn row_at(_run: &Run, _effort: u64) -> Option<Vec<String>> {
        None
    }
}

/// The results in a CSV, each with its seed if the file gives that.
pub(crate) type BySeed<R> = Vec<(Option<u64>, R)>;

/// What some settings put to work.
#[derive(Default)]
pub(crate) struct Algorithms {
    pub revisions: Vec<Revision>,
    pub unused: Vec<Unused>,
}

/// A new job, and what it was made from.
pub(crate) struct Start<J, S> {
    pub job: J,
    pub settings: S,
    /// The name and the text of each file for the run's `inputs/`.
    pub inputs: Vec<(&'static str, String)>,
}
