//! Launches that give their event, to be awaited.

use crate::kernel::{KernelArgs, KernelCmd};
use crate::{Event, Kernel, Result};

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
        self.start(|cmd| unsafe { cmd.enq() })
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
        self.start(|cmd| unsafe { cmd.launch(args) })
    }

    fn start(self, enqueue: impl FnOnce(KernelCmd<'_>) -> Result<()>) -> Result<Event> {
        let mut event = Event::empty();
        let cmd: KernelCmd<'_> = self;
        enqueue(cmd.enew(&mut event))?;
        // An error here comes again, to whoever waits.
        let _ = event.set_going();
        Ok(event)
    }
}
