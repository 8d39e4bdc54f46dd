//! Every way to make a program.

use std::sync::LazyLock;

use futures::executor::block_on;
use ocl_dyn::{ErrorKind, IlRoute, Program, Queue, Result};

use crate::step::same;

pub const SOURCE: &str = "kernel void add(global uint* data, uint amount) {}";

const SPECIALIZED: &str = r#"
    OpCapability Addresses
    OpCapability Kernel
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %kernel "empty"
    OpDecorate %constant SpecId 1
    %void = OpTypeVoid
    %int = OpTypeInt 32 0
    %signature = OpTypeFunction %void
    %constant = OpSpecConstant %int 42
    %kernel = OpFunction %void None %signature
    %entry = OpLabel
    OpReturn
    OpFunctionEnd"#;

fn knows_signatures(queue: &Queue) -> bool {
    queue.context().supports(ocl_dyn::ffi::Function::clGetKernelArgInfo)
}

pub fn sources_and_binaries(queue: &Queue) -> Result<()> {
    let context = queue.context();
    let program = step!(block_on(Program::builder().src(SOURCE).build_async(&context)));
    same(step!(program.build_log(queue.device())), "")?;
    let binaries = step!(program.binaries());
    // SAFETY: the driver gave this binary.
    let bare = step!(unsafe { Program::builder().binaries(&[&binaries[0].1]).build(&context) });
    same(step!(bare.kernel_names()), ["add"])?;
    let container = step!(program.to_container());
    let loaded = step!(Program::builder().container(container.clone()).build(&context));
    same(loaded.signature("add").is_some(), knows_signatures(queue))
}

pub fn failed_build(queue: &Queue) -> Result<()> {
    let kind = || match Program::builder().src("#error no").build(&queue.context()) {
        Err(error) if error.kind() == ErrorKind::Build => Ok(Some(ErrorKind::Build)),
        other => other.map(|_| None),
    };
    same(step!(kind()), Some(ErrorKind::Build))
}

pub fn linking(queue: &Queue) -> Result<()> {
    let context = queue.context();
    let object = step!(Program::builder().src(SOURCE).header("empty.h", "").compile(&context));
    let library = step!(Program::builder().link_with(&object).build_library(&context));
    let linked = step!(Program::builder().link_with(&library).build(&context));
    same(step!(linked.kernel_names()), ["add"])?;
    let built_in = step!(Program::builder().built_in_kernel("built_in").build(&context));
    same(step!(built_in.kernel_names()), ["built_in"])
}

pub fn spirv(queue: &Queue) -> Result<()> {
    static MODULE: LazyLock<Vec<u8>> = LazyLock::new(|| testkit::assemble_to_run(SPECIALIZED));
    let context = queue.context();
    let route = |is_native| Some(if is_native { IlRoute::Native } else { IlRoute::Lowered });
    let plain = step!(Program::builder().il(&*MODULE).build(&context));
    same(plain.il_route(), route(knows_signatures(queue)))?;
    let specialized =
        step!(Program::builder().il(&*MODULE).spec_constant(1, 7_u32).build(&context));
    let specializes = context.supports(ocl_dyn::ffi::Function::clSetProgramSpecializationConstant);
    same(specialized.il_route(), route(specializes))
}

pub fn cache(queue: &Queue) -> Result<()> {
    let (folder, context) = (tempfile::tempdir()?, queue.context());
    let build = || Program::builder().src(SOURCE).cache_dir(folder.path()).build(&context);
    step!(build());
    // A failure may cost a build, and must not leave an entry that lacks something.
    let again = step!(build());
    same(step!(again.to_container()).signatures().count(), 1)
}
