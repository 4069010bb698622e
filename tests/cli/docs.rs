//! Runs the commands of the manual, and follows its links.
//!
//! Each page starts in an empty folder. In a `sh` block each line that starts with `rooklab` must
//! succeed. In a `console` block the lines after a command must also be in its output, where `…`
//! stands for any lines. From its first Python on, a page is left to `tests/python`.

use std::fs;
use std::io::{Seek, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::lab::{Lab, assert_has, example};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const RUN_PROGRAM: &str = "cargo run --release --";
const RUN_EXAMPLE: &str = "cargo run --release --example lab --";

struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    fn read(path: impl AsRef<Path>) -> Self {
        let path = Path::new(ROOT).join(path);
        Self { text: fs::read_to_string(&path).unwrap().replace('\r', ""), path }
    }

    fn all() -> impl Iterator<Item = Self> {
        let entries = [ROOT, &format!("{ROOT}/docs")].map(|folder| fs::read_dir(folder).unwrap());
        let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "md")).map(Self::read)
    }

    /// The language and body of each block of code.
    fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    }

    fn blocks_in(&self, language: &str) -> Vec<&str> {
        self.blocks().filter(|(own, _)| *own == language).map(|(_, body)| body).collect()
    }

    fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }

    /// Each command with the output that is shown for it.
    fn commands(&self) -> Vec<(String, String)> {
        let mut commands: Vec<(String, String)> = Vec::new();
        for (language, body) in self.blocks().take_while(|(language, _)| *language != "python") {
            let body = body.replace(RUN_EXAMPLE, "rooklab").replace(RUN_PROGRAM, "rooklab");
            for line in body.lines() {
                match (language, line.strip_prefix("$ ")) {
                    ("console", Some(command)) => commands.push((command.into(), String::new())),
                    ("console", None) => commands.last_mut().unwrap().1.extend([line, "\n"]),
                    ("sh", _) => commands.push((line.into(), String::new())),
                    _ => {}
                }
            }
        }
        commands.retain(|(command, _)| command.starts_with("rooklab"));
        commands
    }

    /// The names that GitHub gives to its headings.
    fn anchors(&self) -> Vec<String> {
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        self.prose().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
    }

    /// Where its links and pictures lead, within the project.
    fn links(&self) -> Vec<String> {
        let prose = self.prose().replace("src=\"", "](");
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '"']).next());
        links.filter(|link| !link.contains("://")).map(str::to_owned).collect()
    }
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
        let messages = String::from_utf8_lossy(&output.stderr);
        // `watch` gets as far as asking for a terminal. Its own tests give it one.
        let lacks_terminal = arguments.starts_with(" watch") && messages.contains("terminal");
        assert!(output.status.success() || lacks_terminal, "{line}\n{messages}");
        printed = String::from_utf8(output.stdout).unwrap();
    }
    if let Some(file) = file {
        lab.write(file.trim(), std::mem::take(&mut printed));
    }
    printed
}

fn follow<'a>(lab: &Lab, commands: impl IntoIterator<Item = &'a (String, String)>) {
    for (command, shown) in commands {
        // The pages show paths as Unix prints them.
        let printed = run(lab, command).replace(MAIN_SEPARATOR, "/");
        shown.split("…\n").for_each(|part| assert_has(&printed, part));
    }
}

#[test]
fn every_command_works_and_shows_real_output() {
    std::thread::scope(|scope| {
        for page in Page::all() {
            let follow_page = move || {
                let is_of_example = page.text.contains(RUN_EXAMPLE);
                let lab = if is_of_example { Lab::running(example("lab")) } else { Lab::new() };
                follow(&lab, &page.commands());
            };
            scope.spawn(follow_page);
        }
    });
}

#[test]
fn the_commands_of_the_readme_work_backwards_and_a_second_time() {
    let commands = Page::read("README.md").commands();
    assert!(commands.len() > 1);
    follow(&Lab::new(), commands.iter().rev().chain(&commands));
}

#[test]
fn the_picture_of_teams_is_what_the_students_guide_draws() {
    let (lab, commands) = (Lab::new(), Page::read("docs/student.md").commands());
    follow(&lab, commands.iter().filter(|(command, _)| command.starts_with("rooklab teams")));
    let is_current = lab.read("teams.svg") == Page::read("docs/pictures/teams.svg").text;
    assert!(is_current, "draw docs/pictures/teams.svg again");
}

#[test]
fn the_sample_files_are_read() {
    let lab = Lab::new();
    lab.write("problems.txt", Page::read("docs/formats.md").blocks_in("text")[0]);
    assert_has(&lab.run("solve problems.txt"), "Corner: mate in");
    lab.write("board.txt", Page::read("docs/teams.md").blocks_in("text")[0]);
    assert_has(&lab.run("teams score board.txt"), "weakest team 1,");

    let page = Page::read("docs/experiments.md");
    for (study, runs) in page.blocks_in("toml").into_iter().zip(["20 runs", "2 runs"]) {
        lab.write("study.toml", study);
        assert_has(&lab.run("run study.toml --dry-run"), runs);
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in Page::all() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let path =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_anchor = || Page::read(&path).anchors().iter().any(|own| own == anchor);
            let is_there = path.exists() && (anchor.is_empty() || has_anchor());
            assert!(is_there, "{}: {link}", page.path.display());
        }
    }
}

#[test]
fn the_index_lists_every_page() {
    let index = Page::read("docs/README.md");
    let listed: Vec<_> = index.links().iter().map(|link| index.path.with_file_name(link)).collect();
    for page in Page::all().filter(|page| page.path.parent() == index.path.parent()) {
        assert!(page.path == index.path || listed.contains(&page.path), "{}", page.path.display());
    }
}
