//! OpenCL versions.

mod numeric;
mod opencl;

pub use numeric::{NameVersion, NumericVersion};
pub use opencl::OpenclVersion;
pub(crate) use opencl::leading_numbers;
