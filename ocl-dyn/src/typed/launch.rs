//! One launch of a typed kernel.

use super::arguments::{AnyGroupSize, Arguments, Parameters};
use crate::future::started;
use crate::kernel::KernelCmd;
use crate::schedule::schedule_methods;
use crate::{Event, Kernel, Result, SpatialDims};

/// One launch of a kernel with the arguments `A`, from a method of its bindings.
///
/// It goes to the queue that the kernels were made for, unless it is given another.
#[derive(Debug)]
#[must_use = "nothing is enqueued until `run`"]
pub struct Launch<'k, A> {
    cmd: KernelCmd<'k>,
    arguments: A,
    /// Whether `unsafe` code has answered for a kernel that is not checked.
    is_trusted: bool,
}

impl<'k, A: Arguments> Launch<'k, A> {
    /// A launch of `size` work-items of a checked kernel.
    #[inline]
    pub fn new(kernel: &'k Kernel, size: impl Into<SpatialDims>, arguments: A) -> Self {
        Self { cmd: kernel.cmd().global_work_size(size), arguments, is_trusted: false }
    }

    /// A launch of a kernel that is not checked.
    ///
    /// # Safety
    /// As for [`Kernel::enq`], with any sizes and queue that the launch is given later.
    pub unsafe fn unchecked(
        kernel: &'k Kernel,
        size: impl Into<SpatialDims>,
        arguments: A,
    ) -> Self {
        Self { is_trusted: true, ..Self::new(kernel, size, arguments) }
    }

    /// Uses another queue of the same device.
    #[inline]
    pub fn queue<'q: 'k, Q: AsRef<crate::core::CommandQueue>>(self, queue: &'q Q) -> Self {
        Self { cmd: self.cmd.queue(queue), ..self }
    }

    schedule_methods!(@events 'k, cmd.schedule);

    /// Numbers the work-items from here.
    #[inline]
    pub fn global_work_offset(self, offset: impl Into<SpatialDims>) -> Self {
        Self { cmd: self.cmd.global_work_offset(offset), ..self }
    }

    /// Puts this many work-items in a work-group.
    #[inline]
    pub fn local_work_size(self, size: impl Into<SpatialDims>) -> Self
    where
        A: AnyGroupSize,
    {
        Self { cmd: self.cmd.local_work_size(size), ..self }
    }

    /// Enqueues the kernel. A fault comes from a later wait, as for [`Kernel::run`].
    #[inline]
    pub fn run(self) -> Result<()> {
        self.cmd.with_arguments((), |guard, on, range| {
            let launched =
                self.arguments.set(&mut Parameters(guard)).and_then(|()| match self.is_trusted {
                    // SAFETY: the caller of `unchecked` made the promise.
                    true => unsafe { guard.launch(on, range) },
                    false => guard.run(on, range),
                });
            // The arguments were borrowed for this launch alone.
            guard.unset_memory();
            launched
        })
    }

    /// Like [`run`](Self::run), and returns the launch's event, which is a future. This replaces
    /// [`enew`](Self::enew).
    pub fn run_async(self) -> Result<Event> {
        started(|event| self.enew(event).run())
    }
}
