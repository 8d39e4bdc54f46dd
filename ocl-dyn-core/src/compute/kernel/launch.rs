//! Launching a kernel.

use std::ptr;
use std::sync::Arc;

use super::RecordedLaunch;
use super::handle::Inner;
use super::{ArgVal, KernelGuard, NdRange};
use crate::base::CommandType;
use crate::base::{Error, KernelFault, Result, Status, ffi};
use crate::device::DeviceId;
use crate::device::info::{Answer, query};
use crate::order::argument::set_arg;
use crate::order::enqueue::{Call, issue};
use crate::order::held;
use crate::order::reports::Watched;
use crate::order::{Event, Submission};

pub(super) const CALL: &str = "clEnqueueNDRangeKernel";
const UNEVEN: &str = "the local size does not divide the global size";

fn lacks_local_memory(bytes: u64, limit: u64) -> String {
    format!(
        "needs {bytes} bytes of local memory, and the device has {limit}; make its `local` arrays \
         smaller, or use global memory"
    )
}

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
        unsafe { self.launch_with(on, range, None) }
    }

    /// Like [`launch`](Self::launch), for a kernel with checks of its own. Its faults arrive as those
    /// of a checked kernel do, and nothing waits for them.
    ///
    /// Its last two parameters are `global uint* reports, uint start`, and are set here. At
    /// `reports + start` it finds 128 words of zeros. After the launch they go to `read`, which is
    /// called with locks held, and so must not use the library or panic.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch). The kernel writes to no other word of `reports`, and to those
    /// only if `read` then gives a fault.
    pub unsafe fn launch_reporting(
        &mut self,
        on: Submission<'_>,
        range: &NdRange,
        read: impl Fn(&[u32]) -> Option<KernelFault> + Send + Sync + 'static,
    ) -> Result<Event> {
        let first = self.arg_count().checked_sub(2).filter(|_| self.kernel.checks.is_none());
        let problem = "the kernel is checked, or lacks the parameters of a report";
        let first = first.ok_or_else(|| Error::invalid(CALL, problem))? as u32;
        self.set_arg(first, ArgVal::mem_null_of::<u32>())?;
        self.set_value(first + 1, &0u32)?;
        let read = (!range.is_empty()).then(|| Arc::new(read) as Watched);
        // SAFETY: the caller's promise.
        unsafe { self.launch_with(on, range, read) }
    }

    /// # Safety
    /// As for [`launch_reporting`](Self::launch_reporting).
    #[inline(always)]
    unsafe fn launch_with(
        &mut self,
        on: Submission<'_>,
        range: &NdRange,
        own_report: Option<Watched>,
    ) -> Result<Event> {
        let device = on.queue().device_id();
        let prepared = self.prepare(device, range)?;
        let range = prepared.as_ref().map_or(range, |prepared| &prepared.range);
        // SAFETY: the caller's promise.
        unsafe { self.complete() }?;
        let is_usual = range.is_plain() && on.context() == self.kernel.handle.context();
        if !is_usual || self.slots.local_in_doubt {
            self.check_unusual(on, range)?;
            let mut others = on.context().device_ids().iter().filter(|&&it| it != device);
            if self.slots.local_in_doubt && others.all(|&it| self.check_local(it).is_ok()) {
                self.slots.local_in_doubt = false;
                self.slots.review();
            }
        }
        let is_own = own_report.is_none()
            && prepared.as_ref().is_none_or(|it| it.variant == 0 && it.watched.is_none());
        if let Some(prepared) = prepared.as_ref().filter(|_| is_own) {
            self.send_sizes(&prepared.sizes)?;
        }
        let (label, accesses) = ((CALL, CommandType::NdrangeKernel), self.slots.accesses());
        let explain = |error| self.kernel.explain(error, device, range);
        let may_hold = || on.may_hold(accesses.clone());
        let is_held = may_hold() && {
            // Callers try another size when one is refused, and only the driver's own answer is sure.
            let matters = || self.kernel.may_refuse(device, range) && may_hold();
            held::wait_for_detours(Some(on.context()), matters);
            may_hold()
        };
        if !is_own || is_held {
            // SAFETY: the caller's promise.
            let issue =
                unsafe { RecordedLaunch::to_hold(self, range, prepared.as_ref(), own_report) }?;
            // The launch explains its own errors, since it may meet them later.
            let is_refusal = |error: &Error| matches!(error, Error::Mapped(_));
            let event = on.enqueue_watched(label, accesses, issue);
            return event.map_err(|error| if is_refusal(&error) { explain(error) } else { error });
        }
        let kernel = self.kernel.handle.as_ptr();
        // SAFETY: the kernel is live and locked with all of its arguments set and alive, and what it
        // does is the caller's promise.
        on.enqueue_now(label, accesses, |call| unsafe { issue_launch(call, kernel, range) })
            .map_err(explain)
    }

    /// Gives the first variant of a checked kernel the sizes that follow the user's arguments.
    fn send_sizes(&mut self, sizes: &[u64]) -> Result<()> {
        if self.slots.memo.sent[..] != *sizes {
            self.slots.memo.sent.clear();
            for (index, size) in (self.arg_count() as u32..).zip(sizes) {
                // SAFETY: the kernel is live and locked, and has a `ulong` parameter for each size.
                unsafe {
                    set_arg(
                        self.kernel.handle.as_ptr(),
                        index,
                        size_of_val(size),
                        ptr::from_ref(size).cast(),
                    )
                }?;
            }
            self.slots.memo.sent.extend_from_slice(sizes);
        }
        Ok(())
    }

    #[cold]
    pub(super) fn check_unusual(&self, on: Submission<'_>, range: &NdRange) -> Result<()> {
        let [count, end] = range.extent();
        // Given no local size, a driver takes at least the 8 that suit its vectors, where they divide.
        let least = 1 << (range.global()[0] | 8).trailing_zeros();
        let groups =
            count / range.local().map_or(least, |local| local.iter().product()).max(1) as u64;
        let problem = if on.context() != self.kernel.handle.context() {
            "the kernel and the queue are of different contexts"
        } else if !range.is_whole_groups()
            && (!on.queue().device_id().has_non_uniform_work_groups()?
                || self.needs_whole_groups(on.queue().device_id())?)
        {
            UNEVEN
        } else if let Some(problem) = on.context().refuses_work_items(count, groups, end) {
            problem
        } else if self.slots.local_in_doubt {
            return self.check_local(on.queue().device_id());
        } else {
            return Ok(());
        };
        Err(Error::invalid(CALL, format!("{}: {problem}", self.kernel.describe_launch(range))))
    }

    /// Whether it is from SPIR-V and requires a size. Such a kernel is built to allow a smaller last
    /// group, which its source may not have.
    fn needs_whole_groups(&self, device: DeviceId) -> Result<bool> {
        Ok(self.kernel.program.il_route().is_some() && self.kernel.required_size(device)?.is_some())
    }

    /// Refuses a launch that needs more local memory than `device` has.
    fn check_local(&self, device: DeviceId) -> Result<()> {
        let own = self.kernel.checks.as_ref().map_or(0, |checks| checks.local_bytes);
        let mut bytes = self.slots.local_bytes().saturating_add(own);
        // Other drivers add some of their own to this answer, and refuse such a launch themselves.
        if self.kernel.handle.context().aborts_without_local_memory() && self.slots.are_sent() {
            bytes = bytes.max(self.kernel.ask(device, ffi::CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0));
        }
        let limit = if bytes == 0 { 0 } else { device.local_mem_size()? };
        if bytes <= limit {
            return Ok(());
        }
        let name = &self.kernel.name;
        let problem = format!("the kernel `{name}` {}", lacks_local_memory(bytes, limit));
        Err(Error::invalid(CALL, problem))
    }
}

