//! The games of `solve` as one document, written game by game.

use std::io::{self, Write};

use anyhow::{bail, ensure};
use maud::{Render, html};
use strum::EnumString;

use super::html::{self as page, replay};
use super::summary::Summary;
use super::svg::Sheet;
use super::text::{self, GamePgn, GameText, pgn_record, players};
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::Size;
use crate::endgame::runs::Attempt;
use crate::harness::numbers::grouped;
use crate::input::quoted;

/// A kind of document. It is parsed from a file's extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Format {
    #[strum(serialize = "txt")]
    Text,
    Pgn,
    Svg,
    #[strum(serialize = "html", serialize = "htm")]
    Html,
}

impl Format {
    /// Whether `text` is the start of such a document.
    pub(crate) fn begins(self, text: &str) -> bool {
        match self {
            Self::Text => text::begins(text),
            Self::Pgn => text::begins_pgn(text),
            Self::Svg => Sheet::begins(text),
            Self::Html => page::begins(text),
        }
    }

    /// Whether the games of `problems` would make a document that other programs can open.
    pub(crate) fn check(self, problems: &[Problem]) -> anyhow::Result<()> {
        let is_unusual = |problem: &&Problem| problem.position.size() != Size::STANDARD;
        let (most, roomier) = match (self, problems.iter().find(is_unusual)) {
            (Self::Pgn, Some(Problem { name, position })) => {
                let (name, size) = (quoted(name), position.size());
                bail!("PGN needs 8×8, but {name} is on {size}; write .txt, .svg or .html")
            }
            (Self::Text | Self::Pgn, _) => return Ok(()),
            (Self::Svg, _) => (200_u64, ".html, .pgn or .txt"),
            (Self::Html, _) => (10_000, ".pgn or .txt"),
        };
        let count = problems.len() as u64;
        ensure!(
            count <= most,
            "this format holds up to {} games, not {}; pick one with --problem, or write {roomier}",
            grouped(most),
            grouped(count)
        );
        Ok(())
    }
}

/// A document in the making. Only SVG keeps its games in memory.
pub(crate) struct HardCopy<W> {
    format: Format,
    out: W,
    sheet: Sheet,
    /// The same in every game.
    players: Option<String>,
    /// A sentence on the experience, if any was used.
    provenance: Option<String>,
}

impl<W: Write> HardCopy<W> {
    pub(crate) fn begin(
        format: Format,
        provenance: Option<String>,
        mut out: W,
    ) -> io::Result<Self> {
        if format == Format::Html {
            out.write_all(page::opening().0.as_bytes())?;
        }
        Ok(Self { format, out, sheet: Sheet::default(), players: None, provenance })
    }

    pub(crate) fn add(&mut self, attempt: &Attempt) -> io::Result<()> {
        self.players.get_or_insert_with(|| players(attempt));
        match self.format {
            Format::Text => write!(self.out, "{}", GameText(attempt)),
            Format::Pgn => write!(self.out, "{}", GamePgn(attempt, self.provenance.as_deref())),
            Format::Html => {
                let record = html! { template { (pgn_record(attempt)) } };
                writeln!(self.out, "{}{}", replay(&attempt.problem.name, attempt).0, record.0)
            }
            Format::Svg => {
                self.sheet.add(attempt);
                Ok(())
            }
        }
    }

    /// Ends the document, and hands back what it was written to.
    pub(crate) fn end(mut self, summary: &Summary) -> io::Result<W> {
        let provenance = self.provenance.as_deref();
        match self.format {
            Format::Text => {
                write!(self.out, "{summary}")?;
                provenance.map_or(Ok(()), |words| writeln!(self.out, "{words}"))?;
            }
            Format::Pgn => {}
            Format::Svg => {
                if let Some(words) = provenance {
                    self.sheet.add_footnote(words);
                }
                self.out.write_all(self.sheet.render().0.as_bytes())?;
            }
            Format::Html => {
                let closing = page::closing(summary, &self.players.unwrap_or_default(), provenance);
                self.out.write_all(closing.0.as_bytes())?;
            }
        }
        Ok(self.out)
    }
}
