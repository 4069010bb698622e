//! No files of `src` import each other, directly or round a longer circle. Nor do the folders of the
//! harness.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use pathfinding::prelude::dfs_reach;

use crate::{Source, is_in_name};

/// Such as `["endgame", "rules"]`, or the same with the name of an item.
type Path = Vec<String>;

/// The modules that each module uses.
type Imports = BTreeMap<Path, BTreeSet<Path>>;

#[derive(Default)]
struct Module {
    /// What its `use` lines bring in, by the name that each has here.
    names: BTreeMap<String, Path>,
    /// The paths that it writes. One that it only passes on with `pub use` is left out.
    needs: Vec<Path>,
}

impl Module {
    fn of(source: &Source) -> Self {
        let (code, mut module) = (source.code(), Self::default());
        let mentions = code.split(|c| !is_in_name(c)).counts();
        let segments = |path: &str| path.split("::").map(str::to_owned).collect::<Path>();
        for statement in code.split(';') {
            let (before, tree) = statement.rsplit_once(" use ").unwrap_or((statement, ""));
            let words = before.split(|c| !is_in_name(c) && c != ':');
            module.needs.extend(words.filter(|word| word.contains("::")).map(segments));
            let is_passed_on = before.rsplit(' ').next().unwrap().starts_with("pub");
            for leaf in leaves(tree) {
                let (path, alias) = leaf.split_once(" as ").unwrap_or((&leaf, &leaf));
                let name = segments(alias).pop().unwrap();
                let is_used = mentions.get(name.as_str()) > Some(&1);
                module.needs.extend((is_used || !is_passed_on).then(|| segments(path)));
                module.names.insert(name, segments(path));
            }
        }
        module
    }
}

/// `a::{self, b::{C, D}}` gives `a`, `a::b::C` and `a::b::D`.
fn leaves(tree: &str) -> Vec<String> {
    let (mut open, mut leaves) = (Vec::new(), Vec::new());
    for part in tree.split_inclusive(['{', ',', '}']) {
        let words = part.trim_matches([' ', '{', ',', '}']);
        if part.ends_with('{') {
            open.push(words);
        } else if !words.is_empty() {
            leaves.push((open.concat() + words).trim_end_matches("::self").to_owned());
        }
        if part.ends_with('}') {
            open.pop();
        }
    }
    leaves
}

/// The module that defines what `path` names in the module `at`. Other crates' items stay there.
fn home(modules: &BTreeMap<Path, Module>, at: &[String], path: &[String]) -> Path {
    let Some((first, rest)) = path.split_first() else { return at.to_vec() };
    let child = [at, &path[..1]].concat();
    match (first.as_str(), modules[at].names.get(first)) {
        ("crate", _) => home(modules, &[], rest),
        ("super", _) => home(modules, &at[..at.len() - 1], rest),
        ("self", _) => home(modules, at, rest),
        _ if modules.contains_key(&child) => home(modules, &child, rest),
        (_, Some(full)) if full[0] != *first => home(modules, at, &[full, rest].concat()),
        _ => at.to_vec(),
    }
}

pub(crate) fn imports(sources: &[Source]) -> Imports {
    let modules: BTreeMap<_, _> = sources.iter().map(|it| (it.module(), Module::of(it))).collect();
    let mut imports = Imports::new();
    for (at, module) in &modules {
        let homes = module.needs.iter().map(|path| home(&modules, at, path));
        imports.insert(at.clone(), homes.filter(|home| home != at).collect());
    }
    imports
}

/// Those between different folders of the harness, with each folder as one module.
fn between_folders(sources: &[Source]) -> Imports {
    let in_folders =
        sources.iter().filter(|it| it.path.starts_with("harness/") && it.path.ends_with("/mod.rs"));
    let folders: Vec<_> = in_folders.map(Source::module).filter(|it| it.len() == 2).collect();
    let folder_of = |module: &Path| folders.iter().find(|it| module.starts_with(it)).cloned();
    let mut between = Imports::new();
    for (module, used) in imports(sources) {
        let Some(from) = folder_of(&module) else { continue };
        let others = used.iter().filter_map(folder_of).filter(|to| *to != from);
        between.entry(from.clone()).or_default().extend(others);
    }
    between
}

/// The imports that lie on a circle.
fn circles(imports: &Imports) -> Vec<String> {
    let all = imports.iter().flat_map(|(from, own)| own.iter().map(move |to| (from, to)));
    all.filter(|&(from, to)| dfs_reach(to, |&at| &imports[at]).any(|reached| reached == from))
        .map(|(from, to)| format!("{} uses {}", from.join("/"), to.join("/")))
        .collect()
}

#[test]
fn a_circle_is_found_through_groups_aliases_and_re_exports() {
    let files = [
        ("lib.rs", "mod a; pub use a::b::Thing as Other; pub use c::Last;"),
        ("a/mod.rs", "pub mod b;"),
        ("a/b.rs", "use crate::{std::fmt, c::{self}}; fn f() { c::g() }"),
        ("c.rs", "use super::Other;"),
        ("d.rs", "use crate::{Last, Other};"),
    ];
    let sources = files.map(|(path, text)| Source { path: path.into(), text: text.into() });
    assert_eq!(circles(&imports(&sources)), ["a/b uses c", "c uses a/b"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = circles(&imports(&Source::all_in("")));
    assert!(circles.is_empty(), "these imports form circles:\n{}", circles.join("\n"));
}

#[test]
fn no_folders_of_the_harness_import_each_other_in_a_circle() {
    let imports = between_folders(&Source::all_in(""));
    let folder = |name: &str| vec!["harness".to_owned(), name.to_owned()];
    assert!(imports[&folder("report")].contains(&folder("compare")));
    let circles = circles(&imports);
    assert!(circles.is_empty(), "these imports form circles:\n{}", circles.join("\n"));
}
