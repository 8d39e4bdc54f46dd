//! What needs no driver: the harness must be able to fail, and the sets must be whole.

use ocl_dyn_spirv::{Lowering, Module};

use crate::harness::case::Trial;
use crate::harness::compare::{Rule, Tolerance};
use crate::harness::numbers::Type;
use crate::harness::store::Outcome;
use crate::verdict::Fault::{Crash, Refused, Wrong};
use crate::verdict::{Finding, Verdict, assess};
use crate::{declared, sets};

#[test]
fn results_differ_when_they_should() {
    let one = 1f32.to_bits();
    let [nan, infinity, minus_zero] = [f32::NAN, f32::INFINITY, -0.0].map(f32::to_bits);
    for (ty, tolerance, expected, actual, flushes, agree) in [
        ("uint", "", 4, 5, false, false),
        ("uint", "ulps=4", nan, nan + 1, false, false),
        ("float", "", one, one + 1, false, false),
        ("float", "", nan, nan + 1, false, true),
        ("float", "", 0, minus_zero, false, false),
        ("float", "ulps=0", 0, minus_zero, false, true),
        ("float", "ulps=3", one, one - 6, false, true),
        ("float", "ulps=3", one, one - 7, false, false),
        ("float", "ulps=3", one, one | minus_zero, false, false),
        ("float", "within=0.1", one, nan, false, false),
        ("float", "within=0.1", infinity, one, false, false),
        ("float", "", 9, 0, false, false),
        ("float", "", 9, 0, true, true),
        ("uchar3", "", 0, 1 << 24, false, true),
        ("uchar3", "", 0, 1 << 16, false, false),
        ("ushort", "unordered", 0x1_0002, 0x2_0001, false, true),
        ("ushort", "unordered", 0x1_0002, 0x2_0002, false, false),
    ] {
        let rule = Rule::new(Type::parse(ty), Tolerance::parse(tolerance));
        let found = rule.difference(&[&expected.to_le_bytes()], &actual.to_le_bytes(), flushes);
        assert_eq!(found.is_none(), agree, "{ty} {tolerance} {expected:#x} {actual:#x}");
    }
}

#[test]
fn only_the_same_difference_in_the_source_excuses_one() {
    let trial = Trial::of("kernel 1/1 uchar[2]");
    let gives = |memory: [u8; 2], text: &str| -> Outcome { Ok(vec![memory.into(), text.into()]) };
    let crashes = || -> Outcome { Err("crashed".into()) };
    for (lowered, source, expected) in [
        (gives([1, 2], ""), crashes(), Verdict::Agrees),
        (gives([1, 3], ""), gives([1, 3], ""), Verdict::AsSource),
        (gives([1, 3], ""), gives([1, 2], ""), Verdict::Fails(Wrong)),
        (gives([1, 3], ""), gives([1, 4], ""), Verdict::Fails(Wrong)),
        (gives([1, 3], ""), crashes(), Verdict::Fails(Wrong)),
        (gives([1, 2], "text"), gives([1, 2], ""), Verdict::Fails(Wrong)),
        (crashes(), crashes(), Verdict::Fails(Crash)),
        (Err("no such instruction".into()), gives([1, 2], ""), Verdict::Fails(Refused)),
    ] {
        let verdicts = assess(&trial, &gives([1, 2], ""), &lowered, || source.clone(), false);
        assert_eq!(verdicts.iter().map(|it| it.1).max(), Some(expected), "{lowered:?} {source:?}");
    }
}

fn finding(case: &str, verdict: Verdict) -> Finding {
    Finding { case: case.into(), check: "k".into(), verdict, detail: String::new() }
}

#[test]
fn a_declared_failure_excuses_only_its_kind_and_must_happen() {
    let entries = declared::parse("pocl: a reason\n    refused set/a/* k\n");
    let known = ["set/a/O0", "set/a/O2"].map(String::from);
    for (case, verdict, excused) in [
        ("set/a/O0", Verdict::Fails(Refused), true),
        ("set/a/O0", Verdict::Fails(Wrong), false),
        ("set/b/O0", Verdict::Fails(Refused), false),
        ("set/a/O0", Verdict::Agrees, false),
    ] {
        let mut found = [finding(case, verdict)];
        declared::excuse(&entries, &mut found[0]);
        assert_eq!(found[0].verdict, if excused { Verdict::Declared(Refused) } else { verdict });
        assert_eq!(declared::stale(&entries, &known, &known, &found).is_empty(), excused);
        assert!(declared::stale(&entries, &known, &known[..1], &found).is_empty());
    }
}

#[test]
fn more_sources_without_a_module_fail_the_run() {
    let run: Vec<_> = (0..100).map(|seed| format!("set/{seed}")).collect();
    for (table, missing, passes) in [
        ("", 1, false),
        ("set/* 2", 2, true),
        ("set/* 2", 3, false),
        ("set/* 9%", 18, true),
        ("set/* 9%", 19, false),
        ("set/0 1", 0, false),
    ] {
        let found: Vec<_> =
            run[..missing].iter().map(|it| finding(it, Verdict::NoModule)).collect();
        assert_eq!(declared::missing_modules(table, &run, &found).is_empty(), passes, "{table}");
    }
}

#[test]
fn each_declared_failure_names_drivers_and_cases_that_exist() {
    let known = sets::every(0);
    for entry in declared::all() {
        let drivers = ["pocl", "pocl7", "intel", "rusticl", "oclgrind", "nvidia"];
        assert!(entry.drivers.split(' ').all(|name| drivers.contains(&name)), "{}", entry.drivers);
        let exists = known.iter().any(|name| declared::matches(entry.case, name));
        let is_absent = entry.case.starts_with("khronos/") && testkit::shared().is_none();
        assert!(exists || is_absent, "{}", entry.case);
    }
}

#[test]
fn every_module_written_in_assembly_lowers() {
    if !crate::harness::translate::has_translator() {
        testkit::skip!("clang-15 or llvm-spirv-15 is not installed");
    }
    for name in ["khronos", "assembly"].iter().flat_map(|set| sets::all(set, 0)) {
        let case = sets::case(&name);
        let modules = case.modules().unwrap();
        let modules: Vec<_> = modules.iter().map(|bytes| Module::parse(bytes).unwrap()).collect();
        let lowering = modules[1..].iter().fold(Lowering::new(&modules[0]), Lowering::link);
        let lowered = lowering.lower().unwrap_or_else(|error| panic!("{name}: {error}"));
        let kernel = &case.trials[0].launches[0].kernel;
        assert!(lowered.kernel_name(kernel).is_some(), "{name} has lost {kernel}");
    }
}
