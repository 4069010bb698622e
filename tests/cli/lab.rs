//! An empty folder to run `rooklab` in.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub(crate) struct Lab {
    folder: TempDir,
    program: PathBuf,
}

/// A CSV row, by column.
pub(crate) type Row = HashMap<String, String>;

impl Lab {
    pub(crate) fn new() -> Self {
        Self::running(env!("CARGO_BIN_EXE_rooklab").into())
    }

    pub(crate) fn running(program: PathBuf) -> Self {
        Self { folder: TempDir::new().unwrap(), program }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `arguments` are split as a shell would split them.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.folder.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Standard output and standard error of a command that must exit with `code`.
    #[track_caller]
    pub(crate) fn exits(&self, code: i32, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "rooklab {arguments}\n{stderr}");
        (stdout, stderr)
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        self.exits(0, arguments).0
    }

    /// Standard error of a command that must fail with status 1.
    #[track_caller]
    pub(crate) fn fails(&self, arguments: &str) -> String {
        self.exits(1, arguments).1
    }

    /// Starts a command whose messages can be read once it has ended.
    pub(crate) fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// All that the agent of a training has saved, found as `docs/storage.md` says.
    pub(crate) fn learnt(&self, run: &str) -> Vec<u8> {
        type Problems = Vec<(String, u32)>;
        let file = if self.path(run).is_file() {
            self.path(run)
        } else {
            self.path(run).join("experience.bin")
        };
        let bytes = fs::read(file).unwrap();
        let (_, length): (([u8; 24], String, Problems, Problems), _) =
            bincode::serde::decode_from_slice(&bytes, bincode::config::legacy()).unwrap();
        bytes[length..].to_vec()
    }

    /// The rows of a training's table.
    pub(crate) fn table(&self, run: &str) -> Vec<Row> {
        self.run(&format!("inspect {run} --csv table.csv"));
        self.rows("table.csv")
    }

    /// The rows of a CSV file, without the columns that hold times.
    #[track_caller]
    pub(crate) fn rows(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let timeless =
            |row: Row| row.into_iter().filter(|(key, _)| !key.starts_with("time_")).collect();
        reader.deserialize().map(|row| timeless(row.unwrap())).collect()
    }
}

/// The program of `examples/NAME.rs`. Cargo builds examples for a whole `cargo test` only, and tells
/// no test where they are.
pub(crate) fn example(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--example", name, "--message-format", "json"]);
    let built = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter();
    let program = |message: serde_json::Value| Some(message["executable"].as_str()?.into());
    messages.flatten().find_map(program).expect("the example builds")
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Sends the signal `INT`, `TERM`, `CONT` or `KILL`, and returns the exit code and standard error.
#[cfg(unix)]
pub(crate) fn signal(child: Child, name: &str) -> (Option<i32>, String) {
    use rustix::process::{Pid, Signal, kill_process};

    let signal = match name {
        "INT" => Signal::INT,
        "TERM" => Signal::TERM,
        "CONT" => Signal::CONT,
        "KILL" => Signal::KILL,
        _ => panic!("no test sends {name}"),
    };
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
pub(crate) fn wait_until(mut is_so: impl FnMut() -> bool) {
    let limit = Instant::now() + Duration::from_mins(10);
    while !is_so() {
        assert!(Instant::now() < limit, "it never came about");
        std::thread::sleep(Duration::from_millis(10));
    }
}
