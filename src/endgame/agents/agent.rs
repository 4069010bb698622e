//! What an agent is.

use std::fmt::Display;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::env::{Env, Task};
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Move, Position, Rules};
use crate::endgame::search::{Evaluator, Halt, Search, Solution, Table};
use crate::endgame::settings::Learner;
use crate::harness::solver::Stop;
use crate::harness::{Blame, Error};
use crate::input::{is_plain_name, quoted};
use crate::{ParamError, Params};

/// A learner. Once one of your own is given to [`Lab::agent`](crate::Lab::agent), `--strategy`
/// selects it, and it is trained, resumed, studied and compared like the built-in ones.
///
/// After each epoch rooklab saves the agent, and goes on with a new one that has loaded those bytes.
/// A resumed run therefore equals an undisturbed one, as long as the agent takes its random numbers
/// from [`Env::seed`]. `examples/lab.rs` has a Q-learner.
#[expect(private_interfaces, reason = "only rooklab's own agents can replace the hidden methods")]
pub trait Agent: Sized + Send + Sync + 'static {
    /// What `--strategy`, experiment files and results call it.
    const NAME: &str;
    /// Raise this whenever its results change, so that runs do not mix the old with the new.
    const REVISION: u32 = 1;
    /// The names that `--param` may give it.
    const PARAMS: &[&str] = &[];

    /// An agent that has learnt nothing.
    ///
    /// # Errors
    /// If a parameter has a value that it cannot use.
    fn new(params: &Params) -> Result<Self, ParamError>;

    /// Learns for one epoch, which should go on until the allowance of `env` is spent.
    ///
    /// # Errors
    /// With the [`Halt`] that `env` gave it. [`Halt::Budget`] is the usual end of an epoch.
    fn learn(&mut self, env: &mut Env) -> Result<(), Halt>;

    /// Looks for a mate, as [`SearchStrategy::search`](crate::endgame::SearchStrategy::search) does.
    ///
    /// # Errors
    /// With the [`Halt`] that `search` gave it.
    fn solve(&self, search: &mut Search) -> Result<(), Halt>;

    /// All that it has learnt.
    fn save(&self) -> Vec<u8>;

    /// Takes back what [`Self::save`] gave.
    ///
    /// # Errors
    /// If the bytes are not such a state. They may come from an earlier revision, or another user.
    fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>>;

    /// Whether it can be saved after any call of [`Self::learn`], and so may pause within an epoch.
    /// It then decides the length of an epoch itself, and is not loaded anew after each.
    #[doc(hidden)]
    const PAUSES: bool = false;

    /// What will give the bytes of [`Self::save`] as they are now. Most are never asked for, so
    /// an agent may put off the work.
    #[doc(hidden)]
    fn snapshot(&self) -> Snapshot {
        let bytes = self.save();
        Box::new(|| bytes)
    }

    /// The names and revisions of the algorithms with which it learns.
    #[doc(hidden)]
    #[must_use]
    fn learners(_parts: Learner) -> Vec<(&'static str, u32)> {
        Vec::new()
    }

    /// Takes over what another run has learnt, for `task`.
    #[doc(hidden)]
    fn inherit(&mut self, source: &Source, _task: &Task) -> Result<Inherited, Error> {
        if source.is_merged {
            let cause = "only what the built-in agents have learnt can be merged; give one --from";
            return Err(Error::refused(cause, Blame::Inputs));
        }
        // What its state is worth on another board is up to the agent.
        if source.is_of(&[Self::NAME], Self::NAME)? {
            self.load(source.state).map_err(|cause| unloadable(Self::NAME, cause))?;
        }
        Ok(Inherited::default())
    }

    /// Solves the first few of `problems`: at least one, unless `stop` or a failure prevents it.
    #[doc(hidden)]
    fn solve_batch<'p>(&self, task: &Task, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        // So many take a moment at most.
        let count = (5_120_000 / task.settings.search.budget as usize).clamp(2, 512);
        let play = |problem: &'p Problem| {
            let evaluator = self.evaluator(task, task.rules_on(problem.position.size()));
            let started = Instant::now();
            let mut search = task.search(problem.position, evaluator, stop);
            let ended = self.solve(&mut search);
            Played { problem, solution: search.finish(ended), time: started.elapsed() }
        };
        let played = problems.par_iter().take(count).map(play).collect();
        if stop() { Batch::default() } else { Batch { played, ..Batch::default() } }
    }

    /// What estimates the positions of its searches under `rules`.
    #[doc(hidden)]
    fn evaluator(&self, task: &Task, _rules: Rules) -> Evaluator<'_> {
        Evaluator::plain(task.heuristic)
    }

    /// Tells it how a training problem went when it was measured.
    #[doc(hidden)]
    fn note_measured(&mut self, _task: &Task, _solution: &Solution) {}

    /// Its table, if it keeps one.
    #[doc(hidden)]
    fn table(&self) -> Option<&Table> {
        None
    }

    /// What its network thinks of a position, if it has trained one.
    #[doc(hidden)]
    fn opinion(&self, _rules: Rules, _position: Position) -> Option<Opinion> {
        None
    }

    /// The size of what it has learnt besides a table, for `inspect`.
    #[doc(hidden)]
    fn facts(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// What its user should be told before it works on `task`.
    #[doc(hidden)]
    fn caveat(&self, _task: &Task) -> Option<&'static str> {
        None
    }
}

