//! What a report shows beyond the logs: the best that is possible, and games played anew.

use crate::endgame::Tablebase;
use crate::endgame::runs::{Attempt, Set, TrainingJob};
use crate::harness::compare::Opened;
use crate::harness::compare::statistics::mean;
use crate::harness::run::Job;

/// The games are chosen from this many problems at most, so that playing them takes a moment.
const MOST_CANDIDATES: usize = 30;

/// Those of one run. They are made while it is open, so that no run stays in memory.
#[derive(Default)]
pub(crate) struct Illustrations {
    /// The mean length of the shortest mates, for each set of problems.
    pub shortest: Vec<(Set, f64)>,
    pub games: Option<Games>,
}

/// Problems solved without experience, and with that of one run.
pub(crate) struct Games {
    pub seed: u64,
    /// A run keeps only its latest experience, which may be later than the epoch that is compared.
    pub epoch: u32,
    pub candidates: usize,
    /// Before any training and after: the largest saving in positions, the median and the smallest.
    pub shown: Vec<(Attempt, Option<Attempt>)>,
}

impl Illustrations {
    pub(super) fn of(run: &Opened<TrainingJob>, set: Set) -> Self {
        let sets = [Set::Train, Set::Test].into_iter();
        Self {
            shortest: sets.filter_map(|set| shortest(run.job, set)).collect(),
            games: Games::of(run, set),
        }
    }
}

fn shortest(job: &TrainingJob, set: Set) -> Option<(Set, f64)> {
    let tablebase = Tablebase::shared(job.training().game().rules())?;
    let mates = job.problems(set).iter().filter_map(|problem| tablebase.mate_in(problem.position));
    Some((set, mean(mates.map(f64::from)))).filter(|(_, moves)| moves.is_finite())
}

impl Games {
    /// There are none if this program lacks what the run plays with.
    fn of(Opened { job, saved, round, .. }: &Opened<TrainingJob>, set: Set) -> Option<Self> {
        let trained = job.benchmark().ok()?;
        let problems = job.problems(set);
        let candidates = problems.len().min(MOST_CANDIDATES).min(trained.batch_size());
        let before = trained.untrained().attempt(&problems[..candidates], &|| false)?;
        let after = (*round > 0).then(|| trained.attempt(&problems[..candidates], &|| false));
        let mut after = after.flatten().into_iter().flatten();

        let mut games: Vec<_> = before.into_iter().map(|before| (before, after.next())).collect();
        let saving = |(before, after): &(Attempt, Option<Attempt>)| {
            let left = after.as_ref().map_or(1, |after| after.solution.generated);
            f64::from(before.solution.generated) / f64::from(left)
        };
        games.sort_by(|a, b| saving(b).total_cmp(&saving(a)));
        let is_shown = |rank: usize| [0, candidates / 2, candidates - 1].contains(&rank);
        let shown = games.into_iter().enumerate().filter(|&(rank, _)| is_shown(rank));
        Some(Self {
            seed: saved.seed(),
            epoch: job.progress().completed.unwrap_or(0),
            candidates,
            shown: shown.map(|(_, game)| game).collect(),
        })
    }
}
