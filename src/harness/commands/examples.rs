//! `rooklab examples`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

use crate::harness::console;

macro_rules! compiled_in {
    ($($folder:literal / $name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../", $folder, "/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &compiled_in![
    "experiments" / "quickstart.toml",
    "experiments" / "strategies.toml",
    "experiments" / "transfer.toml",
    "experiments" / "perfect-defender.toml",
    "experiments" / "teams-operators.toml",
    "data" / "training.txt",
    "data" / "example-board.txt",
];

/// Write the example studies, the 13 problems and the example board to a folder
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
        for (name, text) in FILES {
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
