//! The sets of cases. A case's name starts with its set's, and most end in a level: clang 15's
//! options such as `O1-g`, or clang 22's after `c-` for OpenCL C or `cpp-` for C++ for OpenCL. The level
//! `library` is clang 22 as the library runs it.

mod barriers;
mod builtins;
mod calls;
mod files;
mod khronos;
pub mod mutants;
mod random;
mod real;

use std::env;

use testkit::Driver;

use crate::harness::case::Case;
use crate::harness::numbers::Random;
use crate::harness::translate;

pub const NAMES: [&str; 10] = [
    "khronos", "assembly", "language", "real", "debian", "zig", "sycl", "random", "barriers",
    "builtins",
];

/// The programs that NVIDIA's compiler once got wrong.
const REGRESSIONS: [&str; 12] = [
    "19/O0",
    "29/O0",
    "80/O0",
    "176/O0",
    "120/O2",
    "132/O2",
    "279/O0",
    "288/O3",
    "700000/O0",
    "700051/O2",
    "700059/O2",
    "700173/O1",
];

pub fn case(name: &str) -> Case {
    let (set, rest) = name.split_once('/').unwrap();
    let (stem, level) = rest.rsplit_once('/').unwrap_or_default();
    match set {
        "khronos" => khronos::case(name, rest),
        "assembly" => files::assembly(name, rest),
        "language" | "debian" => files::language(name, set, stem, level),
        "zig" | "sycl" => files::foreign(name, set, stem, level),
        "real" => real::case(stem, level, 1),
        "random" => random::case(name, stem.parse().unwrap(), level),
        "barriers" => barriers::case(name, stem.parse().unwrap(), level),
        "mutants" => mutants::case(name, stem.parse().unwrap(), level),
        "builtins" => builtins::case(name, stem, level),
        _ => panic!("there is no set {set:?}"),
    }
}

/// Programs with barriers that PoCL 3.1 or 7.1 has run wrongly.
const BARRIER_REGRESSIONS: [&str; 8] = [
    "1000065/O3",
    "1000088/c-O0",
    "1000176/O2",
    "3100005/O3",
    "4100035/O3",
    "6100158/c-O0",
    "6200009/c-O2",
    "6200172/O2",
];

pub fn every(seed: u64) -> Vec<String> {
    NAMES.iter().flat_map(|set| all(set, seed)).collect()
}

/// The names of all cases of `set`. `seed` chooses the random programs.
pub fn all(set: &str, seed: u64) -> Vec<String> {
    let stems = match set {
        "khronos" => return khronos::names(),
        "assembly" => return files::stems(set).iter().map(|it| format!("{set}/{it}")).collect(),
        "random" | "barriers" => return programs(set, seed),
        "builtins" => builtins::chunks(),
        _ => files::stems(set),
    };
    let mut names = Vec::new();
    for (at, stem) in stems.iter().enumerate() {
        // Other options make other modules, and debug information adds an instruction set.
        let other = ["O1", "O2-g", "O3", "O0-g", "Os"][at % 5];
        let levels: &[&str] = match set {
            "zig" => &["Debug", "ReleaseFast"],
            // It tests the compiler, so one driver is enough. That back end has no conversions to half.
            "builtins" if testkit::driver() == Driver::Intel && !builtins::has_half(stem) => {
                &["O0", "O2", "library"]
            }
            "sycl" | "builtins" => &["O0", "O2"],
            "language" if files::is_cpp(stem) => &["cpp-O0", "cpp-O2"],
            "language" => &["O0", "O2", other, "c-O0", "c-O2", "cpp-O0", "cpp-O2"],
            _ => &["O0", "O2", "c-O0", "c-O2"],
        };
        names.extend(levels.iter().map(|level| format!("{set}/{stem}/{level}")));
    }
    names
}

/// `SPIRV_PROOF_PROGRAMS` random programs, each at one level.
fn programs(set: &str, seed: u64) -> Vec<String> {
    let count = env::var("SPIRV_PROOF_PROGRAMS").map_or(60, |count| count.parse().unwrap());
    let mut levels = match set {
        "random" => ["O0", "O2", "O0", "O1", "c-O0", "O0", "O0-g", "O0", "O3", "c-O2"],
        _ => ["O2", "O0", "O2", "O1", "c-O2", "O3", "O2", "Os", "c-O0", "c-O2"],
    };
    if !translate::has_clang() {
        levels = levels.map(|level| level.trim_start_matches("c-"));
    }
    let fresh =
        (0..count).map(|at| format!("{}/{}", seed * 100_000 + at, levels[at as usize % 10]));
    let known = if set == "random" { &REGRESSIONS[..] } else { &BARRIER_REGRESSIONS };
    let known = known.iter().map(|&it| it.to_owned());
    let names: std::collections::BTreeSet<_> = fresh.chain(known).collect();
    names.iter().map(|name| format!("{set}/{name}")).collect()
}

/// A few cases of each set whose tools `scripts/test` installs.
pub fn share(seed: u64) -> Vec<String> {
    let mut random = Random(seed);
    let mut names =
        Vec::from(["language/barrier_loops/O2", "language/work_rounds/O0"].map(String::from));
    if translate::has_clang() {
        names.extend(
            ["real/histogram/c-O2", "language/classes/cpp-O0", "language/work_rounds/c-O2"]
                .map(String::from),
        );
    } else {
        testkit::log_skip("the modules of clang 22: it is not installed");
    }
    let counts = [
        ("khronos", 4),
        ("assembly", 1),
        ("language", 1),
        ("real", 1),
        ("random", 1),
        ("barriers", 2),
    ];
    for (set, count) in counts {
        let mut all = all(set, seed);
        // llvm-spirv refuses many optimized random programs, and the share has room for one.
        all.retain(|name| !name.contains("/c-") && !name.contains("/cpp-"));
        all.retain(|name| set != "random" || name.ends_with("O0"));
        names.extend((0..count.min(all.len())).map(|_| random.pick(&all)));
    }
    let level = random.pick(&["O0", "O2"]);
    names.push(format!("builtins/{}/{level}", builtins::sample(&mut random)));
    names
}
