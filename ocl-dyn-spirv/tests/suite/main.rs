//! What can be tested without a driver. The workspace's `tests/spirv` runs the lowered source.

mod control;
mod limits;
mod linking;
mod lowering;
mod memory;
mod native;
mod reading;

use ocl_dyn_spirv::{Lowered, Lowering, Module, Result, Target};
use spirv_tools::assembler::Assembler;

const SCALE: &str = include_str!("../modules/scale.spvasm");

fn assemble(text: &str) -> Vec<u8> {
    let assembler = spirv_tools::assembler::create(Some(spirv_tools::TargetEnv::Universal_1_4));
    assembler.assemble(text, Default::default()).unwrap().as_bytes().to_vec()
}

/// A module around the kernel `k(global uint *out)`. `head` may decorate, `globals` may declare
/// and define functions, and `body` goes before the kernel's return.
fn text(head: &str, globals: &str, body: &str) -> String {
    format!(
        r#"OpCapability Addresses
        OpCapability Kernel
        %std = OpExtInstImport "OpenCL.std"
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %k "k"
        {head}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uchar = OpTypeInt 8 0
        %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32
        %uints = OpTypePointer CrossWorkgroup %uint
        %takes_uints = OpTypeFunction %void %uints
        %true = OpConstantTrue %bool
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        %two = OpConstant %uint 2
        {globals}
        %k = OpFunction %void None %takes_uints
        %out = OpFunctionParameter %uints
        %entry = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"#
    )
}

fn parse(text: &str) -> Result<Module> {
    Module::parse(&assemble(text))
}

fn lower(text: &str) -> Result<Lowered> {
    Lowering::new(&parse(text).unwrap()).lower()
}

fn plain_device() -> Target {
    Target::new([(1, 2)], ["cl_khr_byte_addressable_store"])
}

fn lower_for(target: Target, text: &str) -> Result<Lowered> {
    Lowering::new(&parse(text).unwrap()).target(target).lower()
}

/// `line` for each `n` from 1 to `count`, with `$n` for it and `$m` for the one before.
fn chain(count: u32, line: &str) -> String {
    let line = |n: u32| line.replace("$n", &n.to_string()).replace("$m", &(n - 1).to_string());
    (1..=count).map(|n| line(n) + "\n").collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(!message.contains('\n'), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
