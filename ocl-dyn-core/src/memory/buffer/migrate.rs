//! Moving memory to a device or the host ahead of its use.

use super::Mem;
use crate::base::CommandType;
use crate::base::ffi::{Function, cl_uint};
use crate::base::{Error, MemMigrationFlags, Result};
use crate::order::enqueue::{Effect, issue};
use crate::order::{Event, Submission};

impl Submission<'_> {
    /// Moves `objects` to the queue's device, or with `OBJECT_HOST` to the host.
    ///
    /// This is only ever a hint, so OpenCL 1.1 gets a marker in its place. `OBJECT_CONTENT_UNDEFINED`
    /// is ignored, since it could uncover what another buffer once held.
    pub fn migrate(self, objects: &[&Mem], flags: MemMigrationFlags) -> Result<Event> {
        const CALL: &str = "clEnqueueMigrateMemObjects";
        let Ok(count @ 1..) = cl_uint::try_from(objects.len()) else {
            return Err(Error::invalid(CALL, format!("the list has {} objects", objects.len())));
        };
        let owned: Vec<Mem> = objects.iter().copied().cloned().collect();
        let flags = (flags & MemMigrationFlags::OBJECT_HOST).bits();
        // The specification has a migration ordered like a write.
        let accesses = objects.iter().map(|mem| mem.view().access(Effect::PartialWrite));
        self.enqueue((CALL, CommandType::MigrateMemObjects), accesses, move |call| {
            if !call.context().supports(Function::clEnqueueMigrateMemObjects) {
                return call.marker();
            }
            let list: Vec<_> = owned.iter().map(Mem::raw).collect();
            // SAFETY: the list is `count` live objects.
            unsafe { issue!(call, clEnqueueMigrateMemObjects(count, list.as_ptr(), flags)) }
        })
    }
}
