//! `rooklab completions`.

use std::io::Write;

use clap::{Args, Command};
use clap_complete::Shell;

use crate::harness::console::Stdout;

/// Print a script that teaches your shell the commands and flags
#[derive(Args)]
#[command(after_help = "\
Example:
  rooklab completions bash > rooklab.bash")]
pub(crate) struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, mut program: Command) -> anyhow::Result<()> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "rooklab", &mut script);
        Ok(Stdout.write_all(&script)?)
    }
}
