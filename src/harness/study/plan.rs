//! The runs of a study, each named by what determines its results.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::collect::Curve;
use super::editions::{Edition, Editions};
use super::manifest::{Cell, Manifest, VERSION};
use super::{Experiment, ResolvedCell};
use crate::harness::files::{Text, Warn};
use crate::harness::run::{
    Finished, Goal, Ledger, Progress, RunSpec, Saved, Stop, Total, Writer, drive, is_run,
};
use crate::harness::solver::{Program, Source};
use crate::harness::{Blame, Error, Profile, Puzzles, puzzle_of};
use crate::input::quoted;

pub(crate) struct Plan {
    pub puzzle: &'static Profile,
    /// The study's folder.
    pub folder: PathBuf,
    /// What the paths in the experiment file are relative to.
    pub(super) inputs: PathBuf,
    /// Each comes after the one that it starts from. Cells that differ only in their totals share
    /// their runs.
    pub runs: Vec<PlannedRun>,
    cells: Vec<Cell>,
    /// The files that its solvers are known to use.
    sources: BTreeSet<Source>,
    puzzles: Puzzles,
}

pub(crate) struct PlannedRun {
    /// Relative to the study's folder.
    pub folder: String,
    pub seed: u64,
    pub total: Total,
    /// The index of the run that it starts from.
    pub source: Option<usize>,
    edition: Edition,
    /// The first cell that it serves.
    cell: Arc<ResolvedCell>,
}

impl PlannedRun {
    pub(crate) fn label(&self) -> &str {
        &self.cell.label
    }

    pub(crate) fn solver(&self) -> Option<&Program> {
        self.cell.solver.as_ref()
    }
}

impl Plan {
    /// Checks the whole experiment, and lists the runs of its study in `folder`. Nothing is written.
    pub(crate) fn new(
        experiment: &Experiment,
        folder: &Path,
        puzzles: Puzzles,
        warn: Warn,
    ) -> Result<Self, Error> {
        let resolved = puzzle_of(puzzles, experiment.puzzle).cells(experiment, warn)?;
        let sources: HashSet<_> = resolved.iter().filter_map(|cell| cell.source).collect();
        let totals = resolved.iter().map(|cell| (cell.identity, cell.total));
        let longest = totals.into_grouping_map().reduce(|all, _, total| all.covering(total));

        let mut editions = Editions::of(folder, puzzles);
        let mut runs = IndexMap::<String, PlannedRun>::new();
        let mut cells = HashMap::<usize, Cell>::new();
        for cell in resolved.into_iter().map(Arc::new) {
            let (total, source) = (cell.total, cell.source.map(|place| &cells[&place]));
            // A later stage needs the run as it stands at this cell's total. Where the shared run
            // goes further, or once has, the cell gets one of its own.
            let can_share = |run: &str| {
                let has_passed =
                    || Curve::read(&folder.join(run), total, puzzles).is_ok_and(|it| it.goes_on);
                !sources.contains(&cell.place)
                    || (longest[&cell.identity] == total && !has_passed())
            };
            let mut folders = Vec::new();
            for (place, &seed) in experiment.seeds.iter().enumerate() {
                let source = source.and_then(|source| runs.get_index_of(&source.runs[place]));
                let edition = editions.find(&cell, seed, source.map(|it| &runs[it].edition));
                let shared = Some(edition.folder(cell.identity, seed)).filter(|run| can_share(run));
                let folder = shared.unwrap_or_else(|| edition.folder(cell.final_identity(), seed));
                let cell = Arc::clone(&cell);
                let new = PlannedRun { folder, seed, total, source, edition, cell };
                let run = runs.entry(new.folder.clone()).or_insert(new);
                run.total = run.total.covering(total);
                folders.push(run.folder.clone());
            }
            let (label, from) = (cell.label.to_string(), source.map(|source| source.label.clone()));
            let varied = cell.settings.clone();
            cells.insert(cell.place, Cell { label, from, total, runs: folders, varied });
        }
        let cells = cells.into_iter().sorted_by_key(|&(place, _)| place).map(|(_, cell)| cell);
        Ok(Self {
            puzzle: experiment.puzzle,
            folder: folder.to_owned(),
            inputs: experiment.folder.clone(),
            runs: runs.into_values().collect(),
            cells: keep_only_varied(cells.collect()),
            sources: editions.sources,
            puzzles,
        })
    }

    /// The plan that `manifest` was made from, for the seeds of these `runs`. Its inputs are read
    /// again from `inputs`, so a run whose files have changed is no longer in it.
    pub(crate) fn recover(
        manifest: &Manifest,
        runs: &[&str],
        [folder, inputs]: [&Path; 2],
        puzzles: Puzzles,
    ) -> Result<Self, Error> {
        let text = Text { name: manifest.name.clone(), content: manifest.experiment.clone() };
        let mut experiment = Experiment::new(text, inputs, puzzles)?;
        experiment.seeds.retain(|seed| runs.iter().any(|run| run.ends_with(&format!("-{seed}"))));
        Self::new(&experiment, folder, puzzles, &mut drop)
    }

