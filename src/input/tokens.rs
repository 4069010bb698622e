//! The tokenizer that problem files and board files share.

/// A line that holds more than white space.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Trimmed.
    pub text: &'a str,
}

/// One word of a line, read as a square of a diagram.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    Empty,
    /// Two ASCII letters, in upper case.
    Letters([u8; 2]),
    Other,
}

impl Token {
    #[inline]
    pub(crate) fn of(word: &str) -> Self {
        match *word.as_bytes() {
            [a, b] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => {
                Self::Letters([a.to_ascii_uppercase(), b.to_ascii_uppercase()])
            }
            [b'-', b'-'] | [b'.'] | [b'.', b'.'] => Self::Empty,
            // Word processors turn `--` into one long dash, or each hyphen into a dash.
            _ if word.chars().all(is_dash) && word.chars().count() <= 2 => Self::Empty,
            _ => Self::Other,
        }
    }
}

impl<'a> Line<'a> {
    pub(crate) fn words(self) -> impl Iterator<Item = &'a str> + Clone {
        self.text.split(is_space).filter(|word| !word.is_empty())
    }

    /// The line up to its comment, which starts the line or a word.
    pub(crate) fn uncommented(self) -> Self {
        let Self { text, .. } = self;
        let is_comment = |&at: &usize| {
            at == 0 || (text[..at].ends_with(is_space) && starts_comment(&text[at..]))
        };
        match text.match_indices('#').map(|(at, _)| at).find(is_comment) {
            Some(at) => Self { text: text[..at].trim_end_matches(is_space), ..self },
            None => self,
        }
    }
}

/// The lines of `text` that say something, without their comments.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    raw_lines(text).map(Line::uncommented).filter(|line| !line.text.is_empty())
}

/// The lines of `text` with their comments. They may end in LF, CRLF or CR.
pub(crate) fn raw_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines()
        .flat_map(|line| line.split('\r'))
        .zip(1..)
        .map(|(line, number)| Line { number, text: line.trim_matches(is_space) })
        .filter(|line| !line.text.is_empty())
}

/// The width of most rows of a diagram, so that the odd row out is the one blamed.
pub(crate) fn commonest_width(widths: &[usize]) -> usize {
    let support =
        |&width: &usize| (widths.iter().filter(|&&w| w == width).count(), width == widths.len());
    widths.iter().copied().max_by_key(support).unwrap_or_default()
}

/// Whether `text`, which follows a space, is a comment. `Problem #3` is a name.
pub(crate) fn starts_comment(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// White space, with the invisible characters that pasting and joining files leave behind.
#[inline]
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(crate) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers_and_lose_their_comments() {
        let text = "\u{feff}# title\r\n\r\n Problem #3 # hard\rC#\t#easy\n";
        let found: Vec<_> = lines(text).map(|line| (line.number, line.text)).collect();
        assert_eq!(found, [(3, "Problem #3"), (4, "C#")]);
    }

    #[test]
    fn every_spelling_of_an_empty_square_is_one_cell() {
        let line = lines("--\t.\u{a0}..  — –– wk --- ...").next().unwrap();
        let cells: Vec<_> = line.words().map(Token::of).collect();
        assert_eq!(cells[..5], [Token::Empty; 5]);
        assert_eq!(cells[5..], [Token::Letters(*b"WK"), Token::Other, Token::Other]);
    }
}
