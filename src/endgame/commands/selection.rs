//! Which problems to solve and how, for `solve` and `watch`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use clap::Args;
use itertools::Itertools;

use crate::endgame::agents::{self, AgentState};
use crate::endgame::runs::{
    AgentConfig, Components, Contestant, ProblemReader, RulesOverrides, SearchOverrides, Set,
    TrainingJob, TrainingOverrides, concerns_solvers,
};
use crate::endgame::views::experience::provenance;
use crate::endgame::{Experience, Learner, Position, Problem, ProblemFile, Rules};
use crate::harness::files::Text;
use crate::harness::numbers::{counted, grouped};
use crate::harness::run::{Description, Job, ParamFlags, Saved, settings_table};
use crate::harness::solver::{Program, Solver};
use crate::harness::{Error, Puzzles, console};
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
    search: SearchOverrides,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    rules: RulesOverrides,
}

/// At least one problem, and the agent that is to solve them.
pub(crate) struct Selection {
    pub contestant: Contestant,
    /// Which experience is used, and what it cost to train.
    pub provenance: Option<String>,
    /// The epochs behind that experience.
    pub epoch: u32,
    /// The starts of the problems that it was trained on.
    trained: HashSet<Position>,
}

impl Selection {
    pub(crate) fn problems(&self) -> &[Problem] {
        &self.contestant.task.problems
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

    /// With an outside `solver` in place of the strategy, if one is given.
    pub(crate) fn resolve(
        &self,
        solver: Option<&Program>,
        components: &Components,
        puzzles: Puzzles,
    ) -> anyhow::Result<Selection> {
        let problems: Arc<[Problem]> = self.problems()?.into();
        let overrides =
            TrainingOverrides::of_search(self.search.clone(), self.params.clone(), self.rules);
        let given = settings_table(&overrides);
        if solver.is_some() {
            Solver::check_settings(&given, concerns_solvers)?;
        }
        let configure = |base: AgentConfig| overrides.over(&base.with_solver(solver));
        let selection = if let Some(path) = &self.experience {
            let saved = Saved::open(path, puzzles)?;
            let run: TrainingJob = saved.job()?;
            let contestant = trained(&run, configure(run.config().clone()), problems, components);
            let contestant = contestant.map_err(|error| error.within(path))?;
            let selection = Selection {
                provenance: Some(provenance(&saved, &run)),
                epoch: run.progress().completed.unwrap_or(0),
                trained: run.trained_among(&contestant.task.problems),
                contestant,
            };
            warn_of_misfits(path, &run, &selection);
            selection
        } else {
            let (config, blank) = (configure(AgentConfig::new(0)), (AgentState::Blank, 0));
            let contestant = Contestant::solving(components, config, problems, blank)?;
            Selection { contestant, provenance: None, epoch: 0, trained: HashSet::new() }
        };

        let agent = &selection.contestant.agent;
        let agents::Description { unused, uses_network, .. } = agent.describe();
        Description { unused, ..Description::default() }
            .unused_among(&given)
            .for_each(console::warn);
        if uses_network && agent.save().experience().and_then(Experience::network).is_none() {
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

/// Fails unless some of what `run` has learnt holds for some of `problems`.
fn trained(
    run: &TrainingJob,
    config: AgentConfig,
    problems: Arc<[Problem]>,
    components: &Components,
) -> Result<Contestant, Error> {
    let (state, epochs) = run.state_for(&config)?;
    let sizes = || problems.iter().map(|problem| problem.position.size());
    let size =
        sizes().find(|&size| size == run.rules().size).unwrap_or(problems[0].position.size());
    match state.experience() {
        Some(experience) => experience.check_rules(Rules { size, ..config.rules })?,
        // What another agent's state is worth on other boards is up to that agent.
        None => Experience::new(run.rules()).check_rules(config.rules)?,
    }
    Contestant::solving(components, config, problems, (state, epochs))
}

/// Says where the results show less than the `run` at `path` has learnt, or flatter it.
fn warn_of_misfits(path: &Path, run: &TrainingJob, selection: &Selection) {
    let contestant = &selection.contestant;
    let (shown, problems, state) = (path.display(), &contestant.task.problems, run.state());
    let open =
        run.open_among(problems).into_iter().filter(|it| selection.set_of(it) == Set::Test).count();
    if open > 0 && !state.is_blank() {
        console::note(&format!(
            "{shown} did not hold out {} of these {} as test problems, so it may have learnt them.",
            grouped(open as u64),
            counted(problems.len() as u64, "problems"),
        ));
    }
    let Some(experience) = state.experience() else { return };
    let agents::Description { caveat, uses_network, .. } = contestant.agent.describe();
    let (has_network, own_size) = (experience.network().is_some(), run.rules().size);
    if has_network && !uses_network {
        console::warn(format!("{shown} has a network, which only --strategy policy uses"));
    }
    if problems.iter().any(|it| it.position.size() != own_size) && !(has_network && uses_network) {
        console::warn(format!(
            "{shown} knows only {own_size}; problems on other boards are solved without it"
        ));
    }
    if let Some(caveat) = caveat {
        console::warn(format!("{shown}: {caveat}"));
    }
    let [trained, used] = [run.config(), &contestant.config].map(|it| it.settings.search.learner);
    if used != trained && trained != Learner::Both {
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
