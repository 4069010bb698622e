//! Taking over the terminal, and giving it back however the command ends.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;
use std::{env, thread};

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event;
use ratatui::crossterm::terminal::is_raw_mode_enabled;

use super::searcher::News;
use crate::endgame::views::watch::{Look, Screen, Viewer};

/// Whether standard output is a terminal that can be drawn on, and has not been closed.
pub(super) fn is_present() -> bool {
    io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// The terminal in raw mode on its alternate screen, until this is dropped or any thread panics.
pub(super) struct FullScreen {
    /// Its own `drop` reports to standard error, which panics if the terminal has been closed.
    terminal: ManuallyDrop<DefaultTerminal>,
    look: Look,
}

impl FullScreen {
    /// Keys and changes of size go to `news`, even if standard input is a pipe.
    pub(super) fn open(news: Sender<News>) -> anyhow::Result<Self> {
        let terminal = ratatui::try_init()
            .inspect_err(|_| drop(ratatui::try_restore()))
            .context("cannot take over the terminal; `rooklab solve` prints the games")?;
        // A read from a closed terminal never returns, so it must not hold up the main thread.
        thread::spawn(move || while news.send(News::Input(event::read())).is_ok() {});
        let look = match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => Look::Plain,
            _ => Look::Coloured,
        };
        Ok(Self { terminal: ManuallyDrop::new(terminal), look })
    }

    pub(super) fn draw(&mut self, viewer: &Viewer) -> anyhow::Result<()> {
        let screen = Screen { viewer, look: self.look };
        let drawn = self.terminal.draw(|frame| frame.render_widget(screen, frame.area()));
        drawn.map(drop).context("cannot draw on the terminal")
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        // These fail only if there is no terminal left to restore.
        let _ = self.terminal.show_cursor();
        // After a panic the hook has done so, and doing it again would move the cursor back.
        if is_raw_mode_enabled().unwrap_or(true) {
            let _ = ratatui::try_restore();
        }
    }
}
