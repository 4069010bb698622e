//! The folder of a report's pictures. Each picture ends in a seal over its name and its content,
//! so that a later report can replace or remove just those that no one has made their own.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::harness::output::{Output, drawn_like};
use crate::harness::plot::Picture;

const SEAL: &str = "<!-- rooklab report ";

/// What follows the `svg` in a file called `name`.
pub(super) fn seal(name: &str, svg: &str) -> String {
    format!("{SEAL}{:016x} -->", xxh3_64_with_seed(svg.as_bytes(), xxh3_64(name.as_bytes())))
}

fn is_sealed(name: &str, text: &str) -> bool {
    text.rfind(SEAL).is_some_and(|at| text[at..] == seal(name, &text[..at]))
}

/// Puts `pictures` in the place of an earlier report's, and spares the command's `inputs`. It
/// returns the names of the other files that could be mistaken for this report's.
pub(crate) fn replace(
    folder: &Path,
    pictures: &[Picture],
    inputs: &[PathBuf],
) -> anyhow::Result<Vec<String>> {
    let shown = folder.display();
    fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {shown}"))?;
    let create = |Picture { file_name, .. }: &Picture| {
        let path = folder.join(file_name);
        let is_own = |_: &str| is_sealed(file_name, &fs::read_to_string(&path).unwrap_or_default());
        Output::create(&path, is_own, inputs)
    };
    // A refusal must come before the first change, or it would leave two reports mixed.
    pictures.iter().try_for_each(|picture| create(picture).map(drop))?;
    for picture in pictures {
        create(picture)?.finish_with(&picture.svg)?;
    }

    let mut left = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {shown}"))? {
        let entry = entry.with_context(|| format!("cannot read {shown}"))?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let is_svg = path.extension().is_some_and(|extension| extension == "svg");
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if !is_svg || !is_file || pictures.iter().any(|picture| picture.file_name == name) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap_or_default();
        if is_sealed(&name, &text) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        } else if pictures.iter().any(|picture| drawn_like(&picture.svg)(&text)) {
            left.push(name);
        }
    }
    left.sort();
    Ok(left)
}
