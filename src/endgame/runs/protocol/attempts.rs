//! An outside solver on the benchmark, as `solve` and the rows of a training measure it.

use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::{Briefing, Session};
use crate::endgame::Problem;
use crate::endgame::runs::{Attempt, Benchmark};
use crate::harness::Error;
use crate::harness::run::Stop;

/// It is fixed, so that a solver that carries something from problem to problem gives the same
/// results with any threads and interruptions.
const PROBLEMS_PER_PROCESS: usize = 50;

impl Briefing {
    /// How many problems to attempt at a time: those of one process for each thread.
    pub(crate) fn batch_size() -> usize {
        PROBLEMS_PER_PROCESS * rayon::current_num_threads()
    }

    /// As [`Benchmark::attempt`], with the solver in place of the strategy. If `stop` or a failure
    /// cuts it short, it still gives the attempts that were finished.
    pub(crate) fn attempt(
        &self,
        benchmark: &Benchmark,
        problems: &[Problem],
        stop: Stop,
    ) -> (Vec<Attempt>, Option<Error>) {
        let yardsticks = benchmark.yardsticks(problems);
        let attempt_share = |share| {
            let mut attempts = Vec::new();
            let failure = self.attempt_in_turn(benchmark, share, stop, &mut attempts).err();
            (attempts, failure)
        };
        let (attempts, failures): (Vec<_>, Vec<_>) =
            problems.par_chunks(PROBLEMS_PER_PROCESS).map(attempt_share).unzip();
        let measured = |it: Attempt| Attempt { optimal_moves: yardsticks(&it.problem), ..it };
        (
            attempts.into_iter().flatten().map(measured).collect(),
            failures.into_iter().flatten().next(),
        )
    }

    fn attempt_in_turn(
        &self,
        benchmark: &Benchmark,
        problems: &[Problem],
        stop: Stop,
        attempts: &mut Vec<Attempt>,
    ) -> Result<(), Error> {
        let game = |problem: &Problem| benchmark.game(problem.position.size());
        let (budget, player) = (benchmark.budget(), Arc::from(&*self.program.command));
        let mut session = Session::measuring(self.clone(), game(&problems[0]).rules(), budget);
        session.is_traced = benchmark.is_traced;
        for problem in problems {
            let (started, rules) = (Instant::now(), game(problem).rules());
            let Some(solution) = session.solve(game(problem), problem, stop)? else { break };
            attempts.push(Attempt {
                time: started.elapsed(),
                problem: problem.clone(),
                rules,
                player: Arc::clone(&player),
                budget: Some(budget),
                solution,
                optimal_moves: None,
            });
        }
        session.close(stop);
        Ok(())
    }
}
