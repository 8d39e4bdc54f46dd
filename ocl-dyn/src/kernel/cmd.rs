//! The builder of one launch.

use std::borrow::Cow;

use super::sizes::WorkSizes;
use super::{Kernel, KernelArgs};
use crate::core::NdRange;
use crate::schedule::{Schedule, schedule_methods};
use crate::{Error, Result, SpatialDims};

/// One launch of a kernel, from [`Kernel::cmd`], with other sizes, queue or events than its defaults.
#[derive(Debug)]
#[must_use = "nothing is enqueued until `enq` or `launch`"]
pub struct KernelCmd<'k> {
    pub(crate) kernel: &'k Kernel,
    pub(crate) schedule: Schedule<'k>,
    /// Present once they differ from the kernel's.
    sizes: Option<WorkSizes>,
}

impl<'k> KernelCmd<'k> {
    #[inline(always)]
    pub(super) fn new(kernel: &'k Kernel) -> Self {
        Self { kernel, schedule: Schedule::new(kernel.default_queue()), sizes: None }
    }

    /// Uses this queue in place of the default one.
    #[inline]
    pub fn queue<'q: 'k, Q: AsRef<crate::core::CommandQueue>>(mut self, queue: &'q Q) -> Self {
        self.schedule.queue = Some(queue.as_ref());
        self
    }

    schedule_methods!(@events 'k, schedule);

    /// Numbers the work-items from here.
    #[inline]
    pub fn global_work_offset<D: Into<SpatialDims>>(mut self, offset: D) -> Self {
        self.sizes().offset = offset.into();
        self
    }

    /// Runs this many work-items.
    #[inline]
    pub fn global_work_size<D: Into<SpatialDims>>(mut self, size: D) -> Self {
        self.sizes().global = size.into();
        self
    }

    /// Puts this many work-items in a work-group.
    #[inline]
    pub fn local_work_size<D: Into<SpatialDims>>(mut self, size: D) -> Self {
        self.sizes().local = size.into();
        self
    }

    pub(crate) fn range(&self) -> Result<Cow<'k, NdRange>> {
        self.kernel.range_with(self.sizes.as_ref())
    }

    #[inline]
    fn sizes(&mut self) -> &mut WorkSizes {
        self.sizes.get_or_insert(self.kernel.sizes)
    }

    /// Enqueues the kernel with the arguments that it has.
    ///
    /// # Safety
    /// As for [`Kernel::enq`].
    #[inline(always)]
    pub unsafe fn enq(self) -> Result<()> {
        let (kernel, range) = (self.kernel.as_core(), self.kernel.range_with(self.sizes.as_ref())?);
        // SAFETY: the caller makes the same promise.
        self.schedule.run(kernel.function_name(), |on| unsafe { kernel.lock().launch(on, &range) })
    }

    /// Sets all arguments and enqueues the kernel, as [`Kernel::launch`] does.
    ///
    /// # Safety
    /// As for [`Kernel::enq`].
    #[inline(always)]
    pub unsafe fn launch<Elements, Args: KernelArgs<Elements>>(self, args: Args) -> Result<()> {
        let kernel = self.kernel.as_core();
        if Args::COUNT != self.kernel.arg_count {
            return Err(wrong_count(kernel.function_name(), self.kernel.arg_count, Args::COUNT));
        }
        let range = self.kernel.range_with(self.sizes.as_ref())?;
        self.schedule.run(kernel.function_name(), |on| {
            let mut kernel = kernel.lock();
            args.set_all(&mut kernel)?;
            // SAFETY: the caller makes the same promise.
            unsafe { kernel.launch(on, &range) }
        })
    }
}

impl Kernel {
    /// The range of `sizes`, or the one that was worked out from the default sizes.
    #[inline(always)]
    pub(super) fn range_with(&self, sizes: Option<&WorkSizes>) -> Result<Cow<'_, NdRange>> {
        match (sizes, &self.range) {
            (None, Some(range)) => Ok(Cow::Borrowed(range)),
            _ => sizes.unwrap_or(&self.sizes).range(self.function_name()).map(Cow::Owned),
        }
    }
}

#[cold]
pub(super) fn wrong_count(kernel: &str, expected: usize, given: usize) -> Error {
    let problem = format!("it takes {expected} arguments, and was given {given}");
    Error::invalid(format_args!("the kernel `{kernel}`"), problem)
}
