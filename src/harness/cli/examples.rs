//! `rooklab examples`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use itertools::Itertools;

use crate::harness::{Puzzles, console};

/// What the example solvers of all puzzles import.
const SHARED: &[(&str, &str)] =
    &[("rooklab.py", include_str!("../../../python/rooklab/_solver.py"))];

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
    pub(crate) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        fs::create_dir_all(&self.dir)
            .with_context(|| format!("cannot create {}", self.dir.display()))?;
        let files = puzzles.iter().flat_map(|puzzle| puzzle.profile().examples).chain(SHARED);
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
