//! From the text of a solver's command to a program and its arguments, on Unix and on Windows.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// A command that is split into words, and the folder that it runs in.
pub(super) struct CommandLine<'a> {
    words: Vec<String>,
    folder: &'a Path,
    is_windows: bool,
}

impl<'a> CommandLine<'a> {
    /// It has no words if a quote is not closed.
    pub(super) fn new(text: &str, folder: &'a Path) -> Self {
        Self::on(cfg!(windows), text, folder)
    }

    fn on(is_windows: bool, text: &str, folder: &'a Path) -> Self {
        // On Windows a backslash is part of a path. It hides as a NUL, which no argument can hold.
        let text = if is_windows { text.replace('\\', "\0") } else { text.to_owned() };
        let words = shlex::split(&text).unwrap_or_default();
        let words = words.iter().map(|word| word.replace('\0', "\\")).collect();
        Self { words, folder, is_windows }
    }

    /// The first word.
    pub(super) fn name(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// Its words that are files, and those that follow an `=` as in `--config=FILE`.
    pub(super) fn files(&self) -> Vec<String> {
        let with_values = |word: &String| {
            let values = word.split('=').skip(1).map(str::to_owned);
            [word.clone()].into_iter().chain(values).collect::<Vec<_>>()
        };
        // Windows runs NAME.exe for NAME.
        let executable = self.is_windows.then(|| format!("{}.exe", self.name()));
        let names = executable.into_iter().chain(self.words.iter().flat_map(with_values));
        names.filter(|name| self.folder.join(name).is_file()).collect()
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(self.program(&env::var_os("PATH").unwrap_or_default()));
        command.args(self.words.iter().skip(1)).current_dir(self.folder);
        command
    }

    /// A bare name is left to be looked up in `search_path`, as a shell would.
    fn program(&self, search_path: &OsStr) -> PathBuf {
        match self.name() {
            name if name.contains(std::path::is_separator) => self.folder.join(name),
            "python3" if self.is_windows => {
                python_of_windows(search_path).unwrap_or_else(|| "python3".into())
            }
            name => name.into(),
        }
    }

    /// What to do about a program that the system cannot start, if that is known.
    pub(super) fn remedy(&self) -> Option<String> {
        let name = self.name();
        if name.contains('=') {
            return Some(format!(
                "it runs without a shell, so {name} is taken for a program; \
                 put `env` before it, or set the variable for rooklab itself"
            ));
        }
        self.line_ends_fault().or_else(|| {
            let remedy = "name its interpreter first, or make it executable and give it as ./NAME";
            self.folder.join(name).is_file().then(|| remedy.to_owned())
        })
    }

    /// Unix takes a carriage return for part of a word, in a `#!` line and in a shell's script.
    pub(super) fn line_ends_fault(&self) -> Option<String> {
        let shell = Path::new(self.name()).file_name()?.to_str()?;
        let is_shell = ["sh", "bash", "dash", "zsh"].contains(&shell);
        let script = self.words.get(usize::from(is_shell)).filter(|_| !self.is_windows)?;
        let content = fs::read(self.folder.join(script)).ok()?;
        let first_line = content.split(|&byte| byte == b'\n').next()?;
        (first_line.ends_with(b"\r") && (is_shell || first_line.starts_with(b"#!")))
            .then(|| format!("{script} has Windows line ends (CRLF); save it with Unix ones (LF)"))
    }
}

/// Windows' installers and virtual environments have `python` or the launcher `py`. `python3` is
/// often just a link in `WindowsApps` that opens the Microsoft Store.
fn python_of_windows(search_path: &OsStr) -> Option<PathBuf> {
    let folders = || env::split_paths(search_path).filter(|it| !it.ends_with("WindowsApps"));
    let pythons = folders().flat_map(|it| [it.join("python3.exe"), it.join("python.exe")]);
    pythons.chain(folders().map(|it| it.join("py.exe"))).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in files.iter().map(|name| folder.path().join(name)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    #[test]
    fn a_backslash_escapes_on_unix_and_is_part_of_a_path_on_windows() {
        let words = |is_windows, text| CommandLine::on(is_windows, text, Path::new("")).words;
        assert_eq!(words(false, r"python3 my\ solver.py"), ["python3", "my solver.py"]);
        assert_eq!(
            words(true, r#"C:\bin\python.exe "\\host\my solvers\" '.\a b.py'"#),
            [r"C:\bin\python.exe", r"\\host\my solvers\", r".\a b.py"]
        );
    }

    #[test]
    fn on_windows_a_solver_named_without_exe_is_among_the_files() {
        let folder = folder_with(&["bin/solver.exe", "a.toml"]);
        let files = |text| CommandLine::on(true, text, folder.path()).files();
        assert_eq!(files("bin/solver --config=a.toml"), files("bin/solver.exe a.toml"));
        assert_eq!(files("bin/solver"), ["bin/solver.exe"]);
    }

    #[test]
    fn on_windows_python3_is_the_first_python_that_is_installed() {
        let root = folder_with(&["WindowsApps/python3.exe", "Windows/py.exe", "venv/python.exe"]);
        let program = |folders: &[&str]| {
            let path = env::join_paths(folders.iter().map(|it| root.path().join(it))).unwrap();
            CommandLine::on(true, "python3 a.py", root.path()).program(&path)
        };
        assert!(program(&["WindowsApps", "Windows", "venv"]).ends_with("venv/python.exe"));
        assert!(program(&["WindowsApps", "Windows"]).ends_with("Windows/py.exe"));
        assert_eq!(program(&["WindowsApps"]), Path::new("python3"));
    }
}
