//! A position in Forsyth-Edwards Notation. Other boards than 8×8 have as many ranks as they need.

use std::fmt::Write;

use super::pieces::Pieces;
use crate::endgame::{Position, Size};
use crate::input::{Line, quoted};

const PIECES: [char; 3] = ['K', 'R', 'k'];

impl Position {
    /// The position in FEN, such as `k7/7R/4K3/8/8/8/8/8 w - - 0 1`.
    #[must_use]
    pub fn fen(self) -> String {
        let squares = [self.white_king(), self.rook(), self.black_king()];
        let mut fen = String::new();
        let mut empty = 0;
        for square in self.size().squares() {
            let piece = squares.iter().position(|&s| s == square).map(|piece| PIECES[piece]);
            let ends_rank = square.x() == self.size().get();
            empty += u8::from(piece.is_none());
            if empty > 0 && (piece.is_some() || ends_rank) {
                let _ = write!(fen, "{}", std::mem::take(&mut empty));
            }
            fen.extend(piece);
            fen.extend((ends_rank && square.y() < self.size().get()).then_some('/'));
        }
        fen + " w - - 0 1"
    }
}

pub(super) fn is_fen(line: Line) -> bool {
    line.words().next().is_some_and(is_board)
}

/// A date has two slashes, and the smallest board three.
fn is_board(word: &str) -> bool {
    word.matches('/').count() >= 3 && word.contains(|c: char| c.is_ascii_digit())
}

/// The name that an EPD line gives with `id "name";`.
pub(super) fn id(line: Line) -> Option<String> {
    let mut words = line.words().skip_while(|&word| word != "id" && !word.ends_with(";id"));
    words.next()?;
    let operand = words.collect::<Vec<_>>().join(" ");
    let name = match operand.strip_prefix(['"', '“']) {
        Some(quoted) => quoted.split(['"', '”']).next(),
        None => operand.split([';', '"', '”']).next(),
    };
    name.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned)
}

/// The position, or the causes, each of which continues a sentence that starts with its name.
pub(super) fn read(line: Line) -> Result<Position, Vec<String>> {
    let mut fields = line.words();
    let board = fields.next().unwrap_or_default();
    let ranks = board.split('/').count();
    let size = Size::new(ranks).map_err(|invalid| vec![format!("has {ranks} ranks: {invalid}")])?;

    let mut pieces = Pieces::default();
    let mut causes = Vec::new();
    for (row, rank) in board.split('/').enumerate() {
        match read_rank(rank, row, &mut pieces) {
            Ok(width) if width == ranks => {}
            Ok(width) => {
                causes.push(format!("rank {} has {width} squares, expected {ranks}", ranks - row));
            }
            Err(cause) => causes.push(cause),
        }
    }
    match fields.next() {
        None | Some("w" | "W") => {}
        Some("b" | "B") => {
            causes.push("has Black to move; problems start with White to move (w)".into());
        }
        Some(other) => {
            causes.push(format!("has {} as the side to move, expected w", quoted(other)));
        }
    }
    if fields.next().is_some_and(|rights| rights.chars().all(|c| "KQkq".contains(c))) {
        causes.push("allows castling, which this game does not have; write - instead".into());
    }
    // Operands, such as the id, may hold anything.
    let mut unquoted =
        line.words().skip(1).take_while(|&word| word != "id" && !word.contains(['"', '“']));
    if unquoted.any(is_board) {
        causes.push("is followed by another position; put each on a line of its own".into());
    }
    if causes.is_empty() { pieces.position(size) } else { Err(causes) }
}

/// Adds the pieces of one rank, and returns its number of squares.
fn read_rank(rank: &str, row: usize, pieces: &mut Pieces) -> Result<usize, String> {
    let (mut width, mut empty) = (0_usize, 0_usize);
    for letter in rank.chars().take(2 * usize::from(Size::MAX.get())) {
        if let Some(digit) = letter.to_digit(10) {
            empty = (empty * 10 + digit as usize).min(9999);
            continue;
        }
        let piece =
            PIECES.iter().position(|&piece| piece == letter).ok_or_else(|| foreign(letter))?;
        width += std::mem::take(&mut empty);
        pieces.add(piece, width, row);
        width += 1;
    }
    Ok(width + empty)
}

fn foreign(letter: char) -> String {
    let colour = if letter.is_ascii_uppercase() { "white" } else { "black" };
    let piece = match letter.to_ascii_lowercase() {
        'p' => "pawn",
        'n' => "knight",
        'b' => "bishop",
        'r' => "rook",
        'q' => "queen",
        _ => return format!("has {}, which is not a piece in FEN", quoted(&letter.to_string())),
    };
    format!("has a {colour} {piece}; the game is white king and rook (K, R) against black king (k)")
}
