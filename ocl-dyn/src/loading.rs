//! Which OpenCL library is used, what was tried, and how to choose another.
//!
//! The library is found on first use. `OCL_DYN_LIBRARY` or [`set_library`] names another.
//!
//! ```
//! use ocl_dyn::loading;
//!
//! match loading::library() {
//!     Ok(library) => println!("{} has OpenCL {:?}", library.name(), library.version()),
//!     Err(error) => assert_eq!(error.attempts(), loading::attempts()),
//! }
//! ```

pub use crate::ffi::loading::*;
