//! Words as the user's shell needs them typed.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// A word of a command that is printed for the user to run.
pub(crate) fn shell_word(word: &(impl AsRef<OsStr> + ?Sized)) -> String {
    Shell::of_user().quote(&word.as_ref().to_string_lossy())
}

/// As [`shell_word`], for a path, which must not look like a flag.
pub(crate) fn shell_path(path: &Path) -> String {
    let is_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    shell_word(&Path::new(if is_like_a_flag { "." } else { "" }).join(path))
}

/// A `rooklab` command as this program's user types it. Only a user's own lab has its components.
pub(crate) fn own_command(command: &str) -> String {
    let program = PathBuf::from(env::args_os().next().unwrap_or_default());
    let name = program.file_stem().map_or_else(|| "rooklab".to_owned(), shell_word);
    command.replacen("rooklab", &name, 1)
}

#[derive(Clone, Copy)]
enum Shell {
    Posix,
    Power,
    Cmd,
}

impl Shell {
    /// On Windows, Git Bash and its kin set `SHELL`, and `cmd` sets `PROMPT`.
    fn of_user() -> Self {
        match ["SHELL", "PROMPT"].map(|name| env::var_os(name).is_some()) {
            [false, true] if cfg!(windows) => Self::Cmd,
            [false, false] if cfg!(windows) => Self::Power,
            _ => Self::Posix,
        }
    }

    fn quote(self, word: &str) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || r"\/:._-".contains(c);
        match self {
            Self::Posix => shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into),
            _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
            // Only quotes are special within single quotes, and it takes curly ones for straight.
            Self::Power => {
                let doubled = |c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)));
                format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
            }
            // `%` is expanded within quotes too, and backslashes would escape a quote after them.
            Self::Cmd => {
                let quoted = |part: &str| {
                    let backslashes = &part[part.trim_end_matches('\\').len()..];
                    format!("\"{}{backslashes}\"", part.replace('"', "\"\""))
                };
                word.split('%').map(quoted).collect::<Vec<_>>().join("^%")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quotes() {
        for (word, posix, power, cmd) in [
            ("runs/a", "runs/a", "runs/a", "runs/a"),
            (r"runs\a", r#""runs\\a""#, r"runs\a", r"runs\a"),
            ("my run", "'my run'", "'my run'", r#""my run""#),
            ("it's", r#""it's""#, "'it''s'", r#""it's""#),
            ("$a%b%", "'$a%b%'", "'$a%b%'", r#""$a"^%"b"^%"""#),
            (r"a b\", r#""a b\\""#, r"'a b\'", r#""a b\\""#),
        ] {
            let quoted = [Shell::Posix, Shell::Power, Shell::Cmd].map(|shell| shell.quote(word));
            assert_eq!(quoted, [posix, power, cmd]);
        }
    }
}
