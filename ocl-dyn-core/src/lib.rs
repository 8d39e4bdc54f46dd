//! The second layer of `ocl-dyn`: one typed handle for each OpenCL object, checked calls, version
//! gates with their fallbacks, and the ordering of commands by the memory they use.
//!
//! Use it alone if you want those without builders. It starts on a machine with no OpenCL, as
//! `ocl-dyn` does.
//!
//! ```
//! use ocl_dyn_core::*;
//!
//! let device = default_device()?;
//! let context = Context::new(&ContextProperties::new(), &[device], None)?;
//! let queue = CommandQueue::new(&context, device, CommandQueueProperties::empty())?;
//!
//! let source = "kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }";
//! let program = UnbuiltProgram::with_source(&context, source)?.build(&[device], "")?;
//! let x = Mem::from_slice(&context, MemFlags::READ_WRITE, &[1f32, 2., 3.])?;
//!
//! let kernel = Kernel::new(&program, "scale")?;
//! let mut launcher = kernel.lock();
//! launcher.set_arg(0, ArgVal::mem_of::<f32>(&x))?;
//! launcher.set_arg(1, ArgVal::primitive(&10f32))?;
//! // SAFETY: there is one work-item for each element of `x`.
//! unsafe { launcher.launch(Submission::on(&queue), &NdRange::new(&[3], None, None)?) }?;
//!
//! let mut scaled = [0f32; 3];
//! x.read_into(Submission::on(&queue), 0, &mut scaled)?;
//! assert_eq!(scaled, [10., 20., 30.]);
//! # Ok::<(), Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Choose devices, and ask what they have | [`PlatformId`], [`DeviceId`], [`Context`] |
//! | Say where a command goes, and what it waits for | [`CommandQueue`], [`Submission`], [`Event`] |
//! | Hold data | [`Mem`], [`Image`], [`Svm`], [`Pipe`], [`PendingMap`] |
//! | Build and launch | [`UnbuiltProgram`], [`Program`], [`Kernel`], [`KernelGuard`] |
//! | Go faster | [`PinnedMem`], [`MemPool`], [`Recorder`] |
//! | Reach the C API | [`ffi`], and `as_ptr` on each handle |
//!
//! Every command takes a [`Submission`] and gives an [`Event`], which is null unless one was asked
//! for. Memory has no element type: each call names one, and is checked against the size. A call
//! that the device's version lacks has a fallback, or is an [`Unsupported`](ErrorKind::Unsupported)
//! error; [`Context::supports`] tells beforehand.
#![cfg_attr(docsrs, feature(doc_cfg))]

mod accel;
mod base;
mod compute;
mod device;
#[doc(hidden)]
pub mod internal;
mod memory;
mod order;

pub use accel::*;
pub use base::*;
pub use compute::*;
pub use device::*;
pub use memory::*;
pub use order::*;
