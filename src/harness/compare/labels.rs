//! What rows are called, and choosing them by that.

use std::collections::HashSet;

use itertools::Itertools;

use super::Request;
use super::source::Source;
use crate::harness::{Blame, Error};
use crate::input::{quoted, suggestion};

const MOST_LISTED: usize = 12;

/// The rows that `request` asks for, with its baseline first, under short and distinct labels.
pub(super) fn choose(mut sources: Vec<Source>, request: &Request) -> Result<Vec<Source>, Error> {
    let mut taken = HashSet::new();
    for (number, source) in (1..).zip(&mut sources) {
        while !taken.insert(source.label.clone()) {
            source.label = format!("{} ({number})", source.label);
        }
    }
    let only: Vec<_> =
        request.only.iter().map(|name| find(&sources, "--only", name)).try_collect()?;
    let is_kept = |index: &usize| only.is_empty() || only.iter().any(|found| found.contains(index));
    let baseline = request.baseline.as_ref().map(|name| {
        let found = find(&sources, "--baseline", name)?;
        let kept = found.iter().copied().filter(is_kept).exactly_one().ok();
        kept.or(found.iter().copied().exactly_one().ok()).ok_or_else(|| {
            let rows = listing(found.iter().map(|&index| &sources[index]));
            refusal(format!("--baseline {} fits several rows; name one of {rows}", quoted(name)))
        })
    });
    let kept = (0..sources.len()).filter(is_kept).collect_vec();
    // A row that is left alone keeps the first to be set against.
    let baseline = baseline.transpose()?.or((kept.len() == 1).then_some(0));
    let order = baseline.into_iter().chain(kept);
    let mut chosen = order.unique().map(|index| sources[index].clone()).collect_vec();
    shorten(&mut chosen);
    Ok(chosen)
}

/// The row called `name`, or else the cells that have all the settings in it.
fn find(sources: &[Source], flag: &str, name: &str) -> Result<Vec<usize>, Error> {
    let is_called =
        |source: &Source| [name, name.trim_end_matches(['/', '\\'])].contains(&&*source.label);
    if let Some(index) = sources.iter().position(is_called) {
        return Ok(vec![index]);
    }
    let has_all = |source: &Source| {
        let own = parts(&source.label);
        source.is_cell() && parts(name).iter().all(|part| own.contains(part))
    };
    let found = sources.iter().positions(has_all).collect_vec();
    if !found.is_empty() {
        return Ok(found);
    }
    let remedy = match suggestion(name, sources.iter().map(|source| source.label.as_str())) {
        Some(near) => format!("did you mean '{near}'?"),
        None => format!("the rows are {}", listing(sources.iter())),
    };
    Err(refusal(format!("{flag}: there is no row {}; {remedy}", quoted(name))))
}

/// Drops from the labels of cells the settings that all of them have.
fn shorten(sources: &mut [Source]) {
    let cells = sources.iter().filter(|source| source.is_cell());
    let counts = cells.clone().flat_map(|cell| parts(&cell.label)).counts();
    let cells = cells.count();
    let short = |source: &Source| {
        let differs = |part: &String| !part.contains('=') || counts.get(part) != Some(&cells);
        let short = parts(&source.label).into_iter().filter(differs).join(" ");
        if source.is_cell() && cells > 1 && !short.is_empty() {
            short
        } else {
            source.label.clone()
        }
    };
    let labels = sources.iter().map(short).collect_vec();
    if labels.iter().all_unique() {
        sources.iter_mut().zip(labels).for_each(|(source, label)| source.label = label);
    }
}

/// The name of a case, and each `key=value`. Both names and values may hold spaces.
fn parts(label: &str) -> Vec<String> {
    let join = |part: String, word: String| {
        if word.contains('=') { Err((part, word)) } else { Ok(format!("{part} {word}")) }
    };
    label.split(' ').map(str::to_owned).coalesce(join).collect()
}

fn listing<'a>(sources: impl ExactSizeIterator<Item = &'a Source>) -> String {
    let more = if sources.len() > MOST_LISTED { ", …" } else { "" };
    sources.take(MOST_LISTED).map(|source| format!("'{}'", source.label)).join(", ") + more
}

fn refusal(message: String) -> Error {
    Error::refused(message, Blame::Settings)
}
