//! Launching a kernel.

use super::{KernelGuard, NdRange};
use crate::base::{Error, Result, Status, ffi};
use crate::device::DeviceId;
use crate::device::info::{Answer, query};
use crate::order::enqueue::issue;
use crate::order::{Event, Submission};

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
        let device = on.queue().device_id();
        let is_usual = range.is_plain() && on.context() == self.kernel.handle.context();
        if !is_usual || self.slots.local_in_doubt {
            self.check_unusual(on, range)?;
            let mut others = on.context().device_ids().iter().filter(|&&it| it != device);
            if self.slots.local_in_doubt && others.all(|&it| self.check_local(it).is_ok()) {
                self.slots.local_in_doubt = false;
                self.slots.review();
            }
            if range.is_empty() {
                let marker = on.enqueue(CALL, self.slots.accesses(), |call| call.marker());
                return marker.map_err(|error| self.explain(error, device, range));
            }
        }
        let (kernel, (dims, offset, global, local)) = (self.kernel.handle.as_ptr(), range.parts());
        // SAFETY: the kernel is live and locked with all of its arguments set and alive, the sizes
        // are `range`'s, and what it does is the caller's promise.
        on.enqueue(CALL, self.slots.accesses(), move |call| unsafe {
            issue!(call, clEnqueueNDRangeKernel(kernel, dims, offset, global, local))
        })
        .map_err(|error| self.explain(error, device, range))
    }

    #[cold]
    pub(super) fn check_unusual(&self, on: Submission<'_>, range: &NdRange) -> Result<()> {
        let problem = if on.context() != self.kernel.handle.context() {
            "the kernel and the queue are of different contexts"
        } else if !range.is_whole_groups()
            && !on.queue().device_id().has_non_uniform_work_groups()?
        {
            UNEVEN
        } else if self.slots.local_in_doubt {
            return self.check_local(on.queue().device_id());
        } else {
            return Ok(());
        };
        Err(Error::invalid(CALL, format!("{}: {problem}", self.describe_launch(range))))
    }

    /// Refuses a launch that needs more local memory than `device` has.
    fn check_local(&self, device: DeviceId) -> Result<()> {
        let mut bytes = self.slots.local_bytes();
        // Other drivers add some of their own to this answer, and refuse such a launch themselves.
        if self.kernel.handle.context().aborts_without_local_memory() && self.slots.are_sent() {
            bytes = bytes.max(self.ask(device, ffi::CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0));
        }
        let limit = if bytes == 0 { 0 } else { device.local_mem_size()? };
        if bytes <= limit {
            return Ok(());
        }
        let name = &self.kernel.name;
        let problem = format!(
            "the kernel `{name}` needs {bytes} bytes of local memory, and the device has {limit}"
        );
        Err(Error::invalid(CALL, problem))
    }

    fn ask<T: Answer>(&self, device: DeviceId, name: u32) -> Result<T> {
        // SAFETY: the kernel and the device are live, and `query` passes valid pointers.
        query(CALL, "", |size, value, size_ret| unsafe {
            let kernel = self.kernel.handle.as_ptr();
            ffi::clGetKernelWorkGroupInfo(kernel, device.as_ptr(), name, size, value, size_ret)
        })
    }

    #[cold]
    pub(super) fn explain(&self, error: Error, device: DeviceId, range: &NdRange) -> Error {
        if let Error::Mapped(text) = error {
            let launch = format!("{CALL} of the kernel `{}`", self.kernel.name);
            return Error::Mapped(text.replacen(CALL, &launch, 1));
        }
        let status = error.api_status();
        let error = error.with_detail(self.describe_launch(range));
        if !matches!(
            status,
            Some(Status::CL_INVALID_WORK_GROUP_SIZE | Status::CL_INVALID_WORK_ITEM_SIZE)
        ) {
            return error;
        }
        let required = self.ask(device, ffi::CL_KERNEL_COMPILE_WORK_GROUP_SIZE).unwrap_or([0; 3]);
        match self.ask::<usize>(device, ffi::CL_KERNEL_WORK_GROUP_SIZE) {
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
