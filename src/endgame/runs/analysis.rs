//! What the experience thinks of positions and moves, beside the truth. Nothing here is counted.

use std::sync::Arc;

use super::player::Player;
use crate::endgame::agents::Opinion;
use crate::endgame::search::{Evaluation, Evaluator};
use crate::endgame::{Error, Game, Move, Position, Size, Square, Step, Tablebase, Turn};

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
        let rules = player.task.rules_on(size);
        let (game, evaluator) = (Game::new(rules)?, player.agent.evaluator(&player.task, rules));
        Ok(Self { player, game, evaluator, tablebase: player.tablebase(size) })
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
