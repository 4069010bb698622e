//! What a solver's parts think of a position, for people to look at. No search uses this.

use pulp::Arch;

use crate::endgame::experience::Entry;
use crate::endgame::network::{Evaluation, Network, View};
use crate::endgame::{Heuristic, Move, Position, Solver};

/// All in white moves to mate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Opinion {
    pub heuristic: f32,
    /// The network's value, or the corrected heuristic.
    pub model: Option<f32>,
    /// The table's mate, and its lower bound.
    pub remembered: Option<u16>,
    pub at_least: Option<u8>,
    /// What the strategy goes by.
    pub estimate: f32,
}

impl<H: Heuristic> Solver<'_, H> {
    pub(crate) fn opinion(&self, position: Position) -> Opinion {
        let evaluator = self.evaluator();
        let heuristic = evaluator.heuristic.estimate(position);
        let corrected = evaluator.model.map(|model| heuristic + model.correction(position));
        let value = self.network_pass(position).map(|(_, evaluation)| evaluation.moves_to_mate());
        let entry = evaluator.table.and_then(|table| table.get(position.key()));
        let mut values = Vec::new();
        evaluator.evaluate(position.size(), &[position.key()], &mut values, |_, value| value);
        let combined = values.pop();
        Opinion {
            heuristic,
            model: value.or(corrected),
            remembered: entry.filter(|&entry| Entry::has_mate(entry)).map(|entry| entry.mate_in),
            at_least: entry.map(|entry| entry.at_least),
            estimate: value.or(combined.map(|value| value.estimate)).unwrap_or(heuristic),
        }
    }

    /// Under the policy strategy, each legal move with its probability, in the order of the ranking.
    pub(crate) fn ranking(&self, position: Position) -> Option<Vec<(Move, f32)>> {
        let (network, evaluation) = self.network_pass(position)?;
        let mut moves = network.score_moves(Arch::new(), &evaluation);
        moves.sort_by(|a, b| b.score.total_cmp(&a.score));
        let odds = |score: f32| libm::expf(score - moves[0].score);
        let all: f32 = moves.iter().map(|scored| odds(scored.score)).sum();
        Some(moves.iter().map(|scored| (scored.white, odds(scored.score) / all)).collect())
    }

    fn network_pass(&self, position: Position) -> Option<(&Network, Evaluation)> {
        let network = self.is_policy().then(|| self.evaluator().network())?;
        Some((network, network.evaluate(Arch::new(), &View::new(self.game().rules(), position))))
    }
}
