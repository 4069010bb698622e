//! `rooklab solve`.

mod files;

use anyhow::{bail, ensure};
use clap::Args;
use itertools::Itertools;

use self::files::{FileFlags, Files};
use super::selection::SelectionFlags;
use crate::endgame::agents::Registry;
use crate::endgame::runs::{AnswerKey, tablebase_status};
use crate::endgame::views::summary::Summary;
use crate::endgame::views::text::GameText;
use crate::endgame::{Problem, Rules, Tablebase};
use crate::harness::console::progress::Bar;
use crate::harness::console::{self, Stdout, signals};
use crate::harness::files::is_standard;
use crate::harness::flags::threads_flag;
use crate::harness::solver::Program;

/// Search for mates, and print the games
#[derive(Args)]
#[command(arg = threads_flag(), after_help = "\
Examples:
  rooklab solve --problem TR01
  rooklab solve problems.txt --experience runs/endgame --summary --csv results.csv
  rooklab solve --summary --out games.html
  rooklab solve homework.txt --optimal --out key.svg
  rooklab solve --solver 'python3 experiments/greedy.py' --summary
  rooklab solve --fen 'k7/7R/4K3/8/8/8/8/8 w' --defender perfect")]
pub(crate) struct Solve {
    /// Look up the shortest mates instead of searching, as for an answer key
    #[arg(long, conflicts_with_all = ["strategy", "heuristic", "learner", "param", "SearchSettings"])]
    #[arg(conflicts_with_all = ["experience", "trace", "SolverSettings"])]
    optimal: bool,
    /// Work out shortest mates above 16×16 too, which takes up to 1 GB
    #[arg(long)]
    tablebase: bool,
    /// Print only the summary table
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    selection: SelectionFlags,
}

impl Solve {
    pub(crate) fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let mut selection = self.selection.resolve(registry)?;
        selection.player.task.is_traced = self.files.trace.is_some();
        selection.player.task.settings.tablebase = self.tablebase;
        let (player, problems) = (&selection.player, selection.problems());
        signals::catch()?;
        let inputs = self
            .selection
            .inputs()
            .cloned()
            .chain(player.task.solver.iter().flat_map(Program::files));
        let mut files = Files::create(&self.files, &selection, inputs.collect())?;
        if self.tablebase || self.optimal {
            work_out_tablebases(problems, player.rules())?;
        }
        let key = self.optimal.then(|| AnswerKey::new(problems, player.rules()));
        let key = key.transpose()?;
        let prints = !self.files.outputs().any(|path| is_standard(path));
        let writes_files = self.files.outputs().any(|path| !is_standard(path));

        let mut summary = Summary::default();
        let mut progress = Bar::new();
        let (mut done, total) = (0, problems.len());
        while done < total {
            let (attempts, failure) = match &key {
                Some(key) => (key.answer(&problems[done..]), None),
                None => player.attempt(&problems[done..], &signals::received),
            };
            for attempt in &attempts {
                summary.add(attempt);
                files.add(attempt, &selection)?;
            }
            if prints && !self.summary {
                progress.suspend(|| attempts.iter().map(GameText).try_for_each(console::print))?;
            }
            if Stdout::is_closed() && !writes_files {
                return Ok(());
            }
            done += attempts.len();
            if done < total && (failure.is_some() || signals::received()) {
                let cause = failure.map_or_else(String::new, |error| format!("{error}\n"));
                let kept = if done == 0 { Vec::new() } else { files.finish_partial(&summary)? };
                ensure!(!kept.is_empty(), "{cause}stopped; no file was written");
                let kept = kept.iter().map(|path| path.display()).join(" and ");
                bail!("{cause}stopped after {done} of {total} problems; they are in {kept}");
            }
            progress.show(done as f64 / total as f64, || format!("{done}/{total} problems"));
        }
        drop(progress);

        files.finish(&summary)?;
        Ok(prints.then_some(summary).map_or(Ok(()), console::print)?)
    }
}

fn work_out_tablebases(problems: &[Problem], rules: Rules) -> anyhow::Result<()> {
    // The largest comes first, so that too little memory shows at once.
    for size in problems.iter().map(|problem| problem.position.size()).unique().sorted().rev() {
        let (rules, mut progress) = (Rules { size, ..rules }, Bar::new());
        while let Some(share) = Tablebase::advance(rules)?.continue_value() {
            ensure!(!signals::received(), "stopped; no file was written");
            progress.show(share, || tablebase_status(rules, share));
        }
    }
    Ok(())
}
