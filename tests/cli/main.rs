//! Tests that drive the real binary, each in a folder of its own.

mod agents;
mod check;
#[cfg(unix)]
mod code;
mod compare;
mod compare_files;
mod components;
mod damage;
mod docs;
#[cfg(unix)]
mod epochs;
mod fixtures;
mod folders;
mod hard_copies;
mod held_out;
mod help;
mod lab;
mod lineage;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod network_drives;
mod numbers;
mod outputs;
mod policy;
mod problem_files;
mod problems;
mod replay;
mod report;
mod resume;
#[cfg(unix)]
mod slurm;
#[cfg(unix)]
mod slurm_answers;
mod solve;
#[cfg(unix)]
mod solvers;
mod stages;
mod study;
mod tablebase;
mod teams;
mod teams_evolve;
mod teams_operators;
mod teams_search;
#[cfg(unix)]
mod teams_solvers;
mod teams_stored;
#[cfg(unix)]
mod terminal;
mod train;
#[cfg(unix)]
mod watch;
