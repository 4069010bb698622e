//! Comparing in the endgame: each arm's results, matched problem by problem.

mod arm_results;
mod claims;
mod definitions;
mod evidence;
mod grouping;
mod illustrations;
mod matching;
mod results;
mod run_results;

pub(crate) use evidence::{Evidence, MeanScore};
pub(crate) use grouping::compare;
pub(crate) use illustrations::{Games, Illustrations};
pub(crate) use results::Score;
