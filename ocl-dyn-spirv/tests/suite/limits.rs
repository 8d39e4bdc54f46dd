//! Modules that are built to exhaust the stack or the memory.

use crate::{assert_refused, chain, lower, text};

#[test]
fn refuses_deep_types() {
    let nested = |depth| {
        let types = chain(depth, "%t$n = OpTypeStruct %t$m");
        let globals = format!("%t0 = OpTypeInt 16 0\n{types}%p = OpTypePointer Function %t{depth}");
        lower(&text("", &globals, "%x = OpVariable %p Function"))
    };
    nested(255).unwrap();
    assert_refused(nested(20_000), &["OpVariable", "nested"]);
}

#[test]
fn refuses_a_constant_that_doubles_forty_times() {
    let levels =
        chain(40, "%t$n = OpTypeArray %t$m %two\n%c$n = OpConstantComposite %t$n %c$m %c$m");
    let globals = format!(
        "%t0 = OpTypeInt 64 0\n%c0 = OpConstant %t0 0x123456789abcdef\n{levels}
        %p = OpTypePointer UniformConstant %t40
        %x = OpVariable %p UniformConstant %c40"
    );
    assert_refused(lower(&text("", &globals, "%y = OpCopyObject %p %x")), &["grow past"]);
}

#[test]
fn takes_long_chains_of_blocks_calls_and_constants() {
    let blocks = chain(10_000, "OpBranch %b$n\n%b$n = OpLabel");
    assert_eq!(lower(&text("", "", &blocks)).unwrap().source().matches("goto").count(), 0);

    let function = |name: &str, call: &str| {
        format!(
            "%f{name} = OpFunction %void None %plain\n%l{name} = OpLabel\n{call}\nOpReturn\nOpFunctionEnd\n"
        )
    };
    let calls = chain(5_000, &function("$n", "%r$n = OpFunctionCall %void %f$m"));
    let globals = format!("%plain = OpTypeFunction %void\n{}{calls}", function("0", ""));
    let lowered = lower(&text("", &globals, "%x = OpFunctionCall %void %f5000")).unwrap();
    assert_eq!(lowered.source().matches("static void").count(), 5_002);

    let sums = chain(10_000, "%c$n = OpSpecConstantOp %float FAdd %c$m %c$m");
    let globals = format!("%c0 = OpConstant %float 0\n{sums}");
    let lowered = lower(&text("", &globals, "%x = OpFNegate %float %c10000")).unwrap();
    assert_eq!(lowered.source().matches(" + ").count(), 10_000);
}
