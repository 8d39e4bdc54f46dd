//! What needs no driver: the harness must be able to fail, and the sets must be whole.

use ocl_dyn_spirv::{Lowering, Module};

use crate::harness::case::Trial;
use crate::harness::compare::{Rule, Tolerance};
use crate::harness::numbers::Type;
use crate::harness::store::Outcome;
use crate::judge::{Verdict, assess};
use crate::sets;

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
        (gives([1, 3], ""), gives([1, 2], ""), Verdict::Fails),
        (gives([1, 3], ""), gives([1, 4], ""), Verdict::Fails),
        (gives([1, 3], ""), crashes(), Verdict::Fails),
        (gives([1, 2], "text"), gives([1, 2], ""), Verdict::Fails),
        (crashes(), crashes(), Verdict::Fails),
    ] {
        let verdicts = assess(&trial, &gives([1, 2], ""), &lowered, || source.clone(), false);
        assert_eq!(verdicts.iter().map(|it| it.1).max(), Some(expected), "{lowered:?} {source:?}");
    }
}

#[test]
fn every_module_written_in_assembly_lowers() {
    if !crate::harness::translate::tools_are_installed() {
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
