//! The endgame as one of a lab's puzzles.

use std::path::Path;

use clap::Arg;

use super::agents::Registry;
use super::runs::measures::{self, RunResults};
use super::runs::{self, PROFILE, Player, ProblemSpecs, SavedTraining, Training};
use super::settings::Settings;
use crate::harness::Error;
use crate::harness::compare::{Arm, Comparison, Focus, Notes, Point};
use crate::harness::files::{Text, Warn};
use crate::harness::puzzle::{Algorithms, Puzzle, Start};
use crate::harness::run::{Profile, Request, Run};
use crate::harness::study::SettingTable;
use crate::input::Fault;

#[derive(Default)]
pub(crate) struct Endgame {
    pub registry: Registry,
}

impl Endgame {
    /// The agent of the run at `path`, as `solve --experience` has it.
    pub(crate) fn open(&self, path: &Path) -> Result<Player, Error> {
        self.player(&SavedTraining::read(&Run::open(path)?)?, &toml::Table::new())
    }

    /// That of a run which has been read, with the `given` settings.
    pub(crate) fn player(
        &self,
        saved: &SavedTraining,
        given: &toml::Table,
    ) -> Result<Player, Error> {
        let player = Player::trained(&self.registry, saved, given, [].into());
        player.map_err(|error| error.within(saved.run.path()))
    }
}

impl Puzzle for Endgame {
    const PROFILE: &'static Profile = &PROFILE;
    const INPUT_KEYS: &'static [&'static str] = &["train", "test", "size", "skip-unusable"];
    const INPUTS_DEPEND_ON: &'static [&'static str] = &["defender", "origin", "from"];

    type Settings = Settings;
    type Inputs = ProblemSpecs;
    type Job = Training;
    type Results = RunResults;

    fn complete(&self, flag: Arg) -> Arg {
        self.registry.complete(flag)
    }

    fn inputs(
        cell: &SettingTable,
        settings: &Settings,
        folder: &Path,
        warn: Warn,
    ) -> Result<ProblemSpecs, Fault> {
        ProblemSpecs::of_cell(cell, settings, folder, warn)
    }

    fn algorithms(&self, settings: &Settings) -> Result<Algorithms, Error> {
        self.registry.algorithms(settings)
    }

    fn start(
        &self,
        request: &Request<ProblemSpecs>,
        sources: &[Run],
        warn: Warn,
    ) -> Result<Start<Training, Settings>, Error> {
        runs::start(&self.registry, request, sources, warn)
    }

    fn resume(
        &self,
        run: &Run,
        request: &Request<ProblemSpecs>,
        warn: Warn,
    ) -> Result<Training, Error> {
        runs::resume(&self.registry, run, request, warn)
    }

    fn observe(run: &Run, at: Point) -> Result<RunResults, Error> {
        RunResults::read(run, at)
    }

    fn observe_csv(
        text: &Text,
        focus: Focus,
        file: Option<&str>,
    ) -> Result<Vec<(Option<u64>, RunResults)>, Error> {
        RunResults::of_csv(text, focus, file)
    }

    fn compare(
        arms: Vec<(Arm, Vec<RunResults>)>,
        notes: &mut Notes,
    ) -> Result<Vec<Comparison>, Error> {
        let compared = measures::compare(arms, notes)?.into_iter();
        Ok(compared.map(|(comparison, evidence)| comparison.with(evidence)).collect())
    }
}
