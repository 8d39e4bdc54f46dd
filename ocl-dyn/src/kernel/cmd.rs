//! The builder of one launch.

use std::mem::{ManuallyDrop, MaybeUninit};

use super::sizes::WorkSizes;
use super::{Kernel, KernelArgs};
use crate::core::{self, KernelGuard, NdRange, Submission};
use crate::schedule::{Schedule, no_queue, schedule_methods};
use crate::{Error, Result, SpatialDims};

/// One launch of a kernel, from [`Kernel::cmd`], with other sizes, queue or events than its defaults.
#[derive(Debug)]
#[must_use = "nothing is enqueued until `run`, `enq` or `launch`"]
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

    pub(crate) fn range(&self) -> Result<NdRange> {
        self.sizes.unwrap_or(self.kernel.sizes).range(self.kernel.function_name())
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
        // SAFETY: the caller makes the same promise.
        unsafe { self.enqueue(()) }
    }

    /// Sets all arguments and enqueues the kernel, as [`Kernel::launch`] does.
    ///
    /// # Safety
    /// As for [`Kernel::enq`].
    #[inline(always)]
    pub unsafe fn launch<Elements, Args: KernelArgs<Elements>>(self, args: Args) -> Result<()> {
        self.kernel.check_count(Args::COUNT)?;
        // SAFETY: the caller makes the same promise.
        unsafe { self.enqueue(args) }
    }

    /// Sets the first arguments and launches.
    ///
    /// # Safety
    /// As for [`Kernel::enq`].
    #[inline(always)]
    unsafe fn enqueue<Elements>(self, args: impl KernelArgs<Elements>) -> Result<()> {
        if !self.schedule.is_plain() {
            // SAFETY: the caller makes the same promise.
            return self
                .with_arguments(args, |guard, on, range| unsafe { guard.launch(on, range) });
        }
        let Self { kernel, schedule, sizes } = self;
        // It owns nothing, and with no drop to come it can stay in registers.
        let queue = ManuallyDrop::new(schedule).queue;
        // SAFETY: the caller makes the same promise.
        unsafe { kernel.launch_plainly(queue, sizes, args) }
    }

    /// Sets the first arguments, and gives `launch` the locked kernel.
    #[inline(always)]
    pub(crate) fn with_arguments<Elements>(
        self,
        args: impl KernelArgs<Elements>,
        launch: impl FnOnce(&mut KernelGuard<'_>, Submission<'_>, &NdRange) -> core::Result<core::Event>,
    ) -> Result<()> {
        let Self { kernel, schedule, sizes } = self;
        let mut own_range = MaybeUninit::uninit();
        schedule.queue.ok_or_else(|| kernel.no_queue())?;
        let range = kernel.range_of(sizes, &mut own_range)?;
        schedule.run(kernel.function_name(), |on| {
            let mut guard = kernel.lock();
            args.set_all(&mut guard)?;
            launch(&mut guard, on, range)
        })
    }
}

impl Kernel {
    /// Sets the first arguments and launches, with no wait list and no event.
    ///
    /// # Safety
    /// As for [`Kernel::enq`].
    #[inline(always)]
    pub(super) unsafe fn launch_plainly<Elements>(
        &self,
        queue: Option<&core::CommandQueue>,
        sizes: Option<WorkSizes>,
        args: impl KernelArgs<Elements>,
    ) -> Result<()> {
        let Some(queue) = queue else { return Err(self.no_queue()) };
        let mut own_range = MaybeUninit::uninit();
        let range = self.range_of(sizes, &mut own_range)?;
        let mut guard = self.lock();
        args.set_all(&mut guard)?;
        // SAFETY: the caller makes the same promise.
        Ok(unsafe { guard.launch_on(queue, range) }?)
    }

    #[inline(always)]
    pub(super) fn check_count(&self, given: usize) -> Result<()> {
        if given == self.arg_count {
            return Ok(());
        }
        Err(wrong_count(self.function_name(), self.arg_count, given))
    }

    #[cold]
    pub(super) fn no_queue(&self) -> Error {
        no_queue(&format!("the kernel `{}`", self.function_name()))
    }

    /// The range of the default sizes, or else that of `sizes`, which is kept in `place`.
    #[inline(always)]
    fn range_of<'a>(
        &'a self,
        sizes: Option<WorkSizes>,
        place: &'a mut MaybeUninit<NdRange>,
    ) -> Result<&'a NdRange> {
        match (sizes, &self.range) {
            (None, Some(range)) => Ok(range),
            (sizes, _) => Ok(place.write(sizes.unwrap_or(self.sizes).range(self.function_name())?)),
        }
    }
}

#[cold]
pub(super) fn wrong_count(kernel: &str, expected: usize, given: usize) -> Error {
    let problem = format!("it takes {expected} arguments, and was given {given}");
    Error::invalid(format_args!("the kernel `{kernel}`"), problem)
}
