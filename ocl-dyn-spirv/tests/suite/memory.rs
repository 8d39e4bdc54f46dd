//! Layouts, address spaces, fences and atomics in the source.

use std::io::Write;
use std::process::{Command, Stdio};

use ocl_dyn_spirv::Target;

use crate::{assert_refused, lower, lower_for, plain_device, text};

fn version_3(features: &[&str]) -> Target {
    Target::new([(1, 2), (3, 0)], features.iter().map(|name| format!("__opencl_c_{name}")))
}

/// Whether clang takes `source` for `target`. `None` if there is no clang.
fn compiles(source: &str, target: &str) -> Option<bool> {
    let options = ["-fsyntax-only", "-w", "-cl-std=CL1.2", "-x", "cl", "-", "-target", target];
    let mut clang = (15..=25).find_map(|version| {
        let mut command = Command::new(format!("clang-{version}"));
        command.args(options).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().ok()
    })?;
    clang.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    Some(clang.wait().unwrap().success())
}

#[test]
fn a_struct_has_the_modules_layout_where_the_target_has_another() {
    let globals = "%ulong = OpTypeInt 64 0
        %uint8 = OpTypeVector %uint 8
        %record = OpTypeStruct %uint %uint8 %uint %ulong
        %records = OpTypePointer CrossWorkgroup %record";
    let body =
        "%p = OpBitcast %records %out\n%q = OpInBoundsAccessChain %uints %p %two\nOpStore %q %one";
    let lowered = lower(&text("", globals, body)).unwrap();
    let source = lowered.source();
    assert!(source.contains("m1) == 32") && source.contains(") == 96"), "{source}");
    let unstated = source.replace(" __attribute__((aligned(32)))", "");
    let Some(is_taken) = compiles(&unstated, "aarch64-linux-gnu") else {
        return eprintln!("SKIP: clang is not installed");
    };
    assert!(!is_taken, "the assertions must see that this target aligns vectors to 16 bytes");
    for target in
        ["aarch64-linux-gnu", "armv7-linux-gnueabihf", "i686-linux-gnu", "nvptx64", "spir64"]
    {
        assert_eq!(compiles(source, target), Some(true), "{target}");
    }
}

#[test]
fn refuses_an_offset_that_opencl_does_not_have() {
    let at = |offset| {
        let head = format!("OpMemberDecorate %pair 1 Offset {offset}");
        lower(&text(&head, "%pair = OpTypeStruct %uchar %uint", ""))
    };
    at(4).unwrap();
    assert_refused(at(8), &["OpMemberDecorate", "8 bytes"]);
}

#[test]
fn a_module_without_64_bit_integers_needs_none() {
    let globals = "%locals = OpTypePointer Workgroup %uint
        %takes_locals = OpTypeFunction %void %locals
        %eight = OpConstant %uint 8";
    let body = "OpCopyMemorySized %out %out %eight Aligned 8
        %x = OpBitFieldUExtract %uint %two %one %one
        %y = OpBitReverse %uint %x
        %p = OpPtrAccessChain %locals %out %y
        OpStore %p %y";
    let module = text("", globals, body)
        .replace("None %takes_uints", "None %takes_locals")
        .replace("OpFunctionParameter %uints", "OpFunctionParameter %locals");
    let lowered = lower_for(plain_device(), &module.replace("Physical64", "Physical32")).unwrap();
    let source = lowered.source();
    assert!(
        source.contains("local uint4*") && !source.contains("long") && !source.contains("ul"),
        "{source}"
    );
}

#[test]
fn tags_generic_pointers_only_where_spaces_mix_and_the_device_has_none() {
    let globals = "%generic = OpTypePointer Generic %uint
        %local = OpTypePointer Workgroup %uint
        %shared = OpVariable %local Workgroup";
    let choosing = |other| {
        let body = format!(
            "%a = OpPtrCastToGeneric %generic %out
            %b = OpPtrCastToGeneric %generic {other}
            %p = OpSelect %generic %true %a %b
            OpStore %p %one"
        );
        text("", globals, &body)
    };
    let (same, mixed) = (choosing("%out"), choosing("%shared"));
    for (module, target, options, has_tags) in [
        (&same, plain_device(), "-cl-std=CL1.2", false),
        (&mixed, plain_device(), "-cl-std=CL1.2", true),
        (&mixed, version_3(&["generic_address_space"]), "-cl-std=CL3.0", false),
    ] {
        let lowered = lower_for(target, module).unwrap();
        assert_eq!((lowered.options(), lowered.source().contains(">> 60")), (options, has_tags));
    }
    let narrow = mixed.replace("Physical64", "Physical32");
    assert_refused(lower_for(plain_device(), &narrow), &["generic_address_space"]);
}

