//! Making buffers.

use std::borrow::Cow;
use std::ptr;

use super::Buffer;
use crate::core::{self, Mem};
use crate::event::ClNullEventPtrEnum;
use crate::queue::context_of;
use crate::{Context, Error, MemFlags, OclPrm, Queue, Result, SpatialDims};

const CALL: &str = "BufferBuilder::build";

/// Makes a [`Buffer`]. It needs a queue or a context, and a length or contents.
///
/// With no contents the buffer reads as zeros. They are written just before its first command, and
/// not at all if that command is a write, fill or copy of the whole buffer.
#[derive(Debug)]
#[must_use = "nothing is made until `build`"]
pub struct BufferBuilder<'a, T: OclPrm> {
    context: Option<&'a Context>,
    queue: Option<Queue>,
    flags: MemFlags,
    len: Option<usize>,
    /// The length if neither `len` nor a host slice gives one.
    default_len: Option<usize>,
    contents: Contents<'a, T>,
    /// Whether contents were given twice.
    conflict: bool,
    properties: Vec<(u64, u64)>,
    fill_event: ClNullEventPtrEnum<'a>,
}

#[derive(Debug)]
enum Contents<'a, T: OclPrm> {
    Zeros,
    Arbitrary,
    Filled(T),
    Copied(Cow<'a, [T]>),
    InPlace(&'a [T]),
}

impl<T: OclPrm> Default for BufferBuilder<'_, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, T: OclPrm> BufferBuilder<'a, T> {
    /// The same as [`Buffer::builder`].
    pub fn new() -> Self {
        Self {
            context: None,
            queue: None,
            flags: MemFlags::READ_WRITE,
            len: None,
            default_len: None,
            contents: Contents::Zeros,
            conflict: false,
            properties: Vec::new(),
            fill_event: ClNullEventPtrEnum::Null,
        }
    }

    /// Sets the context, for a buffer with no default queue.
    pub fn context<'o: 'a>(mut self, context: &'o Context) -> Self {
        self.context = Some(context);
        self
    }

    /// Sets the default queue, and so the context.
    pub fn queue(mut self, default_queue: Queue) -> Self {
        self.queue = Some(default_queue);
        self
    }

    /// Sets the flags, which are `READ_WRITE` otherwise.
    pub fn flags(mut self, flags: MemFlags) -> Self {
        self.flags = flags;
        self
    }

    /// Sets the number of elements, which is otherwise that of the host slice.
    pub fn len<D: Into<SpatialDims>>(mut self, len: D) -> Self {
        self.len = Some(len.into().to_len());
        self
    }

    pub(crate) fn default_len(mut self, len: usize) -> Self {
        self.default_len = Some(len);
        self
    }

    /// Starts the buffer as a copy of `data`.
    pub fn copy_host_slice<'d: 'a>(self, data: &'d [T]) -> Self {
        self.copy_elements(data.into())
    }

    pub(super) fn copy_elements(self, data: Cow<'a, [T]>) -> Self {
        self.contents(Contents::Copied(data))
    }

    /// Makes `data` itself the buffer's storage.
    ///
    /// A kernel takes a vector to be aligned to its whole size, which a `Vec` does not promise. On
    /// a driver that would crash on that, a slice that is not so aligned is an error.
    ///
    /// # Safety
    /// `data` stays valid, and nothing else uses it, until the buffer, its clones, its sub-buffers
    /// and their commands are gone; [`on_destroy`](Buffer::on_destroy) tells when. If any command
    /// writes to the buffer, `data` is memory that may be written.
    pub unsafe fn use_host_slice<'d: 'a>(self, data: &'d [T]) -> Self {
        self.contents(Contents::InPlace(data))
    }

    /// Starts every element as `value`.
    pub fn fill_val(self, value: T) -> Self {
        self.contents(Contents::Filled(value))
    }

    /// Asks for the event of the fill that [`fill_val`](Self::fill_val) makes.
    pub fn fill_event<'e: 'a, N: Into<ClNullEventPtrEnum<'e>>>(mut self, place: N) -> Self {
        self.fill_event = place.into();
        self
    }

    /// Leaves in the buffer whatever its memory held, to save zeroing what a kernel overwrites.
    ///
    /// # Safety
    /// No element is read before it has been written.
    pub unsafe fn uninitialized(self) -> Self {
        self.contents(Contents::Arbitrary)
    }

    /// Adds a property of `clCreateBufferWithProperties`, as extensions define them.
    ///
    /// # Safety
    /// `value` is valid for `name`. The buffer is not zeroed, so that imported memory keeps its
    /// contents: no element is read before it has been written.
    #[cfg(feature = "opencl_version_3_0")]
    pub unsafe fn property(mut self, name: u64, value: u64) -> Self {
        self.properties.push((name, value));
        self
    }

    fn contents(mut self, contents: Contents<'a, T>) -> Self {
        let kind = std::mem::discriminant;
        self.conflict |= ![kind(&Contents::Zeros), kind(&contents)].contains(&kind(&self.contents));
        self.contents = contents;
        self
    }

    /// Makes the buffer.
    pub fn build(self) -> Result<Buffer<T>> {
        let context = context_of(CALL, self.context, self.queue.as_ref())?;
        let buffer = Buffer::from_core(self.allocate(context)?, self.queue.clone())?;
        if let Contents::Filled(value) = self.contents
            && (self.fill_event.is_wanted() || !is_zero(&value) || !self.properties.is_empty())
        {
            let queue = match &self.queue {
                Some(queue) => queue.clone(),
                None => Queue::new(&context.clone().into(), context.device_ids()[0].into(), None)?,
            };
            buffer.cmd().queue(&queue).fill(value, None).enew(self.fill_event).enq()?;
        }
        Ok(buffer)
    }

    fn allocate(&self, context: &core::Context) -> Result<Mem> {
        let (data, flag) = match self.contents {
            Contents::Copied(ref data) => (Some(&**data), MemFlags::COPY_HOST_PTR),
            Contents::InPlace(data) => (Some(data), MemFlags::USE_HOST_PTR),
            _ => (None, MemFlags::empty()),
        };
        let len = match (self.len, data.map(<[T]>::len)) {
            _ if self.conflict => Err("it was given contents in two ways".to_owned()),
            (None, None) => self.default_len.ok_or_else(|| "give it a `len`".to_owned()),
            (Some(len), Some(given)) if len != given => {
                Err(format!("the length is {len}, and the host slice has {given} elements"))
            }
            (Some(len), _) | (_, Some(len)) => Ok(len),
        };
        let (len, flags) =
            (len.map_err(|problem| Error::invalid(CALL, problem))?, self.flags | flag);
        if matches!(self.contents, Contents::Zeros | Contents::Filled(_))
            && self.properties.is_empty()
        {
            return Ok(match &self.queue {
                Some(queue) => Mem::zeroed_for::<T>(queue, flags, len),
                None => Mem::zeroed::<T>(context, flags, len),
            }?);
        }
        let host = data.map_or(ptr::null_mut(), |data| data.as_ptr().cast_mut());
        // SAFETY: `host` has `len` elements. It is used in place only after `use_host_slice`, since
        // `USE_HOST_PTR` is refused beside `COPY_HOST_PTR`. That method, `uninitialized` and
        // `property` took the other promises.
        Ok(unsafe { Mem::with_host_ptr(context, &self.properties, flags, len, host) }?)
    }
}

/// Whether `value` is a number or vector of all zero bits, which new memory holds already.
fn is_zero<T: OclPrm>(value: &T) -> bool {
    // SAFETY: these are the bytes of `value`, and a scalar or vector has no padding.
    let bytes =
        || unsafe { std::slice::from_raw_parts(ptr::from_ref(value).cast::<u8>(), size_of::<T>()) };
    T::DATA_TYPE.is_some() && bytes().iter().all(|&byte| byte == 0)
}
