//! A buffer.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::{BufferBuilder, BufferCmd, BufferReadCmd, BufferWriteCmd, ReadDst, WriteSrc};
use crate::core::{self, AsMem, Mem, MemInfo, MemInfoResult};
use crate::ffi::cl_mem;
use crate::wrapper::{forward, show_fields};
use crate::{MemFlags, OclPrm, Queue, Result, SpatialDims, host};

/// Elements `T` in a device's memory. Clones share them.
///
/// A new buffer reads as zeros unless it is given contents. Commands use its default queue unless
/// they are given another.
///
/// ```
/// use ocl_dyn::{Buffer, Context, Queue};
///
/// let context = Context::builder().build()?;
/// let queue = Queue::new(&context, context.devices()[0], None)?;
/// let buffer = Buffer::<i32>::builder().queue(queue).len(5).build()?;
///
/// buffer.write(&[1, 2]).offset(1).enq()?;
/// assert_eq!(buffer.to_vec()?, [0, 1, 2, 0, 0]);
/// assert!(buffer.write(&[1, 2]).offset(4).enq().is_err());
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
///
/// Its elements are plain data, since the device can leave any bytes in them:
///
/// ```compile_fail,E0277
/// let flags = ocl_dyn::Buffer::<bool>::builder();
/// ```
#[derive(Clone, Debug)]
pub struct Buffer<T: OclPrm> {
    mem: Mem,
    queue: Option<Queue>,
    /// A sub-buffer's offset in the buffer that it was made from.
    offset: Option<usize>,
    element: PhantomData<T>,
}

impl<T: OclPrm> Buffer<T> {
    /// A builder, which needs a queue or a context, and a length or contents.
    pub fn builder<'a>() -> BufferBuilder<'a, T> {
        BufferBuilder::new()
    }

    /// A buffer of `core`, as elements `T`. Bytes after the last whole element are left out.
    pub fn from_core(mem: Mem, default_queue: Option<Queue>) -> Result<Self> {
        mem.len_of::<T>("Buffer::from_core")?;
        Ok(Self { mem, queue: default_queue, offset: None, element: PhantomData })
    }

