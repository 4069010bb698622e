//! Solves the problem on the board, and no other, on a thread of its own, so that keys always work.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use ratatui::crossterm::event::Event;

use crate::endgame::runs::{Attempt, Player};
use crate::harness::Error;

/// What the threads that read keys and search have to tell the one that draws.
pub(super) enum News {
    Input(io::Result<Event>),
    Searched { index: usize, attempt: Attempt },
    Failed(Error),
}

pub(super) struct Searcher {
    orders: Sender<Arc<Order>>,
    latest: Option<Arc<Order>>,
    thread: JoinHandle<()>,
}

struct Order {
    index: usize,
    withdrawn: AtomicBool,
}

impl Searcher {
    pub(super) fn start(player: &'static Player, news: Sender<News>) -> Self {
        let (orders, inbox) = mpsc::channel::<Arc<Order>>();
        let thread = thread::spawn(move || {
            for order in inbox {
                let (index, stop) = (order.index, || order.withdrawn.load(Ordering::Relaxed));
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
    pub(super) fn turn_to(&mut self, index: usize) {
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
    pub(super) fn is_alive(&self) -> bool {
        !self.thread.is_finished()
    }
}
