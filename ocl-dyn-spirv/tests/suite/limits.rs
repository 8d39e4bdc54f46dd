//! Modules that are built to exhaust the stack or the memory.

use ocl_dyn_spirv::Lowering;

use crate::{assert_refused, chain, lower, parse, text};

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

#[test]
fn checks_long_chains_of_selects_and_conditions() {
    let selects =
        chain(10_000, "%t$n = OpULessThan %bool %m$m %two\n%m$n = OpSelect %uint %t$n %two %one");
    let phis = chain(
        5_000,
        "OpBranchConditional %c$m %a$n %b$n\n%a$n = OpLabel\nOpBranch %b$n
        %b$n = OpLabel\n%c$n = OpPhi %bool %true %b$m %c$m %a$n",
    );
    let body = format!(
        "%m0 = OpLoad %uint %out\n%c0 = OpULessThan %bool %m0 %one\n{selects}OpBranch %b0\n%b0 = OpLabel\n{phis}
        OpBranchConditional %c5000 %end %last\n%last = OpLabel
        %at = OpPtrAccessChain %uints %out %m10000\nOpStore %at %one\nOpBranch %end\n%end = OpLabel"
    );
    let lowered =
        Lowering::new(&parse(&text("", "", &body)).unwrap()).checked(true).lower().unwrap();
    assert_eq!(lowered.checks().next().unwrap().1.as_ref().unwrap().sites.len(), 2);
}
