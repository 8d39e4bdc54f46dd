//! The host's side of transfers.

mod slice;
mod vec;

pub(crate) use slice::holds_slice;
pub(crate) use vec::allocate;
