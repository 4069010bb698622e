//! Retrograde analysis beside plain forward sweeps with the same moves.

use rooklab::endgame::{Game, Position, Rules, Square, Step, Tablebase};

use crate::race;

pub(crate) fn compare() {
    let game = Game::new(Rules::default()).unwrap();
    let (mut ours, mut theirs) = (None, Vec::new());
    let (our_time, their_time) =
        race(15, || ours = Tablebase::compute(game.rules()), || theirs = forward_sweeps(&game));

    let ours = ours.unwrap();
    for position in Position::all(game.rules().size) {
        assert_eq!(ours.mate_in(position), Some(theirs[index(position)].into()));
    }
    println!(
        "tablebase: {:.1} ms, forward sweeps {:.1} ms: {:.1} times",
        our_time * 1e3,
        their_time * 1e3,
        their_time / our_time
    );
}

/// Sweep `n` tries the moves of every open position until one leads to a mate in `n - 1`.
fn forward_sweeps(game: &Game) -> Vec<u8> {
    let mut mate_in = vec![0; 64 * 64 * 64];
    let mut open: Vec<_> = Position::all(game.rules().size).collect();
    for moves in 1.. {
        let before = open.len();
        open.retain(|&position| {
            let wins = game.successors(position).any(|(_, step)| match step {
                Step::Mate => true,
                Step::Continues(next) => (1..moves).contains(&mate_in[index(next)]),
                Step::Stalemate | Step::RookLost => false,
            });
            if wins {
                mate_in[index(position)] = moves;
            }
            !wins
        });
        if open.len() == before {
            break;
        }
    }
    mate_in
}

fn index(position: Position) -> usize {
    let square = |square: Square| usize::from(square.y() - 1) * 8 + usize::from(square.x() - 1);
    (square(position.white_king()) * 64 + square(position.black_king())) * 64
        + square(position.rook())
}
