//! The builders of reads and writes of borrowed host memory.

use std::ops::Range;

use super::cmd::Shape;
use super::{BufferCmd, BufferRect};
use crate::schedule::schedule_methods;
use crate::{Error, OclPrm, Result};

/// The host memory that a read fills.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadDst<'d, T> {
    /// A slice.
    Slice(&'d mut [T]),
}

/// The host memory that a write sends.
#[derive(Debug)]
#[non_exhaustive]
pub enum WriteSrc<'d, T> {
    /// A slice.
    Slice(&'d [T]),
}

/// Generates what a read and a write have in common.
macro_rules! transfer_cmd {
    ($(#[$meta:meta])* $Cmd:ident($Host:ident, $($mutability:ident)?), $host_offset:ident) => {
        impl<T> $Host<'_, T> {
            /// The number of elements.
            #[allow(clippy::len_without_is_empty, reason = "the signature is that of `ocl`")]
            pub fn len(&self) -> usize {
                let Self::Slice(data) = self;
                data.len()
            }
        }

        impl<'d, T: OclPrm> From<&'d $($mutability)? [T]> for $Host<'d, T> {
            fn from(data: &'d $($mutability)? [T]) -> Self {
                Self::Slice(data)
            }
        }

        impl<'d, T: OclPrm> From<&'d $($mutability)? Vec<T>> for $Host<'d, T> {
            fn from(data: &'d $($mutability)? Vec<T>) -> Self {
                Self::Slice(data)
            }
        }

        impl<'d, T: OclPrm> From<&'d $($mutability)? Box<[T]>> for $Host<'d, T> {
            fn from(data: &'d $($mutability)? Box<[T]>) -> Self {
                Self::Slice(data)
            }
        }

        impl<'d, T: OclPrm, const N: usize> From<&'d $($mutability)? [T; N]> for $Host<'d, T> {
            fn from(data: &'d $($mutability)? [T; N]) -> Self {
                Self::Slice(data)
            }
        }

        $(#[$meta])*
        #[derive(Debug)]
        #[must_use = "nothing is enqueued until `enq`"]
        pub struct $Cmd<'c, 'd, T: OclPrm> {
            cmd: BufferCmd<'c, T>,
            data: &'d $($mutability)? [T],
            start: usize,
            len: Option<usize>,
        }

        impl<'c, 'd, T: OclPrm> $Cmd<'c, 'd, T> {
            #[inline]
            pub(super) fn new(cmd: BufferCmd<'c, T>, $Host::Slice(data): $Host<'d, T>) -> Self {
                Self { cmd, data, start: 0, len: None }
            }

            schedule_methods!('c, cmd.schedule);

            /// Sets whether [`enq`](Self::enq) waits until the driver is done with the host's slice.
            ///
            /// # Safety
            /// As for [`BufferCmd::block`].
            pub unsafe fn block(mut self, block: bool) -> Self {
                self.cmd.blocking = block;
                self
            }

            /// Starts at this element of the buffer.
            pub fn offset(self, offset: usize) -> Self {
                Self { cmd: self.cmd.offset(offset), ..self }
            }

            /// Starts at this element of the host's slice.
            pub fn $host_offset(self, offset: usize) -> Self {
                Self { start: offset, ..self }
            }

            /// Transfers this many elements, and not all that the host's slice has left.
            pub fn len(self, len: usize) -> Self {
                Self { len: Some(len), ..self }
            }

            /// Transfers a box. Its other side is the host's slice.
            pub fn region(self, rect: BufferRect) -> Self {
                Self { cmd: self.cmd.region(rect), ..self }
            }

            /// Transfers a box, as [`BufferCmd::rect`] describes: `src_` is the buffer's side, and
            /// `dst_` the host's.
            #[allow(clippy::too_many_arguments, reason = "the signature is that of `ocl`")]
            pub fn rect(
                self,
                src_origin: [usize; 3],
                dst_origin: [usize; 3],
                region: [usize; 3],
                src_row_pitch_bytes: usize,
                src_slc_pitch_bytes: usize,
                dst_row_pitch_bytes: usize,
                dst_slc_pitch_bytes: usize,
            ) -> Self {
                let cmd = self.cmd.rect(
                    src_origin,
                    dst_origin,
                    region,
                    src_row_pitch_bytes,
                    src_slc_pitch_bytes,
                    dst_row_pitch_bytes,
                    dst_slc_pitch_bytes,
                );
                Self { cmd, ..self }
            }
        }
    };
}

