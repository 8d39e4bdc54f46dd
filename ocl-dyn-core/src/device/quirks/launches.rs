//! The launches that drivers take and cannot run.

use super::driver::Driver;
use crate::device::Context;

/// Every driver runs a launch of up to this many work-items, whose numbers are below it too.
pub(crate) const SAFE_WORK_ITEMS: u64 = 1 << 31;

impl Context {
    /// Why it cannot run a launch of `count` work-items whose longest axis ends at `end`.
    ///
    /// Intel's CPU driver compiles kernels as if a work-item's number fitted an `int`, and gives
    /// wrong results past that. rusticl 22 ends the process past 32 bits.
    pub(crate) fn refuses_work_items(&self, count: u64, end: u64) -> Option<&'static str> {
        match self.driver() {
            Driver::IntelCpu if end > SAFE_WORK_ITEMS => {
                Some("this driver numbers the work-items of an axis with 31 bits; use two axes")
            }
            Driver::Rusticl if count.max(end) > u32::MAX.into() => {
                Some("this driver numbers work-items with 32 bits; launch it in parts")
            }
            _ => None,
        }
    }
}
