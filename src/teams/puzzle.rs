//! Teams as one of a lab's puzzles.

use std::path::Path;

use clap::Arg;

use super::optimisers::{OperatorError, Variations, is_built_in};
use super::runs::evolved::{self, Evolved};
use super::runs::{EvolutionJob, PROFILE, Settings, complete, measures, read_board, taken_names};
use super::{Board, Variation};
use crate::harness::compare::{Arm, Comparison, Notes, Point};
use crate::harness::files::Warn;
use crate::harness::puzzle::{Algorithms, Puzzle, Start};
use crate::harness::run::{Profile, Request, Revision, Run};
use crate::harness::settings::check_name;
use crate::harness::solver::Program;
use crate::harness::study::SettingTable;
use crate::harness::{Blame, Error};
use crate::input::{Fault, python_file};

#[derive(Default)]
pub(crate) struct Teams {
    variations: Variations,
    /// A search in Python, which `--solver` then names.
    pub solver: Option<Program>,
}

impl Teams {
    pub(crate) fn add_operator(&mut self, variation: &'static dyn Variation) {
        check_name(variation.name(), &taken_names(&self.variations));
        self.variations.add(variation);
    }

    /// Adds one whose name need not be plain.
    pub(crate) fn add_python_operator(
        &mut self,
        variation: &'static dyn Variation,
    ) -> Result<(), Error> {
        let name = variation.name();
        if taken_names(&self.variations).find(name).is_some() {
            return Err(Error::usage(format!("there is an operator {name} already; rename yours")));
        }
        self.variations.add(variation);
        Ok(())
    }
}

impl Puzzle for Teams {
    const PROFILE: &'static Profile = &PROFILE;
    const INPUT_KEYS: &'static [&'static str] = &["board"];
    const INPUTS_DEPEND_ON: &'static [&'static str] = &["teams"];

    type Settings = Settings;
    type Inputs = Option<Board>;
    type Job = EvolutionJob;
    type Results = Evolved;

    fn complete(&self, flag: Arg) -> Arg {
        complete(flag, &self.variations)
    }

    fn inputs(
        cell: &SettingTable,
        settings: &Settings,
        folder: &Path,
        warn: Warn,
    ) -> Result<Option<Board>, Fault> {
        let Some(setting) = cell.get("board") else { return Ok(None) };
        let file = folder.join(setting.parse::<String>()?);
        read_board(&file, settings.teams, warn).map(Some).map_err(|error| setting.fault(error))
    }

    fn algorithms(&self, settings: &Settings) -> Result<Algorithms, Error> {
        let mut algorithms = Algorithms { revisions: Vec::new(), unused: settings.unused() };
        if settings.solver.solver.is_none() {
            let search = settings.search(Board::example(), 0);
            let remedy = "use the program that made the run, or give the Python function again, or \
                          start a new run with --from and --operators";
            search.check_operators(&self.variations).map_err(|cause| match cause {
                OperatorError::Lacking(name) if python_file(&name).is_some() => Error::NotGiven {
                    key: "operators",
                    value: search.operators_in_order().join(","),
                },
                _ => Error::refused(format!("{cause}; {remedy}"), Blame::Inputs),
            })?;
            for (name, number) in search.revisions(&self.variations) {
                let is_users = search.operators.contains(name) && !is_built_in(name);
                algorithms.revisions.push(Revision::new(name, number, is_users));
            }
        }
        Ok(algorithms)
    }

    fn start(
        &self,
        request: &Request<Option<Board>>,
        sources: &[Run],
        _: Warn,
    ) -> Result<Start<EvolutionJob, Settings>, Error> {
        EvolutionJob::start(&self.variations, self.solver.as_ref(), request, sources)
    }

    fn resume(
        &self,
        run: &Run,
        request: &Request<Option<Board>>,
        _: Warn,
    ) -> Result<EvolutionJob, Error> {
        EvolutionJob::resume(&self.variations, self.solver.as_ref(), run, request)
    }

    fn observe(run: &Run, at: Point) -> Result<Evolved, Error> {
        Evolved::read(run, at)
    }

    fn compare(
        arms: Vec<(Arm, Vec<Evolved>)>,
        notes: &mut Notes,
    ) -> Result<Vec<Comparison>, Error> {
        let compared = measures::compare(arms, notes).into_iter();
        Ok(compared.map(|(comparison, evidence)| comparison.with(evidence)).collect())
    }

    fn row_at(run: &Run, evaluations: u64) -> Option<Vec<String>> {
        evolved::row_at(run, evaluations)
    }
}