impl Inner {
    pub(super) fn ask<T: Answer>(&self, device: DeviceId, name: u32) -> Result<T> {
        // SAFETY: the kernel and the device are live, and `query` passes valid pointers.
        query(CALL, "", |size, value, size_ret| unsafe {
            let kernel = self.handle.as_ptr();
            ffi::clGetKernelWorkGroupInfo(kernel, device.as_ptr(), name, size, value, size_ret)
        })
    }

    #[cold]
    pub(super) fn explain(&self, error: Error, device: DeviceId, range: &NdRange) -> Error {
        if let Error::Mapped(text) = error {
            let launch = format!("{CALL} of the kernel `{}`", self.name);
            return Error::Mapped(text.replacen(CALL, &launch, 1));
        }
        let status = error.api_status();
        let error = error.with_detail(self.describe_launch(range));
        if status == Some(Status::CL_OUT_OF_RESOURCES)
            && let Ok(bytes) = self.ask::<u64>(device, ffi::CL_KERNEL_LOCAL_MEM_SIZE)
            && let Some(limit) = device.local_mem_size().ok().filter(|&limit| limit < bytes)
        {
            return error.with_detail(lacks_local_memory(bytes, limit));
        }
        if !matches!(
            status,
            Some(Status::CL_INVALID_WORK_GROUP_SIZE | Status::CL_INVALID_WORK_ITEM_SIZE)
        ) {
            return error;
        }
        let required = self.required_size(device).unwrap_or(None);
        if let Some(required) = required.filter(|&it| range.local() != Some(it)) {
            return error.with_detail(format!("the kernel requires the local size {required:?}"));
        }
        match self.ask::<usize>(device, ffi::CL_KERNEL_WORK_GROUP_SIZE) {
            _ if !range.is_whole_groups() => error.with_detail(UNEVEN),
            Ok(most) => {
                error.with_detail(format!("its work-groups hold at most {most} work-items"))
            }
            Err(_) => error,
        }
    }

