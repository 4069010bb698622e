//! Playback in a terminal: which scene of which problem is shown, and the keys that move it on.
//! The command owns the terminal.

mod screen;
#[cfg(test)]
mod tests;

use std::time::Duration;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::scene::Scene;
use crate::endgame::formats::problems::Problem;
use crate::endgame::runs::Attempt;

pub(crate) use self::screen::{Look, Screen};

/// In half-moves a second.
const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const FIRST_SPEED: usize = 2;
const HELP: [(&str, &str); 6] = [
    ("space", "play/pause"),
    ("←→", "step"),
    ("home end", "jump"),
    ("↑↓", "problem"),
    ("+-", "speed"),
    ("q", "quit"),
];

/// What the viewer can do. A number is how far to go, and its sign which way.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Action {
    PlayOrPause,
    Step(isize),
    Problem(isize),
    Speed(isize),
}

/// What a key asks for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum KeyCommand {
    Act(Action),
    Quit,
    /// Ctrl-C, which a terminal in raw mode sends as a key and not as a signal.
    Interrupt,
}

impl KeyCommand {
    pub(crate) fn of(key: KeyEvent) -> Option<Self> {
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return key.code.is_char('c').then_some(Self::Interrupt);
        }
        Some(Self::Act(match key.code {
            KeyCode::Char(' ') => Action::PlayOrPause,
            KeyCode::Left | KeyCode::Char('h') => Action::Step(-1),
            KeyCode::Right | KeyCode::Char('l') => Action::Step(1),
            KeyCode::Home | KeyCode::Char('g') => Action::Step(isize::MIN),
            KeyCode::End | KeyCode::Char('G') => Action::Step(isize::MAX),
            KeyCode::Up | KeyCode::Char('k' | 'p') => Action::Problem(-1),
            KeyCode::Down | KeyCode::Char('j' | 'n') => Action::Problem(1),
            KeyCode::PageUp => Action::Problem(-10),
            KeyCode::PageDown => Action::Problem(10),
            KeyCode::Char('-' | '_') => Action::Speed(-1),
            KeyCode::Char('+' | '=') => Action::Speed(1),
            KeyCode::Esc | KeyCode::Char('q' | 'Q') => return Some(Self::Quit),
            _ => return None,
        }))
    }
}

/// Plays one problem at a time. It shows the start until it is given that problem's attempt.
pub(crate) struct Viewer<'a> {
    problems: &'a [Problem],
    index: usize,
    attempt: Option<Attempt>,
    scenes: Vec<Scene>,
    step: usize,
    /// The viewer's choice, which holds from one problem to the next.
    paused: bool,
    speed: usize,
}

impl<'a> Viewer<'a> {
    /// There must be at least one problem.
    pub(crate) fn new(problems: &'a [Problem]) -> Self {
        Self::at(problems, 0)
    }

    fn at(problems: &'a [Problem], index: usize) -> Self {
        let scenes = vec![Scene::of(problems[index].position)];
        Self { problems, index, attempt: None, scenes, step: 0, paused: false, speed: FIRST_SPEED }
    }

    /// The index of the problem on the board.
    pub(crate) fn index(&self) -> usize {
        self.index
    }

    /// Takes the attempt at problem `index`, unless the viewer has moved on or has it already.
    pub(crate) fn receive(&mut self, index: usize, attempt: Attempt) {
        if index == self.index && self.attempt.is_none() {
            self.scenes = Scene::all(&attempt);
            self.attempt = Some(attempt);
        }
    }

    pub(crate) fn act(&mut self, action: Action) {
        match action {
            Action::PlayOrPause if self.is_mate() => (self.step, self.paused) = (0, false),
            Action::PlayOrPause => self.paused = !self.paused,
            Action::Step(by) => {
                (self.step, self.paused) = (moved(self.step, by, self.scenes.len()), true);
            }
            Action::Speed(by) => self.speed = moved(self.speed, by, SPEEDS.len()),
            Action::Problem(by) => {
                let Self { problems, index, paused, speed, .. } = *self;
                let next = moved(index, by, problems.len());
                if next != index {
                    *self = Self { paused, speed, ..Self::at(problems, next) };
                }
            }
        }
    }

    /// How long this scene stays before [`Self::advance`] is due, if the game is playing.
    pub(crate) fn delay(&self) -> Option<Duration> {
        let is_playing = !self.paused && self.step + 1 < self.scenes.len();
        is_playing.then(|| Duration::from_secs_f32(self.speed().recip()))
    }

    pub(crate) fn advance(&mut self) {
        self.step = moved(self.step, 1, self.scenes.len());
    }

    fn scene(&self) -> &Scene {
        &self.scenes[self.step]
    }

    fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    fn is_mate(&self) -> bool {
        self.step > 0 && self.step + 1 == self.scenes.len()
    }
}

/// An index into `count` things, moved as far as there are any.
fn moved(index: usize, by: isize, count: usize) -> usize {
    index.saturating_add_signed(by).min(count - 1)
}
