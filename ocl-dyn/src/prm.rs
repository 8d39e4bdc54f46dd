//! The vector types, and C's names for the scalars.
//!
//! ```
//! use ocl_dyn::prm::Float3;
//!
//! let doubled = Float3::new(1.0, 2.0, 3.0) * Float3::splat(2.0);
//! assert_eq!(<[f32; 3]>::from(doubled), [2.0, 4.0, 6.0]);
//! ```

pub use crate::ffi::{
    cl_GLenum, cl_GLint, cl_GLuint, cl_bitfield, cl_bool, cl_char, cl_double, cl_float, cl_half,
    cl_int, cl_long, cl_short, cl_uchar, cl_uint, cl_ulong, cl_ushort,
};
#[cfg(feature = "bytemuck")]
pub use ocl_dyn_core::Plain;
#[doc(inline)]
pub use ocl_dyn_core::internal::vectors::*;
