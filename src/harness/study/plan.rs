//! The runs of a study, and how each is made.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use clap::Arg;
use itertools::Itertools;

use super::apart;
use super::cells::{self, CheckedCell};
use super::collect::Curve;
use super::experiment::Experiment;
use super::manifest::{Cell, Manifest};
use super::stock::{Found, Origin, Stock};
use crate::harness::driver::drive;
use crate::harness::files::{Text, Warn};
use crate::harness::puzzle::Puzzle;
use crate::harness::run::folder::is_run;
use crate::harness::run::{
    Ancestry, Ending, FORMAT, Goal, Job, Parent, Record, Request, Spec, Total,
};
use crate::harness::settings::{Declared, naming_code};
use crate::harness::solver::{Ledger, Stop};
use crate::harness::writer::{self, Writer};
use crate::harness::{Blame, Error};
use crate::input::quoted;

pub(crate) struct Plan<'a, P: Puzzle> {
    puzzle: &'a P,
    /// The study's folder.
    pub folder: PathBuf,
    /// What the paths in the experiment file are relative to.
    pub(super) inputs: PathBuf,
    /// Each comes after the one that it starts from. Cells that differ only in their totals share
    /// their runs.
    pub runs: Vec<PlannedRun>,
    /// In the order of their stages, each with the index of its run for each seed.
    cells: Vec<(CheckedCell<P>, Vec<usize>)>,
}

pub(crate) struct PlannedRun {
    /// That of the first cell that it serves.
    pub label: String,
    /// Relative to the study's folder.
    pub folder: String,
    pub seed: u64,
    pub total: Total,
    /// The index of the run that it starts from.
    pub source: Option<usize>,
    pub found: Found,
    /// The index of that first cell.
    cell: usize,
}

impl PlannedRun {
    /// Its record, if it had reached its total when the plan was made.
    pub(crate) fn finished(&self) -> Option<&Record> {
        let is_finished =
            |it: &&Record| self.total.is_reached(&it.progress) && !it.progress.has_failed();
        self.found.record().filter(is_finished)
    }
}

