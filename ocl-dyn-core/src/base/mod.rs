//! The first floor: errors, codes, flags, element types and versions. It knows no OpenCL object.

pub(crate) mod bounds;
pub(crate) mod by_range;
pub(crate) mod callback;
pub(crate) mod enums;
pub mod error;
pub(crate) mod flags;
pub(crate) mod image_color;
pub(crate) mod image_format;
pub(crate) mod lock;
pub(crate) mod prm;
pub(crate) mod status;
pub(crate) mod threads;
pub(crate) mod tiles;
pub(crate) mod version;

pub use error::{ApiError, Error, ErrorKind, ProgramBuildError, Result};
pub use image_color::ImageColor;
pub use image_format::{ImageFormat, ImageFormatParseError, ImageFormatParseResult};
pub use ocl_dyn_checks::{FaultKind, KernelFault};
pub use ocl_dyn_sys as ffi;
#[cfg(feature = "bytemuck")]
pub use prm::pod::Plain;
pub use prm::{DataType, OclField, OclNum, OclPrm, OclScl, OclStruct, OclVec, ScalarType};
pub use status::Status;
pub use version::{NameVersion, NumericVersion, OpenclVersion};
// Each of these is a table, and all of it is public.
pub use {enums::*, flags::flag_sets::*, prm::vectors::*};
