//! Practice as a checkpoint holds it. This is a format; see `docs/formats.md`.

use serde::{Deserialize, Serialize};

use super::Practice;
use crate::endgame::network::{Network, RmsProp};
use crate::endgame::{Position, Size};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPractice {
    weights: Vec<f32>,
    mean_squares: RmsProp,
    /// The side of the board, and the position's key.
    surprises: Vec<(u8, u32)>,
    head_start: u64,
    samples: u64,
}

impl From<&Practice> for StoredPractice {
    fn from(practice: &Practice) -> Self {
        let surprises = practice.surprises.iter();
        Self {
            weights: practice.network.weights(),
            mean_squares: practice.optimiser.clone(),
            surprises: surprises.map(|position| (position.size().get(), position.key())).collect(),
            head_start: practice.head_start,
            samples: practice.samples,
        }
    }
}

impl StoredPractice {
    /// Gives `None` if no practice can have been stored so.
    pub(crate) fn restore(self) -> Option<Practice> {
        let Self { weights, mean_squares: optimiser, surprises, head_start, samples } = self;
        let network = Network::from_weights(&weights).filter(|network| optimiser.fits(network))?;
        let position =
            |(side, key): (u8, u32)| Position::from_key(Size::new(side.into()).ok()?, key);
        let surprises = surprises.into_iter().map(position).collect::<Option<_>>()?;
        Some(Practice { network, optimiser, surprises, head_start, samples })
    }
}
