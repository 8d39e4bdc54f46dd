//! Commands that give their event, to be awaited.

use crate::buffer::BufferCmd;
use crate::image::ImageCmd;
use crate::kernel::{KernelArgs, KernelCmd};
use crate::record::SequenceCmd;
use crate::{Error, Event, Kernel, OclPrm, Result, Sequence};

impl Kernel {
    /// Like [`enq`](Self::enq), and returns the launch's event, which is a future.
    ///
    /// # Safety
    /// As for [`enq`](Self::enq).
    pub unsafe fn enq_async(&self) -> Result<Event> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.cmd().enq_async() }
    }

    /// Like [`launch`](Self::launch), and returns the launch's event, which is a future.
    ///
    /// # Safety
    /// As for [`enq`](Self::enq).
    pub unsafe fn launch_async<Elements, Args>(&self, args: Args) -> Result<Event>
    where
        Args: KernelArgs<Elements>,
    {
        // SAFETY: the caller makes the same promise.
        unsafe { self.cmd().launch_async(args) }
    }
}

impl KernelCmd<'_> {
    /// Like [`enq`](Self::enq), and returns the launch's event. This replaces [`enew`](Self::enew).
    ///
    /// # Safety
    /// As for [`Kernel::enq`].
    pub unsafe fn enq_async(self) -> Result<Event> {
        // SAFETY: the caller makes the same promise.
        started(|event| unsafe { self.enew(event).enq() })
    }

    /// Like [`launch`](Self::launch), and returns the launch's event. This replaces
    /// [`enew`](Self::enew).
    ///
    /// # Safety
    /// As for [`Kernel::enq`].
    pub unsafe fn launch_async<Elements, Args>(self, args: Args) -> Result<Event>
    where
        Args: KernelArgs<Elements>,
    {
        // SAFETY: the caller makes the same promise.
        started(|event| unsafe { self.enew(event).launch(args) })
    }
}

impl Sequence {
    /// Like [`run`](Self::run), and returns the event of the last command, which is a future.
    pub fn run_async(&self) -> Result<Event> {
        self.cmd().run_async()
    }

    /// Like [`enq`](Self::enq), and returns the event of the last command, which is a future.
    ///
    /// # Safety
    /// As for [`enq`](Self::enq).
    pub unsafe fn enq_async(&self) -> Result<Event> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.cmd().enq_async() }
    }
}

impl SequenceCmd<'_> {
    /// Like [`run`](Self::run), and returns the event. This replaces [`enew`](Self::enew).
    pub fn run_async(self) -> Result<Event> {
        started(|event| self.enew(event).run())
    }

    /// Like [`enq`](Self::enq), and returns the event. This replaces [`enew`](Self::enew).
    ///
    /// # Safety
    /// As for [`Sequence::enq`].
    pub unsafe fn enq_async(self) -> Result<Event> {
        // SAFETY: the caller makes the same promise.
        started(|event| unsafe { self.enew(event).enq() })
    }
}

impl<T: OclPrm> BufferCmd<'_, T> {
    /// Like [`enq`](Self::enq), and returns the command's event. This replaces
    /// [`enew`](Self::enew).
    pub fn enq_async(self) -> Result<Event> {
        started(|event| self.enew(event).enq())
    }
}

/// For a builder whose command may be a transfer of a borrowed slice.
macro_rules! enq_async {
    ($Cmd:ident) => {
        /// Like [`enq`](Self::enq), and returns the command's event. This replaces
        /// [`enew`](Self::enew). A read or write of a borrowed slice is refused, as it would block.
        pub fn enq_async(self) -> Result<Event> {
            if self.borrows_host() {
                let problem = "the host slice is borrowed; use `read_async` or `write_async`";
                return Err(Error::invalid(concat!(stringify!($Cmd), "::enq_async"), problem));
            }
            started(|event| self.enew(event).enq())
        }
    };
}

impl<T: OclPrm> ImageCmd<'_, T> {
    enq_async!(ImageCmd);
}

#[cfg(feature = "opencl_version_2_0")]
impl<T: OclPrm> crate::svm::SvmCmd<'_, T> {
    enq_async!(SvmCmd);
}

/// The event that `enqueue` asks for, of a command that will end with no further call.
pub(crate) fn started(enqueue: impl FnOnce(&mut Event) -> Result<()>) -> Result<Event> {
    let mut event = Event::empty();
    enqueue(&mut event)?;
    // An error here comes again, to whoever waits.
    let _ = event.set_going();
    Ok(event)
}
