//! Differential tests of the SPIR-V lowering. `scripts/spirv-proof` runs them all.
//!
//! Each module runs natively on Intel's CPU driver, which is the reference. With the same
//! inputs, it then runs lowered and by the default route on the driver under test, as does its
//! source. `SPIRV_PROOF_SEED` chooses the quick share and the random programs.
#![cfg(unix)]

mod checked;
mod declared;
mod harness;
mod judge;
mod mutants;
mod once;
mod report;
mod sets;
mod snapshots;
mod verdict;
mod worker;

use std::env;

use testkit::Driver;

fn seed() -> u64 {
    env::var("SPIRV_PROOF_SEED").map_or(0, |seed| seed.parse().expect("SPIRV_PROOF_SEED"))
}

/// The cases that `SPIRV_PROOF_CASES` names or has patterns for, or else all.
fn selection() -> Vec<String> {
    let all = sets::every(seed());
    let Ok(patterns) = env::var("SPIRV_PROOF_CASES") else { return all };
    let select = |pattern: &str| match pattern.contains('*') {
        true => all.iter().filter(|name| declared::matches(pattern, name)).cloned().collect(),
        false => vec![pattern.to_owned()],
    };
    patterns.split_whitespace().flat_map(select).collect()
}

#[test]
fn a_share_agrees_with_the_reference() {
    if testkit::driver() == Driver::Unknown || cfg!(not(target_arch = "x86_64")) {
        testkit::skip!(
            "the reference is Intel's CPU driver: run under scripts/with-driver on x86-64"
        );
    }
    if !harness::translate::has_translator() {
        testkit::skip!("clang-15 or llvm-spirv-15 is not installed");
    }
    let mut share = sets::share(seed());
    if testkit::driver() == Driver::Rusticl {
        testkit::log_skip("the random program: too slow to build for the quick share");
        share.retain(|name| !name.starts_with("random/"));
    }
    report::prove(&share);
}

#[test]
#[ignore = "slow: scripts/spirv-proof runs it"]
fn all_agree_with_the_reference() {
    report::prove(&selection());
}

/// Fills the store, so that a machine with neither clang nor the reference driver can use it.
#[test]
#[ignore = "slow: scripts/spirv-proof --prepare runs it"]
fn prepare() {
    report::each(&selection(), |judge, name| {
        judge.prepare(name);
        println!("ready: {name}");
    });
}
