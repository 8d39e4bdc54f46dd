//! Hearing that a memory object is gone.

use super::Mem;
use crate::base::ffi::{self, Function};
use crate::base::{Result, callback};

impl Mem {
    /// Runs `closure` on the library's callback thread once the driver has destroyed the object,
    /// and so no longer uses its host memory. Several run in the reverse order of these calls.
    ///
    /// A closure that holds the object never runs.
    pub fn on_destroy(&self, closure: impl FnOnce() + Send + 'static) -> Result<()> {
        const CALL: Function = Function::clSetMemObjectDestructorCallback;
        self.context().require(CALL)?;
        self.view().note_exposure();
        // SAFETY: the object is live, and the driver calls such a callback once.
        unsafe {
            callback::on_destroy(CALL.name(), closure, |notify, data| {
                ffi::clSetMemObjectDestructorCallback(self.raw(), notify, data)
            })
        }
    }
}
