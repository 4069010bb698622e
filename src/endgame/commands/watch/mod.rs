//! `rooklab watch`.

mod searcher;
mod terminal;

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::Args;

use self::searcher::{News, Searcher};
use self::terminal::FullScreen;
use super::selection::SelectionFlags;
use crate::endgame::agents::Registry;
use crate::endgame::views::watch::{KeyCommand, Viewer};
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
            terminal::is_present(),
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
    while !signals::received() && terminal::is_present() {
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
