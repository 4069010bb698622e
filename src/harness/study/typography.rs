//! Undoes what word processors do to TOML.

use crate::input::{is_dash, is_space};

/// `text` with plain quotes, and outside them plain spaces and hyphens. Its lines stay in place.
pub(super) fn straighten(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut closers: &[char] = &[];
    let mut escaped = false;
    for c in text.chars() {
        let is_quoted = !closers.is_empty();
        if c == '\n' {
            closers = &[];
            plain.push(c);
        } else if is_quoted && !escaped && closers.contains(&c) {
            plain.push(closers[0]);
            closers = &[];
        } else if is_quoted {
            plain.push(c);
        } else {
            closers = closers_of(c);
            plain.push(closers.first().copied().unwrap_or_else(|| plain_char(c)));
        }
        escaped = !escaped && c == '\\' && closers.first() == Some(&'"');
    }
    plain
}

/// The characters that end a string that starts with `c`, the plain one first.
const fn closers_of(c: char) -> &'static [char] {
    match c {
        '"' => &['"'],
        '\'' => &['\''],
        '“' | '”' | '„' => &['"', '”', '“'],
        '‘' | '’' => &['\'', '’'],
        _ => &[],
    }
}

fn plain_char(c: char) -> char {
    match c {
        _ if is_space(c) => ' ',
        _ if is_dash(c) => '-',
        _ => c,
    }
}

/// A key or a named value as the flags spell it: `Beam_Width` is `beam-width`.
pub(super) fn keyword(text: &str) -> String {
    let plain: String = text.chars().map(|c| if c == '_' { '-' } else { plain_char(c) }).collect();
    plain.trim().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_syntax_is_straightened() {
        assert_eq!(straighten("beam–width\u{a0}= “a – b”"), "beam-width = \"a – b\"");
        assert_eq!(
            straighten(r#"name = "the “best” \" – one""#),
            r#"name = "the “best” \" – one""#
        );
        assert_eq!(straighten("# it's\na–b = 1"), "# it's\na-b = 1");
    }
}