pub(crate) type Snapshot = Box<dyn FnOnce() -> Vec<u8> + Send>;

/// What another run has learnt.
pub(crate) struct Source<'a> {
    /// The [name](Agent::NAME) of the agent that saved `state`.
    pub agent: &'a str,
    pub rules: Rules,
    /// Empty if it has learnt nothing.
    pub state: &'a [u8],
    /// Whether it is one of several.
    pub is_merged: bool,
}

impl Source<'_> {
    /// Whether it has a state. That must be of one of these `agents`, to be of use to the `heir`.
    pub(super) fn is_of(&self, agents: &[&str], heir: &str) -> Result<bool, Error> {
        if self.state.is_empty() || agents.contains(&self.agent) {
            return Ok(!self.state.is_empty());
        }
        let cause = format!(
            "the experience is of {}, and of no use to {}",
            called(self.agent),
            called(heir)
        );
        Err(Error::refused(cause, Blame::Inputs))
    }

    /// The error for a game in which it does not hold.
    pub(crate) fn misfit(&self, game: Rules) -> Error {
        let cause = format!(
            "the experience was made under other rules ({}) than these ({game})",
            self.rules
        );
        Error::refused(cause, Blame::Inputs)
    }
}

/// An agent that no flag names has a description for its name.
fn called(agent: &str) -> String {
    if is_plain_name(agent) { format!("the agent {}", quoted(agent)) } else { agent.to_owned() }
}

pub(super) fn unloadable(agent: &str, cause: impl Display) -> Error {
    Error::refused(format!("{} cannot load what it saved: {cause}", called(agent)), Blame::Inputs)
}

#[derive(Default)]
pub(crate) struct Inherited {
    /// The positions behind what it took over that no run has been charged for.
    pub cost: u64,
    /// What it could not take over.
    pub caveats: Vec<&'static str>,
}

/// The problems that were played to their end, and the failure that ended the batch early.
#[derive(Default)]
pub(crate) struct Batch<'p> {
    pub played: Vec<Played<'p>>,
    pub failure: Option<Error>,
    /// What the player has called itself, if its settings do not say.
    pub player: Option<String>,
}

pub(crate) struct Played<'p> {
    pub problem: &'p Problem,
    pub solution: Solution,
    pub time: Duration,
}

pub(crate) struct Opinion {
    pub moves_to_mate: f32,
    /// Each legal move with its probability, the likeliest first.
    pub ranking: Vec<(Move, f32)>,
}

/// The methods of any [`Agent`], whose constants keep it from being a trait object itself.
pub(crate) trait AnyAgent: Send + Sync {
    fn learn(&mut self, env: &mut Env) -> Result<(), Halt>;
    fn save(&self) -> Vec<u8>;
    fn snapshot(&self) -> Snapshot;
    fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>>;
    fn inherit(&mut self, source: &Source, task: &Task) -> Result<Inherited, Error>;
    fn solve_batch<'p>(&self, task: &Task, problems: &'p [Problem], stop: Stop) -> Batch<'p>;
    fn evaluator(&self, task: &Task, rules: Rules) -> Evaluator<'_>;
    fn note_measured(&mut self, task: &Task, solution: &Solution);
    fn table(&self) -> Option<&Table>;
    fn opinion(&self, rules: Rules, position: Position) -> Option<Opinion>;
    fn facts(&self) -> Vec<(&'static str, String)>;
    fn caveat(&self, task: &Task) -> Option<&'static str>;
}

/// Keeps the two traits from being in the way of each other.
pub(super) struct Boxed<A>(pub A);

impl<A: Agent> AnyAgent for Boxed<A> {
    fn learn(&mut self, env: &mut Env) -> Result<(), Halt> {
        self.0.learn(env)
    }
    fn save(&self) -> Vec<u8> {
        self.0.save()
    }
    fn snapshot(&self) -> Snapshot {
        self.0.snapshot()
    }
    fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        self.0.load(bytes)
    }
    fn inherit(&mut self, source: &Source, task: &Task) -> Result<Inherited, Error> {
        self.0.inherit(source, task)
    }
    fn solve_batch<'p>(&self, task: &Task, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        self.0.solve_batch(task, problems, stop)
    }
    fn evaluator(&self, task: &Task, rules: Rules) -> Evaluator<'_> {
        self.0.evaluator(task, rules)
    }
    fn note_measured(&mut self, task: &Task, solution: &Solution) {
        self.0.note_measured(task, solution);
    }
    fn table(&self) -> Option<&Table> {
        self.0.table()
    }
    fn opinion(&self, rules: Rules, position: Position) -> Option<Opinion> {
        self.0.opinion(rules, position)
    }
    fn facts(&self) -> Vec<(&'static str, String)> {
        self.0.facts()
    }
    fn caveat(&self, task: &Task) -> Option<&'static str> {
        self.0.caveat(task)
    }
}
