//! Tests that drive the real binary, each in a folder of its own.

mod compare;
mod compare_files;
mod components;
mod damage;
mod docs;
mod fixtures;
mod hard_copies;
mod help;
mod lab;
mod outputs;
mod problems;
mod report;
mod resume;
mod slurm;
mod solve;
mod study;
mod teams;
mod teams_evolve;
mod teams_stored;
#[cfg(unix)]
mod terminal;
mod train;
#[cfg(unix)]
mod watch;