    /// The local size that the kernel requires, if it has one.
    pub(super) fn required_size(&self, device: DeviceId) -> Result<Option<[usize; 3]>> {
        let size = self.ask(device, ffi::CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?;
        Ok(Some(size).filter(|&it| it != [0; 3]))
    }

    /// Whether the driver may refuse the local size of `range`.
    fn may_refuse(&self, device: DeviceId, range: &NdRange) -> bool {
        let required = self.required_size(device).unwrap_or(None);
        let Some(local) = range.local() else { return required.is_some() };
        let most = self.ask::<usize>(device, ffi::CL_KERNEL_WORK_GROUP_SIZE).unwrap_or(0);
        let sides = device.max_work_item_sizes().unwrap_or_default();
        required.is_some_and(|it| it != local)
            || !range.is_whole_groups()
            || local.iter().copied().fold(1, usize::saturating_mul) > most
            || local.iter().zip(&sides).any(|(side, most)| side > most)
    }

    fn describe_launch(&self, range: &NdRange) -> String {
        format!("the kernel `{}` with {range:?}", self.name)
    }
}

/// Issues a launch, or a marker if `range` is empty.
///
/// # Safety
/// `kernel` is live, has all of its arguments, and is used by no other thread. The rest is as for
/// [`KernelGuard::launch`].
#[inline(always)]
pub(super) unsafe fn issue_launch(
    call: &mut Call<'_>,
    kernel: ffi::cl_kernel,
    range: &NdRange,
) -> Result<()> {
    if !range.is_plain() && range.is_empty() {
        return call.marker();
    }
    let (dims, offset, global, local) = range.parts();
    // SAFETY: the sizes are `range`'s, and the rest is the caller's promise.
    unsafe { issue!(call, clEnqueueNDRangeKernel(kernel, dims, offset, global, local)) }
}
