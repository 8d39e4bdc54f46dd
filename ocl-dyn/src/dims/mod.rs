//! Sizes of work and of memory.

mod spatial;
mod traits;

pub use spatial::{SpatialDims, UnspecifiedDimensionsError};
pub(crate) use traits::mem_len;
pub use traits::{MemLen, WorkDims};
