//! The endgame's rules for Python, by themselves or counted for one epoch: in batches, and as the
//! steps of Gymnasium's games.

use std::ops::ControlFlow;
use std::process;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use strum::VariantNames;

use super::{OutOfBudgetError, error, in_background, table};
use crate::endgame::agents::Task;
use crate::endgame::agents::arrays::{self, HELD_OUT, Refusal};
use crate::endgame::formats::problems::{Problem, ProblemFile};
use crate::endgame::rules::Placement;
use crate::endgame::settings::Settings;
use crate::endgame::{Defender, Env, Move, Origin, Position, Rules, Size, Tablebase};
use crate::input::quoted;

/// The outcome of an action that Gymnasium's game does not have in its position.
const ILLEGAL: u8 = HELD_OUT + 1;

type Rows<'py> = Bound<'py, PyArray2<i64>>;
type Numbers<'py> = Bound<'py, PyArray1<i64>>;
/// A position as bytes and as an array, its mask, and the outcome that has led there.
type Observation<'py> = (Bound<'py, PyBytes>, Numbers<'py>, Bound<'py, PyArray1<i8>>, u8);

#[pyclass(frozen, module = "rooklab._native")]
pub(super) struct Game {
    task: Task,
    spent: Mutex<u64>,
    /// The process whose epoch pays for the moves, if they are counted.
    payer: Option<u32>,
    is_closed: AtomicBool,
}

#[pymethods]
impl Game {
    /// An `epoch` has its allowance and the test starts.
    #[new]
    #[pyo3(signature = (size, defender, origin, epoch = None))]
    fn new(
        py: Python<'_>,
        size: i64,
        defender: &str,
        origin: &str,
        epoch: Option<(u64, &[u8])>,
    ) -> PyResult<Self> {
        let size = side(size)?;
        let (defender, origin): (Defender, Origin) =
            (named("defender", defender)?, named("origin", origin)?);
        let given = [("defender", defender.to_string()), ("origin", origin.to_string())];
        let given = given.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect();
        let settings = Settings::over(None, &given).map_err(error)?;
        let settings = Settings { epoch_cost: epoch.map(|(allowance, _)| allowance), ..settings };
        let mut task = Task::new(settings, size, [].into()).map_err(error)?;
        if defender == Defender::Perfect {
            tablebase(py, task.rules)?;
        }
        if let Some((_, held_out)) = epoch {
            task.held_out = arrays::positions(size, held_out).map_err(error)?.into_iter().collect();
        }
        let payer = epoch.map(|_| process::id());
        Ok(Self { task, spent: Mutex::new(0), payer, is_closed: AtomicBool::new(false) })
    }

    #[getter]
    fn left(&self) -> u64 {
        self.with_env(|env| env.left())
    }

    /// Ends its epoch, and gives what that has spent.
    fn close(&self) -> u64 {
        self.is_closed.store(true, Ordering::Relaxed);
        self.with_env(|env| env.spent())
    }

