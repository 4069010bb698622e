//! Which problems to solve and how, for `solve` and `watch`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use clap::Args;
use itertools::Itertools;

use crate::endgame::agents::Registry;
use crate::endgame::formats::problems::{Problem, ProblemFile};
use crate::endgame::rules::Position;
use crate::endgame::runs::{Player, ProblemReader, SavedTraining, Set};
use crate::endgame::search::SearchSettings;
use crate::endgame::settings::{AgentSettings, Learner, POLICY, RuleSettings, Settings};
use crate::endgame::views::summary::provenance;
use crate::harness::console;
use crate::harness::files::Text;
use crate::harness::numbers::{counted, grouped};
use crate::harness::run::Run;
use crate::harness::settings::{self, Given};
use crate::harness::solver::SolverSettings;
use crate::input::{quoted, suggestion};

#[derive(Args)]
pub(crate) struct SelectionFlags {
    /// Diagrams, FEN, EPD, PGN or CSV; - is standard input [default: the built-in 13]
    file: Option<PathBuf>,
    /// One position in FEN, instead of a file
    #[arg(long, conflicts_with = "file")]
    fen: Option<String>,
    #[command(flatten)]
    reader: ProblemReader,
    /// Only the problem of this name
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    /// Use what this run has learnt, with its rules and search settings
    #[arg(long, value_name = "RUN")]
    experience: Option<PathBuf>,
    #[command(flatten)]
    agent: Given<AgentSettings>,
    #[command(flatten)]
    search: Given<SearchSettings>,
    #[command(flatten)]
    rules: Given<RuleSettings>,
    #[command(flatten)]
    solver: Given<SolverSettings>,
}

/// At least one problem, and the agent that is to solve them.
pub(crate) struct Selection {
    pub player: Player,
    /// Which experience is used, and what it cost to train.
    pub provenance: Option<String>,
    /// The epochs behind that experience.
    pub epoch: u32,
    /// The starts of the problems that it was trained on.
    trained: HashSet<Position>,
}

impl Selection {
    pub(crate) fn problems(&self) -> &[Problem] {
        &self.player.task.problems
    }

    pub(crate) fn set_of(&self, problem: &Problem) -> Set {
        if self.trained.contains(&problem.position) { Set::Train } else { Set::Test }
    }
}

impl SelectionFlags {
    /// The files that are read, and so must not be written.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(&self.experience)
    }

    pub(crate) fn resolve(&self, registry: &Registry) -> anyhow::Result<Selection> {
        let problems: Arc<[Problem]> = self.problems()?.into();
        let parts = [&self.agent.table, &self.search.table, &self.rules.table, &self.solver.table];
        let given = parts.into_iter().flat_map(toml::Table::clone).collect();
        let start = problems[0].position;
        let selection = if let Some(path) = &self.experience {
            let run = Run::open(path)?;
            let saved = SavedTraining::read(&run)?;
            let player = Player::trained(registry, &saved, &given, problems)
                .map_err(|error| if error.is_usage() { error } else { error.within(path) })?;
            let (provenance, trained) = (Some(provenance(&saved)), player.trained_starts(&saved));
            let epoch = run.record.progress.completed.unwrap_or(0);
            let selection = Selection { player, provenance, epoch, trained };
            warn_of_misfits(&saved, &selection);
            selection
        } else {
            let settings = Settings::over(None, &given)?;
            let player =
                Player::new(registry, settings, &given, Path::new(""), start.size(), problems)?;
            Selection { player, provenance: None, epoch: 0, trained: HashSet::new() }
        };

        let Player { task, agent, .. } = &selection.player;
        for warning in settings::warnings(&registry.algorithms(&task.settings)?.unused, &given) {
            console::warn(warning);
        }
        if task.settings.is_policy() && agent.opinion(task.rules_on(start.size()), start).is_none()
        {
            console::warn(
                "the policy's network is untrained, so it tries moves blindly; \
                 give --experience a run of `rooklab train --strategy policy`"
                    .into(),
            );
        }
        Ok(selection)
    }

    fn problems(&self) -> anyhow::Result<Vec<Problem>> {
        let problems = match (&self.file, &self.fen) {
            (Some(file), _) => self.reader.read(file, &mut console::warn)?,
            (None, Some(fen)) => {
                Text { name: "--fen".into(), content: fen.clone() }.parse::<ProblemFile>()?.problems
            }
            (None, None) => Problem::benchmark(),
        };
        match &self.problem {
            Some(name) => named(&problems, name),
            None => Ok(problems),
        }
    }
}

/// Says where the results show less than the run has learnt, or flatter it.
fn warn_of_misfits(saved: &SavedTraining, selection: &Selection) {
    let Player { task, agent, .. } = &selection.player;
    let (shown, problems) = (saved.run.path().display(), &task.problems);
    let is_test = |problem: &&Problem| selection.set_of(problem) == Set::Test;
    let open = saved.open_among(problems).into_iter().filter(is_test).count();
    if open > 0 && !saved.source().state.is_empty() {
        console::note(&format!(
            "{shown} did not hold out {} of these {} as test problems, so it may have learnt them.",
            grouped(open as u64),
            counted(problems.len() as u64, "problems"),
        ));
    }
    if agent.table().is_none() {
        return;
    }
    let (has_network, own_size) = (saved.history.agent == POLICY, saved.rules.size);
    if has_network && !task.settings.is_policy() {
        console::warn(format!("{shown} has a network, which only --strategy policy uses"));
    }
    if problems.iter().any(|it| it.position.size() != own_size)
        && !(has_network && task.settings.is_policy())
    {
        console::warn(format!(
            "{shown} knows only {own_size}; problems on other boards are solved without it"
        ));
    }
    if let Some(caveat) = agent.caveat(task) {
        console::warn(format!("{shown}: {caveat}"));
    }
    let trained = saved.settings.agent.learner;
    if task.settings.agent.learner != trained && trained != Learner::Both {
        console::warn(format!("{shown} was trained with --learner {trained} only"));
    }
}

/// The problems called `name`; letter case counts only if it tells problems apart.
fn named(problems: &[Problem], name: &str) -> anyhow::Result<Vec<Problem>> {
    let lower = name.to_lowercase();
    let mut found = problems.iter().filter(|it| it.name.to_lowercase() == lower).collect_vec();
    if found.iter().any(|problem| problem.name == name) {
        found.retain(|problem| problem.name == name);
    }
    if found.is_empty() {
        let hint = match suggestion(name, problems.iter().map(|problem| problem.name.as_str())) {
            Some(near) => format!("did you mean {}?", quoted(near)),
            None => format!("the first is {}", quoted(&problems[0].name)),
        };
        bail!("there is no problem {}; {hint}", quoted(name));
    }
    Ok(found.into_iter().cloned().collect())
}
