//! What the source says, and what is refused.

use std::collections::HashSet;

use ocl_dyn_spirv::{Lowering, SpecValue, Target};

use crate::{SCALE, assert_refused, lower, parse, plain_device, text};

#[test]
fn keeps_a_kernel_name_unless_c_cannot() {
    let kept = ["add", "vload_test", "convert_rgb", "get_pixel", "atomic_test", "M_PI", "a0"];
    let replaced = [
        "float4",
        "for",
        "dot",
        "convert_int4_sat_rte",
        "vstorea_half8_rtz",
        "atom_add",
        "__x",
        "spv_f1",
        "1st",
        "",
        "größe",
        "a(){}",
        "image2d_t",
        "get_global_id",
    ];
    for name in kept.iter().chain(&replaced) {
        let lowered = lower(&text("", "", "").replace("\"k\"", &format!("\"{name}\""))).unwrap();
        let expected = if kept.contains(name) { name } else { "spv_kernel0" };
        assert_eq!(lowered.kernel_name(name), Some(expected));
        assert!(lowered.source().contains(&format!("kernel void {expected}(")));
    }
}

/// A kernel that calls `printf` with `format`, and with `%x` if `body` defines that.
fn printing(format: &[u8], globals: &str, body: &str) -> String {
    let bytes = (0..=255).map(|byte| format!("%c{byte} = OpConstant %uchar {byte}\n"));
    let parts: String = format.iter().map(|byte| format!("%c{byte} ")).collect();
    let globals = format!(
        "{}%length = OpConstant %uint {}
        %array = OpTypeArray %uchar %length
        %pointer = OpTypePointer UniformConstant %array
        %text = OpConstantComposite %array {parts} %c0
        %format = OpVariable %pointer UniformConstant %text
        {globals}",
        bytes.collect::<String>(),
        format.len() + 1
    );
    let argument = if body.is_empty() { "" } else { "%x" };
    text("", &globals, &format!("{body}\n%r = OpExtInst %uint %std printf %format {argument}"))
}

#[test]
fn a_format_stays_a_string() {
    let lowered = lower(&printing(b"\"); evil(\\??/\n\xff1", "", "")).unwrap();
    assert!(lowered.source().contains(r#"printf("\042); evil(\134\077\077/\n\3771")"#));
}

#[test]
fn prints_floats_without_doubles() {
    let globals = "%double = OpTypeFloat 64\n%half = OpConstant %float 0.5";
    let module = parse(&printing(b"%f", globals, "%x = OpFConvert %double %half")).unwrap();
    let lowered = Lowering::new(&module).target(plain_device()).lower().unwrap();
    assert!(lowered.source().contains(r#"printf("%f", 0.5f)"#));
    assert!(!lowered.source().contains("double"));
}

#[test]
fn names_what_the_device_lacks() {
    for (globals, body, words) in [
        (
            "%double = OpTypeFloat 64",
            "%x = OpConvertUToF %double %one",
            ["OpConvertUToF", "cl_khr_fp64"],
        ),
        (
            "%three = OpConstant %uint 3",
            "%x = OpGroupAny %bool %three %true",
            ["OpGroupAny", "sub-groups"],
        ),
        (
            "%g = OpVariable %uints CrossWorkgroup",
            "OpStore %g %one",
            ["OpVariable", "program_scope"],
        ),
    ] {
        let module = parse(&text("", globals, body)).unwrap();
        assert_refused(Lowering::new(&module).target(plain_device()).lower(), &words);
        Lowering::new(&module).lower().unwrap();
    }
}

#[test]
fn names_what_c_lacks() {
    let event = text("", "%event = OpTypeDeviceEvent", "%x = OpCreateUserEvent %event");
    assert_refused(lower(&event), &["OpCreateUserEvent"]);
    assert_refused(lower(&text("", "", "%x = OpFunctionCall %void %k %out")), &["recursion"]);
    for mode in ["RoundingModeRTZ", "RoundingModeRTPINTEL", "RoundingModeRTNINTEL"] {
        assert_refused(lower(&text(&format!("OpExecutionMode %k {mode} 32"), "", "")), &[mode]);
    }
}

#[test]
fn looks_addresses_up_where_constants_cannot_hold_them() {
    let globals = "%pointer = OpTypePointer UniformConstant %uint
        %indirect = OpTypePointer UniformConstant %pointer
        %a = OpVariable %pointer UniformConstant %two
        %b = OpVariable %indirect UniformConstant %a";
    let module = parse(&text("", globals, "%p = OpLoad %pointer %b")).unwrap();
    for work in [true, false] {
        let lowered = Lowering::new(&module).target(plain_device().cautious(!work)).lower();
        let lowered = lowered.unwrap();
        let mut variables = lowered.source().lines().filter(|it| it.starts_with("constant spv_"));
        assert_eq!(variables.any(|line| line.contains('&')), work);
    }
}

#[test]
fn sets_specialization_constants() {
    let module = parse(SCALE).unwrap();
    let with = |id, value: SpecValue| Lowering::new(&module).spec_constant(id, value).lower();
    assert!(with(7, 3.5f32.into()).unwrap().source().contains("* 3.5f"));
    assert_refused(with(7, 3.5f64.into()), &["constant 7", "float", "f64"]);
    assert_refused(with(7, 3u32.into()), &["constant 7", "float", "u32"]);
    assert_refused(with(8, 0.into()), &["constant 8", "no such", "[7]"]);
}

#[test]
fn forbids_contraction_when_asked() {
    for (head, is_off) in [("", false), ("OpExecutionMode %k ContractionOff", true)] {
        assert_eq!(
            lower(&text(head, "", "")).unwrap().source().contains("FP_CONTRACT OFF"),
            is_off
        );
    }
}

#[test]
fn gives_each_private_variable_its_own_type_on_nvidia() {
    let body = "%x = OpVariable %pointer Function\n%y = OpVariable %pointer Function";
    let module = parse(&text("", "%pointer = OpTypePointer Function %uint", body)).unwrap();
    let nvidia = Target::new([(1, 2)], ["cl_nv_compiler_options"]);
    for (target, count) in [(nvidia, 2), (plain_device(), 1)] {
        let lowered = Lowering::new(&module).target(target).lower().unwrap();
        let variables = lowered.source().lines().take_while(|line| !line.contains("return"));
        let variables = variables.filter(|line| line.starts_with("  "));
        let types: HashSet<_> = variables.filter_map(|it| Some(it.rsplit_once(' ')?.0)).collect();
        assert_eq!(types.len(), count, "{types:?}");
    }
}

#[test]
fn passes_only_the_results_of_a_loop_through_memory() {
    let body = "OpBranch %loop
        %loop = OpLabel
        %inner = OpLoad %uint %out
        %result = OpIAdd %uint %inner %one
        OpBranchConditional %true %loop %after
        %after = OpLabel
        OpStore %out %result";
    let module = parse(&text("", "", body)).unwrap();
    for (cautious, arrays) in [(true, 1), (false, 0)] {
        let lowered = Lowering::new(&module).target(plain_device().cautious(cautious)).lower();
        assert_eq!(lowered.unwrap().source().matches("[2];").count(), arrays);
    }
}
