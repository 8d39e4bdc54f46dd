//! A range of a buffer's elements, and the commands on it.

use std::ops::RangeBounds;

use super::{Buffer, BufferCmd, ReadDst, WriteSrc};
use crate::map::elements;
use crate::schedule::schedule_methods;
use crate::{Error, OclPrm, Result, host};

/// A range of a [`Buffer`], from [`Buffer::slice`].
///
/// Unlike a sub-buffer it may begin at any element, and is no object of the driver. So it cannot be
/// a kernel's argument, and its commands are ordered as those of the whole buffer.
///
/// ```
/// let pro_que = ocl_dyn::ProQue::builder().src("kernel void unused(int x) {}").build()?;
/// let buffer = pro_que.buffer_builder::<i32>().len(6).build()?;
///
/// buffer.slice(1..3)?.write(&[1, 2]).enq()?;
/// buffer.slice(1..3)?.copy_to(buffer.slice(4..)?).enq()?;
/// buffer.slice(..1)?.fill(9).enq()?;
/// assert_eq!(buffer.to_vec()?, [9, 1, 2, 0, 1, 2]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct BufferSlice<'b, T: OclPrm> {
    buffer: &'b Buffer<T>,
    offset: usize,
    len: usize,
}

impl<T: OclPrm> Buffer<T> {
    /// The elements in `range`, to read, write, fill or copy. It cannot be empty.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<BufferSlice<'_, T>> {
        BufferSlice::from(self).slice(range)
    }
}

impl<'b, T: OclPrm> From<&'b Buffer<T>> for BufferSlice<'b, T> {
    fn from(buffer: &'b Buffer<T>) -> Self {
        Self { buffer, offset: 0, len: buffer.len() }
    }
}

impl<'b, T: OclPrm> BufferSlice<'b, T> {
    /// The elements in `range`, counted from the start of this slice.
    pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self> {
        let (offset, len) = elements("Buffer::slice", range, self.offset, self.offset + self.len)?;
        Ok(Self { offset, len, ..self })
    }

    /// Where it begins in its buffer, in elements.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The number of elements, which is never 0.
    #[allow(clippy::len_without_is_empty, reason = "it cannot be empty")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Starts a read into a slice or a `Vec` of the same length.
    pub fn read(self, target: impl Into<ReadDst<'b, T>>) -> BufferSliceCmd<'b, T> {
        let target = target.into();
        self.command(self.buffer.cmd(), target.len(), Host::Target(target))
    }

    /// Starts a write from a slice or a `Vec` of the same length.
    pub fn write(self, source: impl Into<WriteSrc<'b, T>>) -> BufferSliceCmd<'b, T> {
        let source = source.into();
        self.command(self.buffer.cmd(), source.len(), Host::Source(source))
    }

    /// Starts setting each element to `value`.
    pub fn fill(self, value: T) -> BufferSliceCmd<'b, T> {
        self.command(self.buffer.cmd().fill(value, Some(self.len)), self.len, Host::None)
    }

    /// Starts a copy to a slice or a buffer of the same length, which must not overlap this one.
    pub fn copy_to(self, target: impl Into<Self>) -> BufferSliceCmd<'b, T> {
        let Self { buffer, offset, len } = target.into();
        self.command(self.buffer.copy(buffer, Some(offset), Some(len)), len, Host::None)
    }

    /// Reads the elements on the buffer's default queue.
    pub fn to_vec(self) -> Result<Vec<T>> {
        let mut data = host::allocate("BufferSlice::to_vec", self.len)?;
        self.buffer.read(&mut data).offset(self.offset).enq().map(|()| data)
    }

    fn command(
        self,
        cmd: BufferCmd<'b, T>,
        other_len: usize,
        host: Host<'b, T>,
    ) -> BufferSliceCmd<'b, T> {
        BufferSliceCmd { cmd: cmd.offset(self.offset), lens: [self.len, other_len], host }
    }
}

/// A command on a [`BufferSlice`].
#[derive(Debug)]
#[must_use = "nothing is enqueued until `enq`"]
pub struct BufferSliceCmd<'c, T: OclPrm> {
    cmd: BufferCmd<'c, T>,
    /// The lengths of the slice and of the other side.
    lens: [usize; 2],
    host: Host<'c, T>,
}

#[derive(Debug)]
enum Host<'c, T> {
    None,
    Target(ReadDst<'c, T>),
    Source(WriteSrc<'c, T>),
}

impl<'c, T: OclPrm> BufferSliceCmd<'c, T> {
    schedule_methods!('c, cmd.schedule);

    /// Enqueues the command. A read or a write waits until the driver is done with the host's
    /// memory.
    pub fn enq(self) -> Result<()> {
        let [len, other] = self.lens;
        if len != other {
            let problem = format!("the slice has {len} elements, and the other side has {other}");
            return Err(Error::invalid("BufferSliceCmd::enq", problem));
        }
        match self.host {
            Host::None => self.cmd.enq(),
            Host::Target(target) => self.cmd.read(target).enq(),
            Host::Source(source) => self.cmd.write(source).enq(),
        }
    }
}
