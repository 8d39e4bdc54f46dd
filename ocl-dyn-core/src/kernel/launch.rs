//! Launching a kernel.

use super::{KernelGuard, NdRange};
use crate::enqueue::issue;
use crate::ffi;
use crate::info::query;
use crate::{DeviceId, Error, Event, Result, Status, Submission};

pub(super) const CALL: &str = "clEnqueueNDRangeKernel";
const UNEVEN: &str = "the local size does not divide the global size";

impl KernelGuard<'_> {
    /// Enqueues the kernel with the arguments that it has now. An empty range runs nothing.
    ///
    /// # Safety
    /// - For these arguments and this range, the kernel stays inside its memory and has no other
    ///   undefined behaviour. On some devices it runs in this process.
    /// - It does not write through a `const` or `constant` parameter, or to a read-only buffer.
    /// - Each argument that could not be checked is of the kind and size of its parameter.
    pub unsafe fn launch(&mut self, on: Submission<'_>, range: &NdRange) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.complete() }?;
        if !range.is_plain() || on.context() != self.kernel.handle.context() {
            self.check_unusual(on, range)?;
            if range.is_empty() {
                return on.enqueue(CALL, self.slots.accesses(), |call| call.marker());
            }
        }
        let (kernel, (dims, offset, global, local)) = (self.kernel.handle.as_ptr(), range.parts());
        // SAFETY: the kernel is live and locked with all of its arguments set and alive, the sizes
        // are `range`'s, and what it does is the caller's promise.
        on.enqueue(CALL, self.slots.accesses(), move |call| unsafe {
            issue!(call, clEnqueueNDRangeKernel(kernel, dims, offset, global, local))
        })
        .map_err(|error| self.explain(error, on.queue().device_id(), range))
    }

    #[cold]
    pub(super) fn check_unusual(&self, on: Submission<'_>, range: &NdRange) -> Result<()> {
        let problem = if on.context() != self.kernel.handle.context() {
            "the kernel and the queue are of different contexts"
        } else if !range.is_whole_groups()
            && !on.queue().device_id().has_non_uniform_work_groups()?
        {
            UNEVEN
        } else {
            return Ok(());
        };
        Err(Error::invalid(CALL, format!("{}: {problem}", self.describe_launch(range))))
    }

    #[cold]
    pub(super) fn explain(&self, error: Error, device: DeviceId, range: &NdRange) -> Error {
        let status = error.api_status();
        let error = error.with_detail(self.describe_launch(range));
        if !matches!(
            status,
            Some(Status::CL_INVALID_WORK_GROUP_SIZE | Status::CL_INVALID_WORK_ITEM_SIZE)
        ) {
            return error;
        }
        let ask = |name| {
            // SAFETY: the kernel and the device are live, and `query` passes valid pointers.
            move |size, value, size_ret| unsafe {
                let kernel = self.kernel.handle.as_ptr();
                ffi::clGetKernelWorkGroupInfo(kernel, device.as_ptr(), name, size, value, size_ret)
            }
        };
        let required =
            query(CALL, "", ask(ffi::CL_KERNEL_COMPILE_WORK_GROUP_SIZE)).unwrap_or([0; 3]);
        match query::<usize>(CALL, "", ask(ffi::CL_KERNEL_WORK_GROUP_SIZE)) {
            _ if required != [0; 3] && range.local() != Some(required) => {
                error.with_detail(format!("the kernel requires the local size {required:?}"))
            }
            _ if !range.is_whole_groups() => error.with_detail(UNEVEN),
            Ok(most) => {
                error.with_detail(format!("its work-groups hold at most {most} work-items"))
            }
            Err(_) => error,
        }
    }

    fn describe_launch(&self, range: &NdRange) -> String {
        format!("the kernel `{}` with {range:?}", self.kernel.name)
    }
}
