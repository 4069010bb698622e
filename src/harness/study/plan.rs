//! From an experiment to its runs, each named by what determines its results.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::experiment::Combination;
use super::manifest::{Cell, VERSION};
use super::resolver::{Recipe, Resolved, Resolver, check_mentions};
use super::{Experiment, Manifest, Subject};
use crate::harness::Error;
use crate::harness::files::Warn;
use crate::harness::run::{Goal, Job, Request, Saved, drive};
use crate::input::{Fault, Faults, ParseError, quoted};

pub(crate) struct Plan<J: Job> {
    /// Cells that differ only in their totals share their runs, so each is here once.
    pub runs: Vec<PlannedRun<J>>,
    cells: Vec<Cell>,
}

pub(crate) struct PlannedRun<J: Job> {
    /// Relative to the study's folder.
    pub folder: String,
    /// The first cell that it serves.
    pub label: Arc<str>,
    pub seed: u64,
    pub total: u32,
    recipe: Arc<Recipe<J>>,
}

impl<J: Subject> PlannedRun<J> {
    pub(super) fn request(&self) -> Request<J> {
        let Recipe { overrides, inputs } = &*self.recipe;
        Request {
            overrides: overrides.clone(),
            seed: Some(self.seed),
            inputs: inputs.clone(),
            from: None,
        }
    }

    /// Makes its folder if there is none, does no work, and says whether it is finished.
    pub(crate) fn prepare(&self, study: &Path) -> Result<bool, Error> {
        let folder = study.join(&self.folder);
        if !folder.exists() {
            drive(&folder, &self.request(), self.goal(), &|| true, &mut ())?;
        }
        Ok(self.completed(study)? >= Some(self.total))
    }

    pub(super) fn goal(&self) -> Goal {
        Goal { total: Some(self.total), ..Goal::default() }
    }

    /// The rounds that it has completed, if it has started.
    pub(crate) fn completed(&self, study: &Path) -> Result<Option<u32>, Error> {
        match Saved::open(&study.join(&self.folder)) {
            Err(Error::NoRun(_)) => Ok(None),
            saved => Ok(saved?.job::<J>()?.completed()),
        }
    }
}

impl<J: Subject> Plan<J> {
    /// Checks the whole experiment, and reads its inputs. Nothing is written.
    pub(crate) fn new(experiment: &Experiment, warn: Warn) -> Result<Self, Error> {
        check_mentions::<J>(experiment)
            .and_then(|()| Self::expand(experiment, warn))
            .map_err(|error| experiment.text.locate(&error))
    }

    pub(crate) fn manifest(
        &self,
        experiment: &Experiment,
        name: String,
        command: String,
    ) -> Manifest {
        let (experiment, cells) = (experiment.text.content.clone(), self.cells.clone());
        Manifest { format: VERSION, name, problem: J::KIND, command, experiment, cells }
    }

    fn expand(experiment: &Experiment, warn: Warn) -> Result<Self, ParseError> {
        let mut plan = Self { runs: Vec::new(), cells: Vec::new() };
        let mut resolver = Resolver::<J>::new(&experiment.folder);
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
            let Some(resolved) = faults.note(resolver.resolve(&label, &settings, warn)) else {
                continue;
            };
            let Resolved { recipe, identity, rounds, settings } = resolved;
            let first = *first_runs.entry(identity).or_insert_with(|| {
                let (label, recipe) = (Arc::<str>::from(label.as_str()), Arc::new(recipe));
                plan.runs.extend(experiment.seeds.iter().map(|&seed| PlannedRun {
                    folder: format!("runs/{identity:016x}-seed-{seed}"),
                    label: Arc::clone(&label),
                    seed,
                    total: 0,
                    recipe: Arc::clone(&recipe),
                }));
                plan.runs.len() - experiment.seeds.len()
            });
            let runs = &mut plan.runs[first..][..experiment.seeds.len()];
            for run in runs.iter_mut() {
                run.total = run.total.max(rounds);
            }
            let runs = runs.iter().map(|run| run.folder.clone()).collect();
            plan.cells.push(Cell { label, rounds, runs, varied: settings });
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
    use crate::endgame::runs::TrainingJob;
    use crate::harness::files::Text;

    fn plan(content: String) -> Result<Plan<TrainingJob>, Error> {
        let text = Text { name: "a.toml".into(), content };
        Plan::new(&Experiment::from_text(text, Path::new("nowhere"))?, &mut drop)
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
            prop_assert!(plan.runs.iter().all(|run| run.total == 2));
        }
    }
}
