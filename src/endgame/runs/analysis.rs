//! Answers that take no search, and so are not counted: what the experience thinks of positions and
//! moves beside the truth, and the tablebase's shortest games.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::player::Player;
use super::rows::Attempt;
use crate::endgame::agents::Opinion;
use crate::endgame::error::Error;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Game, Move, Position, Rules, Size, Square, Step, Tablebase};
use crate::endgame::search::{Evaluation, Evaluator, Outcome, Solution, Turn};

/// Judges positions on one board.
pub(crate) struct Analysis<'a> {
    player: &'a Player,
    game: Game,
    evaluator: Evaluator<'a>,
    tablebase: Option<Arc<Tablebase>>,
}

/// The moves to mate from one position.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Judgement {
    pub evaluation: Evaluation,
    /// Unknown on boards without a tablebase.
    pub truth: Option<u32>,
}

/// A legal move, and what it leads to.
pub(crate) struct JudgedMove {
    pub white: Move,
    /// In standard algebraic notation.
    pub name: String,
    pub step: Step,
    /// Of the position after Black's reply, if play goes on.
    pub after: Option<Judgement>,
    /// What the policy strategy gives it.
    pub probability: Option<f32>,
}

impl JudgedMove {
    /// The moves to mate that begin with it; infinite for a draw.
    pub(crate) fn estimate(&self) -> f32 {
        let at_the_end = if self.step == Step::Mate { 1.0 } else { f32::INFINITY };
        self.after.map_or(at_the_end, |after| 1.0 + after.evaluation.estimate)
    }

    /// The shortest mate that begins with it, if there is one and it is known.
    pub(crate) fn truth(&self) -> Option<u32> {
        let at_the_end = (self.step == Step::Mate).then_some(0);
        self.after.map_or(at_the_end, |after| after.truth).map(|rest| rest + 1)
    }
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(player: &'a Player, size: Size) -> Result<Self, Error> {
        Ok(Self { tablebase: player.tablebase(size), ..Self::without_truth(player, size)? })
    }

    /// One that knows no shortest mates, which would take time to work out.
    pub(crate) fn without_truth(player: &'a Player, size: Size) -> Result<Self, Error> {
        let rules = player.task.rules_on(size);
        let (game, evaluator) = (Game::new(rules)?, player.agent.evaluator(&player.task, rules));
        Ok(Self { player, game, evaluator, tablebase: None })
    }

    /// The moves to mate that the agent goes by.
    pub(crate) fn estimates(&self, positions: &[Position]) -> Vec<f32> {
        let by_network = |&position| Some(self.opinion(position)?.moves_to_mate);
        positions.iter().map(by_network).collect::<Option<_>>().unwrap_or_else(|| {
            let keys = positions.iter().map(|position| position.key()).collect_vec();
            self.evaluator.estimates(self.game.rules().size, &keys)
        })
    }

    /// The move that the agent likes best among those that are `allowed`: by its network, or else
    /// the first of the mate that its search finds, or else by its estimates.
    pub(crate) fn choose(
        &self,
        position: Position,
        allowed: impl Fn(&Move) -> bool,
    ) -> Option<Move> {
        if let Some(Opinion { ranking, .. }) = self.opinion(position) {
            return ranking.into_iter().map(|(white, _)| white).find(allowed);
        }
        let searched = self.player.solve(position).ok()?.turns.first().map(|turn| turn.white);
        let ranked = || self.ranked_moves(position).into_iter().map(|it| it.white).find(&allowed);
        searched.filter(&allowed).or_else(ranked)
    }

    pub(crate) fn judge(&self, position: Position) -> Judgement {
        let mut evaluation = self.evaluator.evaluation(position);
        if let Some(Opinion { moves_to_mate, .. }) = self.opinion(position) {
            (evaluation.model, evaluation.estimate) = (Some(moves_to_mate), moves_to_mate);
        }
        Judgement {
            evaluation,
            truth: self.tablebase.as_ref().and_then(|exact| exact.mate_in(position)),
        }
    }

    fn opinion(&self, position: Position) -> Option<Opinion> {
        self.player.agent.opinion(self.game.rules(), position)
    }

