//! Making room for a read.

use crate::{Error, OclPrm, Result};

/// `len` elements, or an error where the host has no room for them.
pub(crate) fn allocate<T: OclPrm>(call: &str, len: usize) -> Result<Vec<T>> {
    let mut data = Vec::new();
    data.try_reserve_exact(len).map_err(|error| Error::invalid(call, error))?;
    data.resize(len, T::default());
    Ok(data)
}
