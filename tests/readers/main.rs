//! Reading what others have written: problems in every notation, and games for the referee.

mod damage;
mod diagram_games;
mod games;
mod pgn_games;
mod printing;
mod problems;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}