impl<'a, P: Puzzle> Plan<'a, P> {
    /// Checks the whole experiment, and lists the runs of its study in `folder`. Nothing is written.
    pub(crate) fn new(
        puzzle: &'a P,
        experiment: &Experiment,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Error> {
        let cells = cells::check(puzzle, experiment, warn)?;
        let sources: HashSet<_> = cells.iter().filter_map(|cell| cell.source).collect();
        let mut longest = HashMap::<u64, Total>::new();
        for cell in &cells {
            let total = longest.entry(cell.identity).or_default();
            *total = total.covering(cell.total);
        }

        let (folder, inputs) = (folder.to_owned(), experiment.folder.clone());
        let mut stock = Stock::of(puzzle, &folder);
        let mut plan = Self { puzzle, folder, inputs, runs: Vec::new(), cells: Vec::new() };
        // The index of the run for each identity and seed, and of the cell at each place.
        let (mut planned, mut places) = (HashMap::new(), HashMap::<usize, usize>::new());
        for cell in cells {
            // A later stage needs the run as it stands at this cell's total. Where the shared run
            // goes further, the cell gets one of its own.
            let is_source = sources.contains(&cell.place);
            let can_share = !is_source || longest[&cell.identity] == cell.total;
            let identity = if can_share { cell.identity } else { cell.final_identity() };
            let mut runs = Vec::new();
            for (place, &seed) in experiment.seeds.iter().enumerate() {
                let source = cell.source.map(|source| plan.cells[places[&source]].1[place]);
                let has_passed = |run: &PlannedRun| {
                    run.found.record().is_some_and(|it| it.has_passed(cell.total))
                };
                let shared = planned.get(&(identity, seed)).copied();
                let index = match shared
                    .filter(|&index: &usize| !is_source || !has_passed(&plan.runs[index]))
                {
                    Some(index) => index,
                    None => plan.add_run(&mut stock, (&cell, identity, is_source), seed, source),
                };
                planned.insert((identity, seed), index);
                plan.runs[index].total = plan.runs[index].total.covering(cell.total);
                runs.push(index);
            }
            places.insert(cell.place, plan.cells.len());
            plan.cells.push((cell, runs));
        }
        Ok(plan)
    }

    /// Plans a run for the cell that is added next, and returns its index.
    fn add_run(
        &mut self,
        stock: &mut Stock,
        (cell, identity, is_source): (&CheckedCell<P>, u64, bool),
        seed: u64,
        source: Option<usize>,
    ) -> usize {
        let (spec, origin) = (Spec { seed, ..cell.spec.clone() }, source.map(|it| self.origin(it)));
        let is_fit = |record: &Record| !is_source || !record.has_passed(cell.total);
        let (folder, found) =
            stock.take((&spec, origin.as_ref(), cell.solver.as_ref()), identity, is_fit);
        let (label, total, cell) = (cell.label.clone(), cell.total, self.cells.len());
        self.runs.push(PlannedRun { label, folder, seed, total, source, found, cell });
        self.runs.len() - 1
    }

    /// How a later stage will name the run at `index`.
    fn origin(&self, index: usize) -> Origin {
        let run = &self.runs[index];
        if let Some(record) = run.finished() {
            let mut ancestry = Ancestry::default();
            ancestry.add(record);
            return Origin { parent: writer::parent(record, P::PROFILE), ancestry: Some(ancestry) };
        }
        let from = run.source.map(|source| self.origin(source).parent).into_iter().collect();
        let id = Spec { seed: run.seed, from, ..self.cell_of(run).spec.clone() }.digest();
        Origin { parent: Parent { id, reached: Some(run.total) }, ancestry: None }
    }

    /// The plan that `manifest` was made from, for the seeds of these `runs`. Its inputs are read
    /// again from `inputs`, so a run whose files have changed is no longer in it.
    pub(crate) fn recover(
        puzzle: &'a P,
        manifest: &Manifest,
        runs: &[&str],
        [folder, inputs]: [&Path; 2],
    ) -> Result<Self, Error> {
        let text = Text { name: manifest.name.clone(), content: manifest.experiment.clone() };
        let mut experiment = Experiment::new(text, inputs, &[P::PROFILE])?;
        experiment.seeds.retain(|seed| runs.iter().any(|run| run.ends_with(&format!("-{seed}"))));
        Self::new(puzzle, &experiment, folder, &mut drop)
    }

    pub(crate) fn manifest(
        &self,
        experiment: &Experiment,
        name: String,
        command: String,
    ) -> Manifest {
        let in_order = self.cells.iter().sorted_by_key(|(cell, _)| cell.place).collect_vec();
        let varied = varied_keys(&in_order.iter().map(|(cell, _)| cell).collect_vec(), experiment);
        let mut cells = Vec::new();
        for (cell, runs) in &in_order {
            let value = |key| cell.columns.get(key).cloned().unwrap_or_else(|| "".into());
            cells.push(Cell {
                label: cell.label.clone(),
                from: cell.source.map(|place| in_order[place].0.label.clone()),
                total: cell.total,
                runs: runs.iter().map(|&run| self.runs[run].folder.clone()).collect(),
                varied: varied.iter().map(|key| (key.clone(), value(key))).collect(),
            });
        }
        let (problem, experiment) = (P::PROFILE.name.to_owned(), experiment.text.content.clone());
        Manifest { format: FORMAT, name, problem, command, experiment, cells }
    }

    /// The settings of all cells that name a user's code.
    pub(super) fn code(&self) -> impl Iterator<Item = (&str, String)> {
        self.cells.iter().flat_map(|(cell, _)| naming_code(&cell.spec.settings)).unique()
    }

    /// Holds all runs from now on to the code that this plan was made for.
    pub(crate) fn pin_sources(&self) -> Result<(), Error> {
        if self.cells.iter().all(|(cell, _)| cell.solver.is_none()) {
            return Ok(());
        }
        let records = self.runs.iter().filter_map(|run| run.found.record());
        let files: BTreeSet<_> =
            records.flat_map(|record| record.spec.code.files.values()).collect();
        Ledger::of(&self.folder).reset(files.into_iter())
    }

    pub(crate) fn has_started(&self, run: &PlannedRun) -> bool {
        is_run(&self.folder.join(&run.folder))
    }

    /// Makes the folder of `run` if there is none, and does no work.
    pub(crate) fn prepare(&self, run: &PlannedRun) -> Result<(), Error> {
        match run.found {
            Found::Run(_) => Ok(()),
            _ => self.drive_here(run, &|| true, |_| {}).map(drop),
        }
    }

    /// Takes `run` to its total on so many `threads`, and tells `watch` the share that is done.
    pub(super) fn drive(
        &self,
        run: &PlannedRun,
        threads: usize,
        stop: Stop,
        mut watch: impl FnMut(f64),
    ) -> Result<Ending, Error> {
        if run.finished().is_some_and(|record| record.closed) {
            return Ok(Ending::AlreadyComplete);
        }
        let settings = &self.cell_of(run).spec.settings;
        if !apart::is_needed(settings) {
            return self.drive_here(run, stop, watch);
        }
        self.prepare(run)?;
        watch(0.0);
        let code = naming_code(settings).map(|(key, value)| (key, value, &*self.inputs));
        apart::drive(&self.folder, (&run.folder, run.total), code, threads, stop)
    }

    fn drive_here(
        &self,
        run: &PlannedRun,
        stop: Stop,
        mut watch: impl FnMut(f64),
    ) -> Result<Ending, Error> {
        let source = run.source.filter(|_| !self.has_started(run));
        let request = Request {
            seed: Some(run.seed),
            from: source.iter().map(|&it| self.finished_stage(&self.runs[it])).try_collect()?,
            study: Some(self.folder.clone()),
            ..self.cell_of(run).request.clone()
        };
        let (folder, goal) = (self.folder.join(&run.folder), Goal::total(run.total));
        let watch = |job: &P::Job, _| watch(run.total.share(&job.progress()));
        Ok(drive(Writer::open(self.puzzle, &folder, &request, goal)?, None, stop, watch)?.ending)
    }

    /// The folder of `run`, if a later stage can start from it.
    fn finished_stage(&self, run: &PlannedRun) -> Result<PathBuf, Error> {
        let folder = self.folder.join(&run.folder);
        let cause = match Curve::read(&folder, run.total, P::PROFILE).map(|curve| curve.run.record)
        {
            Ok(record) if record.progress.has_failed() => {
                Error::unfit(&folder, "its solver failed")
            }
            Ok(record) if record.has_passed(run.total) => {
                Error::unfit(&folder, "it was taken past its total; remove it to have it made anew")
            }
            Ok(_) => return Ok(folder),
            Err(cause) => cause,
        };
        let stage = quoted(&run.label);
        Err(Error::refused(
            format!("it starts from {stage}, which has failed or is not finished\n{cause}"),
            Blame::Inputs,
        ))
    }

    fn cell_of(&self, run: &PlannedRun) -> &CheckedCell<P> {
        &self.cells[run.cell].0
    }
}

/// The keys in which `cells` differ, with the flags first and in their order. A default that some
/// cells merely have no use for does not count.
fn varied_keys<P: Puzzle>(cells: &[&CheckedCell<P>], experiment: &Experiment) -> Vec<String> {
    let flags = P::Settings::flags();
    let flags = flags.get_arguments().filter_map(Arg::get_long);
    let keys = cells.iter().flat_map(|cell| cell.columns.keys().map(String::as_str));
    let mut varied = Vec::new();
    for key in flags.chain(keys).unique() {
        let is_mentioned = experiment.mentions().any(|setting| setting.key == key);
        let values = cells.iter().map(|cell| cell.columns.get(key));
        if !values.filter(|value| is_mentioned || value.is_some()).all_equal() {
            varied.push(key.to_owned());
        }
    }
    varied
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::endgame::Endgame;

    fn plan(content: String) -> Result<Plan<'static, Endgame>, Error> {
        let text = Text { name: "a.toml".into(), content };
        let nowhere = Path::new("nowhere");
        let experiment = Experiment::new(text, nowhere, crate::lab::PUZZLES)?;
        Plan::new(Box::leak(Box::default()), &experiment, nowhere, &mut drop)
    }

