//! The whole `rooklab` command line, with a heuristic, a strategy and an operator of one's own.
//!
//! ```sh
//! cargo run --release --example lab -- train --heuristic edge-and-kings
//! cargo run --release --example lab -- solve --strategy ida-star --summary
//! cargo run --release --example lab -- teams evolve --size 8 --algorithm nsga2 --weights swap=2
//! ```

use std::process::ExitCode;

use rooklab::Lab;
use rooklab::endgame::{
    Halt, Heuristic, NodeId, Position, Search, SearchSettings, SearchStrategy, Tried,
};
use rooklab::teams::{Board, Breeding, Variation};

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

fn main() -> ExitCode {
    Lab::new().heuristic(EdgeAndKings).strategy(IdaStar).operator(Swap).main()
}
