//! What a report shows beyond the logs: the best that is possible, and games played anew.

use crate::endgame::Tablebase;
use crate::endgame::runs::{Attempt, Examiner, Set, TrainingJob};
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Contest, Entrant, Measure};
use crate::harness::run::{Job, Kind, Saved};

/// The games are chosen from this many problems at most, so that playing them takes a moment.
const MOST_CANDIDATES: usize = 30;

#[derive(Default)]
pub(crate) struct Illustrations {
    /// The mean length of the shortest mates, for each distinct set of problems.
    pub shortest: Vec<(Set, f64)>,
    pub games: Option<Games>,
}

/// Problems solved without experience, and with that of one run.
pub(crate) struct Games {
    pub label: String,
    pub seed: u64,
    /// A run keeps only its latest experience, which may be later than the epoch that is compared.
    pub epoch: u32,
    pub candidates: usize,
    /// Before and after: the largest saving in positions, the median and the smallest.
    pub pairs: Vec<[Attempt; 2]>,
}

impl Illustrations {
    /// For the first `entrants` of `contest`. There are none for teams.
    pub(crate) fn of(contest: &Contest, entrants: usize) -> Result<Self, Error> {
        let mut illustrations = Self::default();
        if contest.kind() != Kind::Endgame {
            return Ok(illustrations);
        }
        for run in contest.entrants.iter().take(entrants).filter_map(|entrant| entrant.runs.first())
        {
            let job = Saved::open(&run.path)?.job()?;
            for found in [Set::Train, Set::Test].into_iter().filter_map(|set| shortest(&job, set)) {
                if !illustrations.shortest.contains(&found) {
                    illustrations.shortest.push(found);
                }
            }
        }
        illustrations.games = most_frugal(contest).map(Games::of).transpose()?;
        Ok(illustrations)
    }
}

fn shortest(job: &TrainingJob, set: Set) -> Option<(Set, f64)> {
    let tablebase = Tablebase::shared(job.training().game().rules())?;
    let mates = job.problems(set).iter().filter_map(|problem| tablebase.mate_in(problem.position));
    Some((set, mean(mates.map(f64::from)))).filter(|(_, moves)| moves.is_finite())
}

/// Of the entrants with a trained run, the one with the least expected effort.
fn most_frugal(contest: &Contest) -> Option<&Entrant> {
    let effort = contest.standings.iter().find(|standing| standing.measure == Measure::Effort)?;
    (contest.entrants.iter().zip(&effort.figures))
        .filter(|(entrant, _)| entrant.round > Some(0) && !entrant.runs.is_empty())
        .min_by(|a, b| a.1.estimate.value.total_cmp(&b.1.estimate.value))
        .map(|(entrant, _)| entrant)
}

impl Games {
    fn of(entrant: &Entrant) -> Result<Self, Error> {
        let run = &entrant.runs[0];
        let job: TrainingJob = Saved::open(&run.path)?.job()?;
        let (rules, search) = (job.training().game().rules(), job.training().settings().search);
        let examiners = [Examiner::new([rules.size], rules, search, None)?, job.examiner()];
        let problems = job.problems(entrant.set.unwrap_or(Set::Train));
        let candidates = problems.len().min(MOST_CANDIDATES).min(examiners[0].batch_size());
        let [before, after] = examiners.map(|examiner| {
            examiner.attempt(&problems[..candidates], &|| false).unwrap_or_default()
        });

        let mut pairs: Vec<[Attempt; 2]> = before.into_iter().zip(after).map(Into::into).collect();
        let saving = |[before, after]: &[Attempt; 2]| {
            f64::from(before.solution.generated) / f64::from(after.solution.generated)
        };
        pairs.sort_by(|a, b| saving(b).total_cmp(&saving(a)));
        let is_shown = |rank: usize| [0, candidates / 2, candidates - 1].contains(&rank);
        let shown = pairs.into_iter().enumerate().filter(|&(rank, _)| is_shown(rank));
        Ok(Self {
            label: entrant.label.clone(),
            seed: run.seed,
            epoch: job.completed().unwrap_or(0),
            candidates,
            pairs: shown.map(|(_, pair)| pair).collect(),
        })
    }
}