    pub(crate) fn manifest(
        &self,
        experiment: &Experiment,
        name: String,
        command: String,
    ) -> Manifest {
        let (experiment, cells) = (experiment.text.content.clone(), self.cells.clone());
        let problem = self.puzzle.name.to_owned();
        Manifest { format: VERSION, name, problem, command, experiment, cells }
    }

    /// Holds all runs from now on to the code that this plan was made for.
    pub(crate) fn pin_sources(&self) -> Result<(), Error> {
        if self.runs.iter().all(|run| run.solver().is_none()) {
            return Ok(());
        }
        Ledger::of(&self.folder).reset(self.sources.iter())
    }

    pub(crate) fn has_started(&self, run: &PlannedRun) -> bool {
        is_run(&self.folder.join(&run.folder))
    }

    /// How far `run` has come, if it has started.
    pub(crate) fn progress(&self, run: &PlannedRun) -> Result<Option<Progress>, Error> {
        match Saved::open(&self.folder.join(&run.folder), self.puzzles) {
            Err(Error::NoRun(_)) => Ok(None),
            saved => Ok(Some(saved?.any_job()?.progress())),
        }
    }

    /// Makes the folder of `run` if there is none, does no work, and says whether it is finished.
    pub(crate) fn prepare(&self, run: &PlannedRun) -> Result<bool, Error> {
        let progress = match self.progress(run)? {
            Some(progress) => progress,
            None => self.drive(run, &|| true, |_, _| {})?.job.progress(),
        };
        Ok(run.total.is_reached(&progress) && !progress.has_failed())
    }

    pub(super) fn drive(
        &self,
        run: &PlannedRun,
        stop: Stop,
        watch: impl FnMut(&Progress, Option<Total>),
    ) -> Result<Finished, Error> {
        let source = run.source.filter(|_| !self.has_started(run));
        let spec = RunSpec {
            config: &*run.cell.config,
            seed: Some(run.seed),
            from: source.iter().map(|&it| self.finished_stage(&self.runs[it])).try_collect()?,
            solver: run.cell.solver.clone(),
        };
        let (folder, goal) = (self.folder.join(&run.folder), Goal::total(run.total));
        let writer = Writer::open(&folder, &spec, goal, self.puzzles)?;
        drive(writer.in_study(&self.folder), None, stop, watch)
    }

    /// The folder of `run`, if a later stage can start from it.
    fn finished_stage(&self, run: &PlannedRun) -> Result<PathBuf, Error> {
        let folder = self.folder.join(&run.folder);
        let cause = match Curve::read(&folder, run.total, self.puzzles) {
            Ok(curve) if curve.has_failed => Error::unfit(&folder, "its solver failed"),
            Ok(curve) if curve.goes_on => {
                Error::unfit(&folder, "it was taken past its total; remove it to have it made anew")
            }
            Ok(_) => return Ok(folder),
            Err(cause) => cause,
        };
        let stage = quoted(run.label());
        Err(Error::refused(
            format!("it starts from {stage}, which has failed or is not finished\n{cause}"),
            Blame::Inputs,
        ))
    }
}

/// Leaves each cell the settings that differ between the cells.
fn keep_only_varied(mut cells: Vec<Cell>) -> Vec<Cell> {
    let differs = |key: &&String| !cells.iter().map(|cell| cell.varied.get(*key)).all_equal();
    let keys = cells.iter().flat_map(|cell| cell.varied.keys()).unique();
    let varied: HashSet<_> = keys.filter(differs).cloned().collect();
    for cell in &mut cells {
        cell.varied.retain(|key, _| varied.contains(key));
    }
    cells
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn plan(content: String) -> Result<Plan, Error> {
        let text = Text { name: "a.toml".into(), content };
        let (nowhere, puzzles) = (Path::new("nowhere"), crate::lab::built_in());
        let experiment = Experiment::new(text, nowhere, puzzles)?;
        Plan::new(&experiment, nowhere, puzzles, &mut drop)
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
            let plan = plan(format!("problem = 'endgame'\nseeds = {seeds}\n[grid]\n{grid}")).unwrap();
            let folders: HashSet<_> = plan.runs.iter().map(|run| &run.folder).collect();
            prop_assert_eq!(folders.len(), budgets.len() * widths.len() * seeds);
            prop_assert_eq!(plan.cells.len(), budgets.len() * widths.len() * 2);
            prop_assert!(plan.runs.iter().all(|run| run.total == Total::rounds(2)));
        }
    }
}
