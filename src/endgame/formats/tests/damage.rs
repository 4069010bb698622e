//! Seeded damage to true games. They are shortest games, so no damage can leave a true one.

use crate::endgame::formats::referee::{Referee, Verdict};
use crate::endgame::formats::sampler::Sampler;
use crate::endgame::{Game, Move, Piece, Rules, Square, Step};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::games::{Layout, Played, Turn, after, board, rulings, shortest};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Damage {
    SkippedStep,
    WrongReply,
    JumpOverKing,
    StalemateCalledMate,
}

struct Damaged {
    played: Played,
    damage: Damage,
    at: u32,
}

fn is_between(a: Square, middle: Square, b: Square) -> bool {
    let in_line =
        (a.x() == b.x() && a.x() == middle.x()) || (a.y() == b.y() && a.y() == middle.y());
    in_line && middle != b && a.distance(middle) + middle.distance(b) == a.distance(b)
}

impl Damage {
    /// Damages the turn that starts at `played.boards[ply]`, if it lends itself to that.
    fn apply(self, game: &Game, turn: &Turn, ply: usize, played: &mut Played) -> Option<()> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(ply as u64);
        let (before @ [king, rook, black], boards) = (board(turn.position), &mut played.boards);
        match self {
            Self::SkippedStep => drop(boards.drain(turn.reply.map(|_| ply + 1..ply + 3)?)),
            Self::WrongReply => {
                let safe = turn.position.safe_squares_after(turn.white);
                let other = safe.filter(|&to| Some(to) != turn.reply).choose(&mut rng)?;
                boards[ply + 2][2] = other;
            }
            Self::JumpOverKing => {
                let beyond = |&to: &Square| is_between(rook, king, to) && to != black;
                let to = game.rules().size.squares().filter(beyond).choose(&mut rng)?;
                boards[ply + 1] = after(before, Move { piece: Piece::Rook, to });
                if let Some(next) = boards.get_mut(ply + 2) {
                    *next = [king, to, if next[2] == to { black } else { next[2] }];
                }
            }
            Self::StalemateCalledMate => {
                let mut moves = game.successors(turn.position);
                let (white, _) = moves.find(|&(_, step)| step == Step::Stalemate)?;
                boards.splice(ply + 1.., [after(before, white)]);
            }
        }
        Some(())
    }
}

/// 250 games for each kind of damage.
fn damaged_games(game: &Game) -> Vec<Damaged> {
    use Damage::{JumpOverKing, SkippedStep, StalemateCalledMate, WrongReply};
    let mut problems = Sampler::new(game.rules()).random(40_000, 1).unwrap().into_iter();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut next = |damage: Damage| {
        problems.find_map(|problem| {
            let turns = shortest(game, problem.position);
            let first = rng.random_range(0..turns.len());
            let mut played = Played::shortest(game, &problem);
            let mut indices = (first..turns.len()).chain(0..first);
            let index =
                indices.find(|&i| damage.apply(game, &turns[i], 2 * i, &mut played).is_some());
            Some(Damaged { at: index? as u32 + 1, played, damage })
        })
    };
    let kinds = [SkippedStep, WrongReply, JumpOverKing, StalemateCalledMate];
    kinds.into_iter().cycle().take(1000).map(|damage| next(damage).unwrap()).collect()
}

impl Damaged {
    /// Without its last diagram, a game whose last move is damaged is a true one.
    fn shows_in(&self, layout: Layout) -> bool {
        let is_last = self.at == self.played.moves() && self.played.boards.len().is_multiple_of(2);
        match layout {
            Layout::Ruled => !is_last,
            // Where each move stands alone, the one after a gap may well be legal.
            Layout::Pgn | Layout::HalfMoves | Layout::WhiteMoves => {
                self.damage != Damage::SkippedStep
            }
            Layout::Counted | Layout::Bare => true,
        }
    }

    #[track_caller]
    fn assert_caught(&self, layout: Layout, verdict: Verdict, fault_at: Option<u32>) {
        let expected = match self.damage {
            Damage::SkippedStep => verdict,
            Damage::WrongReply => Verdict::WrongReply,
            Damage::JumpOverKing => Verdict::IllegalMove,
            Damage::StalemateCalledMate => Verdict::Stalemate,
        };
        let text = || format!("{:?}\n{}", self.damage, self.played.print(layout));
        if self.shows_in(layout) {
            assert_eq!((verdict, fault_at), (expected, Some(self.at)), "{}", text());
        } else if layout != Layout::Ruled {
            assert!(fault_at >= Some(self.at), "{}", text());
        }
    }
}

#[test]
fn damage_to_a_thousand_games_is_caught_at_the_right_move() {
    let game = Game::new(Rules::default()).unwrap();
    let games = damaged_games(&game);
    let problems = games.iter().map(|damaged| damaged.played.problem.clone()).collect();
    let mut referee = Referee::new(game.rules(), problems);
    for layout in [Layout::Pgn, Layout::Counted, Layout::Ruled, Layout::HalfMoves] {
        let text: String = games.iter().map(|damaged| damaged.played.print(layout)).collect();
        let marking = referee.check(&text).unwrap();
        assert_eq!((marking.games, marking.warnings), (1000, vec![]), "{layout:?}");
        for (damaged, ruling) in games.iter().zip(marking.rulings) {
            damaged.assert_caught(layout, ruling.verdict, ruling.fault_at);
        }
    }
    // Alone in a file, with no name and no other game to go by.
    for damaged in &games[..100] {
        let rulings = rulings(&damaged.played.print(Layout::Bare));
        damaged.assert_caught(Layout::Bare, rulings[0].verdict, rulings[0].fault_at);
    }
}
