//! The traits of elements, arguments, sizes and wait lists.

pub use crate::compat::{IntoMarker, IntoRawEventArray, MemLen, WorkDims};
#[cfg(feature = "image")]
pub use crate::image::PicturePixel;
pub use crate::kernel::KernelArgs;
pub use ocl_dyn_core::{AsMem, OclField, OclPrm, OclScl, OclStruct, OclVec};
