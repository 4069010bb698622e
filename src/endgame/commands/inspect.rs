//! `rooklab inspect`, for a training.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, FromArgMatches};

use crate::endgame::agents::AgentState;
use crate::endgame::runs::{Analysis, TrainingJob};
use crate::endgame::views::svg::analysis::Picture;
use crate::endgame::views::{curve, experience, ranking};
use crate::endgame::{Experience, ProblemFile, Rules};
use crate::harness::console::output::Output;
use crate::harness::console::{self, table};
use crate::harness::files::{Text, is_standard};
use crate::harness::run::{Job, Saved, text};
use crate::harness::{Error, Inspection, Puzzles};

#[derive(Args)]
pub(crate) struct InspectFlags {
    /// List each move of this position with its rank, its estimate and the truth
    #[arg(long, conflicts_with = "csv")]
    fen: Option<String>,
    /// Draw those moves as .svg, with the learnt value of each square beside the true one
    #[arg(long, value_name = "FILE", requires = "fen")]
    #[arg(value_parser = PathBufValueParser::new().try_map(picture))]
    out: Option<PathBuf>,
}

fn picture(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_svg = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
    if is_svg || is_standard(&path) { Ok(path) } else { Err("end the name with .svg") }
}

pub(crate) fn inspect(inspection: Inspection) -> anyhow::Result<String> {
    let Inspection { saved, csv, flags, puzzles } = inspection;
    let InspectFlags { fen, out } = InspectFlags::from_arg_matches(flags)?;
    let job: TrainingJob = saved.job()?;
    if let Some(caveat) = job.describe().caveat {
        console::warn(format!("{}: {caveat}", saved.path().display()));
    }
    if let Some(fen) = fen {
        return analyse(saved, &job, fen, out, puzzles);
    }
    if let Some(csv) = csv {
        experience::write_csv(built_in(saved, &job.state(), "--csv writes the table")?, csv)?;
    }
    let facts = table::facts(text::facts(saved, &job).into_iter().chain(experience::facts(&job)));
    Ok(format!("{facts}\n{}", curve::curve(&job)))
}

/// The experience, for a flag that `needs` a built-in agent.
fn built_in<'a>(
    saved: &Saved,
    state: &'a AgentState,
    needs: &str,
) -> anyhow::Result<&'a Experience> {
    state.experience().with_context(|| {
        let run = saved.path().display();
        format!(
            "{needs} of a built-in agent, but {run} holds the state of another, which rooklab \
             cannot read; its results are in results.csv and epochs.csv"
        )
    })
}

fn analyse(
    saved: &Saved,
    job: &TrainingJob,
    fen: String,
    out: Option<PathBuf>,
    puzzles: Puzzles,
) -> anyhow::Result<String> {
    let problems = Text { name: "--fen".into(), content: fen }.parse::<ProblemFile>()?.problems;
    ensure!(problems.len() == 1, "--fen takes one position, not {}", problems.len());
    let (position, state) = (problems[0].position, job.state());
    let rules = Rules { size: position.size(), ..job.rules() };
    let known = built_in(saved, &state, "--fen shows the estimates")?;
    let within = |error: Error| error.within(saved.path());
    known.check_rules(rules).map_err(|error| within(error.into()))?;
    let contestant = job.contestant(problems.into(), true).map_err(within)?;
    let run = saved.path().to_owned();
    let out =
        out.map(|path| Output::create(&path, Picture::begins, [&run], puzzles)).transpose()?;

    let analysis = Analysis::new(&contestant, rules.size)?;
    let (judgement, moves) = (analysis.judge(position), &analysis.ranked_moves(position));
    let prints = !out.as_ref().is_some_and(Output::is_standard);
    if let Some(mut out) = out {
        let squares = &analysis.over_black_squares(position);
        let provenance = &experience::provenance(saved, job);
        let picture = Picture { position, judgement, moves, squares, provenance };
        out.write_all(picture.render().0.as_bytes())?;
        out.finish()?;
    }
    Ok(if prints { ranking::text(position, judgement, moves) } else { String::new() })
}