    fn starts<'py>(&self, py: Python<'py>, count: usize, seed: u64) -> PyResult<Rows<'py>> {
        self.check_process()?;
        let draw = || arrays::starts(&self.task.env(0, &|| false), count, seed).map(arrays::rows);
        Ok(table(py, in_background(py, count, draw).map_err(PyValueError::new_err)?, 6))
    }

    fn legal<'py>(
        &self,
        py: Python<'py>,
        positions: PyReadonlyArray2<i64>,
    ) -> PyResult<Bound<'py, PyArray2<bool>>> {
        self.check_process()?;
        let (size, positions) = (self.size(), read(self.size(), &positions)?);
        let legal = || arrays::masks(size, positions.iter().map(|it| it.legal_actions()));
        Ok(table(py, in_background(py, positions.len(), legal), size.actions()))
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        positions: PyReadonlyArray2<i64>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<(Rows<'py>, Numbers<'py>)> {
        let (positions, actions) = (read(self.size(), &positions)?, actions.as_slice()?.to_vec());
        let (after, outcomes) = in_background(py, positions.len(), || {
            let (after, outcomes) = self.pay(|env| arrays::step(env, &positions, &actions))?;
            PyResult::Ok((arrays::rows(after), widened(outcomes)))
        })?;
        Ok((table(py, after, 6), outcomes.into_pyarray(py)))
    }

    fn shortest<'py>(
        &self,
        py: Python<'py>,
        positions: PyReadonlyArray2<i64>,
    ) -> PyResult<Numbers<'py>> {
        let (positions, exact) = (read(self.size(), &positions)?, tablebase(py, self.task.rules)?);
        let moves =
            || positions.iter().map(|&it| exact.mate_in(it).map_or(-1, i64::from)).collect();
        Ok(in_background::<Vec<_>>(py, positions.len(), moves).into_pyarray(py))
    }

    /// Begins a game of Gymnasium's at a `position`, or else at a random one.
    fn begin<'py>(
        &self,
        py: Python<'py>,
        position: Option<[i64; 6]>,
        seed: u64,
    ) -> PyResult<Observation<'py>> {
        let start = self.pay(|env| match position {
            Some(row) => Ok(start_at(env, row)?),
            None => Ok(arrays::starts(env, 1, seed)?[0]),
        })?;
        Ok(self.observe(py, Transition::to(start, 0)))
    }

    /// One step of such a game.
    fn play<'py>(
        &self,
        py: Python<'py>,
        position: &[u8],
        action: i64,
    ) -> PyResult<Observation<'py>> {
        let position = <[u8; 6]>::try_from(position)?;
        let transition = self.pay(|env| {
            let position = arrays::position(self.size(), 0, position)?;
            let white = arrays::move_of(position, 0, action)?;
            Transition::of(env, position, white).ok_or(Refusal::OutOfBudget { cost: 1 })
        })?;
        Ok(self.observe(py, transition))
    }

    /// The legal actions in such a game, which has no `position` once it is over.
    fn mask<'py>(&self, py: Python<'py>, position: Option<[u8; 6]>) -> Bound<'py, PyArray1<bool>> {
        let position = position.and_then(|row| arrays::position(self.size(), 0, row).ok());
        let legal = position.map_or(0, Position::legal_actions);
        PyArray1::from_slice(py, &arrays::masks(self.size(), [legal].into_iter()))
    }

    /// One step of many games, of which those that `are_over` begin anew. Gives their positions,
    /// masks and outcomes.
    fn play_all<'py>(
        &self,
        py: Python<'py>,
        positions: PyReadonlyArray2<i64>,
        actions: PyReadonlyArray1<i64>,
        are_over: PyReadonlyArray1<bool>,
        seed: u64,
    ) -> PyResult<(Rows<'py>, Bound<'py, PyArray2<i8>>, Numbers<'py>)> {
        let (positions, _) = positions.as_slice()?.as_chunks();
        let (actions, are_over) = (actions.as_slice()?, are_over.as_slice()?);
        let all = self.pay(|env| Transition::of_all(env, positions, actions, are_over, seed))?;
        let rows = all.iter().flat_map(|it| arrays::row(it.placement).map(i64::from)).collect();
        let masks = arrays::masks(self.size(), all.iter().map(|it| it.legal));
        let outcomes = PyArray1::from_iter(py, all.iter().map(|it| it.outcome.into()));
        Ok((table(py, rows, 6), table(py, masks, self.size().actions()), outcomes))
    }
}

impl Game {
    const fn size(&self) -> Size {
        self.task.rules.size
    }

    fn with_env<T>(&self, work: impl FnOnce(&mut Env) -> T) -> T {
        let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        let mut env = self.task.env(*spent, &|| false);
        let result = work(&mut env);
        *spent = env.spent();
        result
    }

    /// Does `work` if what it spends can be counted.
    fn pay<T>(&self, work: impl FnOnce(&mut Env) -> Result<T, Refusal>) -> PyResult<T> {
        self.check_process()?;
        if self.is_closed.load(Ordering::Relaxed) {
            return Err(error("this Env's epoch is over; use the one that learn is given"));
        }
        let (result, left) = self.with_env(|env| (work(env), env.left()));
        result.map_err(|refusal| match refusal {
            Refusal::Illegal(cause) => PyValueError::new_err(cause),
            Refusal::OutOfBudget { cost } => {
                OutOfBudgetError::new_err(format!("the batch costs {cost}, and {left} are left"))
            }
        })
    }

    fn check_process(&self) -> PyResult<()> {
        if self.payer.is_some_and(|payer| payer != process::id()) {
            return Err(error(
                "an Env cannot count the moves of another process; \
                 for many games at once, use env.gym(num_envs=...)",
            ));
        }
        Ok(())
    }

    fn observe<'py>(&self, py: Python<'py>, transition: Transition) -> Observation<'py> {
        let (row, mask) = (arrays::row(transition.placement), [transition.legal].into_iter());
        let position = PyArray1::from_slice(py, &row.map(i64::from));
        let mask = PyArray1::from_slice(py, &arrays::masks(self.size(), mask));
        (PyBytes::new(py, &row), position, mask, transition.outcome)
    }
}

