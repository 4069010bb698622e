//! Which problems to solve and how, for `solve` and `watch`.

use std::path::PathBuf;

use anyhow::bail;
use clap::Args;

use crate::endgame::runs::{
    Algorithms, AnswerKey, Benchmark, Briefing, Components, Outside, ProblemReader, RulesOverrides,
    SearchOverrides, Set, TrainingJob,
};
use crate::endgame::views::experience::provenance;
use crate::endgame::{Experience, Learner, Problem, ProblemFile, Rules, SearchSettings, Strategy};
use crate::harness::console;
use crate::harness::files::Text;
use crate::harness::run::{Job, Saved, settings_table};
use crate::harness::solver::{Program, Solver};
use crate::harness::{Error, Puzzles};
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
    rules: RulesOverrides,
}

/// At least one problem, and all that is needed to solve them.
pub(crate) struct Selection {
    pub problems: Vec<Problem>,
    /// Which experience is used, and what it cost to train.
    pub provenance: Option<String>,
    run: Option<TrainingJob>,
    rules: Rules,
    settings: SearchSettings,
    algorithms: Algorithms,
}

impl SelectionFlags {
    /// The files that are read, and so must not be written.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(&self.experience)
    }

    pub(crate) fn resolve(
        &self,
        components: &Components,
        puzzles: Puzzles,
    ) -> anyhow::Result<Selection> {
        let problems = self.problems()?;
        let Some(path) = &self.experience else {
            let (rules, settings) =
                (self.rules.over(Rules::default()), self.search.over(SearchSettings::default()));
            let algorithms = self.search.algorithms(&Algorithms::default(), components);
            warn_of_no_network(settings, None);
            return Ok(Selection {
                problems,
                provenance: None,
                run: None,
                rules,
                settings,
                algorithms,
            });
        };
        let saved = Saved::open(path, puzzles)?;
        let run: TrainingJob = saved.job()?;
        let experience = run.training().experience();
        let own_size = experience.rules().size;
        // What a state is worth on other boards is up to its solver.
        let is_foreign = |it: &&Problem| it.position.size() != own_size && run.outside().is_none();
        let on_other_boards = problems.iter().filter(is_foreign).count();
        let size =
            if on_other_boards == problems.len() { problems[0].position.size() } else { own_size };
        let rules = self.rules.over(Rules { size, ..experience.rules() });
        experience.check_rules(rules).map_err(|error| Error::from(error).within(path))?;

        let shown = path.display();
        let trained = run.training().settings().search;
        let settings = self.search.over(trained);
        let has_network = experience.network().is_some();
        let is_policy = settings.strategy == Strategy::Policy;
        if has_network && !is_policy {
            console::warn(format!("{shown} has a network, which only --strategy policy uses"));
        }
        warn_of_no_network(settings, Some(experience));
        if on_other_boards > 0 && !(has_network && is_policy) {
            console::warn(format!(
                "{shown} knows only {own_size}; problems on other boards are solved without it"
            ));
        }
        let algorithms = self.search.algorithms(run.algorithms(), components);
        algorithms.check().map_err(|error| error.within(path))?;
        if experience.needs_retraining(&algorithms.heuristic) {
            console::warn(format!("{shown}: {}", TrainingJob::MODEL_OUTDATED));
        }
        if settings.learner != trained.learner && trained.learner != Learner::Both {
            console::warn(format!("{shown} was trained with --learner {} only", trained.learner));
        }
        let provenance = Some(provenance(&saved, &run));
        Ok(Selection { problems, provenance, run: Some(run), rules, settings, algorithms })
    }

    /// What an outside `program`, if one is given, is to play `selection` with.
    pub(crate) fn brief(
        &self,
        selection: &Selection,
        program: Option<Program>,
    ) -> anyhow::Result<Option<Briefing>> {
        let run = selection.run.as_ref();
        let Some(program) = program else {
            run.and_then(TrainingJob::solver).map(Solver::program).transpose()?;
            return Ok(None);
        };
        Solver::check_settings(&settings_table(&self.search), |key| key == "budget")?;
        let Some(run) = run else { return Ok(Some(Briefing::untrained(program))) };
        let Some(outside) = run.outside() else {
            bail!(Outside::FOREIGN_EXPERIENCE);
        };
        Ok(Some(outside.briefing(&program, run.training().settings().seed)))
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

fn warn_of_no_network(settings: SearchSettings, experience: Option<&Experience>) {
    if settings.strategy == Strategy::Policy && experience.and_then(Experience::network).is_none() {
        console::warn(
            "the policy's network is untrained, so it tries moves blindly; \
             give --experience a run of `rooklab train --strategy policy`"
                .into(),
        );
    }
}

/// The problems called `name`; letter case counts only if it tells problems apart.
fn named(problems: &[Problem], name: &str) -> anyhow::Result<Vec<Problem>> {
    let matching = |is_match: &dyn Fn(&str) -> bool| {
        Some(problems.iter().filter(|problem| is_match(&problem.name)).cloned().collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    let lower = name.to_lowercase();
    if let Some(found) =
        matching(&|own| own == name).or_else(|| matching(&|own| own.to_lowercase() == lower))
    {
        return Ok(found);
    }
    match suggestion(name, problems.iter().map(|problem| problem.name.as_str())) {
        Some(near) => bail!("there is no problem {}; did you mean {}?", quoted(name), quoted(near)),
        None => bail!(
            "there is no problem {}; the first is {}",
            quoted(name),
            quoted(&problems[0].name)
        ),
    }
}

impl Selection {
    pub(crate) fn benchmark(&self) -> Result<Benchmark<'_>, Error> {
        let sizes = self.problems.iter().map(|problem| problem.position.size());
        let experience = self.run.as_ref().map(|run| run.training().experience());
        Benchmark::new(sizes, self.rules, self.settings, self.algorithms.clone(), experience)
    }

    /// Fails if the experience is that of an outside solver.
    pub(crate) fn check_own(&self) -> Result<(), Error> {
        self.run.as_ref().map_or(Ok(()), TrainingJob::check_own)
    }

    pub(crate) fn answer_key(&self) -> Result<AnswerKey, Error> {
        Ok(AnswerKey::new(&self.problems, self.rules)?)
    }

    /// The epoch and set of its CSV rows: `train` if the experience was trained on every problem.
    pub(crate) fn epoch_and_set(&self) -> (u32, Set) {
        let Some(run) = &self.run else { return (0, Set::Test) };
        let all_trained = run.count_trained(&self.problems) == self.problems.len();
        (run.progress().completed.unwrap_or(0), if all_trained { Set::Train } else { Set::Test })
    }
}
