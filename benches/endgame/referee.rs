//! Checking a class's games beside finding them, each by one whole command.

use std::fs;
use std::process::Command;

use crate::race;

const FILES: usize = 100;

pub(crate) fn compare() {
    let folder = tempfile::tempdir().unwrap();
    let rooklab = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rooklab"));
        let output = command.args(arguments).current_dir(&folder).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    let problems = include_str!("../../data/training.txt").repeat(FILES);
    fs::write(folder.path().join("problems.txt"), problems).unwrap();
    for format in ["txt", "pgn"] {
        let names: Vec<_> = (0..FILES).map(|student| format!("{student}.{format}")).collect();
        rooklab(&["solve", "--strategy", "greedy", "--out", &names[0]]);
        for name in &names[1..] {
            fs::copy(folder.path().join(&names[0]), folder.path().join(name)).unwrap();
        }
        let check: Vec<_> = ["check"].into_iter().chain(names.iter().map(String::as_str)).collect();
        let (checking, solving) = race(
            10,
            || assert_eq!(rooklab(&check).matches("mate in").count(), 13 * FILES),
            || drop(rooklab(&["solve", "problems.txt", "--strategy", "greedy"])),
        );
        println!(
            "check of {FILES} .{format} files of 13 games: {:.0} ms, {:.1} times solving them",
            checking * 1e3,
            checking / solving
        );
    }
}
