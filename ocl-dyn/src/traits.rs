//! The traits of elements, arguments, sizes and wait lists.

pub use crate::compat::{IntoMarker, IntoRawEventArray, MemLen, WorkDims};
pub use crate::kernel::KernelArgs;
pub use ocl_dyn_core::{AsMem, OclField, OclPrm, OclScl, OclStruct, OclVec};
