//! An evolution as the loop drives it, and how one is started or resumed.

use std::time::Instant;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::files::{
    BEST, FRONT, OPERATORS, PROFILE, front_csv, log_generations, log_improvements, log_start,
    operators_csv,
};
use super::outside::Outside;
use super::settings::Settings;
use super::state::State;
use crate::codec;
use crate::harness::puzzle::Start;
use crate::harness::run::{Ending, Job, LogSpec, Logs, Progress, Request, Run, Total};
use crate::harness::solver::{Program, SolverSettings, Stop};
use crate::harness::{Blame, Error};
use crate::teams::Board;
use crate::teams::optimisers::{Evolution, Generation, Made, Search, Variations};

pub(crate) struct EvolutionJob {
    pub search: Search,
    pub state: State,
    worker: Worker,
}

/// What proposes the boards, with what it needs only while a command runs.
enum Worker {
    BuiltIn(BuiltIn),
    Outside(Box<Outside>),
}

/// What a run's record says of it besides its settings.
#[derive(Serialize, Deserialize)]
pub(super) struct History {
    pub size: usize,
}

impl EvolutionJob {
    /// The first of the `sources` supplies the settings and the board that are not given.
    pub(crate) fn start(
        variations: &Variations,
        solver: Option<&Program>,
        request: &Request<Option<Board>>,
        sources: &[Run],
    ) -> Result<Start<Self, Settings>, Error> {
        let earlier: Vec<_> = sources.iter().map(State::read).try_collect()?;
        let mut settings =
            Settings::over(sources.first().map(|it| &it.record.spec.settings), &request.given)?;
        let start = settings
            .start(request.inputs.as_ref(), earlier.first().map(|(_, state)| &state.start))?;
        let search = settings.search(start, request.seed.unwrap_or(0));
        for (source, (_, state)) in sources.iter().zip(&earlier) {
            check_source(state, &search).map_err(|error| error.within(source.path()))?;
        }
        let fronts = earlier.iter().map(|(_, state)| &state.evolution).collect_vec();
        let worker = Worker::new(&settings, request, variations, solver)?;
        let evolution = Evolution::new(&search, &fronts, variations)?;
        let state = State::new(&search, evolution, settings.solver.solver.is_some());
        let inputs = vec![("board.txt", format!("{:#}", search.start))];
        Ok(Start { job: Self { search, state, worker }, settings, inputs })
    }

    pub(crate) fn resume(
        variations: &Variations,
        solver: Option<&Program>,
        run: &Run,
        request: &Request<Option<Board>>,
    ) -> Result<Self, Error> {
        let (search, state) = State::read(run)?;
        // The number of teams is a setting, and need not be repeated with the file.
        if request.inputs.as_ref().is_some_and(|board| board.cells != search.start.cells) {
            return Err(Error::contradiction(
                run.path(),
                PROFILE.command,
                &["another board".to_owned()],
            ));
        }
        let mut worker = Worker::new(&run.settings()?, request, variations, solver)
            .map_err(|error| error.within(run.path()))?;
        if let Worker::BuiltIn(worker) = &mut worker {
            worker.resume(&state, run)?;
        }
        Ok(Self { search, state, worker })
    }
}

impl Worker {
    fn new(
        settings: &Settings,
        request: &Request<Option<Board>>,
        variations: &Variations,
        solver: Option<&Program>,
    ) -> Result<Self, Error> {
        let params = settings.params.to_params();
        let Some(program) =
            settings.solver.program(solver, &request.given, &request.solver_folder)?
        else {
            params.check_names(&[])?;
            return Ok(Self::BuiltIn(BuiltIn::new(variations)));
        };
        SolverSettings::check(&settings.unused(), &request.given)?;
        if settings.solver.solver_time_limit.is_some() {
            return Err(Error::usage(
                "--solver-time-limit is for the endgame's problems; here, give --time-limit",
            ));
        }
        Ok(Self::Outside(Box::new(Outside::new(program, params))))
    }
}

/// Fails unless the front of `source` can be carried into the game of `search`.
fn check_source(source: &State, search: &Search) -> Result<(), Error> {
    let (old, teams) = (&source.start, search.start.teams().len());
    let (size, old_teams) = (old.size(), old.teams().len());
    let mut kinds = source.evolution.front().flat_map(|(_, board)| board.kinds());
    let cause = if old_teams != teams {
        format!(
            "this run is for {size}×{size} with {old_teams} teams, and the new one has {teams}; \
             start from runs that have as many teams"
        )
    } else if let Some(kind) = kinds.find(|kind| !search.pieces.contains(kind)) {
        format!("this run's front has a {kind}, which the new one excludes; add it to --pieces")
    } else {
        return Ok(());
    };
    Err(Error::refused(cause, Blame::Inputs))
}

