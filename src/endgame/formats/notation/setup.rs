//! From the pieces that a text shows to a legal position.

use crate::endgame::rules::Placement;
use crate::endgame::{Position, Size, Square};
use crate::input::Fault;

/// The white king, the rook and the black king.
pub(super) const OWN_PIECES: [char; 3] = ['K', 'R', 'k'];

/// What a text says about a position, which need not be one of this game.
#[derive(Debug)]
pub(crate) struct Setup {
    /// The line that it starts on.
    pub line: usize,
    pub name: Option<String>,
    size: Size,
    /// Each by its letter in FEN.
    pieces: Vec<(char, Square)>,
    flaws: Vec<Flaw>,
}

/// Why a [`Setup`] is no start of this game.
#[derive(Debug, Clone)]
pub(crate) struct Flaw {
    /// Set if one row of a diagram is to blame.
    pub line: Option<usize>,
    /// It continues a sentence that starts with the position's name.
    pub text: String,
    /// Set if the text is sound, and only describes another game.
    pub unusable: Option<Unusable>,
}

/// What chess allows and this game does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(crate) enum Unusable {
    #[strum(to_string = "other material")]
    Material,
    #[strum(to_string = "Black to move")]
    BlackToMove,
    #[strum(to_string = "castling rights")]
    Castling,
}

impl Flaw {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { line: None, text: text.into(), unusable: None }
    }

    pub(super) fn unusable(cause: Unusable, text: impl Into<String>) -> Self {
        Self { unusable: Some(cause), ..Self::new(text) }
    }

    /// The fault of the position `name`, which is on `line`.
    pub(crate) fn of(&self, name: &str, line: usize) -> Fault {
        Fault::at(self.line.unwrap_or(line), format!("{name} {}", self.text))
    }
}

impl Setup {
    pub(super) const fn new(line: usize, size: Size) -> Self {
        Self { line, name: None, size, pieces: Vec::new(), flaws: Vec::new() }
    }

    /// One that `flaw` keeps from being read at all.
    pub(super) fn flawed(line: usize, flaw: Flaw) -> Self {
        Self { flaws: vec![flaw], ..Self::new(line, Size::STANDARD) }
    }

    pub(crate) fn named(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// Columns and rows count from 0. The caller notes a flaw for any that are off the board.
    pub(super) fn add(&mut self, piece: char, column: usize, row: usize) {
        self.pieces.push((piece, Square::at(column as i32, row as i32)));
    }

    pub(super) fn note(&mut self, flaw: Flaw) {
        self.flaws.push(flaw);
    }

    pub(crate) fn has_same_pieces(&self, other: &Self) -> bool {
        (self.size, self.pieces.len()) == (other.size, other.pieces.len())
            && self.pieces.iter().all(|piece| other.pieces.contains(piece))
    }

    /// Takes over what `other`, the same position in other words, says against using it.
    pub(crate) fn heed(&mut self, other: Self) {
        self.flaws.extend(other.flaws.into_iter().filter(|flaw| flaw.unusable.is_some()));
    }

    /// The position, or all that is wrong with the text, or else one reason why it is unusable.
    pub(crate) fn position(&self) -> Result<Position, Vec<Flaw>> {
        let Placement { white_king, rook, black_king } = self.own_pieces(None)?;
        Position::new(self.size, white_king, rook, black_king)
            .map_err(|illegal| vec![Flaw::new(format!("is illegal: {illegal}"))])
    }

    /// The board at any moment of a game. A rook that is gone lies under the black king.
    pub(crate) fn placement(&self) -> Result<(Size, Placement), Vec<Flaw>> {
        Ok((self.size, self.own_pieces(self.squares('k').next())?))
    }

    fn own_pieces(&self, lost_rook: Option<Square>) -> Result<Placement, Vec<Flaw>> {
        let first_unusable = self.flaws.iter().min_by_key(|flaw| flaw.unusable);
        match first_unusable.map(|flaw| (flaw, flaw.unusable)) {
            Some((_, None)) => return Err(self.flaws.clone()),
            Some((flaw, Some(Unusable::Material))) => return Err(vec![flaw.clone()]),
            _ => {}
        }
        if let Some(&(piece, _)) = self.pieces.iter().find(|(piece, _)| !OWN_PIECES.contains(piece))
        {
            let game = "the game is white king and rook (K, R) against black king (k)";
            let text = format!("has a {}; {game}", piece_name(piece));
            return Err(vec![Flaw::unusable(Unusable::Material, text)]);
        }
        match [self.only('K', None), self.only('R', lost_rook), self.only('k', None)] {
            [Ok(white_king), Ok(rook), Ok(black_king)] => match first_unusable {
                Some(flaw) => Err(vec![flaw.clone()]),
                None => Ok(Placement { white_king, rook, black_king }),
            },
            squares => Err(squares.into_iter().filter_map(Result::err).collect()),
        }
    }

    fn only(&self, piece: char, otherwise: Option<Square>) -> Result<Square, Flaw> {
        let text = match (self.squares(piece).count(), self.squares(piece).next().or(otherwise)) {
            (0 | 1, Some(square)) => return Ok(square),
            (0, None) => format!("has no {}", piece_name(piece)),
            (count, _) => format!("has {count} {}s, expected one", piece_name(piece)),
        };
        // Chess has any number of rooks, but one king a side.
        Err(Flaw { unusable: (piece == 'R').then_some(Unusable::Material), ..Flaw::new(text) })
    }

    fn squares(&self, wanted: char) -> impl Iterator<Item = Square> {
        self.pieces.iter().filter(move |(piece, _)| *piece == wanted).map(|&(_, square)| square)
    }
}

pub(super) fn board_of(side: usize) -> Result<Size, Flaw> {
    Size::new(side).map_err(|invalid| Flaw::new(format!("is {side} squares wide: {invalid}")))
}

fn piece_name(piece: char) -> String {
    let colour = if piece.is_ascii_uppercase() { "white" } else { "black" };
    let kind = match piece.to_ascii_lowercase() {
        'k' => "king",
        'q' => "queen",
        'r' => "rook",
        'b' => "bishop",
        'n' => "knight",
        _ => "pawn",
    };
    format!("{colour} {kind}")
}

/// The letter in FEN of a piece that is given by that letter, or by its figurine.
pub(crate) fn piece_letter(symbol: char) -> Option<char> {
    let mut pairs = "KQRBNPkqrbnp".chars().zip("♔♕♖♗♘♙♚♛♜♝♞♟".chars());
    pairs.find(|&(letter, figurine)| symbol == letter || symbol == figurine).map(|pair| pair.0)
}
