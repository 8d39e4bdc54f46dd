//! The values that host and device share: scalars, vectors and structs.

mod data_type;
mod lane;
mod layout;
mod operators;
mod scalar;
mod structs;
mod vector;
pub mod vectors;

pub use data_type::{DataType, ScalarType};
pub use layout::FieldLayout;
pub use scalar::{OclNum, OclPrm, OclScl, OclVec};
pub use structs::{OclField, OclStruct, Typedefs};
use vector::Vector;
