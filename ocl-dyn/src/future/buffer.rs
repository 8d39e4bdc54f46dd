//! Async reads and writes of buffers.

use super::{InFlight, TransferError};
use crate::buffer::{BufferCmd, BufferCmdKind, Shape};
use crate::{Buffer, OclPrm};

impl<T: OclPrm> Buffer<T> {
    /// Enqueues a read of as many elements as `target` has, and returns a future that gives it back
    /// filled. For a queue, an offset or a wait list, use [`BufferCmd::read_async`].
    ///
    /// `target` is a `Vec`, a boxed slice, or any other owner of a slice.
    pub fn read_async<M>(&self, target: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsMut<[T]> + Send + 'static,
    {
        self.cmd().read_async(target)
    }

    /// Enqueues a write of `source`, and returns a future that gives it back. For a queue, an offset
    /// or a wait list, use [`BufferCmd::write_async`].
    ///
    /// `source` is a `Vec`, an `Arc<[T]>`, or any other owner of a slice.
    pub fn write_async<M>(&self, source: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsRef<[T]> + Send + 'static,
    {
        self.cmd().write_async(source)
    }
}

impl<T: OclPrm> BufferCmd<'_, T> {
    /// Enqueues [`Buffer::read_async`] with this command's queue, events, and offset or box.
    pub fn read_async<M>(self, target: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsMut<[T]> + Send + 'static,
    {
        const CALL: &str = "Buffer::read_async";
        let cmd = self.choose(BufferCmdKind::Unspecified);
        let (buffer, shape) = (cmd.buffer, cmd.shape(CALL));
        InFlight::start(CALL, cmd.schedule, target, |on, target| {
            let data = target.as_mut();
            // SAFETY: the owner of `data` stays untouched until the command has ended.
            Ok(unsafe {
                match shape? {
                    Shape::Run(offset) => buffer.start_read(on, offset, data),
                    Shape::Box(rects, size) => buffer.read_rect(on, false, rects, size, data),
                }
            }?)
        })
    }

    /// Enqueues [`Buffer::write_async`] with this command's queue, events, and offset or box.
    pub fn write_async<M>(self, source: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsRef<[T]> + Send + 'static,
    {
        const CALL: &str = "Buffer::write_async";
        let cmd = self.choose(BufferCmdKind::Unspecified);
        let (buffer, shape) = (cmd.buffer, cmd.shape(CALL));
        InFlight::start(CALL, cmd.schedule, source, |on, source| {
            let data = M::as_ref(source);
            // SAFETY: the owner of `data` stays untouched until the command has ended.
            Ok(unsafe {
                match shape? {
                    Shape::Run(offset) => buffer.start_write(on, offset, data),
                    Shape::Box(rects, size) => buffer.write_rect(on, false, rects, size, data),
                }
            }?)
        })
    }
}
