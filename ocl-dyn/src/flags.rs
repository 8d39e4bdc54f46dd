//! OpenCL's bit fields.
//!
//! A flag can be written in three ways:
//!
//! ```
//! use ocl_dyn::flags::{MEM_READ_ONLY, MemFlags};
//!
//! assert_eq!(MemFlags::new().read_only(), MemFlags::READ_ONLY);
//! assert_eq!(MEM_READ_ONLY, MemFlags::READ_ONLY);
//! ```

#[doc(inline)]
pub use ocl_dyn_core::internal::flag_sets::*;
