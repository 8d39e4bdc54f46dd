//! What `ocl-dyn-debug-layers` shares with this crate. It may change in any release.

use super::Layer;
pub use super::stack::is_exported;
pub use super::thread::with_value;
pub use crate::environment::variable;
pub use crate::info::{Query, properties, text};

/// Makes layers that a program has without installing them.
///
/// A crate registers one with `inventory::submit!`. It is called when the library loads, whichever
/// call causes that, so it must not call OpenCL.
pub struct Source(pub fn() -> Vec<Box<dyn Layer>>);

inventory::collect!(Source);
