//! Seeded property tests. To fuzz: `PROPTEST_CASES=100000 PROPTEST_RNG_SEED=$RANDOM cargo test -p longrun-sessions properties`.

mod json;
mod logs;
mod search;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Uses `cases` unless `PROPTEST_CASES` is set, and a fixed seed unless `PROPTEST_RNG_SEED` is set.
pub fn build_config(cases: u32) -> ProptestConfig {
    let defaults = ProptestConfig::default();
    let rng_seed = if defaults.rng_seed == RngSeed::Random { RngSeed::Fixed(2027) } else { defaults.rng_seed };
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { defaults.cases } else { cases };
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..defaults }
}

/// Concatenates fewer than `max_count` random elements of `pieces`, a list separated by `|`.
pub fn arbitrary_concatenation(pieces: &'static str, max_count: usize) -> impl Strategy<Value = String> {
    let piece = proptest::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..max_count).prop_map(|pieces| pieces.concat())
}
