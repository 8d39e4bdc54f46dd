//! The launches that drivers take and cannot run.

use super::driver::Driver;
use crate::device::Context;

/// Every driver runs a launch of up to this many work-items, whose numbers are below it too.
pub(crate) const SAFE_WORK_ITEMS: u64 = 1 << 31;

impl Context {
    /// The private memory that one work-group may have, where the driver keeps that on a thread's
    /// stack and does not check. It is half of the 8 MiB that Linux gives a thread.
    pub(crate) fn private_bytes_of_group(&self) -> Option<u64> {
        matches!(self.driver(), Driver::Pocl | Driver::IntelCpu).then_some(4 << 20)
    }

    /// Why it cannot run a launch of `count` work-items in `groups` groups, whose longest axis
    /// ends at `end`.
    ///
    /// Intel's CPU driver compiles kernels as if a work-item's number fitted an `int`, and gives
    /// wrong results past that. rusticl 22 and PoCL end the process past 32 bits.
    pub(crate) fn refuses_work_items(
        &self,
        count: u64,
        groups: u64,
        end: u64,
    ) -> Option<&'static str> {
        match self.driver() {
            Driver::IntelCpu if end > SAFE_WORK_ITEMS => {
                Some("this driver numbers the work-items of an axis with 31 bits; use two axes")
            }
            Driver::Rusticl if count.max(end) > u32::MAX.into() => {
                Some("this driver numbers work-items with 32 bits; launch it in parts")
            }
            Driver::Pocl if groups > u32::MAX.into() => {
                Some("this driver numbers work-groups with 32 bits; give a larger local size")
            }
            _ => None,
        }
    }
}
