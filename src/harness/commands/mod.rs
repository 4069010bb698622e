//! The commands that serve every puzzle. Each has a file that parses, calls and prints.

pub(crate) mod compare;
pub(crate) mod completions;
mod conclude;
pub(crate) mod examples;
mod focus;
pub(crate) mod inspect;
mod publish;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod run_flags;
pub(crate) mod slurm;
