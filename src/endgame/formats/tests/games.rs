//! True games, and the ways in which programs print them.

use std::fmt::Write;

use crate::endgame::formats::referee::{Referee, Ruling};
use crate::endgame::{Game, Move, Piece, Position, Problem, Rules, Size, Square, Step, Tablebase};

/// The white king, the rook and the black king. A rook under the black king is taken.
pub(super) type Board = [Square; 3];

/// A game as its start and the board after each side's move.
#[derive(Debug, Clone)]
pub(super) struct Played {
    pub problem: Problem,
    pub boards: Vec<Board>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Pgn,
    /// A name with two counts, and every diagram up to the mate.
    Counted,
    /// A rule, a name and a summary, and no diagram of the mate.
    Ruled,
    /// A caption for each diagram, and one for each side's move.
    HalfMoves,
    /// The start, and a diagram after each of White's moves.
    WhiteMoves,
    /// Nothing but diagrams.
    Bare,
}

pub(super) fn board(position: Position) -> Board {
    [position.white_king(), position.rook(), position.black_king()]
}

pub(super) fn after([king, rook, black]: Board, white: Move) -> Board {
    match white.piece {
        Piece::King => [white.to, rook, black],
        Piece::Rook => [king, white.to, black],
    }
}

/// White's move in a position, and Black's reply unless it mates.
pub(super) struct Turn {
    pub position: Position,
    pub white: Move,
    pub reply: Option<Square>,
}

pub(super) fn shortest(game: &Game, start: Position) -> Vec<Turn> {
    let tablebase = Tablebase::shared(game.rules()).unwrap();
    let moves_left = |&(_, step): &(Move, Step)| match step {
        Step::Mate => 0,
        Step::Continues(next) => tablebase.mate_in(next).unwrap_or(u32::MAX),
        Step::Stalemate | Step::RookLost => u32::MAX,
    };
    let (mut turns, mut step) = (Vec::new(), Step::Continues(start));
    while let Step::Continues(position) = step {
        let white;
        (white, step) = game.successors(position).min_by_key(moves_left).unwrap();
        let reply = if let Step::Continues(next) = step { Some(next.black_king()) } else { None };
        turns.push(Turn { position, white, reply });
    }
    turns
}

impl Played {
    pub(super) fn shortest(game: &Game, problem: &Problem) -> Self {
        let mut boards = Vec::new();
        for turn in shortest(game, problem.position) {
            boards.extend([board(turn.position), after(board(turn.position), turn.white)]);
        }
        Self { problem: problem.clone(), boards }
    }

    pub(super) fn moves(&self) -> u32 {
        self.boards.len() as u32 / 2
    }

    pub(super) fn print(&self, layout: Layout) -> String {
        let (name, moves, size) = (&self.problem.name, self.moves(), self.problem.position.size());
        let draw = |&board: &Board| diagram(size, board) + "\n";
        let turns: String = self.boards.iter().step_by(2).map(draw).collect();
        let last = self.boards.last().filter(|_| self.boards.len().is_multiple_of(2));
        let last = last.map(draw).unwrap_or_default();
        match layout {
            Layout::Pgn => self.pgn(),
            Layout::Counted => format!("{name} {moves} 54\n\n{turns}{last}"),
            Layout::WhiteMoves => {
                let moved = self.boards.iter().skip(1).step_by(2).map(draw);
                let moved: Vec<_> = moved.map(|board| format!("White played:\n{board}")).collect();
                format!("Problem {name}\nIts start\n{}{}", draw(&self.boards[0]), moved.concat())
            }
            Layout::Ruled => {
                // A start alone would be no answer.
                let turns = if moves == 1 { turns + &last } else { turns };
                format!("{:-<30}\n{name}\nMoves  :{moves}\nStates :62\n\n{turns}\n", "")
            }
            Layout::Bare => turns + &last,
            Layout::HalfMoves => {
                let captions = ["White to move", "Black to move"].iter().cycle();
                let mut text = format!("Solving {name}...\n");
                for (caption, board) in captions.zip(&self.boards) {
                    write!(text, "{caption}\n{}", draw(board)).unwrap();
                }
                text + "Checkmate!\n"
            }
        }
    }

    fn pgn(&self) -> String {
        let Problem { name, position, .. } = &self.problem;
        let mut text = format!("[Event \"{name}\"]\n[FEN \"{}\"]\n\n", position.fen());
        for (ply, pair) in self.boards.windows(2).enumerate() {
            let (letter, piece) = match ply % 2 {
                1 => ("K".to_owned(), 2),
                _ if pair[0][0] == pair[1][0] => (format!("{}. R", ply / 2 + 1), 1),
                _ => (format!("{}. K", ply / 2 + 1), 0),
            };
            write!(text, "{letter}{} ", pair[1][piece].name(position.size())).unwrap();
        }
        text + "1-0\n\n"
    }
}

pub(super) fn diagram(size: Size, [king, rook, black]: Board) -> String {
    let cell = |square: Square| {
        let pieces = [(black, "BK"), (king, "WK"), (rook, "WR")];
        let piece = pieces.iter().find(|(own, _)| *own == square).map_or("--", |piece| piece.1);
        [piece, if square.x() == size.get() { " \n" } else { " " }]
    };
    size.squares().flat_map(cell).collect()
}

/// The board `Ke6 Rh7 ka8`, legal or not.
pub(super) fn at(squares: &str) -> Board {
    let square =
        |word: &str| Size::STANDARD.squares().find(|s| s.name(Size::STANDARD) == word[1..]);
    let squares: Vec<_> = squares.split(' ').filter_map(square).collect();
    squares.try_into().unwrap()
}

/// The rulings on the games of `text`, none of which is known as a problem.
pub(super) fn rulings(text: &str) -> Vec<Ruling> {
    let mut referee = Referee::new(Rules::default(), Vec::new()).with_other_starts();
    let marking = referee.check(text).unwrap();
    assert_eq!(marking.warnings, []);
    marking.rulings
}

/// The verdict and the detail on the only game of `text`.
#[track_caller]
pub(super) fn ruling(text: &str) -> String {
    match &rulings(text)[..] {
        [ruling] => format!("{}: {}", ruling.verdict, ruling.detail),
        other => panic!("{other:#?}"),
    }
}
