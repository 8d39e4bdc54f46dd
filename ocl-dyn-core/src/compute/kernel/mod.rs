//! Kernels: their arguments, and launching them.

mod arg;
mod check;
mod checked;
mod handle;
mod images;
mod indirect;
mod info;
mod launch;
mod native;
mod quick;
mod range;
mod recorded;
mod slots;
mod work_size;

pub use arg::{ArgVal, OwnedArg};
pub(crate) use checked::not_checked;
pub use handle::Kernel;
pub(crate) use handle::create_kernel;
pub use info::{
    KernelArgInfo, KernelArgInfoResult, KernelInfo, KernelInfoResult, KernelWorkGroupInfo,
    KernelWorkGroupInfoResult,
};
pub use range::NdRange;
pub(crate) use recorded::{Recorded, RecordedLaunch};
pub use slots::KernelGuard;
