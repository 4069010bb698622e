//! From an experiment to its runs, each named by what determines its results.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::experiment::Combination;
use super::manifest::{Cell, VERSION};
use super::resolver::{Resolved, Resolver};
use super::{Experiment, Inputs, Manifest};
use crate::harness::files::Warn;
use crate::harness::run::{
    Config, Finished, Goal, Observer, Progress, RunSpec, Saved, Stop, Total, Writer, drive,
};
use crate::harness::solver::Program;
use crate::harness::{Error, Profile, Puzzles};
use crate::input::{Fault, Faults, ParseError, missing_value_warning, quoted};

pub(crate) struct Plan {
    pub puzzle: &'static Profile,
    /// Cells that differ only in their totals share their runs, so each is here once.
    pub runs: Vec<PlannedRun>,
    cells: Vec<Cell>,
}

pub(crate) struct PlannedRun {
    /// Relative to the study's folder.
    pub folder: String,
    /// The first cell that it serves.
    pub label: Arc<str>,
    pub seed: u64,
    pub total: Total,
    pub solver: Option<Program>,
    config: Arc<dyn Config>,
}

impl PlannedRun {
    pub(super) fn drive(
        &self,
        study: &Path,
        puzzles: Puzzles,
        stop: Stop,
        observer: &mut dyn Observer,
    ) -> Result<Finished, Error> {
        let spec = RunSpec {
            config: &*self.config,
            seed: Some(self.seed),
            from: Vec::new(),
            solver: self.solver.clone(),
        };
        let (folder, goal) = (study.join(&self.folder), Goal::total(self.total));
        let run = Writer::open(&folder, &spec, goal, puzzles, &mut |text| observer.warn(text))?;
        drive(run, None, stop, observer)
    }

    /// Makes its folder if there is none, does no work, and says whether it is finished.
    pub(crate) fn prepare(&self, study: &Path, puzzles: Puzzles) -> Result<bool, Error> {
        let progress = match self.progress(study, puzzles)? {
            Some(progress) => progress,
            None => self.drive(study, puzzles, &|| true, &mut ())?.job.progress(),
        };
        Ok(self.total.is_reached(&progress) && !progress.has_failed())
    }

    /// How far it has come, if it has started.
    pub(crate) fn progress(
        &self,
        study: &Path,
        puzzles: Puzzles,
    ) -> Result<Option<Progress>, Error> {
        match Saved::open(&study.join(&self.folder), puzzles) {
            Err(Error::NoRun(_)) => Ok(None),
            saved => Ok(Some(saved?.any_job()?.progress())),
        }
    }
}

impl Plan {
    /// Checks the whole experiment, and reads its inputs. Nothing is written. `config` is called
    /// for each cell.
    pub(crate) fn new<I: Inputs, R: Config + 'static>(
        experiment: &Experiment,
        warn: Warn,
        config: impl Fn(I::Overrides, I) -> R,
    ) -> Result<Self, Error> {
        let config = |overrides, inputs| Arc::new(config(overrides, inputs)) as Arc<dyn Config>;
        Resolver::new(experiment, &config)
            .and_then(|resolver| Self::expand(experiment, resolver, warn))
            .map_err(|error| experiment.text.locate(&error))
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

    fn expand(
        experiment: &Experiment,
        mut resolver: Resolver<impl Inputs>,
        warn: Warn,
    ) -> Result<Self, ParseError> {
        let mut plan =
            Self { puzzle: experiment.puzzle.profile(), runs: Vec::new(), cells: Vec::new() };
        let mut first_runs = HashMap::new();
        let mut labels = HashSet::new();
        let mut faults = Faults::default();
        for Combination { label, settings } in experiment.combinations() {
            if !labels.insert(label.clone()) {
                faults.push(Fault::in_file(format!(
                    "{} comes twice; remove or rename one",
                    quoted(&label)
                )));
            }
            if let Some(warning) = missing_value_warning(&label) {
                warn(Fault::in_file(warning).located(&experiment.text.name));
            }
            let Some(resolved) = faults.note(resolver.resolve(&label, &settings, warn)) else {
                continue;
            };
            let Resolved { config, solver, identity, total, settings } = resolved;
            let first = *first_runs.entry(identity).or_insert_with(|| {
                let label = Arc::<str>::from(label.as_str());
                plan.runs.extend(experiment.seeds.iter().map(|&seed| PlannedRun {
                    folder: format!("runs/{identity:016x}-seed-{seed}"),
                    label: Arc::clone(&label),
                    seed,
                    total: Total::default(),
                    solver: solver.clone(),
                    config: Arc::clone(&config),
                }));
                plan.runs.len() - experiment.seeds.len()
            });
            let runs = &mut plan.runs[first..][..experiment.seeds.len()];
            for run in runs.iter_mut() {
                run.total = run.total.covering(total);
            }
            let runs = runs.iter().map(|run| run.folder.clone()).collect();
            plan.cells.push(Cell { label, total, runs, varied: settings });
        }
        faults.check()?;
        plan.keep_only_varied();
        Ok(plan)
    }

    fn keep_only_varied(&mut self) {
        let first = self.cells[0].varied.clone();
        let keys = self.cells.iter().flat_map(|cell| cell.varied.keys());
        let keys: HashSet<_> = keys.cloned().collect();
        let differs =
            |key: &String| self.cells.iter().any(|cell| cell.varied.get(key) != first.get(key));
        let varied: HashSet<_> = keys.into_iter().filter(differs).collect();
        for cell in &mut self.cells {
            cell.varied.retain(|key, _| varied.contains(key));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::harness::files::Text;

    fn plan(content: String) -> Result<Plan, Error> {
        let text = Text { name: "a.toml".into(), content };
        let experiment = Experiment::from_text(text, Path::new("nowhere"), crate::lab::built_in())?;
        experiment.puzzle.plan(&experiment, &mut drop)
    }

    fn lines() -> impl Strategy<Value = String> {
        let key = select(
            &["seeds", "budget", "epochs", "size", "train", "test", "name", "grid", "x"][..],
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
