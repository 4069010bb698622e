//! `rooklab check`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;

use crate::endgame::formats::problems::Problem;
use crate::endgame::formats::referee::{Marking, Referee};
use crate::endgame::rules::Size;
use crate::endgame::runs::ProblemReader;
use crate::endgame::settings::RuleSettings;
use crate::endgame::views::marking::{HEADER, MarkedFile, class_table};
use crate::harness::files::{Text, is_standard};
use crate::harness::output::{Output, headed_like};
use crate::harness::{Error, console};

/// Check games that anyone's program has played
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab check output.txt
  rooklab check class/*.txt --problems homework.txt --csv marks.csv
  rooklab check games.pgn --origin top-left-transposed")]
pub(crate) struct Check {
    /// PGN, or any text with a sequence of diagrams; - is standard input
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The problems that the games should solve [default: the built-in 13, and any other start]
    #[arg(long, value_name = "FILE")]
    problems: Option<PathBuf>,
    #[command(flatten)]
    reader: ProblemReader,
    /// Print only the table for the class
    #[arg(long)]
    summary: bool,
    /// Write a row for each file and problem; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleSettings,
}

impl Check {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let rules = self.rules.on(Size::STANDARD);
        let mut referee = match &self.problems {
            Some(path) => Referee::new(rules, self.reader.read(path, &mut console::warn)?),
            None => Referee::new(rules, Problem::benchmark()).with_other_starts(),
        };
        let inputs = self.games.iter().chain(&self.problems);
        let create = |path| Output::create(path, headed_like(HEADER.as_bytes()), inputs);
        let mut csv = self.csv.as_deref().map(create).transpose()?.map(csv::Writer::from_writer);
        let prints = !self.csv.as_deref().is_some_and(is_standard);

        let (mut class, mut has_games) = (Vec::new(), false);
        for path in &self.games {
            // An entry that cannot be read has no games, and stops no other's check.
            let marking = mark(path, &mut referee).or_else(|error| {
                console::warn(error.to_string());
                referee.check("")
            })?;
            let name = if is_standard(path) {
                "standard input".into()
            } else {
                path.display().to_string()
            };
            has_games |= marking.games > 0;
            let file = MarkedFile { name, rules, marking };
            class.push(file.totals());
            if let Some(csv) = &mut csv {
                file.rows().try_for_each(|row| csv.serialize(row))?;
            }
            if prints && !self.summary && file.marking.games > 0 {
                console::print(&file)?;
            }
        }
        ensure!(has_games, "there is no game to check");
        if let Some(csv) = csv {
            csv.into_inner().map_err(csv::IntoInnerError::into_error)?.finish()?;
        }
        if prints {
            console::print(class_table(&class))?;
        }
        Ok(())
    }
}

/// The rulings on a file, whose warnings are printed.
fn mark(path: &Path, referee: &mut Referee) -> anyhow::Result<Marking> {
    let folder = path.display();
    ensure!(!path.is_dir(), "{folder} is a folder; to check its files, name them as {folder}/*");
    let Text { name, content } = Text::read(path, &mut console::warn)?;
    let marking = referee.check(&content).map_err(|error| Error::from(error).within(path))?;
    marking.warnings.iter().for_each(|fault| console::warn(fault.located(&name)));
    if marking.games == 0 && marking.warnings.is_empty() {
        let expected = "PGN with FEN tags, or diagrams with rows such as 'BK -- -- WR'";
        console::warn(format!("{name}: no game found; expected {expected}"));
    }
    Ok(marking)
}
