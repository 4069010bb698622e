//! The import rules of `docs/architecture.md`, held against the sources.

mod circles;

use std::fs;
use std::path::Path;

const PUZZLES: [&str; 2] = ["endgame", "teams"];
/// The layers of each puzzle, from the top. Parts in one layer may use each other.
const LAYERS: [&[&str]; 2] = [
    &["commands puzzle", "views", "runs", "agents", "settings", "search", "rules formats error"],
    &["commands puzzle", "views", "runs", "optimisers tree", "board"],
];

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
        let text = source.text.to_lowercase();
        assert!(!PUZZLES.iter().any(|name| text.contains(name)), "src/{} names one", source.path);
    }
    for source in Source::all_in("input") {
        source.assert_imports_none_of(&["harness"]);
    }
}

#[test]
fn only_the_command_line_and_the_extension_import_it_or_the_lab() {
    for (module, used) in circles::imports(&Source::all_in("")) {
        let module = module.join("/");
        if module != "main" && !module.starts_with("cli") && !module.starts_with("python") {
            let top =
                used.iter().filter_map(|it| it.first()).find(|&it| it == "cli" || it == "lab");
            assert!(top.is_none(), "{module} uses {top:?}");
        }
    }
}

#[test]
fn imports_point_down_the_layers_of_each_puzzle() {
    let layers = |module: &[String]| {
        let puzzle = PUZZLES.iter().position(|name| module.first().is_some_and(|it| it == name))?;
        let part = module.get(1)?.as_str();
        let depth = LAYERS[puzzle].iter().position(|layer| layer.split(' ').any(|it| it == part));
        Some((puzzle, depth.unwrap_or_else(|| panic!("{module:?} has no layer"))))
    };
    for (module, used) in circles::imports(&Source::all_in("")) {
        let Some((puzzle, depth)) = layers(&module) else { continue };
        for other in used {
            let is_below = layers(&other).is_none_or(|it| it.0 == puzzle && it.1 >= depth);
            assert!(is_below, "{} uses {}", module.join("/"), other.join("/"));
        }
    }
}

#[test]
fn the_lower_layers_know_nothing_of_files_flags_or_processes() {
    for source in PUZZLES.into_iter().flat_map(Source::all_in) {
        source.assert_imports_none_of(match source.layer() {
            "commands" | "puzzle.rs" | "runs" => &[],
            "views" => &["clap", "fs", "process"],
            "agents" | "settings.rs" => &["fs", "path", "process"],
            // The settings that a strategy is given are flags too.
            _ if source.path.ends_with("search/strategy.rs") => {
                &["harness", "fs", "path", "process"]
            }
            _ => &["harness", "clap", "fs", "path", "process"],
        });
    }
}

#[test]
fn old_formats_need_only_the_codec_and_are_known_only_to_checkpoints() {
    for (module, used) in circles::imports(&Source::all_in("")) {
        let module = module.join("/");
        for other in used.iter().map(|other| other.join("/")) {
            let is_allowed = match (module.starts_with("migrate"), other.starts_with("migrate")) {
                (true, false) => other == "codec",
                (false, true) => module == "harness/run/checkpoint",
                _ => true,
            };
            assert!(is_allowed, "{module} uses {other}");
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
    let mut sources = Source::all_in("endgame/agents");
    sources.retain(|source| source.path != "endgame/agents/env.rs");
    for source in sources {
        source.assert_imports_none_of(&["Game", "Surroundings"]);
    }
}
