//! Comparing in the endgame: one table of scores by arm, seed and problem, and its measures.

mod claims;
mod compare;
mod definitions;
mod evidence;
mod join;
mod results;
mod run;

pub(crate) use compare::compare;
pub(crate) use evidence::{Evidence, MeanScore};
pub(crate) use results::Score;
pub(crate) use run::{Games, RunResults, spending};
