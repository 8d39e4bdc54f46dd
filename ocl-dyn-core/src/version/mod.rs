//! OpenCL versions, and the gate that keeps calls away from drivers too old for them.

mod gate;
mod numeric;
mod opencl;
mod reported;

pub(crate) use gate::{gate_methods, max_version};
pub use numeric::{NameVersion, NumericVersion};
pub use opencl::OpenclVersion;
pub(crate) use opencl::leading_numbers;
pub use reported::ClVersions;
