//! What `check` prints and writes: the rulings on each file, and a table for the class.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::endgame::formats::referee::{Marking, Ruling, Verdict};
use crate::endgame::rules::Rules;
use crate::harness::console::table;
use crate::harness::numbers::{MISSING, grouped, or_missing};
use crate::harness::sheet::guard;
use crate::input::printable;

/// The rulings on one file.
pub(crate) struct MarkedFile {
    pub name: String,
    /// Those that it was checked by.
    pub rules: Rules,
    pub marking: Marking,
}

pub(crate) const HEADER: &str = "file,problem,verdict,moves,optimal_moves,fault_at,detail";

/// A row of `check --csv`, under [`HEADER`].
#[derive(Serialize)]
struct Row<'a> {
    file: Cow<'a, str>,
    problem: Cow<'a, str>,
    verdict: Verdict,
    moves: Option<u32>,
    optimal_moves: Option<u32>,
    fault_at: Option<u32>,
    detail: String,
}

impl MarkedFile {
    pub(crate) fn rows(&self) -> impl Iterator<Item = impl Serialize> {
        self.marking.rulings.iter().map(|ruling| Row {
            file: guard(&self.name),
            problem: guard(&ruling.problem.name),
            verdict: ruling.verdict,
            moves: ruling.moves,
            optimal_moves: ruling.optimal_moves,
            fault_at: ruling.fault_at,
            detail: self.detail(ruling),
        })
    }

    /// One game can fit other rules by chance, so what fits the whole file is preferred.
    fn detail(&self, ruling: &Ruling) -> String {
        let detail = &ruling.detail;
        match (&ruling.fits[..], &self.marking.fits[..]) {
            ([], _) => detail.clone(),
            (fits, []) => format!("{detail}; only some games fit {}", self.flags(fits)),
            (_, fits) => format!("{detail}; all replies fit {}", self.flags(fits)),
        }
    }

    /// The flags that ask for each of `others`.
    fn flags(&self, others: &[Rules]) -> String {
        let flag = |other: &Rules| match other.defender {
            defender if defender == self.rules.defender => format!("--origin {}", other.origin),
            defender => format!("--defender {defender}"),
        };
        others.iter().map(flag).join(" or ")
    }

    /// Its row of the table for the class.
    pub(crate) fn totals(&self) -> Vec<String> {
        let rulings = &self.marking.rulings;
        let count =
            |is_so: &dyn Fn(&&Ruling) -> bool| grouped(rulings.iter().filter(is_so).count() as u64);
        let mates = || rulings.iter().filter(|ruling| ruling.verdict == Verdict::Mate);
        let shortest: Option<u64> = mates().map(|mate| mate.optimal_moves.map(u64::from)).sum();
        let fits = Some(self.flags(&self.marking.fits)).filter(|flags| !flags.is_empty());
        vec![
            self.name.clone(),
            count(&|ruling| ruling.verdict == Verdict::Mate),
            count(&|ruling| ruling.moves.is_some() && ruling.moves == ruling.optimal_moves),
            count(&|ruling| ruling.fault_at.is_some()),
            count(&|ruling| ruling.verdict == Verdict::Missing),
            grouped(mates().filter_map(|mate| mate.moves).map(u64::from).sum::<u64>()),
            or_missing(shortest.map(grouped)),
            fits.unwrap_or_else(|| MISSING.to_owned()),
        ]
    }
}

impl fmt::Display for MarkedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |ruling: &Ruling| {
            let verdict = match ruling.moves {
                Some(moves) => format!("mate in {moves}"),
                None => ruling.verdict.to_string(),
            };
            vec![ruling.problem.name.clone(), or_missing(ruling.line), verdict, self.detail(ruling)]
        };
        let header = ["problem", "line", "verdict", "detail"];
        let rows = table(&header, header.len(), self.marking.rulings.iter().map(row));
        writeln!(f, "{}\n{rows}", printable(&self.name))
    }
}

/// `rows` are the totals of each file.
pub(crate) fn class_table(rows: &[Vec<String>]) -> String {
    let header =
        ["file", "mates", "optimal", "faulty", "missing", "moves", "shortest", "replies fit"];
    let has_fits = rows.iter().any(|row| row.last().is_some_and(|fits| fits != MISSING));
    let columns = header.len() - usize::from(!has_fits);
    table(&header[..columns], 1, rows.iter().map(|row| row[..columns].to_vec()))
}
