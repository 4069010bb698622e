//! What a stored training has learnt, for Python.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::components::{Component, Functions};
use super::error;
use super::game::{read, side};
use crate::endgame::agents::SolverState;
use crate::endgame::runs::{Analysis, SavedTraining};
use crate::endgame::{Move, Player, Position, Size};
use crate::harness::Error;
use crate::harness::run::Run;

/// So many positions take a moment at most, after which Ctrl-C is heard.
const ROWS_AT_ONCE: usize = 2048;

/// A built-in agent.
#[pyclass(frozen, module = "rooklab._native")]
pub(super) struct Trained {
    player: Player,
    functions: Arc<Functions>,
}

#[pymethods]
impl Trained {
    /// A `heuristic` is given by its name, with the component if it is in Python.
    #[new]
    fn new(
        py: Python<'_>,
        run: PathBuf,
        heuristic: Option<String>,
        component: Option<Component>,
    ) -> PyResult<Self> {
        let functions = Arc::<Functions>::default();
        let open = || {
            let mut lab = functions.importing_lab();
            component.map_or(Ok(()), |it| functions.add(&mut lab, it))?;
            let given = heuristic.map(|name| ("heuristic".to_owned(), name.into()));
            let player = with_saved(&run, |saved| {
                check_built_in(saved)?;
                lab.endgame.player(saved, &given.into_iter().collect())
            })?;
            // Its estimates would lack the correction that it has learnt.
            let cause = "it was trained with another heuristic, or other code; give that one";
            match player.agent.caveat(&player.task) {
                Some(_) => Err(Error::unfit(&run, cause)),
                None => Ok(player),
            }
        };
        Ok(Self { player: py.detach(open).map_err(error)?, functions })
    }

    #[getter]
    const fn size(&self) -> u8 {
        self.player.rules().size.get()
    }

    /// The digest of all that it has learnt.
    #[getter]
    fn identity(&self) -> u64 {
        xxh3_64(&self.player.save())
    }

    fn estimate<'py>(
        &self,
        py: Python<'py>,
        positions: PyReadonlyArray2<i64>,
        size: i64,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let estimate =
            |analysis: &Analysis, _, positions: &[Position]| analysis.estimates(positions);
        Ok(self.in_turns(py, side(size)?, &positions, estimate)?.into_pyarray(py))
    }

    /// `legal` has a row for each position, and a column for each action.
    fn act<'py>(
        &self,
        py: Python<'py>,
        positions: PyReadonlyArray2<i64>,
        legal: PyReadonlyArray2<bool>,
        size: i64,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (size, legal) = (side(size)?, legal.as_array().to_owned());
        let chosen = self.in_turns(py, size, &positions, |analysis, first, positions| {
            let choose = |(&position, row): (&Position, usize)| {
                let allowed = |white: &Move| legal[[row, white.action(position)]];
                analysis.choose(position, allowed).map(|it| it.action(position) as i64).ok_or(row)
            };
            positions.iter().zip(first..).map(choose).collect()
        })?;
        let chosen: Result<Vec<_>, _> = chosen.into_iter().collect();
        let refusal =
            |row| PyValueError::new_err(format!("row {row}: legal allows none of its moves"));
        Ok(chosen.map_err(refusal)?.into_pyarray(py))
    }
}

impl Trained {
    /// Gives `work` some of the `positions` at a time, with the number of the first.
    fn in_turns<T: Send>(
        &self,
        py: Python<'_>,
        size: Size,
        positions: &PyReadonlyArray2<i64>,
        work: impl Fn(&Analysis, usize, &[Position]) -> Vec<T> + Sync,
    ) -> PyResult<Vec<T>> {
        let analysis = py.detach(|| Analysis::without_truth(&self.player, size)).map_err(error)?;
        let mut results = Vec::new();
        for part in read(size, positions)?.chunks(ROWS_AT_ONCE) {
            let first = results.len();
            results.extend(py.detach(|| work(&analysis, first, part)));
            self.functions.check()?;
            py.check_signals()?;
        }
        Ok(results)
    }
}

fn with_saved<T>(
    path: &Path,
    take: impl FnOnce(&SavedTraining) -> Result<T, Error>,
) -> Result<T, Error> {
    take(&SavedTraining::read(&Run::open(path)?)?)
}

fn check_built_in(saved: &SavedTraining) -> Result<(), Error> {
    let Some(name) = saved.settings.outside() else { return Ok(()) };
    let cause = format!(
        "its agent is `{name}`; if that is a class, give it too, as in rooklab.load(run, Mine)"
    );
    Err(Error::unfit(saved.run.path(), cause))
}

/// The side of a training's board.
#[pyfunction]
pub(super) fn board_size(py: Python<'_>, run: PathBuf) -> PyResult<u8> {
    py.detach(|| with_saved(&run, |saved| Ok(saved.rules.size.get()))).map_err(error)
}

/// The parameters of a run's `rooklab.Agent` in JSON, and what it has saved, if anything.
#[pyfunction]
pub(super) fn saved_agent(py: Python<'_>, run: PathBuf) -> PyResult<(String, Option<Vec<u8>>)> {
    let take = |saved: &SavedTraining| {
        let state = match (saved.settings.outside(), SolverState::from_bytes(saved.state)) {
            (Some(_), Some(SolverState::Bytes(bytes))) => Some(bytes),
            (Some(_), None) if saved.state.is_empty() => None,
            (Some(_), _) => return Err(Error::unfit(&run, "its solver is no rooklab.Agent")),
            (None, _) => {
                return Err(Error::unfit(
                    &run,
                    "its agent is not in Python, so leave out the class",
                ));
            }
        };
        let params = serde_json::to_string(&saved.settings.agent.params.to_params());
        Ok((params.expect("parameters are JSON"), state))
    };
    py.detach(|| with_saved(&run, take)).map_err(error)
}
