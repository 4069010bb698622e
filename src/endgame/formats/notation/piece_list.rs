//! A position as its pieces and their squares: `Ke6 Rh7 ka8`, or `Ke6 Rh7 ka12 on 12×12`.

use itertools::Itertools;

use super::setup::{Flaw, Setup, board_of, piece_letter};
use super::words::{label, words};
use crate::endgame::{Size, Square};
use crate::input::{Line, quoted};

/// A chess set has no more.
const MOST_PIECES: usize = 32;

/// The list on `line`: at least three pieces, two of them kings.
pub(super) fn read(line: Line, size: Size) -> Option<Setup> {
    let mut rest = words(line.text).skip_while(|word| !is_piece_on_square(word));
    let list = rest.take_while_ref(|word| is_piece_on_square(word)).take(MOST_PIECES).collect_vec();
    let kings = list.iter().filter_map(|word| piece(word)).filter(|(p, _)| "Kk".contains(*p));
    let [first_king, second_king] = kings.map(|(letter, _)| letter).collect_array()?;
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
pub(crate) fn is_piece_on_square(word: &str) -> bool {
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
