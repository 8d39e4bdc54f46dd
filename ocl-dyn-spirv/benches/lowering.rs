//! How long reading, lowering and checking take at 1 MiB and at 10 MiB: `cargo bench -p ocl-dyn-spirv`.
//! Files that are named after `--` are timed instead.

use std::time::{Duration, Instant};

use ocl_dyn_spirv::{Lowering, Module};
use spirv_tools::assembler::Assembler;

const HEAD: &str = r#"OpCapability Addresses
OpCapability Kernel
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %kernel "k"
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%float4 = OpTypeVector %float 4
%pointer = OpTypePointer CrossWorkgroup %float4
%signature = OpTypeFunction %void %pointer
%one = OpConstant %uint 1
%count = OpConstant %uint 100
"#;

/// A loop over the pointer `%data`, with `#` for a number that makes its ids distinct.
const LOOP: &str = "OpBranch %before#
%before# = OpLabel
OpBranch %loop#
%loop# = OpLabel
%i# = OpPhi %uint %one %before# %next# %loop#
%at# = OpInBoundsPtrAccessChain %pointer %data %i#
%x# = OpLoad %float4 %at# Aligned 16
%y# = OpVectorShuffle %float4 %x# %x# 3 2 1 0
%z# = OpExtInst %float4 %std mad %x# %y# %x#
%f# = OpConvertSToF %float %i#
%w# = OpVectorTimesScalar %float4 %z# %f#
OpStore %at# %w# Aligned 16
%h# = OpBitwiseXor %uint %i# %one
%next# = OpIAdd %uint %h# %one
%more# = OpSLessThan %bool %next# %count
OpBranchConditional %more# %loop# %after#
%after# = OpLabel
";

fn function(name: &str, body: &str) -> String {
    let body = body.replace("%data", &format!("%data_{name}"));
    format!(
        "%{name} = OpFunction %void None %signature\n%data_{name} = OpFunctionParameter %pointer
        %entry_{name} = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"
    )
}

/// A module of `count` loops, either all in the kernel or each in a function that the kernel calls.
fn module(count: usize, in_functions: bool) -> Vec<u8> {
    let (mut text, mut kernel) = (HEAD.to_owned(), String::new());
    for n in 0..count {
        let body = LOOP.replace('#', &n.to_string());
        if in_functions {
            text += &function(&format!("part{n}"), &body);
            kernel += &format!("%call{n} = OpFunctionCall %void %part{n} %data\n");
        } else {
            kernel += &body;
        }
    }
    text += &function("kernel", &kernel);
    let binary = spirv_tools::assembler::create(None).assemble(&text, Default::default());
    binary.expect("spirv-as must be installed").as_bytes().to_vec()
}

/// The shortest of three runs, and a result.
fn best<T>(mut run: impl FnMut() -> T) -> (Duration, T) {
    let timed = (0..3).map(|_| (Instant::now(), run())).map(|(start, it)| (start.elapsed(), it));
    timed.min_by_key(|&(time, _)| time).unwrap()
}

fn report(name: &str, bytes: &[u8]) {
    let mebibytes = |bytes: usize| bytes as f64 / f64::from(1 << 20);
    let (reading, module) = best(|| Module::parse(bytes).unwrap());
    let (lowering, lowered) = best(|| Lowering::new(&module).lower().unwrap());
    let (checking, _) = best(|| Lowering::new(&module).checked(true).lower().unwrap());
    let (size, source) = (mebibytes(bytes.len()), mebibytes(lowered.source().len()));
    let each = (reading + lowering).div_f64(size);
    println!(
        "{name}, {size:.2} MiB: read in {reading:.1?}, lowered to {source:.1} MiB in \
         {lowering:.1?}; together {each:.1?} a MiB; checked in {checking:.1?}"
    );
}

fn main() {
    let files: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    files.iter().for_each(|file| report(file, &std::fs::read(file).unwrap()));
    if !files.is_empty() {
        return;
    }
    for (name, in_functions) in [("one function", false), ("many functions", true)] {
        let loops_a_mebibyte = (1 << 20) * 1000 / module(1000, in_functions).len() + 5;
        [1, 10]
            .iter()
            .for_each(|size| report(name, &module(size * loops_a_mebibyte, in_functions)));
    }
}
