//! The whole `rooklab` command line, with a heuristic, a strategy, an agent and an operator of one's own.
//!
//! ```sh
//! cargo run --release --example lab -- train --heuristic edge-and-kings
//! cargo run --release --example lab -- solve --strategy ida-star --summary
//! cargo run --release --example lab -- train --strategy q-learning --size 5 --random 10 --test-random 100 --run runs/q
//! cargo run --release --example lab -- teams evolve --size 8 --algorithm nsga2 --weights swap=2
//! ```

use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;

use rooklab::endgame::{
    Agent, Env, Halt, Heuristic, NodeId, Position, Search, SearchSettings, SearchStrategy, Step,
    Tried,
};
use rooklab::teams::{Board, Breeding, Variation};
use rooklab::{Lab, ParamError, Params};

/// The rule of thumb for beginners: drive the king to an edge, and bring your own king near.
struct EdgeAndKings;

impl Heuristic for EdgeAndKings {
    fn name(&self) -> &'static str {
        "edge-and-kings"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn estimate(&self, position: Position) -> f32 {
        let (black, side) = (position.black_king(), position.size().get());
        let to_edge =
            (black.x() - 1).min(black.y() - 1).min(side - black.x()).min(side - black.y());
        f32::from(to_edge + position.white_king().distance(black)) - 1.0
    }
}

/// Iterative-deepening A* (Korf, 1985): depth-first searches under a rising bound on
/// `moves played + estimate`. Each pays again for the moves that the last one tried.
struct IdaStar;

impl SearchStrategy for IdaStar {
    fn name(&self) -> &'static str {
        "ida-star"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn search(&self, search: &mut Search, _: &SearchSettings) -> Result<(), Halt> {
        let mut bound = search.estimate(search.start());
        while bound.is_finite() {
            // Whole moves, or each round would reach just one position more.
            match descend(search, search.start(), 0, bound.ceil())? {
                Descent::Mate => break,
                Descent::CutOffAt(least) => bound = least,
            }
        }
        Ok(())
    }
}

enum Descent {
    Mate,
    /// The least score that was over the bound.
    CutOffAt(f32),
}

fn descend(search: &mut Search, node: NodeId, played: u32, bound: f32) -> Result<Descent, Halt> {
    let score = played as f32 + search.estimate(node);
    if score > bound {
        return Ok(Descent::CutOffAt(score));
    }
    let mut least = f32::INFINITY;
    for white in search.moves(node) {
        let below = match search.try_move(node, white)? {
            Tried::Mate => Descent::Mate,
            // A position that is known by a shorter way is searched from there.
            Tried::Continues(child) if search.depth(child) > played => {
                descend(search, child, played + 1, bound)?
            }
            _ => continue,
        };
        match below {
            Descent::Mate => return Ok(Descent::Mate),
            Descent::CutOffAt(score) => least = least.min(score),
        }
    }
    Ok(Descent::CutOffAt(least))
}

/// Swap mutation for teams: two different pieces change places. Every team keeps its value, so only
/// the attacks change.
struct Swap;

impl Variation for Swap {
    fn name(&self) -> &'static str {
        "swap"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn vary(&self, mut board: Board, breeding: &mut Breeding) -> Option<Board> {
        let mut pieces: Vec<_> = board.pieces().collect();
        let (here, first) = pieces[breeding.random_index(pieces.len())?];
        // A swap of two equal pieces would waste an evaluation on the parent.
        pieces.retain(|&(_, piece)| piece != first);
        let (there, second) = pieces[breeding.random_index(pieces.len())?];
        board.place(here, second).ok()?;
        board.place(there, first).ok()?;
        Some(board)
    }
}

/// Tabular Q-learning (Watkins, 1989). A move's value is the number of moves to mate by way of it.
/// Values start at 0, which is too hopeful, so every move gets tried without any randomness.
struct QLearning {
    rate: f32,
    /// For each position that it has met, a value for each of [`Position::moves`].
    values: BTreeMap<u64, Vec<f32>>,
}

impl QLearning {
    /// The value of a draw, and the length at which an episode is given up.
    const HOPELESS: u8 = 50;

    fn key(position: Position) -> u64 {
        let pieces = [position.white_king(), position.rook(), position.black_king()];
        let lines = pieces.into_iter().flat_map(|square| [square.x(), square.y()]);
        lines.fold(position.size().get().into(), |key, line| key << 8 | u64::from(line))
    }

    /// The best move by its number, and its value.
    fn best(&self, position: Position) -> Option<(usize, f32)> {
        let values = self.values.get(&Self::key(position))?.iter().copied();
        values.take(position.moves().len()).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Plays the best move, updates its value, and returns where play goes on.
    fn update(&mut self, env: &mut Env, position: Position) -> Result<Option<Position>, Halt> {
        let moves: Vec<_> = position.moves().collect();
        let (choice, _) = self.best(position).unwrap_or_default();
        let (target, next) = match env.step(position, moves[choice])? {
            Some(Step::Continues(next)) if env.is_held_out(next) => (Self::HOPELESS.into(), None),
            Some(Step::Continues(next)) => {
                (1.0 + self.best(next).unwrap_or_default().1, Some(next))
            }
            Some(Step::Mate) => (1.0, None),
            Some(Step::Stalemate | Step::RookLost) => (Self::HOPELESS.into(), None),
            None => return Ok(None),
        };
        let values = self.values.entry(Self::key(position)).or_default();
        values.resize(moves.len(), 0.0);
        values[choice] += self.rate * (target - values[choice]);
        Ok(next)
    }
}

impl Agent for QLearning {
    const NAME: &str = "q-learning";
    const PARAMS: &[&str] = &["rate"];

    fn new(params: &Params) -> Result<Self, ParamError> {
        match params.get("rate")?.unwrap_or(1.0) {
            rate @ 0.0..=1.0 => Ok(Self { rate, values: BTreeMap::new() }),
            _ => Err(ParamError::new("rate", "expected a number from 0 to 1")),
        }
    }

    fn learn(&mut self, env: &mut Env) -> Result<(), Halt> {
        while let Some(mut position) = env.random_start() {
            for _ in 0..Self::HOPELESS {
                let Some(next) = self.update(env, position)? else { break };
                position = next;
            }
        }
        Ok(())
    }

    /// Follows the best moves. A position without values, such as a test start, has all its moves tried.
    fn solve(&self, search: &mut Search) -> Result<(), Halt> {
        let mut node = search.start();
        for _ in 0..Self::HOPELESS {
            let (skipped, tried) =
                self.best(search.position(node)).map_or((0, usize::MAX), |it| (it.0, 1));
            let mut children = Vec::new();
            for white in search.moves(node).skip(skipped).take(tried) {
                match search.try_move(node, white)? {
                    Tried::Mate => return Ok(()),
                    Tried::Continues(child) => children.push(child),
                    Tried::Stalemate | Tried::RookLost => {}
                }
            }
            let value = |child| self.best(search.position(child)).map_or(f32::MAX, |it| it.1);
            let best = children.into_iter().min_by(|&a, &b| value(a).total_cmp(&value(b)));
            let Some(best) = best else { break };
            node = best;
        }
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        serde_json::to_vec(&self.values).expect("numbers and lists of numbers are JSON")
    }

    fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        self.values = serde_json::from_slice(bytes)?;
        Ok(())
    }
}

fn main() -> ExitCode {
    Lab::new().heuristic(EdgeAndKings).strategy(IdaStar).agent::<QLearning>().operator(Swap).main()
}