#[test]
fn a_fence_has_the_scope_that_is_asked_for_or_is_refused() {
    let ordered = |semantics: u32| {
        let globals = format!("%order = OpConstant %uint {}", semantics | 0x200);
        text("", &globals, "%x = OpAtomicIAdd %uint %out %one %order %one")
    };
    let device = || version_3(&["atomic_order_acq_rel", "atomic_scope_device"]);
    for semantics in [2, 4, 8] {
        let lowered = lower_for(device(), &ordered(semantics)).unwrap();
        assert_eq!(
            lowered.source().matches("memory_order_acq_rel, memory_scope_device").count(),
            2
        );
        assert_refused(lower_for(plain_device(), &ordered(semantics)), &["atomic_scope_device"]);
    }
    assert_refused(lower_for(device(), &ordered(16)), &["seq_cst"]);
    assert!(!lower_for(plain_device(), &ordered(0)).unwrap().source().contains("fence"));
}

#[test]
fn a_sub_group_barrier_orders_memory_for_the_work_group_if_asked() {
    let globals = "%three = OpConstant %uint 3\n%order = OpConstant %uint 0x108";
    for (scope, fences) in [("%three", 0), ("%two", 2)] {
        let module = text("", globals, &format!("OpControlBarrier %three {scope} %order"));
        let lowered = lower_for(version_3(&["subgroups"]), &module).unwrap();
        assert_eq!(lowered.source().matches("mem_fence(CLK_LOCAL").count(), fences);
    }
}

#[test]
fn an_atomic_load_only_reads() {
    let module = text("", "", "%x = OpAtomicLoad %uint %out %one %zero");
    for (target, read) in [
        (plain_device(), "= *(volatile global"),
        (version_3(&["atomic_scope_device"]), "= atomic_load_explicit("),
    ] {
        let lowered = lower_for(target, &module).unwrap();
        assert!(lowered.source().contains(read) && !lowered.source().contains("_add"));
    }
}

#[test]
fn refuses_an_address_that_the_device_would_misplace() {
    let starting = |space: &str, is_in_a_struct| {
        let (held, value) = if is_in_a_struct { ("%record", "%start") } else { ("%to", "%cell") };
        let globals = format!(
            "%to = OpTypePointer {space} %uint
            %record = OpTypeStruct %to
            %holder = OpTypePointer CrossWorkgroup {held}
            %cell = OpVariable %to {space} %one
            %start = OpConstantComposite %record %cell
            %cursor = OpVariable %holder CrossWorkgroup {value}"
        );
        let module = text("", &globals, &format!("%x = OpLoad {held} %cursor"));
        lower_for(Target::default(), &module).unwrap();
        lower_for(Target::default().misplaces_addresses(true), &module)
    };
    starting("CrossWorkgroup", false).unwrap();
    assert_refused(starting("CrossWorkgroup", true), &["OpVariable", "address"]);
    assert_refused(starting("UniformConstant", false), &["OpVariable", "address"]);
}

#[test]
fn restrains_nvidias_compiler_only_for_a_packed_or_nested_struct_that_is_indexed() {
    let globals = "%array = OpTypeArray %uint %two
        %record = OpTypeStruct %array
        %records = OpTypePointer Function %record
        %own = OpTypePointer Function %uint";
    let packed = "OpDecorate %record CPacked";
    for (head, index, is_restrained) in
        [(packed, "%i", true), (packed, "%one", false), ("", "%i", false)]
    {
        let body = format!(
            "%v = OpVariable %records Function\n%i = OpLoad %uint %out
            %p = OpInBoundsAccessChain %own %v %zero {index}\nOpStore %p %one"
        );
        let nvidia = Target::new([(1, 2)], ["cl_nv_compiler_options"]);
        let lowered = lower_for(nvidia, &text(head, globals, &body)).unwrap();
        assert_eq!(lowered.options().contains("-cl-opt-disable"), is_restrained);
    }
}
