//! The sets of cases. A case's name starts with its set's.

mod builtins;
mod calls;
mod files;
mod khronos;
mod random;
mod real;

use crate::harness::case::Case;
use crate::harness::numbers::Random;

pub const NAMES: [&str; 6] = ["khronos", "assembly", "language", "real", "random", "builtins"];

/// How many random programs a full run has.
const PROGRAMS: u64 = 60;

pub fn case(name: &str) -> Case {
    let (set, rest) = name.split_once('/').unwrap();
    let (stem, level) = rest.rsplit_once('/').unwrap_or_default();
    match set {
        "khronos" => khronos::case(name, rest),
        "assembly" => files::assembly(name, rest),
        "language" => files::language(name, stem, level),
        "real" => real::case(stem, level, 1),
        "random" => random::case(name, stem.parse().unwrap(), level),
        "builtins" => builtins::case(name, stem, level),
        _ => panic!("there is no set {set:?}"),
    }
}

/// The names of all cases of `set`. `seed` chooses the random programs.
pub fn all(set: &str, seed: u64) -> Vec<String> {
    let stems = match set {
        "khronos" => return khronos::names(),
        "assembly" => return files::stems(set).iter().map(|it| format!("{set}/{it}")).collect(),
        "language" | "real" => files::stems(set),
        "random" => (0..PROGRAMS).map(|at| (seed * PROGRAMS + at).to_string()).collect(),
        _ => builtins::chunks(),
    };
    let mut names = Vec::new();
    for (at, stem) in stems.iter().enumerate() {
        // Other options make other modules, and debug information adds an instruction set.
        let other = ["O1", "O2-g", "O3", "O0-g", "Os"][at % 5];
        let other = matches!(set, "language" | "random").then_some(other);
        let levels = ["O0", "O2"].into_iter().chain(other);
        names.extend(levels.map(|level| format!("{set}/{stem}/{level}")));
    }
    names
}

/// A few cases of each set.
pub fn share(seed: u64) -> Vec<String> {
    let mut random = Random(seed);
    let mut names = Vec::new();
    for (set, count) in NAMES.into_iter().zip([4, 1, 1, 1, 1, 0]) {
        let mut all = all(set, seed);
        // llvm-spirv refuses many optimized random programs, and the share has room for one.
        all.retain(|name| set != "random" || name.ends_with("O0"));
        names.extend((0..count.min(all.len())).map(|_| random.pick(&all)));
    }
    let level = random.pick(&["O0", "O2"]);
    names.push(format!("builtins/{}/{level}", builtins::sample(&mut random)));
    names
}