    /// Shares a buffer that other code made, by adding a reference. [`as_ptr`](Mem::as_ptr) is the
    /// way back.
    ///
    /// # Safety
    /// As for [`Mem::from_raw_copied_ptr`].
    pub unsafe fn retain_raw(raw: cl_mem, default_queue: Option<Queue>) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Self::from_core(unsafe { Mem::from_raw_copied_ptr(raw) }?, default_queue)
    }

    /// Starts any command on the buffer.
    #[inline]
    pub fn cmd<'c>(&'c self) -> BufferCmd<'c, T> {
        BufferCmd::new(self)
    }

    /// Starts a read into a slice or a `Vec`.
    #[inline]
    pub fn read<'c, 'd: 'c, R: Into<ReadDst<'d, T>>>(
        &'c self,
        target: R,
    ) -> BufferReadCmd<'c, 'd, T> {
        self.cmd().read(target)
    }

    /// Starts a write from a slice or a `Vec`.
    #[inline]
    pub fn write<'c, 'd: 'c, W: Into<WriteSrc<'d, T>>>(
        &'c self,
        source: W,
    ) -> BufferWriteCmd<'c, 'd, T> {
        self.cmd().write(source)
    }

    /// Starts a [copy](BufferCmd::copy) to another buffer.
    pub fn copy<'c, M: AsMem<T>>(
        &'c self,
        target: &'c M,
        target_offset: Option<usize>,
        len: Option<usize>,
    ) -> BufferCmd<'c, T> {
        self.cmd().copy(target, target_offset, len)
    }

    /// Reads the whole buffer on its default queue.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut data = host::allocate("Buffer::to_vec", self.len())?;
        self.read(&mut data).enq().map(|()| data)
    }

    /// The same memory as elements `U`, such as `f32` as `Float4`. Its size must be a whole number
    /// of them.
    pub fn cast<U: OclPrm>(&self) -> Result<Buffer<U>> {
        let (size, element) = (self.len() * size_of::<T>(), size_of::<U>());
        let start = self.offset.map(|offset| offset * size_of::<T>());
        if !size.is_multiple_of(element) || !start.unwrap_or(0).is_multiple_of(element) {
            let problem = format!(
                "{size} bytes at byte {} are no whole elements of {element} bytes",
                start.unwrap_or(0)
            );
            return Err(crate::Error::invalid("Buffer::cast", problem));
        }
        self.mem.check_alignment::<U>("Buffer::cast")?;
        let buffer = Buffer::from_core(self.mem.clone(), self.queue.clone())?;
        Ok(Buffer { offset: start.map(|start| start / element), ..buffer })
    }

    /// A buffer that is `len` elements of this one at `offset`, with the same default queue. Access
    /// flags that are not given are inherited.
    ///
    /// Counted from the start of the outermost buffer, it must begin at a multiple of
    /// [`sub_buffer_alignment`](Self::sub_buffer_alignment) bytes. Commands on sub-buffers that do
    /// not overlap may run at the same time.
    pub fn create_sub_buffer<O: Into<SpatialDims>, L: Into<SpatialDims>>(
        &self,
        flags: Option<MemFlags>,
        offset: O,
        len: L,
    ) -> Result<Self> {
        let (offset, len) = (offset.into().to_len(), len.into().to_len());
        let mem = self.mem.sub_buffer::<T>(flags.unwrap_or(MemFlags::empty()), offset, len)?;
        Ok(Self { mem, queue: self.queue.clone(), offset: Some(offset), element: PhantomData })
    }

    forward! {
        /// The alignment in bytes that every device of the context accepts for a sub-buffer.
        fn sub_buffer_alignment(&self) -> usize;
    }

    /// Runs `closure` on the library's callback thread once the driver has destroyed the buffer,
    /// and so no longer uses its host memory. Several run in the reverse order of these calls.
    ///
    /// A closure that holds the buffer never runs.
    pub fn on_destroy(&self, closure: impl FnOnce() + Send + 'static) -> Result<()> {
        Ok(self.mem.on_destroy(closure)?)
    }

    /// The number of elements, which is never 0 for a buffer that was built.
    #[inline]
    #[allow(clippy::len_without_is_empty, reason = "a buffer cannot be empty")]
    pub fn len(&self) -> usize {
        self.mem.size() / size_of::<T>()
    }

    /// `len`, or the elements from `offset` on. Past the end that is 1, so that the error names the
    /// offset.
    pub(crate) fn len_or_rest(&self, len: Option<usize>, offset: usize) -> usize {
        len.unwrap_or(self.len().saturating_sub(offset).max(1))
    }

    /// A sub-buffer's offset in the buffer that it was made from, in elements.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }

    /// Whether this is part of another buffer.
    pub fn is_sub_buffer(&self) -> bool {
        self.offset.is_some()
    }

    /// The flags that it was made with.
    pub fn flags(&self) -> Result<MemFlags> {
        Ok(self.mem.mem_flags())
    }

    /// Asks the driver one query.
    pub fn mem_info(&self, info: MemInfo) -> core::Result<MemInfoResult> {
        self.mem.mem_info(info)
    }

    /// The context that it belongs to.
    pub fn context(&self) -> crate::Context {
        self.as_core().context().clone().into()
    }

    /// The queue that its commands use unless they are given another.
    #[inline]
    pub fn default_queue(&self) -> Option<&Queue> {
        self.queue.as_ref()
    }

    /// Changes the default queue of this handle, and not of its clones.
    pub fn set_default_queue(&mut self, queue: Queue) -> &mut Self {
        self.queue = Some(queue);
        self
    }

    /// The handle of [`core`] that this wraps.
    #[inline]
    pub fn as_core(&self) -> &Mem {
        &self.mem
    }
}

impl<T: OclPrm> Deref for Buffer<T> {
    type Target = Mem;

    #[inline]
    fn deref(&self) -> &Mem {
        &self.mem
    }
}

impl<T: OclPrm> AsRef<Mem> for Buffer<T> {
    fn as_ref(&self) -> &Mem {
        &self.mem
    }
}

impl<T: OclPrm> AsMem<T> for Buffer<T> {
    fn as_mem(&self) -> &Mem {
        &self.mem
    }
}

impl<T: OclPrm> fmt::Display for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Buffer", MemInfo::ALL, |it| Ok(self.mem_info(it)?))
    }
}