impl Job for EvolutionJob {
    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        match &mut self.worker {
            Worker::BuiltIn(worker) => worker.step(&self.search, &mut self.state, logs, stop),
            Worker::Outside(worker) => worker.step(&self.search, &mut self.state, logs, stop),
        }
    }

    fn progress(&self) -> Progress {
        let Self { state, worker, .. } = self;
        let cost = state.evolution.evaluations();
        let ending = match worker {
            // Its operators may find nothing to work on, as `move` does on a full board.
            Worker::BuiltIn(_) => {
                (state.evolution.generation > 0 && cost == 0).then_some(Ending::Spent)
            }
            Worker::Outside(worker) => worker.ending(state),
        };
        Progress {
            completed: state.completed(),
            best: None,
            is_cut: state.before_cut.is_some(),
            fraction: 0.0,
            cost,
            ending,
        }
    }

    fn status(&self) -> String {
        let Generation { front_size, hypervolume, weakest_at_zero, .. } =
            self.state.evolution.latest(&self.search);
        let peace =
            weakest_at_zero.map(|value| format!(", {value} with no attack")).unwrap_or_default();
        format!("front of {front_size}, hypervolume {hypervolume}{peace}")
    }

    fn save(&self, state: &mut Vec<u8>) {
        codec::encode(&self.state, state);
    }

    fn history(&self) -> serde_json::Value {
        serde_json::json!(History { size: self.search.start.size() })
    }

    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        let evolution = &self.state.evolution;
        let mut views = vec![
            (FRONT, front_csv(evolution)),
            (OPERATORS, operators_csv(&self.search, evolution)),
        ];
        views.extend(evolution.best_peaceful().map(|board| (BEST, format!("{board:#}").into())));
        views
    }

    fn aim_at(&mut self, total: Option<Total>) {
        match &mut self.worker {
            Worker::BuiltIn(worker) => worker.total = total.filter(|total| total.effort > 0),
            Worker::Outside(worker) => worker.aim_at(&mut self.state, total),
        }
    }

    fn solver(&self) -> Option<&Program> {
        if let Worker::Outside(worker) = &self.worker { Some(&worker.program) } else { None }
    }
}

/// Annealing or NSGA-II at work on a run. A step is a generation.
///
/// A total of evaluations may cut a generation short, and the run then shows it as its last. To go
/// on, the run takes it back and makes it again from its start, so that neither the search nor the
/// logs depend on where the run once ended.
struct BuiltIn {
    variations: Variations,
    /// Where the present command is to stop, if that is a total of evaluations.
    total: Option<Total>,
    /// The rows that each log had before a generation that was cut short.
    rows_before_cut: Vec<(LogSpec, Vec<Vec<String>>)>,
}

impl BuiltIn {
    fn new(variations: &Variations) -> Self {
        Self { variations: variations.clone(), total: None, rows_before_cut: Vec::new() }
    }

    /// Reads the rows that are to stay if a generation is taken back. An edited log has none, as it
    /// is set aside.
    fn resume(&mut self, state: &State, run: &Run) -> Result<(), Error> {
        let Some(before_cut) = &state.before_cut else { return Ok(()) };
        let spent = before_cut.evaluations();
        for &log in PROFILE.logs.iter().filter(|log| run.is_intact(log.name)) {
            let rows = csv::Reader::from_reader(run.log(log.name)?).into_deserialize();
            let mut rows: Vec<Vec<String>> = rows.try_collect().map_err(|error: csv::Error| {
                Error::io("read", &run.folder().join(log.name))(error.into())
            })?;
            let column = log.header.split(',').take_while(|&name| name != "evaluations").count();
            rows.retain(|row| row[column].parse().is_ok_and(|count: u64| count <= spent));
            self.rows_before_cut.push((log, rows));
        }
        Ok(())
    }

    fn step(
        &mut self,
        search: &Search,
        state: &mut State,
        logs: &mut Logs,
        stop: Stop,
    ) -> Result<(), Error> {
        if let Some(before_cut) = state.before_cut.take() {
            state.evolution = before_cut;
            logs.clear();
            for (log, rows) in self.rows_before_cut.drain(..) {
                logs.append(log, rows)?;
            }
            return Ok(());
        }
        if !state.has_logged_front {
            log_start(&state.evolution, logs)?;
            state.has_logged_front = true;
        }
        let started = Instant::now();
        if state.has_logged_generation_0 && self.advance(search, state, stop)? == Made::Nothing {
            return Ok(());
        }
        state.has_logged_generation_0 = true;
        log_generations([(state.evolution.latest(search), started.elapsed())], logs)?;
        log_improvements(state.evolution.take_improvements(), logs)
    }

    /// Makes the next generation as far as the total allows, unless `stop` comes first.
    fn advance(&self, search: &Search, state: &mut State, stop: Stop) -> Result<Made, Error> {
        let evolution = &mut state.evolution;
        let limit = match self.total {
            Some(Total { rounds, effort }) if evolution.generation >= rounds.into() => effort,
            _ => u64::MAX,
        };
        let before = evolution.is_near(search, limit).then(|| evolution.clone());
        let made = evolution
            .advance(search, &self.variations, limit, stop)
            .map_err(|cause| Error::refused(cause, Blame::Inputs))?;
        state.before_cut = before.filter(|_| made == Made::Part);
        Ok(made)
    }
}
