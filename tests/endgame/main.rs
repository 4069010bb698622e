//! The endgame through the library, against answers that were found without it.

mod learning;
mod naive;
mod rules;
mod search;
mod support;