/// Where a step leaves a game of Gymnasium's.
#[derive(Clone, Copy)]
struct Transition {
    /// White's move is shown even if it has ended the game.
    placement: Placement,
    legal: u64,
    outcome: u8,
}

impl Transition {
    fn to(position: Position, outcome: u8) -> Self {
        Self { placement: position.placement(), legal: position.legal_actions(), outcome }
    }

    /// There is none if the allowance is spent. A game is cut on arriving at a test start, so none
    /// of its steps begins at one.
    fn of(env: &mut Env, position: Position, white: Option<Move>) -> Option<Self> {
        let Some(white) = white else { return Some(Self::to(position, ILLEGAL)) };
        if env.is_held_out(position) {
            return Some(Self::to(position, HELD_OUT));
        }
        let step = env.play(position, white)?;
        Some(match step.next() {
            Some(next) if env.is_held_out(next) => Self::to(next, HELD_OUT),
            Some(next) => Self::to(next, arrays::outcome(step)),
            None => {
                let placement = position.placement().after(white);
                Self { placement, legal: 0, outcome: arrays::outcome(step) }
            }
        })
    }

    fn of_all(
        env: &mut Env,
        positions: &[[i64; 6]],
        actions: &[i64],
        are_over: &[bool],
        seed: u64,
    ) -> Result<Vec<Self>, Refusal> {
        let mut moves = Vec::with_capacity(positions.len());
        for (number, (&row, &action, &is_over)) in
            itertools::izip!(positions, actions, are_over).enumerate()
        {
            let position = (!is_over).then(|| arrays::position(env.rules().size, number, row));
            moves.push(match position.transpose()? {
                Some(position) => Some((position, arrays::move_of(position, number, action)?)),
                None => None,
            });
        }
        let cost = moves.iter().flatten().filter(|(_, white)| white.is_some()).count() as u64;
        if cost > env.left() {
            return Err(Refusal::OutOfBudget { cost });
        }
        let mut starts = arrays::starts(env, moves.iter().filter(|it| it.is_none()).count(), seed)?;
        let transition = |played| match played {
            Some((position, white)) => Self::of(env, position, white).expect("it is paid for"),
            None => Self::to(starts.pop().expect("there is one for each"), 0),
        };
        Ok(moves.into_iter().map(transition).collect())
    }
}

fn start_at(env: &Env, row: [i64; 6]) -> Result<Position, String> {
    let position = arrays::position(env.rules().size, 0, row)?;
    if env.is_held_out(position) {
        return Err(format!("{row:?} starts a test problem, so no game may begin there"));
    }
    Ok(position)
}

/// The text of a problem file, in which each position is named by its row.
#[pyfunction]
pub(super) fn problem_file(positions: PyReadonlyArray2<i64>, size: i64) -> PyResult<String> {
    let problems = read(side(size)?, &positions)?.into_iter().enumerate();
    let problems = problems.map(|(row, position)| Problem::new(format!("row{row}"), position));
    Ok(ProblemFile::from(problems.collect::<Vec<_>>()).to_string())
}

pub(super) fn read(size: Size, positions: &PyReadonlyArray2<i64>) -> PyResult<Vec<Position>> {
    arrays::positions(size, positions.as_slice()?).map_err(PyValueError::new_err)
}

pub(super) fn side(size: i64) -> PyResult<Size> {
    Size::new(size.try_into().unwrap_or(0)).map_err(|_| {
        error(format!("size must be from {} to {}, not {size}", Size::MIN.get(), Size::MAX.get()))
    })
}

fn named<T: FromStr + VariantNames>(keyword: &str, name: &str) -> PyResult<T> {
    let known = T::VARIANTS.join(", ");
    name.parse()
        .map_err(|_| error(format!("{keyword} must be one of {known}, not {}", quoted(name))))
}

fn widened(numbers: Vec<u8>) -> Vec<i64> {
    numbers.into_iter().map(i64::from).collect()
}

/// Works it out in steps, between which Ctrl-C is heard. The work is kept for the next try.
fn tablebase(py: Python<'_>, rules: Rules) -> PyResult<Arc<Tablebase>> {
    loop {
        if let ControlFlow::Break(exact) = py.detach(|| Tablebase::advance(rules)).map_err(error)? {
            return Ok(exact);
        }
        py.check_signals()?;
    }
}
