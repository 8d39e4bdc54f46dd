//! The traits of elements, arguments, sizes and wait lists.

pub use crate::dims::{MemLen, WorkDims};
pub use crate::event::{IntoMarker, IntoRawEventArray};
pub use ocl_dyn_core::{AsMem, OclField, OclPrm, OclScl, OclStruct, OclVec};

pub use crate::kernel::KernelArgs;
