//! Checking a class's games beside finding them, each by one whole command.

use std::fs;

use crate::program::Folder;
use crate::race;

const FILES: usize = 100;

pub(crate) fn compare() {
    let folder = Folder::new();
    let problems = include_str!("../../data/training.txt").repeat(FILES);
    fs::write(folder.0.path().join("problems.txt"), problems).unwrap();
    for format in ["txt", "pgn"] {
        let names: Vec<_> = (0..FILES).map(|student| format!("{student}.{format}")).collect();
        folder.rooklab(&format!("solve --strategy greedy --out {}", names[0]));
        for name in &names[1..] {
            fs::copy(folder.0.path().join(&names[0]), folder.0.path().join(name)).unwrap();
        }
        let check = format!("check {}", names.join(" "));
        let (checking, solving) = race(
            10,
            || assert_eq!(folder.rooklab(&check).matches("mate in").count(), 13 * FILES),
            || drop(folder.rooklab("solve problems.txt --strategy greedy")),
        );
        println!(
            "check of {FILES} .{format} files of 13 games: {:.0} ms, {:.1} times solving them",
            checking * 1e3,
            checking / solving
        );
    }
}
