//! The multiply of `03_spirv.rs`, with `ocl-dyn-core` and no builder.
//!
//! The core has typed handles, checked calls and the ordering of commands. `ocl-dyn-spirv`, which
//! makes no OpenCL call, checks the module and lowers it for a driver that takes no SPIR-V.

use ocl_dyn_core::{
    ArgVal, CommandQueue, CommandQueueProperties, Context, ContextProperties, Kernel, Mem,
    MemFlags, NdRange, Submission, UnbuiltProgram, default_device,
};
use ocl_dyn_spirv::{Lowering, Module};

/// A module is for one width of addresses, which is usually the program's own.
const MODULE: &[u8] = match usize::BITS {
    64 => include_bytes!("kernels/multiply.spv"),
    _ => include_bytes!("kernels/multiply32.spv"),
};
const LEN: usize = 1024;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = default_device()?;
    let context = Context::new(&ContextProperties::new(), &[device], None)?;
    let queue = CommandQueue::new(&context, device, CommandQueueProperties::empty())?;

    let module = Module::parse(MODULE)?;
    module.check_address_bits(device.address_bits()?)?;
    let program = if device.supports_il() {
        // SAFETY: the module has just been checked.
        unsafe { UnbuiltProgram::with_il(&context, module.words()) }?.build(&[device], "")?
    } else {
        let lowered = Lowering::new(&module).lower()?;
        UnbuiltProgram::with_source(&context, lowered.source())?
            .build(&[device], lowered.options())?
    };

    let a: Vec<f32> = (0..LEN).map(|i| i as f32).collect();
    let b: Vec<f32> = (0..LEN).map(|i| 0.5 * (LEN - i) as f32).collect();
    let buffers = [
        Mem::from_slice(&context, MemFlags::READ_ONLY, &a)?,
        Mem::from_slice(&context, MemFlags::READ_ONLY, &b)?,
        Mem::zeroed::<f32>(&context, MemFlags::READ_WRITE, LEN)?,
    ];

    let kernel = Kernel::new(&program, "multiply")?;
    let mut launcher = kernel.lock();
    for (index, buffer) in (0..).zip(&buffers) {
        launcher.set_arg(index, ArgVal::mem_of::<f32>(buffer))?;
    }
    // SAFETY: the kernel takes three buffers of `f32`, and each of the `LEN` work-items touches its
    // own element of them.
    unsafe { launcher.launch(Submission::on(&queue), &NdRange::new(&[LEN], None, None)?) }?;
    drop(launcher);

    // The read follows the launch, since both use this buffer.
    let mut product = vec![0f32; LEN];
    buffers[2].read_into(Submission::on(&queue), 0, &mut product)?;
    assert!((0..LEN).all(|i| product[i] == a[i] * b[i]), "the product is wrong");
    println!("all {LEN} products are right, on {}", device.name()?);
    Ok(())
}
