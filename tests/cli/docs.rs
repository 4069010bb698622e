//! Runs the commands of the manual.
//!
//! In a `sh` block each line that starts with `rooklab` must succeed. In a `console` block the lines
//! after a command must also be in its output, where `…` stands for any lines.

use std::fs;
use std::io::{Seek, Write};
use std::path::{MAIN_SEPARATOR, Path};

use crate::lab::{Lab, assert_has};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each command with the output that is shown for it.
fn commands(page: &str) -> Vec<(String, String)> {
    let mut commands: Vec<(String, String)> = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        for line in body.replace("cargo run --release --", "rooklab").lines() {
            match (language, line.strip_prefix("$ ")) {
                ("console", Some(command)) => commands.push((command.into(), String::new())),
                ("console", None) => commands.last_mut().unwrap().1.extend([line, "\n"]),
                ("sh", _) => commands.push((line.into(), String::new())),
                _ => {}
            }
        }
    }
    // `watch` needs a terminal, and has tests of its own.
    commands.retain(|(command, _)| {
        command.starts_with("rooklab") && !command.contains("rooklab watch")
    });
    commands
}

/// Runs a line as a shell would, as far as the manual needs one: `|`, `>` and `#`.
fn run(lab: &Lab, line: &str) -> String {
    let command = line.split(" #").next().unwrap();
    let (pipeline, file) = command.split_once(" > ").unzip();
    let mut printed = String::new();
    for stage in pipeline.unwrap_or(command).split(" | ") {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(printed.as_bytes()).and_then(|()| input.rewind()).unwrap();
        let arguments = stage.strip_prefix("rooklab").expect("only rooklab is at hand everywhere");
        let output = lab.command(arguments).stdin(input).output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        printed = String::from_utf8(output.stdout).unwrap();
    }
    if let Some(file) = file {
        lab.write(file.trim(), std::mem::take(&mut printed));
    }
    printed
}

fn follow(lab: &Lab, page: &str) {
    let commands = commands(&fs::read_to_string(Path::new(ROOT).join(page)).unwrap());
    assert!(!commands.is_empty());
    for (command, shown) in commands {
        // The pages show paths as Unix prints them.
        let printed = run(lab, &command).replace(MAIN_SEPARATOR, "/");
        shown.split("…\n").for_each(|part| assert_has(&printed, part));
    }
}

/// Pages for look-up take the tutorial's first run for granted.
fn after_training() -> Lab {
    let lab = Lab::new();
    lab.run("train");
    fs::create_dir_all(lab.path("docs/pictures")).unwrap();
    lab
}

#[test]
fn the_readme_shows_real_output() {
    follow(&Lab::new(), "README.md");
}

#[test]
fn the_tutorial_shows_real_output() {
    follow(&Lab::new(), "docs/tutorial.md");
}

#[test]
fn the_commands_for_runs_and_studies_work() {
    for page in ["docs/runs.md", "docs/experiments.md", "docs/watching.md", "docs/comparing.md"] {
        follow(&after_training(), page);
    }
}

#[test]
fn the_page_for_teachers_shows_real_output() {
    follow(&Lab::new(), "docs/checking.md");
}

#[test]
fn the_commands_for_teams_work() {
    follow(&Lab::new(), "docs/teams.md");
}

#[test]
fn the_sample_files_are_read() {
    let block = |page: &str, language: &str, number: usize| {
        let page = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
        page.split("```")
            .filter_map(|block| block.strip_prefix(language))
            .nth(number)
            .unwrap()
            .to_owned()
    };
    let lab = Lab::new();
    lab.write("problems.txt", block("docs/formats.md", "text", 0));
    assert_has(&lab.run("solve problems.txt"), "Corner: mate in");
    lab.write("study.toml", block("docs/experiments.md", "toml", 0));
    assert_has(&lab.run("run study.toml --dry-run"), "20 runs");
}

#[test]
fn every_link_leads_to_a_file() {
    let root = Path::new(ROOT);
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|page| page.is_file()).chain([root.join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.contains("://")) {
            assert!(page.parent().unwrap().join(link).exists(), "{}: {link}", page.display());
        }
    }
}