    fn lines() -> impl Strategy<Value = String> {
        let key = select(
            &[
                "seeds", "budget", "epochs", "size", "train", "test", "name", "grid", "from",
                "params", "params.a",
            ][..],
        );
        let value = select(
            &[
                "0",
                "2",
                "-1",
                "5",
                "1e99",
                "'a'",
                "[]",
                "[4, 5]",
                "[[1]]",
                "{ count = 2 }",
                "{}",
                "“",
            ][..],
        );
        let heading = select(&["[settings]", "[grid]", "[[cases]]", "[cases]", "[grid.a]"][..]);
        prop_oneof![
            (key, value).prop_map(|(key, value)| format!("{key} = {value}")),
            heading.prop_map(Into::into)
        ]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_file_gives_runs_or_faults_that_name_it(lines in prop::collection::vec(lines(), 0..5)) {
            match plan(format!("problem = 'endgame'\n{}", lines.join("\n"))) {
                Ok(plan) => prop_assert!(!plan.runs.is_empty()),
                Err(error) => prop_assert!(error.to_string().starts_with("a.toml"), "{error}"),
            }
        }

        #[test]
        fn a_grid_has_a_distinct_run_for_each_combination_and_seed(
            budgets in prop::collection::btree_set(1..99_u32, 1..3),
            widths in prop::collection::btree_set(1..99_u32, 1..3),
            seeds in 1..4_usize,
        ) {
            let [budgets, widths] = [budgets, widths].map(Vec::from_iter);
            let grid = format!("budget = {budgets:?}\nbeam-width = {widths:?}\nepochs = [1, 2]");
            let plan = plan(format!("problem = 'endgame'\nseeds = {seeds}\nsettings.strategy = 'beam'\n[grid]\n{grid}")).unwrap();
            let folders: HashSet<_> = plan.runs.iter().map(|run| &run.folder).collect();
            prop_assert_eq!(folders.len(), budgets.len() * widths.len() * seeds);
            prop_assert_eq!(plan.cells.len(), budgets.len() * widths.len() * 2);
            prop_assert!(plan.runs.iter().all(|run| run.total == Total::rounds(2)));
        }
    }
}
