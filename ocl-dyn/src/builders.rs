//! The builders of objects and commands, and the types that their methods take.

pub use crate::buffer::{
    BufferBuilder, BufferCmd, BufferCmdDataShape, BufferCmdKind, BufferReadCmd, BufferSliceCmd,
    BufferWriteCmd, ReadDst, WriteSrc,
};
pub use crate::compat::{BufferMapCmd, MemUnmapCmd};
pub use crate::context::ContextBuilder;
pub use crate::device::DeviceSpecifier;
pub use crate::event::{ClNullEventPtrEnum, ClWaitListPtrEnum};
pub use crate::image::{ImageBuilder, ImageCmd, ImageCmdKind};
pub use crate::kernel::{ArgIdxSpecifier, ArgValConverter, KernelBuilder, KernelCmd};
pub use crate::pro_que::ProQueBuilder;
pub use crate::program::{BuildOpt, Number, ProgramBuilder};
pub use crate::queue::QueCtx;
pub use crate::record::{SequenceBuilder, SequenceCmd};
#[cfg(feature = "opencl_version_2_0")]
pub use crate::svm::SvmCmd;
pub use ocl_dyn_core::ContextProperties;
pub use ocl_dyn_core::{ImageDescriptor, ImageFormat};
