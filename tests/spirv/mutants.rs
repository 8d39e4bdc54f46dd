//! Checked kernels before outside judges, with [mistakes](crate::sets::mutants) in them.
//!
//! Oclgrind sees each access. It must see no invalid one in a checked run, and each that it sees in
//! the unchecked run must have become a fault. On the other drivers, no checked run may end the
//! process, and on those for processors the buffers lie between guard pages.

use std::env;

use testkit::Driver;

use crate::harness::execute::Route;
use crate::harness::store::Outcome;
use crate::harness::translate::has_translator;
use crate::judge::Judge;
use crate::sets::mutants::TRIALS;
use crate::worker::{CRASHED, FAULTED, REPORTED, Worker};
use crate::{report, seed, sets};

/// Oclgrind's words for an access outside an allocation.
const OUTSIDE: [&str; 2] = ["Invalid read of size", "Invalid write of size"];

/// How many mutants the slow run has.
fn full_count() -> usize {
    env::var("CHECKED_PROOF_MUTANTS").map_or(3300, |count| count.parse().unwrap())
}

/// Enough cases for `count` mutants.
fn names(count: usize) -> Vec<String> {
    if let Ok(names) = env::var("SPIRV_PROOF_CASES") {
        return names.split_whitespace().map(String::from).collect();
    }
    let seeds = (seed() * 100_000 + 1..).take(count.div_ceil(TRIALS));
    seeds.map(|seed| format!("mutants/{seed}/{}", ["O0", "O2", "O0"][seed as usize % 3])).collect()
}

fn judge(judge: &mut Judge, name: &str) -> Vec<Result<&'static str, String>> {
    let case = sets::case(name);
    if case.modules().is_err() {
        return vec![Ok("no module"); TRIALS];
    }
    let checked = judge.subject.run(&case, Route::Checked);
    let plain = match testkit::driver() {
        Driver::Oclgrind => {
            judge.subject.run(&case, Route::Lowered).into_iter().map(Some).collect()
        }
        _ => vec![None; TRIALS],
    };
    let verdict = |(at, (checked, plain)): (usize, (Outcome, Option<Outcome>))| {
        let said =
            plain.as_ref().and_then(|it| it.as_ref().err()).filter(|it| it.starts_with(REPORTED));
        let is_outside = said.is_some_and(|said| OUTSIDE.iter().any(|words| said.contains(words)));
        let problem = match checked {
            Ok(_) if is_outside => format!("no fault, and unchecked {}", said.unwrap()),
            Ok(_) => return Ok("no fault"),
            Err(why) if why.starts_with("cannot check") => return Ok("refused"),
            Err(why) if !why.starts_with(FAULTED) => why,
            Err(_) if is_outside => return Ok("a fault, and outside unchecked"),
            Err(why) if why.contains("OutOfBounds") && matches!(plain, Some(Ok(_))) => {
                println!("{name} {at}: Oclgrind sees nothing unchecked, and {why}");
                return Ok("a fault that Oclgrind does not see");
            }
            Err(_) => return Ok("a fault"),
        };
        Err(format!("{name} {at}: {problem:.600}"))
    };
    checked.into_iter().zip(plain).enumerate().map(verdict).collect()
}

fn assert_contained(count: usize) {
    let counts = report::count(&names(count), judge);
    assert!(counts.keys().any(|it| it.starts_with("a fault")), "no mutant faults");
}

#[test]
fn a_few_are_contained() {
    if !has_translator() {
        testkit::skip!("clang-15 or llvm-spirv-15 is not installed");
    }
    assert_contained(if testkit::driver() == Driver::Oclgrind { 15 * TRIALS } else { 3 * TRIALS });
}

#[test]
#[ignore = "slow: scripts/checked-proof runs it"]
fn all_are_contained() {
    assert_contained(full_count());
}

/// Fills the store, so that a machine with no clang can use it.
#[test]
#[ignore = "slow: scripts/checked-proof --prepare runs it"]
fn prepare() {
    report::each(&names(full_count()), |_, name| drop(sets::case(name).modules()));
}

#[test]
fn the_guard_pages_stop_an_unchecked_kernel() {
    testkit::skip_on!(Oclgrind | Rusticl | Nvidia | Unknown: "its kernels do not use the host's memory");
    if !has_translator() {
        testkit::skip!("clang-15 or llvm-spirv-15 is not installed");
    }
    let mut worker = Worker::default();
    let mut outcomes = names(15 * TRIALS)
        .into_iter()
        .flat_map(|name| worker.run(&sets::case(&name), Route::Lowered));
    assert!(
        outcomes.any(|it| it.is_err_and(|why| why.starts_with(CRASHED) && why.contains("SIGSEGV")))
    );
}
