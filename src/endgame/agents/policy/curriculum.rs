//! Where practice starts from: easy positions first, and later often near those that it misjudged.

use std::collections::VecDeque;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::network::View;
use crate::endgame::agents::env::Task;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Defender, Position, Rules, Size, Square};
use crate::endgame::settings::BoardSizes;

/// The samples for which boards are small and mates near, by defender. With fewer, the values of
/// far positions rise together before any mate has anchored them.
const fn easy_samples(defender: Defender) -> f32 {
    match defender {
        Defender::Scripted => 150_000.0,
        Defender::Perfect => 400_000.0,
    }
}

/// The samples after those in which the board grows from 8×8 to its full size.
const GROWTH_SAMPLES: f32 = 400_000.0;
const SHARE_NEAR_HIGH_ERRORS: f32 = 0.5;
/// The memory keeps up the ordinary positions, so new moves are better spent on the hard ones.
const SHARE_NEAR_HIGH_ERRORS_WITH_REPLAY: f32 = 0.8;
/// Each training problem is the start of about a dozen walks in 500,000 samples.
const SHARE_PER_PROBLEM: f32 = 1e-4;
const LARGEST_SHARE_OF_PROBLEMS: f32 = 0.1;
/// Draws before a start is given up. Test problems may leave little or nothing to draw.
const DRAWS: usize = 50;

/// What a training may practise on.
#[derive(Debug)]
pub(super) struct Curriculum<'a> {
    rules: Rules,
    /// The smallest and the largest board of the random starts.
    sizes: BoardSizes,
    /// The share of the starts that are near a position that the network has misjudged.
    near_high_errors: f32,
    held_out: &'a FxHashSet<Position>,
}

/// How far the curriculum has come.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stage {
    /// The share of the easy phase that is over, up to 1.
    maturity: f32,
    /// The share of the board's growth that is over, up to 1.
    growth: f32,
}

impl Stage {
    pub(super) fn is_easy(self) -> bool {
        self.maturity < 1.0
    }
}

impl<'a> Curriculum<'a> {
    pub(super) fn new(task: &'a Task) -> Self {
        let (rules, settings) = (task.rules, &task.settings);
        Self {
            rules,
            sizes: settings.practice_sizes.unwrap_or(BoardSizes(rules.size, rules.size)),
            near_high_errors: if settings.replay > 0.0 {
                SHARE_NEAR_HIGH_ERRORS_WITH_REPLAY
            } else {
                SHARE_NEAR_HIGH_ERRORS
            },
            held_out: &task.held_out,
        }
    }

    pub(super) fn view(&self, position: Position) -> View {
        View::new(self.rules, position)
    }

    /// Whether a position is on a board that this training reaches, and is not held out.
    pub(super) fn allows(&self, position: Position) -> bool {
        position.size() <= self.rules.size.max(self.sizes.1) && !self.held_out.contains(&position)
    }

    /// For a network of this `age`, of whose samples so many are `own` to this training. The board
    /// grows in each training: a network that is put straight on a far larger one forgets how to mate.
    pub(super) fn stage(&self, age: u64, own: u64) -> Stage {
        let (age, easy) = (age as f32, easy_samples(self.rules.defender));
        Stage {
            maturity: (age / easy).min(1.0),
            growth: ((age - easy).min(own as f32) / GROWTH_SAMPLES).clamp(0.0, 1.0),
        }
    }

    /// A ceiling on targets, at or above the longest mate, so that values cannot run away.
    pub(super) fn ceiling(&self, stage: Stage, size: Size) -> f32 {
        let moves_per_line = match self.rules.defender {
            Defender::Scripted => 1.4,
            Defender::Perfect => 2.2,
        };
        let longest_mate = (moves_per_line * f32::from(size.get())).max(6.0);
        4.0 + (longest_mate - 4.0) * stage.maturity
    }

    /// The start of a walk, unless every draw was held out.
    pub(super) fn start(
        &self,
        stage: Stage,
        problems: &[Problem],
        high_errors: &VecDeque<Position>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<(Position, View)> {
        let share = (problems.len() as f32 * SHARE_PER_PROBLEM).min(LARGEST_SHARE_OF_PROBLEMS);
        let draw = |_| {
            let lot = rng.random::<f32>();
            let start = if lot < share {
                problems.choose(rng)?.position
            } else if lot < share + self.near_high_errors && !high_errors.is_empty() {
                near(high_errors[rng.random_range(0..high_errors.len())], rng)?
            } else {
                self.random_start(stage, rng)
            };
            self.allows(start).then(|| (start, self.view(start)))
        };
        (0..DRAWS).find_map(draw)
    }

    fn random_start(&self, stage: Stage, rng: &mut Xoshiro256PlusPlus) -> Position {
        let side = rng.random_range(self.sizes.0.get()..=self.sizes.1.get());
        let reached = if stage.is_easy() {
            5.0 + 4.0 * stage.maturity
        } else {
            8.0 + (f32::from(side) - 7.0).max(0.0) * stage.growth
        };
        let size = Size::known(side.min(reached as u8));
        let near_mate = rng.random::<f32>() >= stage.maturity;
        let last = size.side() - 1;
        loop {
            let mut square = || Square::at(rng.random_range(0..=last), rng.random_range(0..=last));
            let (king, rook, black) = (square(), square(), square());
            let on_edge = [black.column(), black.row()].iter().any(|line| line % last == 0);
            if (!near_mate || (on_edge && king.distance(black) == 2))
                && let Ok(start) = Position::new(size, king, rook, black)
            {
                return start;
            }
        }
    }
}

/// Both kings shifted by up to a step, and half of the time the rook slid anywhere.
fn near(position: Position, rng: &mut Xoshiro256PlusPlus) -> Option<Position> {
    let size = position.size();
    (0..DRAWS).find_map(|_| {
        let mut shifted = |king: Square| {
            let mut shift = |line: u8| line + rng.random_range(0..3) - 1;
            Square::new(shift(king.x()), shift(king.y()))
        };
        let (king, black) = (shifted(position.white_king())?, shifted(position.black_king())?);
        let (rook, line) = (position.rook(), rng.random_range(0..size.side()));
        let rook = match rng.random_range(0..4) {
            0 => Square::at(line, rook.row()),
            1 => Square::at(rook.column(), line),
            _ => rook,
        };
        Position::new(size, king, rook, black).ok()
    })
}
