//! The extension module `rooklab._native`. The package in `python/` gives it arrays of the right
//! shape and type, and `_native.pyi` there lists what it has.

#![expect(clippy::needless_pass_by_value, reason = "Python hands its arguments over by value")]

mod boards;
mod command;
mod components;
mod game;
mod stored;

use std::fmt::Display;

use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray2};
use pyo3::prelude::*;

pyo3::import_exception!(rooklab._solver, Error);
pyo3::import_exception!(rooklab._solver, OutOfBudgetError);

#[pymodule(name = "_native")]
mod module {
    #[pymodule_export]
    use super::boards::{board_file, score};
    #[pymodule_export]
    use super::command::{Call, Link, main, set_program};
    #[pymodule_export]
    use super::game::{Game, problem_file};
    #[pymodule_export]
    use super::stored::{Trained, board_size, saved_agent};
}

/// A `rooklab.Error`.
fn error(cause: impl Display) -> PyErr {
    Error::new_err(format!("{cause:#}"))
}

/// `values` in rows of so many `columns`.
fn table<T: Element>(py: Python<'_>, values: Vec<T>, columns: usize) -> Bound<'_, PyArray2<T>> {
    let rows = Array2::from_shape_vec((values.len() / columns, columns), values);
    rows.expect("the rows are whole").into_pyarray(py)
}

/// Lets other threads run during `work`, unless its `rows` take less time than their turn would.
fn in_background<T: Send>(py: Python<'_>, rows: usize, work: impl FnOnce() -> T + Send) -> T {
    if rows < 50_000 { work() } else { py.detach(work) }
}
