//! Imports and exports.

use ocl_dyn_spirv::{Lowering, Module};

use crate::{assert_refused, lower, parse, text};

/// A kernel that stores `name(1)`.
fn importing(name: &str) -> String {
    let globals = "%unary = OpTypeFunction %uint %uint
        %f = OpFunction %uint None %unary
        %p = OpFunctionParameter %uint
        OpFunctionEnd";
    let head = format!("OpDecorate %f LinkageAttributes \"{name}\" Import");
    text(&head, globals, "%x = OpFunctionCall %uint %f %one\nOpStore %out %x")
}

/// A library whose `f` returns `result`.
fn library(linkage: &str, bits: u32, result: u32) -> Module {
    let text = format!(
        r#"OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpDecorate %f LinkageAttributes "f" {linkage}
        %int = OpTypeInt {bits} 0
        %result = OpConstant %int {result}
        %unary = OpTypeFunction %int %int
        %f = OpFunction %int None %unary
        %p = OpFunctionParameter %int
        %entry = OpLabel
        OpReturnValue %result
        OpFunctionEnd"#
    );
    parse(&text).unwrap()
}

#[test]
fn an_export_wins_over_a_shared_definition() {
    let kernel = parse(&importing("f")).unwrap();
    let (shared, exported) = (library("LinkOnceODR", 32, 111), library("Export", 32, 222));
    let lowered =
        Lowering::new(&kernel).link(&shared).link(&exported).link(&shared).lower().unwrap();
    assert!(lowered.source().contains("return 222u;") && !lowered.source().contains("111u"));
}

#[test]
fn refuses_symbols_that_do_not_fit() {
    let kernel = parse(&importing("f")).unwrap();
    let (right, wide) = (library("Export", 32, 0), library("Export", 64, 0));
    let start = || Lowering::new(&kernel);
    assert_refused(start().lower(), &["\"f\"", "no module defines"]);
    assert_refused(start().link(&right).link(&right).lower(), &["\"f\"", "twice"]);
    assert_refused(start().link(&wide).lower(), &["\"f\"", "another type"]);
    assert_refused(start().link(&right).link(&kernel).lower(), &["two modules have a kernel"]);
}

#[test]
fn imports_only_built_in_functions_by_mangled_name() {
    assert!(lower(&importing("_Z3absi")).unwrap().source().contains("abs((int)1u)"));
    assert!(lower(&importing("_Z3absj")).unwrap().source().contains("abs(1u)"));
    for name in ["_Z4evili", "_Z10amd_(evil)i"] {
        assert_refused(lower(&importing(name)), &["no module defines"]);
    }
}
