//! Tests that drive the real binary, each in a folder of its own.

mod lab;
mod teams;
mod teams_evolve;
mod train;
