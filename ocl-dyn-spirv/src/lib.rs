//! Reads and checks OpenCL SPIR-V modules, and lowers them to OpenCL C.
//!
//! [`Module::parse`] refuses damaged input, which can crash a driver, and describes the module's
//! kernels. [`Consumer`] says whether a driver can be trusted with a module. With the feature
//! `lowering`, `Lowering` turns modules into OpenCL C for any device. The crate makes no OpenCL
//! calls.
//!
//! ```
//! use ocl_dyn_spirv::Module;
//!
//! let error = Module::parse(b"__kernel void add() {}").unwrap_err();
//! assert!(error.to_string().contains("OpenCL C"));
//! ```
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "lowering")]
mod analysis;
#[cfg(feature = "lowering")]
mod checked;
#[cfg(feature = "lowering")]
mod clang;
#[cfg(feature = "lowering")]
mod declared;
#[cfg(feature = "lowering")]
mod edit;
mod error;
#[cfg(feature = "lowering")]
mod lower;
mod model;
mod module;
mod native;
mod program;
mod read;
mod spec_value;
mod summary;

#[cfg(feature = "lowering")]
pub use clang::{Clang, Described};
#[cfg(feature = "lowering")]
pub use declared::{Declarations, DeclaredKernel, DeclaredType, Member};
pub use error::{Error, InputKind, Result};
#[cfg(feature = "lowering")]
pub use lower::{Lowered, Lowering, Target};
pub use module::{MAX_MODULE_SIZE, Module, Version};
pub use native::{Consumer, Hazard};
#[doc(hidden)]
pub use program::check_program;
pub use spec_value::SpecValue;
pub use summary::{
    Access, AddressSpace, EntryPoint, Parameter, ParameterKind, Scalar, SpecConstant, ValueType,
};
