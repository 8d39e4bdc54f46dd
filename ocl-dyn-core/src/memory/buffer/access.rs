//! What the flags of a memory object let the host do.

use crate::base::{Error, MemFlags, Result};

impl MemFlags {
    /// Refuses a read by the host, or with `writes` a write, of memory that has these flags.
    pub(crate) fn check_host_access(self, call: &str, writes: bool) -> Result<()> {
        let other_way = if writes { Self::HOST_READ_ONLY } else { Self::HOST_WRITE_ONLY };
        let forbidding = self & (other_way | Self::HOST_NO_ACCESS);
        if forbidding.is_empty() {
            return Ok(());
        }
        Err(Error::invalid(call, format!("the memory was made with {forbidding:?}")))
    }
}
