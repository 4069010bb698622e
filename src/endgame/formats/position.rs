//! A position as a text gives it, and the notations that take one line: a list of pieces, FEN and EPD.

use std::fmt::Write;

use itertools::Itertools;

use crate::endgame::rules::Placement;
use crate::endgame::{Position, Size, Square};
use crate::input::{Fault, Line, is_dash, is_space, quoted, starts_comment};

/// The white king, the rook and the black king.
pub(super) const OWN_PIECES: [char; 3] = ['K', 'R', 'k'];
/// A chess set has no more.
const MOST_PIECES: usize = 32;
/// For pieces as short as ranks, `split` is much faster with a set of characters than with one.
const SLASH: [char; 1] = ['/'];

/// What a text says about a position, which need not be one of this game.
#[derive(Debug)]
pub(super) struct Setup {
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
pub(super) struct Flaw {
    /// Set if one row of a diagram is to blame.
    pub line: Option<usize>,
    /// It continues a sentence that starts with the position's name.
    pub text: String,
    /// Set if the text is sound, and only describes another game.
    pub unusable: Option<Unusable>,
}

/// What chess allows and this game does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum Unusable {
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
    pub(super) fn of(&self, name: &str, line: usize) -> Fault {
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

    pub(super) fn named(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// Columns and rows count from 0. The caller notes a flaw for any that are off the board.
    pub(super) fn add(&mut self, piece: char, column: usize, row: usize) {
        self.pieces.push((piece, Square::at(column as i32, row as i32)));
    }

    pub(super) fn note(&mut self, flaw: Flaw) {
        self.flaws.push(flaw);
    }

    pub(super) fn has_same_pieces(&self, other: &Self) -> bool {
        (self.size, self.pieces.len()) == (other.size, other.pieces.len())
            && self.pieces.iter().all(|piece| other.pieces.contains(piece))
    }

    /// Takes over what `other`, the same position in other words, says against using it.
    pub(super) fn heed(&mut self, other: Self) {
        self.flaws.extend(other.flaws.into_iter().filter(|flaw| flaw.unusable.is_some()));
    }

    /// The position, or all that is wrong with the text, or else one reason why it is unusable.
    pub(super) fn position(&self) -> Result<Position, Vec<Flaw>> {
        let Placement { white_king, rook, black_king } = self.own_pieces(None)?;
        Position::new(self.size, white_king, rook, black_king)
            .map_err(|illegal| vec![Flaw::new(format!("is illegal: {illegal}"))])
    }

    /// The board at any moment of a game. A rook that is gone lies under the black king.
    pub(super) fn placement(&self) -> Result<(Size, Placement), Vec<Flaw>> {
        Ok((self.size, self.own_pieces(self.squares('k').next())?))
    }

    fn own_pieces(&self, lost_rook: Option<Square>) -> Result<Placement, Vec<Flaw>> {
        // A fault of the text comes before any reason why the position is unusable.
        let first_flaw = self.flaws.iter().min_by_key(|flaw| flaw.unusable);
        if let Some(flaw) = first_flaw {
            match flaw.unusable {
                None => return Err(self.flaws.clone()),
                Some(Unusable::Material) => return Err(vec![flaw.clone()]),
                Some(Unusable::BlackToMove | Unusable::Castling) => {}
            }
        }
        if let Some(&(piece, _)) = self.pieces.iter().find(|(piece, _)| !OWN_PIECES.contains(piece))
        {
            let game = "the game is white king and rook (K, R) against black king (k)";
            let text = format!("has a {}; {game}", piece_name(piece));
            return Err(vec![Flaw::unusable(Unusable::Material, text)]);
        }
        match [self.only('K', None), self.only('R', lost_rook), self.only('k', None)] {
            [Ok(white_king), Ok(rook), Ok(black_king)] => match first_flaw {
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
pub(super) fn piece_letter(symbol: char) -> Option<char> {
    let mut pairs = "KQRBNPkqrbnp".chars().zip("♔♕♖♗♘♙♚♛♜♝♞♟".chars());
    pairs.find(|&(letter, figurine)| symbol == letter || symbol == figurine).map(|pair| pair.0)
}

impl Position {
    /// Reads `Ke6 Rh7 ka8` and nothing else. The order tells the kings apart, so letter case does not
    /// count. The error is what a message says after quoting the text.
    pub(crate) fn parse(text: &str, size: Size) -> Result<Self, String> {
        let expected = || format!("expected squares of {size}, as in Kc2 Rd4 ka1");
        let list = Line { number: 0, text }.words().take(4).collect_vec();
        let letters = list.iter().map(|word| Some(piece(word)?.0.to_ascii_uppercase()));
        if !letters.eq(['K', 'R', 'K'].map(Some)) {
            return Err(expected());
        }
        let pieces = place(0, &list, size, true).own_pieces(None).map_err(|_| expected())?;
        Self::new(size, pieces.white_king, pieces.rook, pieces.black_king)
            .map_err(|illegal| format!("on {size}, {illegal}"))
    }
}

/// The pieces and squares on `line`, such as `Ke6 Rh7 ka8` or `Ke6 Rh7 ka12 on 12×12`: at least three
/// pieces, two of them kings. They are on a board of `size`, unless the line names its own.
pub(super) fn read_piece_list(line: Line, size: Size) -> Option<Setup> {
    let mut rest = words(line.text).skip_while(|word| !is_piece_on_square(word));
    let list = rest.take_while_ref(|word| is_piece_on_square(word)).take(MOST_PIECES).collect_vec();
    let letters = list.iter().filter_map(|word| Some(piece(word)?.0));
    let [first_king, second_king] =
        letters.filter(|&letter| "Kk".contains(letter)).collect_array()?;
    if list.len() < 3 {
        return None;
    }
    let setup = match board_size(&rest.take(3).collect_vec(), size) {
        Ok(size) => place(line.number, &list, size, first_king == second_king),
        Err(flaw) => Setup::flawed(line.number, flaw),
    };
    Some(setup.named(label(line.text.split(list[0]).next()?)))
}

/// Whether `word` is like `Ke6`.
pub(super) fn is_piece_on_square(word: &str) -> bool {
    piece(word).is_some_and(|(_, square)| Square::from_name(square, Size::MAX).is_some())
}

fn piece(word: &str) -> Option<(char, &str)> {
    let mut rest = word.chars();
    Some((piece_letter(rest.next()?)?, rest.as_str()))
}

/// The size that the words after the list give.
fn board_size(words: &[&str], otherwise: Size) -> Result<Size, Flaw> {
    let side = match words {
        [] => return Ok(otherwise),
        ["on", sides] => sides.split_once(['×', 'x']).filter(|(a, b)| a == b),
        _ => None,
    };
    let side = side.and_then(|(side, _)| side.parse().ok()).ok_or_else(|| {
        let found = quoted(&words.join(" "));
        Flaw::new(format!("is followed by {found}; only a size such as 'on 12×12' may follow"))
    })?;
    board_of(side)
}

/// Where letter case does not tell the kings apart, `by_order`, the last one is Black's.
fn place(line: usize, list: &[&str], size: Size, by_order: bool) -> Setup {
    let mut setup = Setup::new(line, size);
    let mut kings = ['K', 'k'].into_iter();
    for (letter, name) in list.iter().filter_map(|word| piece(word)) {
        let letter = match letter {
            'K' | 'k' if by_order => kings.next().unwrap_or(letter),
            _ if by_order => letter.to_ascii_uppercase(),
            _ => letter,
        };
        match Square::from_name(name, size) {
            Some(square) => setup.add(letter, square.column() as usize, square.row() as usize),
            None => setup.note(Flaw::new(format!(
                "has a piece on {name}, outside {size}; end the line with a size such as 'on 12×12'"
            ))),
        }
    }
    setup
}

impl Position {
    /// The position in FEN, such as `k7/7R/4K3/8/8/8/8/8 w - - 0 1`. Other boards than 8×8 have as
    /// many ranks as they need.
    #[must_use]
    pub fn fen(self) -> String {
        let squares = [self.white_king(), self.rook(), self.black_king()];
        let mut fen = String::new();
        let mut empty = 0;
        for square in self.size().squares() {
            let piece = squares.iter().position(|&s| s == square).map(|piece| OWN_PIECES[piece]);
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

/// A part of the text after the board of a FEN.
enum Part<'a> {
    Word(&'a str),
    String(String),
    Semicolon,
}

impl<'a> Part<'a> {
    const fn word(&self) -> Option<&'a str> {
        if let Self::Word(word) = *self { Some(word) } else { None }
    }
}

/// The FEN on `line`. A label may stand before it, and the operations of EPD after it. The line still
/// has its comment, since a `#` between quotes starts none.
pub(super) fn read_fen(line: Line) -> Option<Setup> {
    let (before, board, after) = split_at_board(line)?;
    let fields = parts(after).map_while(|part| part.word()).take(3).flat_map(words);
    let mut setup = read_fields(line.number, board, fields.take_while(|&field| field != "id"));

    let mut rest = parts(after);
    for part in rest.by_ref() {
        match part.word() {
            Some("id") => break,
            Some(word) if word.split([',']).any(is_board) => {
                let text = "is followed by another position; put each on a line of its own";
                setup.note(Flaw::new(text));
                break;
            }
            _ => {}
        }
    }
    Some(setup.named(operand(rest).or_else(|| label(before))))
}

pub(super) fn has_fen(line: Line) -> bool {
    split_at_board(line).is_some()
}

/// The first board outside a comment, with the text on either side.
fn split_at_board(line: Line<'_>) -> Option<(&str, &str, &str)> {
    let visible = line.text.contains('/').then(|| line.uncommented().text)?;
    let board = words(visible).find(|word| is_board(word))?;
    let (before, rest) = line.text.split_at(offset(board, line.text));
    Some((before, board, &rest[board.len()..]))
}

fn parts(mut text: &str) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let start = text.trim_start_matches(is_space);
        if start.is_empty() || (start.len() < text.len() && starts_comment(start)) {
            return None;
        }
        let part;
        (part, text) = if let Some(rest) = start.strip_prefix(';') {
            (Part::Semicolon, rest)
        } else if let Some((string, rest)) = string(start) {
            (Part::String(string), rest)
        } else {
            let end = start.find(|c| is_space(c) || matches!(c, ';' | '"' | '“'));
            let (word, rest) = start.split_at(end.unwrap_or(start.len()));
            (Part::Word(word), rest)
        };
        Some(part)
    })
}

/// The text of an operation: its string, or else its words.
fn operand<'a>(parts: impl Iterator<Item = Part<'a>>) -> Option<String> {
    // A spreadsheet doubles the quotes, which leaves an empty string before the words.
    let mut parts =
        parts.skip_while(|part| matches!(part, Part::String(string) if string.is_empty()));
    match parts.next()? {
        Part::String(string) => name(&string),
        Part::Word(first) => {
            let words = std::iter::once(first).chain(parts.map_while(|part| part.word()));
            Some(itertools::join(words, " "))
        }
        Part::Semicolon => None,
    }
}

/// Whether `word` is meant as the first field of a FEN, misprints and all. A date has too few slashes, and
/// most parts of a path or a web address are no ranks.
fn is_board(word: &str) -> bool {
    let is_rank =
        |rank: &&str| !rank.is_empty() && rank.chars().all(|c| c.is_ascii_digit() || is_piece(c));
    let ranks = word.split(SLASH).count();
    ranks >= usize::from(Size::MIN.get())
        && 2 * word.split(SLASH).filter(is_rank).count() >= ranks
        && word.contains(|c: char| c.is_ascii_digit())
        && (word.contains(['K', 'k']) || ranks >= usize::from(Size::STANDARD.get()))
}

/// What the `board` and the `fields` after it say. The side to move may be left out.
fn read_fields<'a>(line: usize, board: &str, mut fields: impl Iterator<Item = &'a str>) -> Setup {
    let ranks = board.split(SLASH).count();
    let mut setup = match Size::new(ranks) {
        Ok(size) => Setup::new(line, size),
        Err(invalid) => {
            return Setup::flawed(line, Flaw::new(format!("has {ranks} ranks: {invalid}")));
        }
    };
    for (row, rank) in board.split(SLASH).enumerate() {
        match read_rank(rank, row, &mut setup) {
            Ok(width) if width == ranks => {}
            Ok(width) => setup.note(Flaw::new(format!(
                "rank {} has {width} squares, expected {ranks}",
                ranks - row
            ))),
            Err(other) => setup.note(Flaw::new(format!(
                "has {}, which is not a piece in FEN",
                quoted(&other.to_string())
            ))),
        }
    }
    match fields.next() {
        None | Some("w" | "W") => {}
        Some("b" | "B") => setup.note(Flaw::unusable(
            Unusable::BlackToMove,
            "has Black to move; problems start with White to move (w)",
        )),
        Some(other) => {
            setup.note(Flaw::new(format!("has {} as the side to move, expected w", quoted(other))));
        }
    }
    if fields.next().is_some_and(is_castling) {
        setup.note(Flaw::unusable(
            Unusable::Castling,
            "allows castling, which this game does not have; write - instead",
        ));
    }
    setup
}

const fn is_piece(letter: char) -> bool {
    matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'r' | 'b' | 'n' | 'p')
}

/// Shredder-FEN and X-FEN name the rook's file. Its lower case is for black rooks, which are
/// refused anyway, and would also match opcodes such as `ce`.
fn is_castling(field: &str) -> bool {
    field.chars().all(|c| matches!(c, 'K' | 'Q' | 'k' | 'q' | 'A'..='H'))
}

/// Adds the pieces of one rank. Returns its number of squares, or a letter that is no piece.
fn read_rank(rank: &str, row: usize, setup: &mut Setup) -> Result<usize, char> {
    let (mut width, mut empty) = (0_usize, 0_usize);
    for letter in rank.chars().take(2 * usize::from(Size::MAX.get())) {
        if let Some(digit) = letter.to_digit(10) {
            empty = (empty * 10 + digit as usize).min(9999);
        } else if is_piece(letter) {
            width += std::mem::take(&mut empty);
            setup.add(letter, width, row);
            width += 1;
        } else {
            return Err(letter);
        }
    }
    Ok(width + empty)
}

/// Whether `c` may stand between a label and a position, or between the parts of one.
#[inline]
fn is_separator(c: char) -> bool {
    let is_quote = matches!(c, '"' | '“' | '”' | '\'' | '`' | '(' | ')' | '[' | ']');
    is_quote || matches!(c, ',' | ';' | ':' | '=' | '|' | '│' | '║') || is_space(c)
}

/// What stands between separators.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Where in `text` its slice `part` starts.
pub(super) fn offset(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The name in the text before a position. Words that only announce a FEN are no part of it.
fn label(before: &str) -> Option<String> {
    let is_filler = |c| is_separator(c) && !"()[]'".contains(c) || is_dash(c);
    let announces = |word: &str| {
        let word = word.trim_matches(is_separator);
        ["fen", "epd", "setboard"].iter().any(|known| word.eq_ignore_ascii_case(known))
    };
    let mut text = before.trim_end_matches(|c| is_filler(c) || "(['".contains(c));
    let (rest, last) = text.rsplit_once(is_space).unwrap_or(("", text));
    if announces(last) {
        text = if rest == "position" { "" } else { rest };
    }
    name(text.trim_matches(is_filler).trim_end_matches('.'))
}

/// `text` with single spaces between its words, if it has any.
pub(super) fn name(text: &str) -> Option<String> {
    let name = itertools::join(Line { number: 0, text }.words(), " ");
    (!name.is_empty()).then_some(name)
}

/// A string of EPD or PGN, from its opening quote, and the text after it.
/// One that is never closed ends with the line.
pub(super) fn string(text: &str) -> Option<(String, &str)> {
    let closing = match text.chars().next()? {
        '"' => &['"'][..],
        '“' | '„' | '”' => &['"', '”', '“'],
        _ => return None,
    };
    let mut rest = text.chars();
    rest.next();
    let mut string = String::new();
    while let Some(c) = rest.next() {
        match c {
            '\\' if rest.as_str().starts_with(['"', '\\']) => string.extend(rest.next()),
            _ if closing.contains(&c) => break,
            _ => string.push(c),
        }
    }
    Some((string, rest.as_str()))
}

/// `text` as a string of EPD or PGN.
pub(crate) fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
