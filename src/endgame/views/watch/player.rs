//! Which scene of which problem is shown, and what moves it on.

use std::time::Duration;

use crate::endgame::Problem;
use crate::endgame::runs::Attempt;
use crate::endgame::views::scene::Scene;

/// In half-moves a second.
const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const FIRST_SPEED: usize = 2;

/// What the viewer can do. A number is how far to go, and its sign which way.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Action {
    PlayOrPause,
    Step(isize),
    Problem(isize),
    Speed(isize),
}

/// Plays one problem at a time. It shows the start until it is given that problem's attempt.
pub(crate) struct Player<'a> {
    pub(super) problems: &'a [Problem],
    index: usize,
    pub(super) attempt: Option<Attempt>,
    pub(super) scenes: Vec<Scene>,
    pub(super) step: usize,
    /// The viewer's choice, which holds from one problem to the next.
    pub(super) paused: bool,
    speed: usize,
}

impl<'a> Player<'a> {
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

    pub(super) fn scene(&self) -> &Scene {
        &self.scenes[self.step]
    }

    pub(super) fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    pub(super) fn is_mate(&self) -> bool {
        self.step > 0 && self.step + 1 == self.scenes.len()
    }
}

/// An index into `count` things, moved as far as there are any.
fn moved(index: usize, by: isize, count: usize) -> usize {
    index.saturating_add_signed(by).min(count - 1)
}
