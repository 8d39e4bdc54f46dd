//! Drivers' faults with mapped and shared memory.

use super::driver::Driver;
use crate::DeviceId;

impl DeviceId {
    /// Whether a map gives the memory itself. Elsewhere it gives a copy, and unmapping a write map
    /// that failed would store a copy that was never filled.
    pub(crate) fn maps_in_place(&self) -> bool {
        // rusticl claims unified memory on llvmpipe, and may map through a shadow all the same.
        self.driver() != Driver::Rusticl && self.host_unified_memory().unwrap_or(false)
    }
}
