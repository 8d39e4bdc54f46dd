//! What the reader reports, and the damage that it refuses.

use ocl_dyn_spirv::{Error, InputKind, Lowering, MAX_MODULE_SIZE, Module, ParameterKind};

use crate::{SCALE, assemble, assert_refused, parse, text};

#[test]
fn summarises_a_module() {
    let expected = "SPIR-V 1.4\n\
        addressing: Physical64\n\
        capabilities: Addresses, Kernel, Int64\n\
        kernel scale(global float* data), work-group size 4 x 2 x 1\n\
        specialization constant 7: float factor = 2.0";
    assert_eq!(parse(SCALE).unwrap().to_string(), expected);
}

#[test]
fn reads_the_other_byte_order() {
    let bytes = assemble(SCALE);
    let swapped: Vec<u8> = bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_eq!(Module::parse(&swapped).unwrap().to_bytes(), bytes);
}

#[test]
fn follows_decoration_groups() {
    let head = "OpDecorate %group FuncParamAttr NoWrite
        %group = OpDecorationGroup
        OpGroupDecorate %group %out";
    let module = parse(&text(head, "", "")).unwrap();
    let kind = module.entry_points()[0].parameters[0].kind;
    assert!(matches!(kind, ParameterKind::Pointer { read_only: true, .. }));
}

#[test]
fn sizes_structs_by_value() {
    for (decoration, size) in [("", 32), ("OpDecorate %struct CPacked", 17)] {
        let globals = "%float3 = OpTypeVector %float 3
            %struct = OpTypeStruct %uchar %float3
            %pointer = OpTypePointer Function %struct
            %signature = OpTypeFunction %void %pointer";
        let source = text(decoration, globals, "")
            .replace("None %takes_uints", "None %signature")
            .replace("Parameter %uints", "Parameter %pointer");
        let kind = parse(&source).unwrap().entry_points()[0].parameters[0].kind;
        assert!(matches!(kind, ParameterKind::Value { size: found, .. } if found == size));
    }
}

#[test]
fn refuses_every_truncation() {
    let bytes = assemble(SCALE);
    for length in 0..bytes.len() {
        assert!(Module::parse(&bytes[..length]).is_err(), "{length} bytes passed");
    }
}

#[test]
fn survives_every_flipped_bit() {
    let mut bytes = assemble(SCALE);
    let mut refused = 0;
    for bit in 0..bytes.len() * 8 {
        bytes[bit / 8] ^= 1 << (bit % 8);
        refused +=
            usize::from(Module::parse(&bytes).and_then(|it| Lowering::new(&it).lower()).is_err());
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
    // The rest are in names, literals and flags.
    assert!(refused > bytes.len() * 6, "{refused} refused");
}

#[test]
fn says_what_other_input_is() {
    let shader = "OpCapability Shader\nOpMemoryModel Logical GLSL450";
    for (bytes, kind) in [
        (Vec::new(), InputKind::Empty),
        (SCALE.into(), InputKind::Assembly),
        (b"BC\xc0\xde\x35\x14\0\0".into(), InputKind::LlvmBitcode),
        (b"; ModuleID = 'a.cl'".into(), InputKind::LlvmText),
        (b"kernel void k() {}".into(), InputKind::OpenclC),
        (b"\x7fELF\0\0\0\0".into(), InputKind::Unknown),
        (assemble(shader), InputKind::Shader),
        (assemble(&SCALE.replace("Physical64", "Logical")), InputKind::LogicalAddressing),
    ] {
        assert_eq!(Module::parse(&bytes).unwrap_err(), Error::WrongInput(kind));
    }
}

#[test]
fn names_both_pointer_widths() {
    let module = parse(&SCALE.replace("Physical64", "Physical32")).unwrap();
    assert_eq!(module.check_address_bits(32), Ok(()));
    assert_refused(module.check_address_bits(64), &["32-bit", "64-bit", "spir64"]);
}

#[test]
fn refuses_a_huge_input_or_bound() {
    assert_refused(Module::parse(&vec![0; MAX_MODULE_SIZE + 4]), &["256 MiB"]);
    let mut bytes = assemble(SCALE);
    bytes[12..16].fill(0xff);
    assert_refused(Module::parse(&bytes), &["bound"]);
}

#[test]
fn refuses_damaged_functions() {
    let diamond = "OpBranchConditional %true %left %join
        %left = OpLabel
        %x = OpIAdd %uint %one %one
        OpBranch %join
        %join = OpLabel";
    for (body, reason) in [
        ("OpStore %out %nowhere".into(), "never defined"),
        ("OpStore %out %uint".into(), "OpTypeInt"),
        ("OpStore %out %true".into(), "wrong type"),
        ("%x = OpFAdd %uint %one %one".into(), "wrong type"),
        ("%x = OpFunctionCall %void %k".into(), "wrong type"),
        ("OpBranch %one\n%next = OpLabel".into(), "OpConstant"),
        ("%next = OpLabel".into(), "no terminator"),
        ("OpBranch %entry\n%next = OpLabel".into(), "first block"),
        ("%x = OpIAdd %uint %x %one".into(), "every path"),
        (format!("{diamond}\nOpStore %out %x"), "every path"),
        (format!("{diamond}\n%y = OpPhi %uint %x %left %x %entry"), "every path"),
        (format!("{diamond}\n%y = OpPhi %uint %x %left"), "blocks that lead to it"),
        ("OpSwitch %one %next 3 %next 3 %next\n%next = OpLabel".into(), "same case"),
    ] {
        assert_refused(parse(&text("", "", &body)), &["invalid SPIR-V at byte", reason]);
    }
    let hint = "OpLoopMerge %join %left Unroll";
    parse(&text("", "", &format!("{diamond}\n{hint}\n%y = OpPhi %uint %x %left %one %entry")))
        .unwrap();
}

#[test]
fn refuses_damaged_declarations() {
    for (globals, reason) in [
        ("%s = OpTypeStruct %s", "no earlier type"),
        ("%c = OpSpecConstantOp %uint IAdd %c %one", "before its definition"),
        ("%a = OpTypeArray %uint %two\n%c = OpConstantComposite %a %one", "wrong type"),
        ("%f = OpTypeFloat 24", "bad width"),
        ("%x = OpExtInst %uint %std clz %one", "out of place"),
        ("OpDecorate %gone SaturatedConversion", "compile with -O0"),
        (
            "%f = OpFunction %void None %takes_uints\n%p = OpFunctionParameter %uints\nOpFunctionEnd",
            "no body",
        ),
    ] {
        assert_refused(parse(&text("", globals, "")), &[reason]);
    }
}
