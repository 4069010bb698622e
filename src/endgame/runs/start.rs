//! A training as a user asks for it: new, from the experience of other runs, or resumed.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::player::Player;
use super::problems::{ProblemSets, ProblemSpecs};
use super::rows::PROFILE;
use super::saved::{History, SavedTraining};
use super::training::Training;
use crate::endgame::agents::{Registry, Source};
use crate::endgame::rules::{Position, Size};
use crate::endgame::settings::Settings;
use crate::harness::files::Warn;
use crate::harness::numbers::grouped;
use crate::harness::puzzle::Start;
use crate::harness::run::{Request, Run};
use crate::harness::{Blame, Error};

/// The first of the `sources` supplies the settings and the problems that are not given.
pub(crate) fn start(
    registry: &Registry,
    request: &Request<ProblemSpecs>,
    sources: &[Run],
    warn: Warn,
) -> Result<Start<Training, Settings>, Error> {
    let sources: Vec<_> = sources.iter().map(SavedTraining::read).try_collect()?;
    let first = sources.first();
    let mut settings =
        Settings::over(first.map(|it| &it.run.record.spec.settings), &request.given)?;
    let mut sets =
        request.inputs.resolve(settings.rules.on(Size::STANDARD), first.map(|it| &it.sets))?;
    settings.complete_cost(
        sets.board(),
        first.map(|it| (&it.settings, it.rules.size)),
        &request.given,
    );
    for source in &sources {
        let is_asked_for = request.inputs.test.is_some();
        keep_unseen(&mut sets, source, is_asked_for)
            .map_err(|error| error.within(source.run.path()))?;
    }

    let mut player = player(registry, settings.clone(), request, &sets)?;
    player.task.seed = request.seed.unwrap_or(0);
    let (side, agent) = (sets.board().get(), player.agent_name().to_owned());
    let (mut history, mut caveats) = (History { side, agent, ..History::default() }, Vec::new());
    for source in &sources {
        let inherited = player.inherit(&Source { is_merged: sources.len() > 1, ..source.source() });
        let inherited = inherited.map_err(|error| error.within(source.run.path()))?;
        caveats.extend(inherited.caveats);
        history.current.learning_generated += inherited.cost;
        history.inherited_boards.extend(source.boards());
        let tests = sets.test.iter().map(|problem| problem.position.key());
        let leaked = tests.filter(|key| {
            source.rules == player.rules() && source.history.leaked.contains_key(key)
        });
        history.leaked.extend(leaked.map(|key| (key, 0)));
    }
    for caveat in caveats.into_iter().unique().chain(caveats_of(&player)) {
        warn(caveat.to_owned());
    }
    Ok(Start { inputs: sets.copies(), job: Training::new(player, sets.test, history), settings })
}

pub(crate) fn resume(
    registry: &Registry,
    run: &Run,
    request: &Request<ProblemSpecs>,
    warn: Warn,
) -> Result<Training, Error> {
    let saved = SavedTraining::read(run)?;
    let differences = differences(&request.inputs, &saved)?;
    if !differences.is_empty() {
        return Err(Error::contradiction(run.path(), PROFILE.command, &differences));
    }
    let SavedTraining { settings, history, sets, state, .. } = saved;
    let mut player =
        player(registry, settings, request, &sets).map_err(|error| error.within(run.path()))?;
    if player.agent_name() != history.agent {
        let cause =
            format!("its state is of {0}; go on with --from and --strategy {0}", history.agent);
        return Err(Error::unfit(run.path(), cause));
    }
    (player.task.seed, player.task.epochs) = (run.record.spec.seed, history.epochs_learnt);
    player.load(state).map_err(|error| error.within(run.path()))?;
    caveats_of(&player).for_each(|caveat| warn(caveat.to_owned()));
    Ok(Training::new(player, sets.test, history))
}

fn player(
    registry: &Registry,
    settings: Settings,
    Request { given, solver_folder, .. }: &Request<ProblemSpecs>,
    sets: &ProblemSets,
) -> Result<Player, Error> {
    let mut player = Player::new(
        registry,
        settings,
        given,
        solver_folder,
        sets.board(),
        Arc::clone(&sets.train),
    )?;
    player.task.held_out = sets.held_out(player.rules());
    Ok(player)
}

/// What its user should be told before it learns.
fn caveats_of(Player { task, agent, .. }: &Player) -> impl Iterator<Item = &'static str> {
    let is_starved = Position::all(task.rules.size).nth(20 * task.held_out.len()).is_none();
    let starved = is_starved.then_some(
        "its test problems cover much of the game, and training never tries a move in them; \
         it will learn badly or not at all unless there are fewer",
    );
    agent.caveat(task).into_iter().chain(starved)
}

/// Where the problems that are `asked` for differ from those of `run`.
fn differences(asked: &ProblemSpecs, run: &SavedTraining) -> Result<Vec<String>, Error> {
    let mut differences = Vec::new();
    if let ProblemSpecs { train: None, test: None, size: None } = asked {
        return Ok(differences);
    }
    let (sets, own) = (asked.resolve(run.rules, Some(&run.sets))?, &run.sets);
    if sets.train != own.train {
        differences.push("other problems".to_owned());
    }
    if asked.test.is_some() && sets.test != own.test {
        differences.push(
            if own.test.is_empty() { "no test problems" } else { "other test problems" }.to_owned(),
        );
    }
    Ok(differences)
}

/// Sees to it that `source` was not free to learn from the test problems. A set that the user has
/// asked for is refused, and any other loses those problems.
fn keep_unseen(
    sets: &mut ProblemSets,
    source: &SavedTraining,
    is_asked_for: bool,
) -> Result<(), Error> {
    let open = source.open_among(&sets.test);
    if is_asked_for && !open.is_empty() {
        let cause = format!(
            "it was free to learn from {} of the {} test problems, so they cannot test what comes of it\n\
             leave out the test set to take over what it held out, or train it again with these test problems",
            grouped(open.len() as u64),
            grouped(sets.test.len() as u64),
        );
        return Err(Error::refused(cause, Blame::Inputs));
    }
    let open: HashSet<_> = open.iter().map(|problem| problem.position).collect();
    sets.test = sets.test.iter().filter(|it| !open.contains(&it.position)).cloned().collect();
    Ok(())
}
