//! The fuzzer that `scripts/fuzz` builds and runs. `FUZZ_TARGET` names one of [`targets::TARGETS`].
//!
//! With the feature `libfuzzer`, libFuzzer provides `main`. Without it, `main` runs the target once on each file
//! that its arguments name, to reproduce a finding in a debug build.

#![cfg_attr(feature = "libfuzzer", no_main)]

mod seeds;
mod targets;

use std::sync::LazyLock;

use targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is not set");
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("unknown FUZZ_TARGET {name}"))
});

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.check_input)(input));

#[cfg(feature = "libfuzzer")]
fn write_seeds() {
    let corpus_directory = std::env::var("FUZZ_CORPUS").expect("FUZZ_CORPUS is not set");
    for (index, seed) in (TARGET.list_seeds)().iter().enumerate() {
        std::fs::write(format!("{corpus_directory}/seed-{index}"), seed).unwrap();
    }
}

/// With no argument, runs the target on its seeds.
#[cfg(not(feature = "libfuzzer"))]
fn main() {
    let read_input = |path| std::fs::read(path).unwrap();
    let mut inputs: Vec<_> = std::env::args_os().skip(1).map(read_input).collect();
    if inputs.is_empty() {
        inputs.extend((TARGET.list_seeds)().into_iter().map(String::into_bytes));
    }
    inputs.iter().for_each(|input| (TARGET.check_input)(input));
}

#[test]
fn every_target_has_seeds_and_accepts_them() {
    for target in TARGETS {
        let seeds = (target.list_seeds)();
        assert!(seeds.len() >= 10, "{} has {} seeds", target.name, seeds.len());
        seeds.iter().step_by(seeds.len() / 10).for_each(|seed| (target.check_input)(seed.as_bytes()));
    }
}
