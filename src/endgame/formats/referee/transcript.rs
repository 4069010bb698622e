//! Games as they are written down, before any rule is applied.

use crate::endgame::formats::notation::{PgnGame, Setup, piece_letter};
use crate::endgame::rules::Placement;
use crate::endgame::{Move, Piece, Position, Size, Square};
use crate::input::{Fault, Faults, is_dash, quoted};

/// One game.
#[derive(Debug)]
pub(super) struct Transcript {
    pub line: usize,
    pub name: Option<String>,
    pub start: Position,
    /// White's and Black's in turn.
    pub plies: Vec<Ply>,
    /// Whether it may stop one move before the mate, as diagrams often do.
    pub may_omit_mate: bool,
}

/// A move by one side.
#[derive(Debug)]
pub(super) enum Ply {
    White(Move),
    Black(Square),
    /// Why what stands in its place is no move.
    Unreadable(String),
}

/// The start of a game, or `None` and a warning.
pub(super) fn start(setup: &Setup, warnings: &mut Faults) -> Option<Position> {
    let unchecked = "a game is not checked: its start";
    warnings.note(setup.position().map_err(|flaws| flaws[0].of(unchecked, setup.line)))
}

pub(super) fn from_pgn(game: &PgnGame, warnings: &mut Faults) -> Option<Transcript> {
    let setup = game.start();
    let start = start(&setup, warnings)?;
    let (size, mut board) = (start.size(), start.placement());
    if let Some(word) = game.moves.iter().find(|word| is_foreign(word, size)) {
        let cause = "has a piece letter that is not English; write K for a king and R for the rook";
        warnings
            .push(Fault::at(game.line, format!("a game is not checked: {} {cause}", quoted(word))));
        return None;
    }
    let ply = |(index, &word): (usize, &&str)| {
        let ply = match Algebraic::read(word, size) {
            None if matches!(word, "{" | "(") => Err("is never closed"),
            None => Err("is no move of a king (K) or a rook (R) on this board"),
            Some(written) if index % 2 == 0 => written.by_white(&mut board),
            Some(written) => written.by_black(&mut board),
        };
        ply.unwrap_or_else(|cause| Ply::Unreadable(format!("{} {cause}", quoted(word))))
    };
    let plies = game.moves.iter().enumerate().map(ply).collect();
    Some(Transcript { line: game.line, name: setup.name, start, plies, may_omit_mate: false })
}

/// The move that `word` stands for, legal or not.
pub(super) fn white_move(word: &str, position: Position) -> Option<Move> {
    let word = word.strip_prefix("1.").unwrap_or(word);
    match Algebraic::read(word, position.size())?.by_white(&mut position.placement()) {
        Ok(Ply::White(white)) => Some(white),
        _ => None,
    }
}

/// Whether `word` is a move like the German `Tc7`. Such a game is not read at all, since an
/// English letter may mean another piece in it: R is the king in French.
fn is_foreign(word: &str, size: Size) -> bool {
    let rest = word.strip_prefix(|c: char| c.is_uppercase() && piece_letter(c).is_none());
    Algebraic::read(word, size).is_none()
        && rest.is_some_and(|rest| Algebraic::read(&format!("R{rest}"), size).is_some())
}

/// A move in algebraic notation, short or long: `Rh8#`, `Kxb7`, `Rh7-h8` or `h7h8`.
struct Algebraic<'a> {
    size: Size,
    piece: Option<Piece>,
    /// The square that it leaves, or that square's file or rank, or nothing.
    from: &'a str,
    to: Square,
}

impl<'a> Algebraic<'a> {
    fn read(word: &'a str, size: Size) -> Option<Self> {
        let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        let (before, to) = word.split_at(word.rfind(|c: char| c.is_ascii_alphabetic())?);
        let before = before.trim_end_matches(|c| matches!(c, 'x' | 'X' | ':') || is_dash(c));
        let mut rest = before.chars();
        let (piece, from) = match rest.next().and_then(piece_letter) {
            _ if Square::from_name(before, size).is_some() && !before.starts_with(['K', 'R']) => {
                (None, before)
            }
            Some('K' | 'k') => (Some(Piece::King), rest.as_str()),
            Some('R' | 'r') => (Some(Piece::Rook), rest.as_str()),
            _ => return None,
        };
        Some(Self { size, piece, from, to: Square::from_name(to, size)? })
    }

    fn by_white(&self, board: &mut Placement) -> Result<Ply, &'static str> {
        let pieces = [(Piece::King, board.white_king), (Piece::Rook, board.rook)];
        let (piece, _) = (pieces.into_iter().find(|&(piece, square)| self.is_by(piece, square)))
            .ok_or("starts from a square on which White has no such piece")?;
        let white = Move { piece, to: self.to };
        *board = board.after(white);
        Ok(Ply::White(white))
    }

    fn by_black(&self, board: &mut Placement) -> Result<Ply, &'static str> {
        if !self.is_by(Piece::King, board.black_king) {
            return Err("is no move of the black king, whose turn it is");
        }
        board.black_king = self.to;
        Ok(Ply::Black(self.to))
    }

    fn is_by(&self, piece: Piece, square: Square) -> bool {
        let name = square.name(self.size);
        let (file, rank) = name.split_at(1);
        self.piece.is_none_or(|named| named == piece)
            && ["", file, rank, &name].iter().any(|hint| hint.eq_ignore_ascii_case(self.from))
    }
}
