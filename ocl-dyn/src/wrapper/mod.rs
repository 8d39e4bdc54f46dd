//! What the wrappers of the handles of `core` have in common.

mod handle;
mod queries;

pub(crate) use handle::{forward, wraps_core};
pub(crate) use queries::{forward_getters, show_fields};
