//! A library user's own agent, and what makes it one of a run's.

use std::borrow::Cow;

use super::any::{AnyAgent, Batch, Description, Progress, read_params, solve_in_parallel};
use super::state::AgentState;
use crate::endgame::search::{Arena, Evaluator, Stop};
use crate::endgame::{Env, Error, Halt, Heuristic, Problem, Rules, Search};
use crate::{ParamError, Params};

/// A learner of your own. Once it is given to [`Lab::agent`](crate::Lab::agent), `--strategy`
/// selects it, and it is trained, resumed, studied and compared like the built-in ones.
///
/// After each epoch rooklab saves the agent, and goes on with a new one that has loaded those bytes.
/// A resumed run therefore equals an undisturbed one, as long as the agent takes its random numbers
/// from [`Env::seed`]. `examples/lab.rs` has a Q-learner.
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
}

type Factory =
    fn(&'static dyn Heuristic, &Params, Option<Vec<u8>>) -> Result<Box<dyn AnyAgent>, Error>;

/// An [`Agent`] without its type, so that a list can hold it.
#[derive(Clone, Copy)]
pub(crate) struct AgentKind {
    pub name: &'static str,
    pub revision: u32,
    /// Makes one from the heuristic of its searches, its parameters and what it has saved.
    pub make: Factory,
}

impl AgentKind {
    pub(crate) fn of<A: Agent>() -> Self {
        let make: Factory = |heuristic, params, saved| {
            let agent = restored::<A>(params, saved.as_deref())?;
            Ok(Box::new(Custom { agent, heuristic, params: params.clone(), saved }))
        };
        Self { name: A::NAME, revision: A::REVISION, make }
    }
}

struct Custom<A> {
    agent: A,
    heuristic: &'static dyn Heuristic,
    params: Params,
    /// At the end of the last epoch.
    saved: Option<Vec<u8>>,
}

fn restored<A: Agent>(params: &Params, saved: Option<&[u8]>) -> Result<A, Error> {
    let mut agent = read_params(A::NAME, A::PARAMS, params, A::new)?;
    saved.map_or(Ok(()), |bytes| agent.load(bytes)).map_err(|cause| {
        Error::Agent(format!("the agent {} cannot load what it saved: {cause}", A::NAME))
    })?;
    Ok(agent)
}

impl<A: Agent> AnyAgent for Custom<A> {
    fn learn(&mut self, env: &mut Env) -> Result<Progress, Error> {
        env.limit_by_default();
        if let Err(illegal @ Halt::IllegalMove { .. }) = self.agent.learn(env) {
            return Err(Error::Agent(format!("the agent {} has failed: {illegal}", A::NAME)));
        }
        // An agent may have taken an interruption for the end of its epoch.
        let progress = if env.is_stopped() { Progress::Interrupted } else { Progress::Complete };
        if progress == Progress::Complete {
            self.saved = Some(self.agent.save());
        }
        self.agent = restored(&self.params, self.saved.as_deref())?;
        Ok(progress)
    }

    fn solve<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        solve_in_parallel(self, arena, problems, stop, |search| self.agent.solve(search))
    }

    fn save(&self) -> AgentState<'_> {
        self.saved.as_deref().map_or(AgentState::Blank, |it| AgentState::Bytes(Cow::Borrowed(it)))
    }

    fn describe(&self) -> Description {
        const REASON: &str = "it is a setting of the built-in agents; this one takes --param";
        let unused = [
            "weight",
            "beam-width",
            "learner",
            "table-limit",
            "practice",
            "practice-sizes",
            "replay",
        ];
        Description {
            revisions: vec![(A::NAME.to_owned(), A::REVISION)],
            unused: unused.map(|key| (key, REASON)).into(),
            ..Description::default()
        }
    }

    fn evaluator(&self, _: Rules) -> Evaluator<'_> {
        Evaluator::plain(self.heuristic)
    }
}
