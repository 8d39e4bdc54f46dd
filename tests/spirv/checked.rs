//! Correct kernels are accepted, report no fault, and give the same bits checked as unchecked.

use std::collections::BTreeMap;

use ocl_dyn_spirv::{Lowering, Module};

use crate::declared::{Entry, entries, matches};
use crate::harness::execute::{Route, lack};
use crate::harness::store::Outcome;
use crate::harness::translate::has_translator;
use crate::judge::Judge;
use crate::{report, seed, selection, sets};

/// The share of kernels that must be accepted, in percent.
const ACCEPTED: usize = 97;

/// What became of each trial of a case: a word, or else what is wrong.
fn compare(judge: &mut Judge, name: &str) -> Vec<Result<&'static str, String>> {
    let case = sets::case(name);
    match case.modules() {
        Ok(modules) if lack(judge.device, &case, &modules).is_none() => {}
        _ => return vec![Ok("not run"); case.trials.len()],
    }
    let [plain, checked] = [Route::Lowered, Route::Checked].map(|it| judge.subject.run(&case, it));
    let verdict = |(at, outcomes): (usize, (Outcome, Outcome))| {
        let trial = &case.trials[at];
        let is_declared = |it: &Entry<'_>| matches(it.case, name) && matches(it.check, &trial.name);
        let problem = match outcomes {
            _ if entries().iter().any(is_declared) => return Ok("declared"),
            (Err(_), _) => return Ok("not run"),
            (_, Err(why)) if why.starts_with("cannot check") => return Ok("refused"),
            (_, Err(why)) => why,
            (Ok(plain), Ok(checked)) => {
                let mut differences = trial.checks.iter().filter_map(|check| {
                    let [plain, checked] =
                        [&plain, &checked].map(|it| &it[check.memory][check.range.clone()]);
                    let difference = check.rule.exact().difference(&[plain], checked, false)?;
                    Some(format!("{} differs: {difference}", check.name))
                });
                match differences.next() {
                    Some(difference) => difference,
                    None if plain.last() != checked.last() => "it prints something else".into(),
                    None => return Ok("the same"),
                }
            }
        };
        Err(format!("{name} {}: {problem:.600}", trial.name))
    };
    plain.into_iter().zip(checked).enumerate().map(verdict).collect()
}

fn assert_same(names: &[String]) {
    let counts = report::count(names, compare);
    assert!(counts.contains_key("the same"), "nothing was compared");
}

#[test]
fn a_share_gives_the_same_bits() {
    if !has_translator() {
        testkit::skip!("clang-15 or llvm-spirv-15 is not installed");
    }
    let names = ["real/histogram/O0", "real/bitonic/O2", "language/calls/O0", "language/images/O2"];
    let random = sets::all("barriers", seed()).into_iter().filter(|name| !name.contains("/c-"));
    assert_same(&Vec::from_iter(names.map(String::from).into_iter().chain(random.take(1))));
}

#[test]
#[ignore = "slow: scripts/checked-proof runs it"]
fn all_give_the_same_bits() {
    assert_same(&selection());
}

#[test]
#[ignore = "slow: scripts/checked-proof runs it"]
fn ordinary_kernels_are_accepted() {
    let (mut kernels, mut refusals) = (BTreeMap::<_, [usize; 2]>::new(), Vec::new());
    for set in ["language", "real", "debian"] {
        for name in sets::all(set, seed()) {
            let Ok(modules) = sets::case(&name).modules() else { continue };
            let modules: Vec<_> = modules.iter().map(|it| Module::parse(it).unwrap()).collect();
            let lowering = modules[1..].iter().fold(Lowering::new(&modules[0]), Lowering::link);
            for (_, checks) in lowering.checked(true).lower().unwrap().checks() {
                kernels.entry(set).or_default()[usize::from(checks.is_err())] += 1;
                refusals.extend(checks.as_ref().err().map(|why| format!("{name}: {why}")));
            }
        }
    }
    println!("{}\naccepted and refused: {kernels:?}", refusals.join("\n"));
    assert!(kernels.values().all(|[yes, no]| 100 * yes >= ACCEPTED * (yes + no)));
}
