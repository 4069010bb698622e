//! The import rules of `docs/architecture.md`, held against the sources.

mod circles;

use std::fs;
use std::path::Path;

const PUZZLES: [&str; 2] = ["endgame", "teams"];

struct Source {
    /// From `src/`.
    path: String,
    /// Without its unit tests, which may use anything.
    text: String,
}

impl Source {
    fn all_in(folder: &str) -> Vec<Self> {
        let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
        let mut sources = Vec::new();
        for entry in fs::read_dir(full).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            let path = format!("{folder}/{name}").trim_start_matches('/').to_owned();
            match name.strip_suffix(".rs") {
                _ if name == "tests" => {}
                None if entry.path().is_dir() => sources.extend(Self::all_in(&path)),
                None | Some("tests" | "testing") => {}
                Some(_) => {
                    let text = fs::read_to_string(entry.path()).unwrap().replace('\r', "");
                    let end = text.find("#[cfg(test)]\nmod tests {").unwrap_or(text.len());
                    sources.push(Self { path, text: text[..end].to_owned() });
                }
            }
        }
        sources
    }

    /// On one line, without comments.
    fn code(&self) -> String {
        self.text.lines().flat_map(|line| [" ", line.split("//").next().unwrap()]).collect()
    }

    /// Its path as a module, which is empty for `lib.rs`.
    fn module(&self) -> Vec<String> {
        let names = self.path.trim_end_matches(".rs").split('/');
        names.filter(|name| !["mod", "lib"].contains(name)).map(str::to_owned).collect()
    }

    /// Every name in a `use` or in a path such as `a::b`.
    fn imports(&self) -> Vec<String> {
        let code = self.code();
        let uses = code.split(" use ").skip(1).map(|rest| rest.split(';').next().unwrap());
        let words = code.split(|c| !is_in_name(c) && c != ':');
        let paths = uses.chain(words.filter(|word| word.contains("::")));
        paths.flat_map(|path| path.split(|c| !is_in_name(c))).map(str::to_owned).collect()
    }

    /// What follows the puzzle in its path: `runs`, `search`, `puzzle.rs`…
    fn layer(&self) -> &str {
        self.path.split('/').nth(1).unwrap()
    }

    #[track_caller]
    fn assert_imports_none_of(&self, forbidden: &[&str]) {
        for name in self.imports() {
            assert!(!forbidden.contains(&name.as_str()), "src/{} imports {name}", self.path);
        }
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[test]
fn imports_are_found_in_groups_and_in_paths_but_not_in_comments() {
    let text = "//! x::y\nuse crate::{\n    a,\n    b::C,\n};\nfn views() { super::d::e(f) }";
    let mut names = Source { path: String::new(), text: text.into() }.imports();
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    assert_eq!(names, ["C", "a", "b", "crate", "d", "e", "super"]);
}

#[test]
fn the_harness_and_input_name_no_puzzle() {
    for source in ["harness", "input"].into_iter().flat_map(Source::all_in) {
        source.assert_imports_none_of(&["lab", "Lab", "load_experience"]);
        let text = source.text.to_lowercase();
        assert!(!PUZZLES.iter().any(|name| text.contains(name)), "src/{} names one", source.path);
    }
    for source in Source::all_in("input") {
        source.assert_imports_none_of(&["harness"]);
    }
}

#[test]
fn imports_point_from_commands_to_views_to_runs_to_the_core() {
    for (puzzle, other) in PUZZLES.into_iter().zip(PUZZLES.into_iter().rev()) {
        for source in Source::all_in(puzzle) {
            source.assert_imports_none_of(&[other, "lab", "Lab", "load_experience"]);
            source.assert_imports_none_of(match source.layer() {
                "mod.rs" | "puzzle.rs" | "commands" => &[],
                "views" => &["commands"],
                "runs" => &["commands", "views"],
                // An outside solver is a process, which the harness starts.
                _ if source.path.contains("/agents/outside") => &["commands", "views", "runs"],
                _ => &["commands", "views", "runs", "harness", "clap", "fs", "path", "process"],
            });
        }
    }
}

#[test]
fn search_and_agents_never_reach_the_tablebase() {
    // The perfect defender plays by it, graded problems are drawn by it, and results are measured
    // against it. Any other part of the core, present or future, must do without.
    let entitled = ["rules", "error.rs", "formats", "mod.rs"];
    let outside_the_core = ["runs", "views", "commands", "puzzle.rs"];
    let mut sources = Source::all_in("endgame");
    sources.retain(|it| !entitled.contains(&it.layer()) && !outside_the_core.contains(&it.layer()));
    assert!(["search", "agents"].iter().all(|part| sources.iter().any(|it| it.layer() == *part)));
    for source in sources {
        source.assert_imports_none_of(&["Tablebase", "tablebase", "Sampler", "referee"]);
    }
}

#[test]
fn agents_reach_the_rules_only_through_their_environment() {
    // The library's `Training` is no agent, and has a game just to lend to its solver.
    let mut sources = Source::all_in("endgame/agents");
    sources.retain(|source| !source.path.ends_with("training.rs"));
    for source in sources {
        source.assert_imports_none_of(&["Game", "Solver", "Surroundings"]);
    }
}
