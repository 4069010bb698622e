//! The `rooklab` program, which makes the runs and the problems.

use std::collections::HashMap;
use std::process::Command;

use rooklab::Lab;
use rooklab::endgame::{Player, Position, Size};
use tempfile::TempDir;

/// A temporary folder to run it in.
pub(crate) struct Folder(pub TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// What it prints for these `arguments`, which spaces separate.
    pub(crate) fn rooklab(&self, arguments: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rooklab"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Makes the run `run`, which has no test problems.
    pub(crate) fn train(flags: &str) -> Self {
        let folder = Self::new();
        folder.rooklab(&format!("train --run run --test-random 0 {flags}"));
        folder
    }

    pub(crate) fn player(&self) -> Player {
        Lab::new().open(self.0.path().join("run")).unwrap()
    }
}

/// Distinct positions on 8×8, the same each time.
pub(crate) fn random_starts(count: usize) -> Vec<Position> {
    let by_fen: HashMap<_, _> = Position::all(Size::STANDARD).map(|it| (it.fen(), it)).collect();
    let fens = Folder::new().rooklab(&format!("problems --count {count} --as-fen"));
    fens.lines().map(|fen| by_fen[fen]).collect()
}
