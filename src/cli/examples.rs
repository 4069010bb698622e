//! `rooklab examples`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use itertools::Itertools;

use crate::harness::console;

macro_rules! packaged {
    ($($folder:literal / $name:literal,)*) => {
        [$(($name, include_str!(concat!("../../", $folder, "/", $name)))),*]
    };
}

/// The names and contents of the files.
const FILES: &[(&str, &str)] = &packaged![
    "experiments" / "quickstart.toml",
    "experiments" / "strategies.toml",
    "experiments" / "policy-or-astar.toml",
    "experiments" / "transfer.toml",
    "experiments" / "stages.toml",
    "experiments" / "perfect-defender.toml",
    "experiments" / "solvers.toml",
    "experiments" / "greedy.py",
    "experiments" / "learner.py",
    "experiments" / "agents.toml",
    "experiments" / "value_iteration.py",
    "experiments" / "tune.py",
    "experiments" / "notebook.ipynb",
    "data" / "training.txt",
    "experiments" / "teams-operators.toml",
    "experiments" / "teams-solvers.toml",
    "experiments" / "pymoo_nsga2.py",
    "data" / "example-board.txt",
];
/// What the example solvers import.
const CLIENT: (&str, &str) = ("rooklab.py", include_str!("../../python/rooklab/_solver.py"));

/// Write the example studies and solvers, the 13 problems and the example board to a folder
#[derive(Args)]
#[command(after_help = "\
Example:
  rooklab examples
  rooklab run experiments/quickstart.toml")]
pub(crate) struct Examples {
    /// Where to write them; files that are there already are kept
    #[arg(default_value = "experiments")]
    dir: PathBuf,
}

impl Examples {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        fs::create_dir_all(&self.dir)
            .with_context(|| format!("cannot create {}", self.dir.display()))?;
        let files = FILES.iter().chain([&CLIENT]);
        let is_study = |name| Path::new(name).extension().is_some_and(|end| end == "toml");
        for (name, text) in files.sorted_by_key(|(name, _)| !is_study(name)) {
            let path = self.dir.join(name);
            let shown = path.display();
            match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    console::print(format!("kept  {shown}\n"))?;
                }
                written => {
                    written.with_context(|| format!("cannot write {shown}"))?;
                    console::print(format!("wrote {shown}\n"))?;
                }
            }
        }
        Ok(())
    }
}
