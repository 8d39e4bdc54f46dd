//! What is handed to a driver that takes SPIR-V.

use ocl_dyn_spirv::{Consumer, Hazard, Module};

use crate::{assemble, chain, parse, text};

fn prepare(text: &str) -> Result<Vec<u32>, Hazard> {
    Consumer::new(["SPV_KHR_linkonce_odr"]).prepare(&parse(text).unwrap())
}

#[track_caller]
fn assert_hazard(result: Result<Vec<u32>, Hazard>, word: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(word), "{message}");
}

fn function(name: &str, body: &str) -> String {
    format!(
        "%f{name} = OpFunction %void None %plain\n%l{name} = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"
    )
}

#[test]
fn the_copy_lacks_only_the_names_of_functions() {
    let named = prepare(&text("OpName %k \"other\"\nOpName %out \"out\"", "", "")).unwrap();
    assert_eq!(named, parse(&text("OpName %out \"out\"", "", "")).unwrap().words());
}

#[test]
fn takes_only_known_extensions_and_producers() {
    let declaring = |line| prepare(&text("", "", "").replace("%std =", &format!("{line}\n%std =")));
    declaring("OpExtension \"SPV_KHR_linkonce_odr\"").unwrap();
    assert_hazard(declaring("OpExtension \"SPV_GOOGLE_decorate_string\""), "SPV_GOOGLE");
    assert_hazard(declaring("%set = OpExtInstImport \"NonSemantic.Other\""), "NonSemantic");
    let mut bytes = assemble(&text("", "", ""));
    bytes[10] = 41;
    assert_hazard(Consumer::default().prepare(&Module::parse(&bytes).unwrap()), "41");
}

#[test]
fn takes_no_kernel_whose_name_another_function_has() {
    let globals = format!("%plain = OpTypeFunction %void\n{}", function("0", ""));
    let exporting = |name| {
        prepare(&text(&format!("OpDecorate %f0 LinkageAttributes \"{name}\" Export"), &globals, ""))
    };
    exporting("other").unwrap();
    assert_hazard(exporting("k"), "names a kernel");
    assert_hazard(prepare(&text("OpEntryPoint Kernel %k \"again\"", "", "")), "two kernels");
}

#[test]
fn takes_no_deep_types_constants_or_calls() {
    let calls = function("$n", "%r$n = OpFunctionCall %void %f$m");
    for (first, next) in [
        ("%t0 = OpTypeInt 16 0".into(), "%t$n = OpTypeStruct %t$m"),
        ("%t0 = OpTypeInt 16 0".into(), "%t$n = OpTypePointer Function %t$m"),
        ("%c0 = OpConstant %uint 7".into(), "%c$n = OpSpecConstantOp %uint IAdd %c$m %one"),
        (format!("%plain = OpTypeFunction %void\n{}", function("0", "")), &calls),
    ] {
        let nested = |depth| prepare(&text("", &format!("{first}\n{}", chain(depth, next)), ""));
        nested(255).unwrap();
        assert_hazard(nested(3000), "deep");
    }
    assert_hazard(prepare(&text("", "", "%x = OpFunctionCall %void %k %out")), "recursive");
}

#[test]
fn keeps_barriers_from_a_driver_that_misplaces_them() {
    let module = parse(&text("", "", "OpControlBarrier %two %two %zero")).unwrap();
    Consumer::default().prepare(&module).unwrap();
    assert_hazard(
        Consumer::default().misplaces_barriers(true).prepare(&module),
        "OpControlBarrier",
    );
}
