//! A user's Python as the components of a lab.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use xxhash_rust::xxh3::xxh3_64;

use super::{boards, table};
use crate::Lab;
use crate::endgame::agents::arrays;
use crate::endgame::search::Positions;
use crate::endgame::{Heuristic, Position};
use crate::harness::console::signals;
use crate::harness::solver::{Link, Program};
use crate::harness::{Blame, Error};
use crate::input::python_file;
use crate::teams::{Board, Breeding, Variation};

/// See `_components.py`.
#[derive(FromPyObject)]
pub(super) struct Component {
    key: String,
    name: String,
    function: Py<PyAny>,
    definitions: BTreeMap<String, u64>,
    sources: Vec<u64>,
}

/// Owns the functions that a lab's components call, and keeps the first exception among them.
#[derive(Default)]
pub(super) struct Functions {
    owned: Mutex<Vec<Arc<Py<PyAny>>>>,
    exception: Mutex<Option<PyErr>>,
    /// The calls that are under way.
    calls: AtomicUsize,
}

impl Functions {
    /// A lab that has `components`, and imports those that a command names. Its solvers in memory
    /// answer on `links`.
    pub(super) fn lab(
        self: &Arc<Self>,
        components: Vec<Component>,
        links: &Sender<Link>,
    ) -> Result<Lab, Error> {
        let mut lab = self.importing_lab();
        for component in components {
            let Component { key, name, definitions, .. } = &component;
            let program = || Program::in_memory(name, definitions.clone(), links.clone());
            match key.as_str() {
                "strategy" => lab.endgame.registry.add_python_agent(program()?),
                "solver" => lab.teams.solver = Some(program()?),
                _ => self.add(&mut lab, component)?,
            }
        }
        Ok(lab)
    }

    pub(super) fn importing_lab(self: &Arc<Self>) -> Lab {
        let (mut lab, functions) = (Lab::new(), Arc::clone(self));
        lab.importer =
            Some(Arc::new(move |lab, key, name, folder| functions.import(lab, key, name, folder)));
        lab
    }

    /// Raises the exception that has stopped a command, if one has.
    pub(super) fn check(&self) -> PyResult<()> {
        self.exception().take().map_or(Ok(()), Err)
    }

    pub(super) fn are_running(&self) -> bool {
        self.calls.load(Ordering::Relaxed) > 0
    }

    fn exception(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.exception.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn import(
        self: &Arc<Self>,
        lab: &mut Lab,
        key: &str,
        name: &str,
        folder: &Path,
    ) -> Result<(), Error> {
        // An agent gets a process of its own, in which it may crash or never end.
        if let Some(file) = python_file(name).filter(|_| key == "strategy") {
            lab.endgame.registry.add_python_agent(Program::in_file(name, file, folder)?);
            return Ok(());
        }
        let imported = Python::attach(|py| {
            let import = || {
                py.import("rooklab._components")?
                    .call_method1("imported", (key, name, folder))?
                    .extract()
            };
            import().map_err(|exception: PyErr| {
                if exception.is_instance_of::<super::Error>(py) {
                    return exception.value(py).to_string();
                }
                self.exception().get_or_insert(exception);
                format!("{name} cannot be imported")
            })
        });
        self.add(lab, imported.map_err(|cause| Error::refused(cause, Blame::Inputs))?)
    }

    /// Adds a heuristic or an operator.
    pub(super) fn add(self: &Arc<Self>, lab: &mut Lab, component: Component) -> Result<(), Error> {
        let Component { key, name, function, definitions, sources } = component;
        let function = Arc::new(function);
        // A lab's components are static, so this must not keep the function and all that it holds.
        let callback = &*Box::leak(Box::new(Callback {
            name,
            code: digest(&(&definitions, sources)),
            definitions: digest(&definitions),
            function: Arc::downgrade(&function),
            functions: Arc::downgrade(self),
        }));
        self.owned.lock().unwrap_or_else(PoisonError::into_inner).push(function);
        if key == "heuristic" {
            lab.endgame.registry.add_python_heuristic(&callback.name, callback.code, callback);
            return Ok(());
        }
        lab.teams.add_python_operator(callback)
    }
}

fn digest(value: &impl serde::Serialize) -> u32 {
    xxh3_64(&serde_json::to_vec(value).expect("digests are plain data")) as u32
}

/// A function of Python as a heuristic or an operator.
struct Callback {
    name: String,
    /// The digest of all its code, with the files that this comes from.
    code: u32,
    /// That of just the definitions that it uses.
    definitions: u32,
    function: Weak<Py<PyAny>>,
    functions: Weak<Functions>,
}

impl Callback {
    /// Gives `None` once there is an exception, which stops the command.
    fn call<T>(&self, call: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> Option<T> {
        let (function, functions) = self.function.upgrade().zip(self.functions.upgrade())?;
        if functions.exception().is_some() {
            return None;
        }
        functions.calls.fetch_add(1, Ordering::Relaxed);
        let result = Python::attach(|py| call(function.bind(py)));
        functions.calls.fetch_sub(1, Ordering::Relaxed);
        result.map_err(|exception| _ = functions.exception().get_or_insert(exception)).ok()
    }
}

impl Heuristic for Callback {
    fn name(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or_default()
    }

    fn revision(&self) -> u32 {
        self.definitions
    }

    fn estimate(&self, position: Position) -> f32 {
        let mut estimate = [0.0];
        self.estimate_batch(
            Positions { size: position.size(), keys: &[position.key()] },
            &mut estimate,
        );
        estimate[0]
    }

    fn estimate_batch(&self, Positions { size, keys }: Positions<'_>, estimates: &mut [f32]) {
        static AS_ESTIMATES: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        if keys.is_empty() {
            return;
        }
        let rows: Vec<i64> = arrays::rows(keys.iter().map(|&key| Position::trusted(size, key)));
        let estimated = self.call(|function| {
            let py = function.py();
            let mut given = function.call1((table(py, rows, 6), size.get()))?;
            // Sending every answer through Python's check would take a tenth of a search's time.
            if !given.cast::<PyArray1<f64>>().is_ok_and(|it| it.len() == keys.len()) {
                let check = AS_ESTIMATES.import(py, "rooklab._components", "as_estimates")?;
                given = check.call1((given, keys.len(), Heuristic::name(self)))?;
            }
            let given = given.cast::<PyArray1<f64>>()?.readonly();
            estimates.iter_mut().zip(given.as_array()).for_each(|(own, &it)| *own = it as f32);
            Ok(())
        });
        // A step that is stopped leaves no trace, so nothing is learnt from the missing estimates.
        if estimated.is_none() {
            signals::interrupt();
        }
    }
}

impl Variation for Callback {
    fn name(&self) -> &str {
        &self.name
    }

    fn revision(&self) -> u32 {
        self.code
    }

    fn vary(&self, parent: Board, breeding: &mut Breeding) -> Option<Board> {
        let seed = breeding.seed();
        self.call(|function| {
            let child = function.call1((boards::to_array(function.py(), &parent), seed))?;
            if child.is_none() {
                return Ok(None);
            }
            let child = boards::from_cells(&parent, &child.cast::<PyArray2<i64>>()?.to_vec()?);
            let refusal =
                |cause| PyValueError::new_err(format!("the operator {}: {cause}", self.name));
            child.map(Some).map_err(refusal)
        })?
    }

    fn has_failed(&self) -> bool {
        self.functions.upgrade().is_none_or(|functions| functions.exception().is_some())
    }
}
