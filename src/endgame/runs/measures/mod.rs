//! Comparing in the endgame: each entrant's results, matched problem by problem.

mod evidence;
mod field;
mod illustrations;
mod matching;
mod results;
mod side;

pub(crate) use evidence::{Evidence, MeanScore};
pub(crate) use field::Field;
pub(crate) use illustrations::{Games, Illustrations};
pub(crate) use results::Score;
