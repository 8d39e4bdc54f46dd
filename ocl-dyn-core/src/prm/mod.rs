//! The values that host and device share: scalars, vectors and structs.

mod data_type;
mod scalar;

pub use data_type::{DataType, ScalarType};
pub use scalar::{OclNum, OclPrm, OclScl, OclVec};
