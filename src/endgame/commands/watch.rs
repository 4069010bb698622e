//! `rooklab watch`. One thread draws, one reads the keys and one searches.

use std::env;
use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, ensure};
use clap::Args;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::terminal::is_raw_mode_enabled;

use super::selection::SelectionFlags;
use crate::endgame::agents::Registry;
use crate::endgame::runs::{Attempt, Player};
use crate::endgame::views::watch::{KeyCommand, Look, Screen, Viewer};
use crate::harness::Error;
use crate::harness::console::signals;

/// How long a signal or a closed terminal may go unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Play the games on a board in the terminal
#[derive(Args)]
#[command(after_help = "\
Keys:
  space       Play or pause             + -         Faster, slower
  ← →         Step back, forward        ↑ ↓         Previous, next problem
  home end    The start, the mate       pgup pgdn   Ten problems back, on
  q           Quit

Examples:
  rooklab watch
  rooklab watch --experience runs/endgame --problem TR05
  rooklab watch --solver 'python3 experiments/greedy.py'
  rooklab problems --count 20 --size 12 | rooklab watch -")]
pub(crate) struct Watch {
    #[command(flatten)]
    selection: SelectionFlags,
}

impl Watch {
    pub(crate) fn run(self, registry: &Registry) -> anyhow::Result<()> {
        ensure!(
            has_terminal(),
            "watch needs a terminal; `rooklab solve` prints the games, and\n\
             `rooklab solve --out games.html` writes replays for a browser"
        );
        let mut selection = self.selection.resolve(registry)?;
        if let Some(solver) = &mut selection.player.task.solver {
            solver.is_quiet = true;
        }
        // Quitting does not wait for the search, so what that borrows must outlive this function.
        let selection = &*Box::leak(Box::new(selection));
        let (sender, news) = mpsc::channel();
        let searcher = Searcher::start(&selection.player, sender.clone());
        signals::catch_all()?;
        let mut screen = FullScreen::open(sender)?;
        play(Viewer::new(selection.problems()), &mut screen, searcher, &news)
    }
}

fn play(
    mut viewer: Viewer,
    screen: &mut FullScreen,
    mut searcher: Searcher,
    news: &Receiver<News>,
) -> anyhow::Result<()> {
    screen.draw(&viewer)?;
    let mut since = Instant::now();
    while !signals::received() && has_terminal() {
        ensure!(searcher.is_alive(), "the search has failed");
        searcher.turn_to(viewer.index());
        let left = viewer.delay().map_or(Duration::MAX, |d| d.saturating_sub(since.elapsed()));
        match news.recv_timeout(left.min(LONGEST_WAIT)) {
            Ok(News::Searched { index, attempt }) => viewer.receive(index, attempt),
            Ok(News::Failed(error)) => return Err(error.into()),
            Ok(News::Input(event)) => match event?.as_key_press_event().and_then(KeyCommand::of) {
                Some(KeyCommand::Act(action)) => viewer.act(action),
                Some(KeyCommand::Quit) => break,
                Some(KeyCommand::Interrupt) => signals::interrupt(),
                None => {}
            },
            Err(_) if left <= LONGEST_WAIT => viewer.advance(),
            Err(_) => continue,
        }
        screen.draw(&viewer)?;
        since = Instant::now();
    }
    Ok(())
}

/// What the threads that read keys and search have to tell the one that draws.
enum News {
    Input(io::Result<Event>),
    Searched { index: usize, attempt: Attempt },
    Failed(Error),
}

/// Solves the problem on the board, and no other, on a thread of its own, so that keys always work.
struct Searcher {
    orders: Sender<Arc<Order>>,
    latest: Option<Arc<Order>>,
    thread: JoinHandle<()>,
}

struct Order {
    index: usize,
    withdrawn: AtomicBool,
}

impl Searcher {
    fn start(player: &'static Player, news: Sender<News>) -> Self {
        let (orders, inbox) = mpsc::channel::<Arc<Order>>();
        let thread = thread::spawn(move || {
            for order in inbox {
                let (index, stop) = (order.index, || {
                    order.withdrawn.load(Ordering::Relaxed) || signals::received()
                });
                let (attempts, failure) =
                    player.attempt(&player.task.problems[index..=index], &stop);
                let searched =
                    attempts.into_iter().map(|attempt| News::Searched { index, attempt });
                for item in searched.chain(failure.map(News::Failed)) {
                    // Nobody listens once the viewer has quit.
                    let _ = news.send(item);
                }
            }
        });
        Self { orders, latest: None, thread }
    }

    /// Gives up any other search for problem `index`. Asking again for the same one does nothing.
    fn turn_to(&mut self, index: usize) {
        if self.latest.as_ref().is_some_and(|order| order.index == index) {
            return;
        }
        let order = Arc::new(Order { index, withdrawn: AtomicBool::new(false) });
        if let Some(earlier) = self.latest.replace(Arc::clone(&order)) {
            earlier.withdrawn.store(true, Ordering::Relaxed);
        }
        // If the thread has ended, `is_alive` says so.
        let _ = self.orders.send(order);
    }

    /// False after a panic.
    fn is_alive(&self) -> bool {
        !self.thread.is_finished()
    }
}

/// Whether standard output is a terminal that can be drawn on, and has not been closed.
fn has_terminal() -> bool {
    io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// The terminal in raw mode on its alternate screen, until this is dropped or any thread panics.
struct FullScreen {
    /// Its own `drop` reports to standard error, which panics if the terminal has been closed.
    terminal: ManuallyDrop<DefaultTerminal>,
    look: Look,
}

impl FullScreen {
    /// Keys and changes of size go to `news`, even if standard input is a pipe.
    fn open(news: Sender<News>) -> anyhow::Result<Self> {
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

    fn draw(&mut self, viewer: &Viewer) -> anyhow::Result<()> {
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
