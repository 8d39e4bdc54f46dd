//! The check of a run of elements against the memory that holds it.

use std::ops::Range;

use crate::base::{Error, Result};

/// The bytes of `len` elements `T` at `offset` of `memory`, which has `capacity` of them.
pub(crate) fn bytes_of<T>(
    call: &str,
    memory: &str,
    capacity: usize,
    offset: usize,
    len: usize,
) -> Result<Range<usize>> {
    match offset.checked_add(len) {
        _ if len == 0 => Err(Error::invalid(call, "the length is 0")),
        Some(end) if end <= capacity => Ok(offset * size_of::<T>()..end * size_of::<T>()),
        _ => Err(Error::invalid(
            call,
            format!("{len} elements at offset {offset} do not fit {memory} of {capacity}"),
        )),
    }
}
