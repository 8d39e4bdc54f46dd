//! Sequences as command buffers of `cl_khr_command_buffer`.

use std::ptr::{null, null_mut};
use std::sync::Arc;

use super::step::Step;
use crate::base::Result;
use crate::base::error::{create, refuse_after_fork};
use crate::base::ffi::{self, cl_command_buffer_khr, cl_sync_point_khr};
use crate::device::handle::Raw;
use crate::memory::buffer::Pattern;
use crate::order::enqueue::Call;
use crate::order::queue::RawQueue;

pub(super) struct CommandBuffer {
    raw: Raw,
    _queue: Arc<RawQueue>,
    enqueue: ffi::clEnqueueCommandBufferKHR_fn,
    release: ffi::clReleaseCommandBufferKHR_fn,
}

impl CommandBuffer {
    /// A command buffer of `steps`, whose kernels nothing else uses yet. Whatever stands in the way
    /// gives `None`: the host can replay anything, and reports a command that is at fault.
    pub(super) fn record(queue: &Arc<RawQueue>, steps: &[Step]) -> Option<Self> {
        let needs_host = |step: &Step| matches!(step, Step::Launch(it) if !it.is_fixed());
        if !queue.is_in_order() || steps.is_empty() || steps.iter().any(needs_host) {
            return None;
        }
        let properties = queue.device().command_buffer_properties()?;
        let properties = if properties.is_empty() { null() } else { properties.as_ptr() };
        let functions = queue.context().extension_functions();
        let (make, finalize) =
            (functions.clCreateCommandBufferKHR?, functions.clFinalizeCommandBufferKHR?);
        let (enqueue, release) =
            (functions.clEnqueueCommandBufferKHR?, functions.clReleaseCommandBufferKHR?);

        // SAFETY: the functions are those of the queue's platform, in a revision with these
        // signatures. The queue is live, the properties end in 0, and the steps are recorded in order.
        unsafe {
            let raw = create("", |status| make(1, &queue.as_ptr(), properties, status)).ok()?;
            let buffer = Self { raw: Raw(raw), _queue: queue.clone(), enqueue, release };
            steps
                .iter()
                .try_fold(None, |after, step| append(functions, raw, step, after).map(Some))?;
            (finalize(raw) == ffi::CL_SUCCESS).then_some(buffer)
        }
    }

    /// # Safety
    /// `call` is on this buffer's queue, and its launches are sound.
    pub(super) unsafe fn issue(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: the buffer is live and finalized, and the rest is the caller's promise.
        call.make("clEnqueueCommandBufferKHR", |_, count, waits, event| unsafe {
            (self.enqueue)(0, null_mut(), self.raw.0, count, waits, event)
        })
    }
}

/// Records `step` after the point `after`, and gives its own.
///
/// # Safety
/// `buffer` is being recorded, and `functions` are its platform's with the signatures that `step`
/// needs. A launch is checked, and prepared in its turn.
unsafe fn append(
    functions: &ffi::ExtensionFunctions,
    buffer: cl_command_buffer_khr,
    step: &Step,
    after: Option<cl_sync_point_khr>,
) -> Option<cl_sync_point_khr> {
    let (count, waits) = after.as_ref().map_or((0, null()), |point| (1, &raw const *point));
    let mut point = 0;
    macro_rules! command {
        ($function:ident($($argument:expr),*)) => {
            functions.$function?(buffer, null_mut(), null(), $($argument,)* count, waits, &mut point, null_mut())
        };
    }
    // SAFETY: the step keeps its objects alive and its ranges inside them, the driver copies the
    // sizes and the pattern in the call, and the rest is the caller's promise.
    let status = unsafe {
        match step {
            Step::Launch(launch) => {
                let (kernel, range) = launch.prepare().ok()?;
                let (dims, offset, global, local) = range.parts();
                command!(clCommandNDRangeKernelKHR(kernel, dims, offset, global, local))
            }
            Step::Copy { source, start, target, bytes } => {
                command!(clCommandCopyBufferKHR(
                    source.raw(),
                    target.raw(),
                    *start,
                    bytes.start,
                    bytes.len()
                ))
            }
            Step::Fill { target, bytes, pattern } => {
                let (wide, width) = Pattern(pattern).widened(bytes)?;
                command!(clCommandFillBufferKHR(
                    target.raw(),
                    wide.0.as_ptr().cast(),
                    width,
                    bytes.start,
                    bytes.len()
                ))
            }
        }
    };
    (status == ffi::CL_SUCCESS).then_some(point)
}

impl Drop for CommandBuffer {
    fn drop(&mut self) {
        // SAFETY: we own this reference and give it up once. The driver keeps a pending buffer.
        let _ = refuse_after_fork().map(|()| unsafe { (self.release)(self.raw.0) });
    }
}
