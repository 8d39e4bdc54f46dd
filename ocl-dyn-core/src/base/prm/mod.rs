//! The values that host and device share: scalars, vectors and structs.

mod array;
mod data_type;
mod generated;
#[cfg(feature = "glam")]
mod glam;
mod lane;
mod layout;
#[cfg(feature = "mint")]
mod mint;
mod operators;
#[cfg(feature = "bytemuck")]
pub mod pod;
mod scalar;
mod structs;
mod vector;
pub mod vectors;

pub use data_type::{DataType, ScalarType};
pub use generated::{GeneratedField, field_size};
pub use layout::FieldLayout;
pub use scalar::{OclNum, OclPrm, OclScl, OclVec};
pub use structs::{OclField, OclStruct, Typedefs};
use vector::Vector;
