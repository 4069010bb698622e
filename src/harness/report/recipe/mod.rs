//! The commands that make a report again.

mod script;
mod study;

use std::collections::HashMap;
use std::path::{Path, PathBuf, absolute};

use itertools::Itertools;

pub(super) use self::script::Script;
use crate::harness::compare::{Analysis, Argument, Arm, Run, Selection};
use crate::harness::console::{own_command, shell_word};
use crate::harness::files::{self, is_standard, same_file};
use crate::harness::run::{Saved, flag_words};

/// A script in the making.
struct Recipe<'a> {
    analysis: &'a Analysis,
    script: Script,
    /// Where it makes each run, study or CSV again.
    made: HashMap<PathBuf, PathBuf>,
}

pub(super) fn script(analysis: &Analysis, selection: &Selection, out: &Path) -> Script {
    let mut recipe = Recipe { analysis, script: Script::default(), made: HashMap::new() };

    let mut words = vec![own_command("rooklab report")];
    for Argument { name, paths } in &selection.arguments {
        let paths = paths
            .iter()
            .filter_map(|path| recipe.make(path))
            .map(|path| path.display().to_string());
        match paths.collect_vec().join(",") {
            paths if paths.is_empty() => {}
            paths if paths == *name || name.starts_with('-') => words.push(shell_word(&paths)),
            paths => words.push(shell_word(&format!("{name}={paths}"))),
        }
    }
    let Selection { focus, baseline, only, .. } = selection;
    words.extend(baseline.iter().map(|name| format!("--baseline {}", shell_word(name))));
    words.extend(only.iter().map(|name| format!("--only {}", shell_word(name))));
    words.extend(focus.round.map(|round| format!("--epoch {round}")));
    words.extend(focus.cost.map(|cost| format!("--cost {cost}")));
    words.extend(focus.evaluations.map(|count| format!("--evaluations {count}")));
    words.extend(focus.set.map(|set| format!("--set {set}")));

    let mut script = recipe.script;
    let out =
        script.place("".as_ref(), if is_standard(out) { "report.html".as_ref() } else { out });
    script.prepare(&out);
    script.line(format!("{} --out {}", words.join(" "), shell_word(&out)));
    script
}

impl<'a> Recipe<'a> {
    /// Adds the steps that make what is at `path`, and says where. A run that does not count is
    /// not made.
    fn make(&mut self, path: &Path) -> Option<PathBuf> {
        if let Some(made) = self.made.get(path) {
            return Some(made.clone());
        }
        let study = self.analysis.studies.iter().find(|(folder, _)| folder == path);
        let made = if let Some((folder, study)) = study {
            let out = self.script.place("".as_ref(), folder);
            study::remake(&mut self.script, folder, study, &out);
            out
        } else if path.is_dir() {
            let (arm, run) = self.run_in(path)?;
            return Some(self.make_run(arm, run));
        } else if Saved::is_file(path) {
            return self.make(files::parent(path));
        } else {
            self.script.input(path)
        };
        self.made.insert(path.to_owned(), made.clone());
        Some(made)
    }

    /// Of the arms that have the run in `folder`, the one that takes it furthest.
    fn run_in(&self, folder: &Path) -> Option<(&'a Arm, &'a Run)> {
        let runs = self.analysis.arms().flat_map(|arm| arm.runs.iter().map(move |run| (arm, run)));
        runs.filter(|(_, run)| same_file(&run.folder, folder)).max_by_key(|(arm, _)| arm.round)
    }

    fn make_run(&mut self, arm: &Arm, run: &Run) -> PathBuf {
        if let Some(made) = self.made.get(&run.folder) {
            return made.clone();
        }
        let folder = self.script.place("".as_ref(), &run.folder);
        self.made.insert(run.folder.clone(), folder.clone());
        let sources = run.sources.iter().map(|from| self.make_source(from.as_ref())).collect_vec();

        let mut words = vec![own_command(run.puzzle.command)];
        for (flag, file) in &run.inputs {
            words.extend(flag.map(str::to_owned));
            words.push(shell_word(&self.script.input(file)));
        }
        for (key, value) in &arm.settings {
            words.extend(flag_words(key, value).iter().map(shell_word));
        }
        words.extend(sources.iter().map(|from| format!("--from {}", shell_word(from))));
        let (unit, total) = run.total.as_flag(run.puzzle);
        words.push(format!("--seed {} --{unit} {total} --run {}", run.seed, shell_word(&folder)));
        if arm.has_solver() {
            self.script.line("# The solver's own files must be in this folder.");
        }
        self.script.line(words.join(" "));
        folder
    }

    /// The run that another started from, which is made again only if it is compared too.
    fn make_source(&mut self, from: &Path) -> PathBuf {
        if let Some((arm, run)) = self.run_in(from) {
            return self.make_run(arm, run);
        }
        self.script.line("# The next run starts from one that is not part of this report.");
        absolute(from).ok().filter(|path| path.exists()).unwrap_or_else(|| from.to_owned())
    }
}
