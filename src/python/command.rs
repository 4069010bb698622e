//! rooklab's commands within Python: as the package's program, and as functions.

use std::ffi::OsString;
use std::panic::resume_unwind;
use std::process;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use super::components::{Component, Functions};
use super::error;
use crate::Lab;
use crate::cli::{Invocation, conclude};
use crate::harness::console::{self, Caller, signals};
use crate::harness::solver;

/// How long Ctrl-C may go unheard.
const POLL: Duration = Duration::from_millis(20);
/// How long a user's function may hold up the program after a signal.
const PATIENCE: Duration = Duration::from_secs(5);
/// A user's functions run on these threads, and get the stack that Python's own have.
const STACK: usize = 8 << 20;

/// Gives the words that start the package's program.
#[pyfunction]
pub(super) fn set_program(words: Vec<OsString>) {
    console::set_own_program(words);
}

/// Runs a command line as the program does, and gives the status to end with.
#[pyfunction]
pub(super) fn main(py: Python<'_>, words: Vec<OsString>) -> PyResult<u8> {
    let functions = Arc::<Functions>::default();
    let mut lab = functions.importing_lab();
    let invocation = lab.parse(words).unwrap_or_else(|error| error.exit());
    let watched = Arc::clone(&functions);
    thread::spawn(move || end_if_stuck(&watched));
    let status = py.detach(|| conclude(run(&mut lab, invocation, |_| {})));
    functions.check().map(|()| status)
}

/// Ends the process if a user's function does not return after a signal. The run is as last saved.
fn end_if_stuck(functions: &Functions) {
    let mut waited = Duration::ZERO;
    while waited < PATIENCE || !functions.are_running() {
        thread::sleep(10 * POLL);
        waited += if signals::received() { 10 * POLL } else { Duration::ZERO };
    }
    console::error(
        "a function in Python has not returned, so the work since the last save is lost",
    );
    process::exit(signals::exit_status().unwrap_or(1).into());
}

/// Each command has threads of its own. A shared pool would be dead in a forked process.
/// Each of them first calls `begin`.
fn run(lab: &mut Lab, invocation: Invocation, begin: impl Fn(Python) + Sync) -> anyhow::Result<()> {
    // Staying known to Python spares each call of a user's function from setting up the thread anew.
    let work = |thread: ThreadBuilder| {
        Python::attach(|py| {
            begin(py);
            py.detach(|| thread.run());
        });
    };
    let pool = ThreadPoolBuilder::new().num_threads(invocation.threads()).stack_size(STACK);
    pool.build_scoped(work, |pool| pool.install(|| lab.run(invocation)))?
}

/// A command that works in the background. The thread that has started it stays free to hear Ctrl-C,
/// and to run an agent or a search.
#[pyclass(frozen, module = "rooklab._native")]
pub(super) struct Call {
    caller: Arc<Caller>,
    functions: Arc<Functions>,
    links: Mutex<Receiver<solver::Link>>,
    /// Python's numbers of the threads that work for it.
    workers: Mutex<Receiver<u64>>,
    thread: Mutex<Option<JoinHandle<anyhow::Result<()>>>>,
}

#[pymethods]
impl Call {
    /// `tell` gets each message for the user.
    #[new]
    fn new(words: Vec<OsString>, components: Vec<Component>, tell: Py<PyAny>) -> PyResult<Self> {
        let (functions, (sender, links)) = (Arc::<Functions>::default(), channel());
        let mut lab = functions.lab(components, &sender).map_err(error)?;
        let invocation = lab.parse(words).map_err(error)?;
        // If the messages cannot be shown, there is nobody left to tell.
        let caller = Caller::new(move |text| Python::attach(|py| _ = tell.call1(py, (text,))));
        let (employer, (numbers, workers)) = (Arc::clone(&caller), channel());
        let begin = move |py: Python| {
            employer.employ_thread();
            let number = || py.import("threading")?.call_method0("get_ident")?.extract();
            let _ = number().map(|number| numbers.send(number));
        };
        let thread = thread::Builder::new().spawn(move || {
            // The links end with the command.
            let _sender = sender;
            run(&mut lab, invocation, begin)
        })?;
        Ok(Self {
            caller,
            functions,
            links: links.into(),
            workers: workers.into(),
            thread: Some(thread).into(),
        })
    }

    /// Waits until the command starts its solver in memory. Gives `None` once it has ended.
    fn accept(&self, py: Python<'_>) -> PyResult<Option<Link>> {
        let link = |solver::Link { from_rooklab, to_rooklab }| Link {
            from_rooklab: from_rooklab.into(),
            to_rooklab,
        };
        Ok(receive(py, &self.links)?.map(link))
    }

    /// The threads on which a user's functions may be running. Each is given once.
    fn threads(&self) -> Vec<u64> {
        self.workers.lock().unwrap_or_else(PoisonError::into_inner).try_iter().collect()
    }

    /// Asks it to save and to end.
    fn stop(&self) {
        self.caller.stop();
    }

    /// Raises what has gone wrong in a command that has ended.
    fn result(&self, py: Python<'_>) -> PyResult<()> {
        let thread = self.thread.lock().unwrap_or_else(PoisonError::into_inner).take();
        let ended = py.detach(|| thread.map_or(Ok(Ok(())), JoinHandle::join));
        self.functions.check()?;
        ended.unwrap_or_else(|panic| resume_unwind(panic)).map_err(error)
    }
}

/// The lines of the protocol, as a file that can be read and written.
#[pyclass(frozen, module = "rooklab._native")]
pub(super) struct Link {
    from_rooklab: Mutex<Receiver<Vec<u8>>>,
    to_rooklab: Sender<Vec<u8>>,
}

#[pymethods]
impl Link {
    const fn __iter__(link: PyRef<'_, Self>) -> PyRef<'_, Self> {
        link
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Vec<u8>>> {
        receive(py, &self.from_rooklab)
    }

    /// If rooklab has gone, the next read says so.
    fn write(&self, line: &[u8]) {
        let _ = self.to_rooklab.send(line.to_vec());
    }

    #[expect(clippy::unused_self, reason = "a file has this method")]
    const fn flush(&self) {}
}

/// The next item, unless its senders are gone. Other threads run meanwhile, and signals are heard.
fn receive<T: Send>(py: Python<'_>, items: &Mutex<Receiver<T>>) -> PyResult<Option<T>> {
    loop {
        match py.detach(|| items.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLL))
        {
            Ok(item) => return Ok(Some(item)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
        }
    }
}
