//! Comparing runs, studies and CSVs.
//!
//! Each path gives one or more [`Entrant`]s. Those that can be compared form a [`Contest`], in
//! which every [`Measure`] sets each of them against the first.

mod entrant;
mod measure;
pub(crate) mod sheet;
pub(crate) mod source;
pub(crate) mod statistics;
pub(crate) mod text;

use std::path::PathBuf;

pub(crate) use entrant::{Entrant, Run};
pub(crate) use measure::{Measure, Standing};

use self::source::{Source, sources};
use super::Error;
use super::files::Warn;
use super::run::Kind;
use super::study::Manifest;
use crate::endgame::runs::Set;
use crate::endgame::runs::measures as endgame;
use crate::teams::runs::measures as teams;

/// Which results count. By default they are those of the last round, on the test set if any.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Focus {
    pub round: Option<u32>,
    pub set: Option<Set>,
}

pub(crate) struct Comparison {
    /// There is at least one, and more only if some entrants are not comparable.
    pub contests: Vec<Contest>,
    /// How many entrants there would be if all had results.
    pub expected: usize,
    /// What a reader must know of the results, each in whole sentences.
    pub notes: Vec<String>,
    /// The studies among the paths.
    pub studies: Vec<Manifest>,
}

/// Entrants that played the same game, by the same rules, on the same problems.
pub(crate) struct Contest {
    pub entrants: Vec<Entrant>,
    /// The rules, in words.
    pub rules: String,
    /// Why it is not part of the first contest.
    pub mismatch: Option<String>,
    /// In the order of their importance.
    pub standings: Vec<Standing>,
    pub evidence: Evidence,
}

/// The results that a contest's figures come from.
pub(crate) enum Evidence {
    Endgame(endgame::Evidence),
    /// By entrant and run.
    Teams(Vec<Vec<teams::Evolved>>),
}

impl Contest {
    pub(crate) const fn kind(&self) -> Kind {
        match self.evidence {
            Evidence::Endgame(_) => Kind::Endgame,
            Evidence::Teams(_) => Kind::Teams,
        }
    }
}

impl Comparison {
    /// Compares what is at `paths`. A run or cell that stands alone is compared with its round 0.
    pub(crate) fn of(paths: &[PathBuf], focus: Focus, warn: Warn) -> Result<Self, Error> {
        let (sources, studies) = sources(paths)?;
        let sources = match &sources[..] {
            [alone] => with_its_start(alone, focus)?,
            _ => sources.into_iter().map(|source| (source, focus)).collect(),
        };
        let mut notes = Vec::new();
        let (mut endgame, mut teams) = (endgame::Field::default(), teams::Field::default());
        for (source, focus) in &sources {
            match source.kind {
                Kind::Endgame => endgame.enter(source, *focus, &mut notes, warn)?,
                Kind::Teams => teams.enter(source, *focus, &mut notes)?,
            }
        }
        let mut contests = endgame.contests(&mut notes);
        contests.extend(teams.contests());
        contests.sort_by_key(|contest| Some(contest.kind()) != sources.first().map(|s| s.0.kind));
        let Some(first_kind) = contests.first().map(Contest::kind) else {
            return Err(Error::NothingToCompare(notes));
        };
        for contest in contests.iter_mut().filter(|contest| contest.kind() != first_kind) {
            contest.mismatch = Some(format!("another game ({}, not {first_kind})", contest.kind()));
        }
        Ok(Self { contests, expected: sources.len(), notes, studies })
    }

    pub(crate) fn entrants(&self) -> impl Iterator<Item = &Entrant> {
        self.contests.iter().flat_map(|contest| &contest.entrants)
    }
}

fn with_its_start(source: &Source, focus: Focus) -> Result<Vec<(Source, Focus)>, Error> {
    let mut sources = vec![(source.clone(), focus)];
    if source.last_round()? > Some(0) && focus.round != Some(0) {
        let start = Source { label: "the start".to_owned(), ..source.clone() };
        sources.insert(0, (start, Focus { round: Some(0), ..focus }));
    }
    Ok(sources)
}