    /// Gives `None` for an illegal move.
    pub(crate) fn judge_move(&self, position: Position, white: Move) -> Option<JudgedMove> {
        let step = self.game.play(position, white)?;
        let next = step.next();
        // A draw is no mate, though it has no position to go on from.
        let reply = (step != Step::Mate).then(|| next.unwrap_or(position).black_king());
        let name = Turn { position, white, reply }.notation();
        let after = next.map(|next| self.judge(next));
        Some(JudgedMove { white, name, step, after, probability: None })
    }

    /// Every legal move: in the order of the policy's ranking, or else by estimate.
    pub(crate) fn ranked_moves(&self, position: Position) -> Vec<JudgedMove> {
        let judged = |white| self.judge_move(position, white);
        if let Some(Opinion { ranking, .. }) = self.opinion(position) {
            let ranked =
                |(white, share)| Some(JudgedMove { probability: Some(share), ..judged(white)? });
            return ranking.into_iter().filter_map(ranked).collect();
        }
        let mut moves: Vec<_> = position.moves().filter_map(judged).collect();
        moves.sort_by(|a, b| a.estimate().total_cmp(&b.estimate()));
        moves
    }

    /// With the white pieces where they are, each square that the black king may stand on.
    pub(crate) fn over_black_squares(&self, position: Position) -> Vec<(Square, Judgement)> {
        let judged = |black| {
            let (size, king, rook) = (position.size(), position.white_king(), position.rook());
            Some((black, self.judge(Position::new(size, king, rook, black).ok()?)))
        };
        position.size().squares().filter_map(judged).collect()
    }
}

/// Answers problems on boards of any sizes, under one defender and origin.
pub(crate) struct AnswerKey(BTreeMap<Size, (Game, Arc<Tablebase>)>);

impl AnswerKey {
    /// What stands where a strategy's name would.
    const PLAYER: &str = "tablebase";
    /// So many problems take a moment at most.
    const BATCH: usize = 512;

    /// The tablebases of large boards must be at hand.
    pub(crate) fn new(problems: &[Problem], rules: Rules) -> Result<Self, Error> {
        let mut boards = BTreeMap::new();
        for size in problems.iter().map(|problem| problem.position.size()).unique() {
            let rules = Rules { size, ..rules };
            let tablebase = Tablebase::at_hand(rules).ok_or(Error::NoTablebase(size))?;
            boards.insert(size, (Game::new(rules)?, tablebase));
        }
        Ok(Self(boards))
    }

    /// Answers the first few of `problems`, which must be among those that it was made for.
    pub(crate) fn answer(&self, problems: &[Problem]) -> Vec<Attempt> {
        problems.iter().take(Self::BATCH).map(|problem| self.attempt(problem)).collect()
    }

    fn attempt(&self, problem: &Problem) -> Attempt {
        let (game, tablebase) = &self.0[&problem.position.size()];
        let turns = tablebase.shortest_game(game, problem.position);
        let outcome = if turns.is_some() { Outcome::Mate } else { Outcome::Exhausted };
        let solution = Solution::new(outcome, turns.unwrap_or_default(), 0);
        Attempt {
            problem: problem.clone(),
            rules: game.rules(),
            player: Self::PLAYER.into(),
            budget: None,
            optimal_moves: solution.moves(),
            solution,
            time: Duration::ZERO,
        }
    }
}

impl Tablebase {
    /// A shortest game from `start`, or `None` if there is no mate. Among equally good moves it
    /// plays the first of [`Position::moves`]. `game` must have the rules of this tablebase.
    #[must_use]
    pub fn shortest_game(&self, game: &Game, start: Position) -> Option<Vec<Turn>> {
        let (mut position, mut turns) = (start, Vec::new());
        for left_after in (0..self.mate_in(start)?).rev() {
            let (white, step) = game.successors(position).find(|&(_, step)| match step {
                Step::Continues(next) => self.mate_in(next) == Some(left_after),
                end => end == Step::Mate,
            })?;
            turns.push(Turn { position, white, reply: step.next().map(Position::black_king) });
            position = step.next().unwrap_or(position);
        }
        Some(turns)
    }
}
