//! `rooklab inspect`, for a training.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::endgame::agents::Registry;
use crate::endgame::formats::problems::ProblemFile;
use crate::endgame::runs::{Analysis, PROFILE, Player, SavedTraining};
use crate::endgame::views::analysis::Ranking;
use crate::endgame::views::summary;
use crate::endgame::views::svg::analysis::Picture;
use crate::harness::console;
use crate::harness::files::{Text, is_standard};
use crate::harness::output::Output;
use crate::harness::run::{Run, record};

#[derive(Args)]
pub(crate) struct InspectFlags {
    /// List each move of this position with its rank, its estimate and the truth
    #[arg(long, conflicts_with = "csv")]
    pub fen: Option<String>,
    /// Draw those moves as .svg, with the learnt value of each square beside the true one
    #[arg(long, value_name = "FILE", requires = "fen")]
    #[arg(value_parser = PathBufValueParser::new().try_map(picture))]
    out: Option<PathBuf>,
    /// The run's heuristic, if that is FILE.py:NAME
    #[arg(long, value_name = "NAME", requires = "fen")]
    heuristic: Option<String>,
}

fn picture(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_svg = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
    if is_svg || is_standard(&path) { Ok(path) } else { Err("end the name with .svg") }
}

impl InspectFlags {
    /// The text to print. The table goes to `csv`, if that is wanted.
    pub(crate) fn inspect(
        self,
        registry: &Registry,
        run: &Run,
        csv: Option<&mut Vec<u8>>,
    ) -> anyhow::Result<String> {
        let saved = SavedTraining::read(run)?;
        let reader = Registry::reader(&saved.history.agent);
        let agent = reader.map(|kind| kind.make(&saved.settings, saved.state)).transpose();
        let agent = agent.map_err(|error| error.within(run.path()))?;
        let table_for = |need: &str| {
            agent.as_ref().and_then(|agent| agent.table()).with_context(|| {
                format!(
                    "{need} of a built-in agent, but {} holds the state of another, which rooklab \
                     cannot read; its results are in results.csv and epochs.csv",
                    run.path().display()
                )
            })
        };
        if let Some(fen) = self.fen {
            table_for("--fen shows the estimates")?;
            let given = self.heuristic.map(|name| ("heuristic".to_owned(), name.into()));
            return analyse(registry, &saved, &given.into_iter().collect(), fen, self.out);
        }
        if let Some(csv) = csv {
            summary::write_table(table_for("--csv writes the table")?, saved.rules.size, csv)?;
        }
        let mut facts = record::facts(&run.record, &PROFILE);
        facts.extend(summary::facts(&saved, agent.as_deref()));
        Ok(format!("{}\n{}", console::facts(facts), summary::curve(&saved.history)))
    }
}

fn analyse(
    registry: &Registry,
    saved: &SavedTraining,
    given: &toml::Table,
    fen: String,
    out: Option<PathBuf>,
) -> anyhow::Result<String> {
    let problems = Text { name: "--fen".into(), content: fen }.parse::<ProblemFile>()?.problems;
    ensure!(problems.len() == 1, "--fen takes one position, not {}", problems.len());
    let (position, run) = (problems[0].position, saved.run.path().to_owned());
    let player = Player::trained(registry, saved, given, problems.into());
    let player = player.map_err(|error| error.within(&run))?;
    let out = out.map(|path| Output::create(&path, Picture::begins, [&run])).transpose()?;

    let analysis = Analysis::new(&player, position.size())?;
    let (judgement, moves) = (analysis.judge(position), &analysis.ranked_moves(position));
    let ranking = &Ranking { rules: saved.rules, position, judgement, moves };
    let prints = !out.as_ref().is_some_and(Output::is_standard);
    if let Some(mut out) = out {
        let squares = &analysis.over_black_squares(position);
        let provenance = &summary::provenance(saved);
        let picture = Picture { ranking, squares, provenance };
        out.write_all(picture.render().0.as_bytes())?;
        out.finish()?;
    }
    Ok(if prints { ranking.to_string() } else { String::new() })
}
