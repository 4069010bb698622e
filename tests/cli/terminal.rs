//! `rooklab` on a pseudo-terminal, with an emulator that keeps what the screen would show.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};
use vt100::{Parser, Screen};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_mins(1);
const PAUSE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

pub(crate) struct Terminal {
    pty: Option<Pty>,
    emulator: Parser,
    child: Child,
}

impl Terminal {
    /// Starts `command` in a window of 80×24.
    pub(crate) fn open(command: impl Into<Command>) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let child = command.into().env("TERM", "xterm-256color").spawn(pts).unwrap();
        Self { pty: Some(pty), emulator: Parser::new(cells(24), cells(80), 0), child }
    }

    pub(crate) fn press(&mut self, keys: &str) -> &mut Self {
        self.pty().write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.emulator.screen_mut().set_size(cells(rows), cells(columns));
        self.pty().resize(Size::new(rows, columns)).unwrap();
        self
    }

    pub(crate) fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    /// Waits until `text` is on the screen, where any run of white space counts as one space.
    #[track_caller]
    pub(crate) fn shows(&mut self, text: &str) -> &mut Self {
        self.wait(text, |terminal| {
            let contents = terminal.screen().contents();
            contents.split_whitespace().collect::<Vec<_>>().join(" ").contains(text)
        });
        self
    }

    pub(crate) fn screen(&self) -> &Screen {
        self.emulator.screen()
    }

    /// Waits for the exit, and checks that the terminal is as a shell expects it.
    #[track_caller]
    pub(crate) fn exits_restored(&mut self, code: i32) {
        assert_eq!(self.status().code(), Some(code));
        while self.read() {}
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        let modes = tcgetattr(self.pty()).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG));
    }

    /// Closes the window, and waits for the exit.
    pub(crate) fn close(&mut self) -> ExitStatus {
        self.pty = None;
        self.status()
    }

    fn pty(&self) -> &Pty {
        self.pty.as_ref().unwrap()
    }

    #[track_caller]
    fn status(&mut self) -> ExitStatus {
        self.wait("the exit", |terminal| terminal.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    #[track_caller]
    fn wait(&mut self, awaited: &str, mut has_come: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !has_come(self) {
            assert!(
                started.elapsed() < PATIENCE,
                "no {awaited:?} in:\n{}",
                self.screen().contents()
            );
            self.read();
        }
    }

    /// Takes in what is written within a short pause, and says whether there was anything.
    fn read(&mut self) -> bool {
        let mut sources: Vec<_> =
            self.pty.iter().map(|pty| PollFd::new(pty, PollFlags::IN)).collect();
        let is_ready = poll(&mut sources, Some(&PAUSE)).is_ok_and(|ready| ready > 0);
        let mut bytes = [0; 4096];
        let count = if is_ready { self.pty().read(&mut bytes).unwrap_or(0) } else { 0 };
        self.emulator.process(&bytes[..count]);
        count > 0
    }
}

fn cells(count: u16) -> NonZeroU16 {
    NonZeroU16::new(count).unwrap()
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
