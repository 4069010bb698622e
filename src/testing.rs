//! What all property tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run, so that a failure needs no file to repeat it.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