transfer_cmd! {
    /// A read from a buffer, from [`Buffer::read`](super::Buffer::read).
    ///
    /// Only `unsafe` code can let it return while the device still writes to the slice:
    ///
    /// ```compile_fail,E0133
    /// fn read(buffer: &ocl_dyn::Buffer<f32>, data: &mut [f32]) -> ocl_dyn::Result<()> {
    ///     buffer.read(data).block(false).enq()
    /// }
    /// ```
    BufferReadCmd(ReadDst, mut), dst_offset
}

transfer_cmd! {
    /// A write to a buffer, from [`Buffer::write`](super::Buffer::write).
    BufferWriteCmd(WriteSrc,), src_offset
}

impl<T: OclPrm> BufferReadCmd<'_, '_, T> {
    /// Enqueues the read, and waits until the elements are there.
    pub fn enq(self) -> Result<()> {
        const CALL: &str = "BufferReadCmd::enq";
        let (buffer, blocking, shape) = (self.cmd.buffer, self.cmd.blocking, self.cmd.shape(CALL)?);
        let part = host_part(CALL, self.start, self.len, self.data.len())?;
        let data = &mut self.data[part];
        self.cmd.schedule.run(CALL, |on| match shape {
            Shape::Run(offset) if blocking => buffer.read_into(on, offset, data),
            // SAFETY: whoever called `block` lends `data` until the command has ended.
            Shape::Run(offset) => unsafe { buffer.start_read(on, offset, data) },
            // SAFETY: `data` is borrowed for a blocking call, and otherwise lent as above.
            Shape::Box(rects, size) => unsafe { buffer.read_rect(on, blocking, rects, size, data) },
        })
    }
}

impl<T: OclPrm> BufferWriteCmd<'_, '_, T> {
    /// Enqueues the write, and waits until the driver is done with the slice.
    pub fn enq(self) -> Result<()> {
        const CALL: &str = "BufferWriteCmd::enq";
        let (buffer, blocking, shape) = (self.cmd.buffer, self.cmd.blocking, self.cmd.shape(CALL)?);
        let data = &self.data[host_part(CALL, self.start, self.len, self.data.len())?];
        self.cmd.schedule.run(CALL, |on| match shape {
            Shape::Run(offset) if blocking => buffer.write_from(on, offset, data),
            // SAFETY: whoever called `block` lends `data` until the command has ended.
            Shape::Run(offset) => unsafe { buffer.start_write(on, offset, data) },
            // SAFETY: `data` is borrowed for a blocking call, and otherwise lent as above.
            Shape::Box(rects, size) => unsafe {
                buffer.write_rect(on, blocking, rects, size, data)
            },
        })
    }
}

/// The `len` elements at `start` of a slice of `capacity`, or all from there on.
#[inline]
fn host_part(
    call: &str,
    start: usize,
    len: Option<usize>,
    capacity: usize,
) -> Result<Range<usize>> {
    let len = len.unwrap_or(capacity.saturating_sub(start));
    match start.checked_add(len) {
        _ if capacity == 0 => Err(Error::invalid(call, "the host slice is empty: its length is 0")),
        Some(end) if end <= capacity => Ok(start..end),
        _ => Err(Error::invalid(
            call,
            format!("{len} elements at offset {start} do not fit a host slice of {capacity}"),
        )),
    }
}
