//! The handle of a memory object.

use std::ops::Range;
use std::sync::Arc;

use super::siblings::SubBufferUse;
use crate::base::by_range::overlap;
use crate::base::ffi::{self, cl_mem};
use crate::base::{Error, MemFlags, MemObjectType, OclPrm, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, Raw, context_of, identity_by_pointer};
use crate::device::info::{Answer, query};
use crate::memory::image::ImageSpec;
use crate::order::enqueue::{View, Zeroer};

/// Returns a buffer's storage to its pool when it is dropped.
type Lease = Box<dyn Send + Sync>;

/// A buffer, image or pipe. Clones share it.
#[derive(Clone)]
pub struct Mem(Arc<Inner>);

struct Inner {
    /// Released before its parent.
    handle: Handle,
    /// Owns the reference of a sub-buffer that cannot be released on its own.
    _usage: Option<SubBufferUse>,
    view: View,
    facts: Facts,
    parent: Option<Mem>,
    likeness: u64,
    _lease: Option<Lease>,
}

impl Inner {
    fn new(handle: Handle, facts: Facts, view: View) -> Self {
        let likeness = facts.likeness(&handle);
        Self { likeness, handle, _usage: None, view, facts, parent: None, _lease: None }
    }
}

/// What never changes about a memory object.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub(crate) kind: MemObjectType,
    pub(crate) flags: MemFlags,
    pub(crate) image: Option<ImageSpec>,
}

impl Facts {
    /// What [`Mem::is_like`] compares. Two live contexts differ below the top byte of their addresses.
    fn likeness(&self, handle: &Handle) -> u64 {
        let kind = u64::from(self.kind.code() & 0x7F) << 1;
        let is_read_only = u64::from(self.flags.contains(MemFlags::READ_ONLY));
        (handle.context().as_ptr().addr() as u64) << 8 | kind | is_read_only
    }

    pub(crate) fn buffer(flags: MemFlags) -> Self {
        Self { kind: MemObjectType::Buffer, flags, image: None }
    }
}

/// Something that is a memory object of elements `T`.
pub trait AsMem<T: OclPrm> {
    /// That object.
    fn as_mem(&self) -> &Mem;
}

impl<T: OclPrm> AsMem<T> for Mem {
    fn as_mem(&self) -> &Mem {
        self
    }
}

impl<T: OclPrm, M: AsMem<T>> AsMem<T> for &M {
    fn as_mem(&self) -> &Mem {
        (**self).as_mem()
    }
}

impl<T: OclPrm, M: AsMem<T>> AsMem<T> for &mut M {
    fn as_mem(&self) -> &Mem {
        (**self).as_mem()
    }
}

identity_by_pointer!(Mem, raw);

impl Mem {
    /// An object with storage of its own, of `size` bytes. `zeroer` may use the raw handle.
    pub(crate) fn root(handle: Handle, facts: Facts, size: usize, zeroer: Option<Zeroer>) -> Self {
        let view = View::new(handle.context(), size, zeroer);
        Self::over(handle, facts, view)
    }

    /// An object whose storage is `view`.
    pub(crate) fn over(handle: Handle, facts: Facts, view: View) -> Self {
        Self(Arc::new(Inner::new(handle, facts, view)))
    }

    /// A buffer whose storage is `view`, and belongs to a pool.
    pub(crate) fn leased(handle: Handle, facts: Facts, view: View, lease: Lease) -> Self {
        Self(Arc::new(Inner { _lease: Some(lease), ..Inner::new(handle, facts, view) }))
    }

    /// An object with this one's handle, whose storage is its first `bytes`.
    pub(super) fn first_bytes(&self, bytes: usize) -> Self {
        // SAFETY: the result keeps this object, which owns the handle.
        let handle = unsafe { self.0.handle.lend() };
        Self::leased(handle, self.0.facts, self.view().part(0..bytes), Box::new(self.clone()))
    }

    /// An object whose storage is `bytes` of this one, which lie inside it.
    pub(crate) fn child(&self, handle: Handle, facts: Facts, bytes: Range<usize>) -> Self {
        self.sub_object(handle, None, facts, bytes)
    }

    /// Like [`child`](Self::child), for a handle that may be valid only during `usage`.
    pub(super) fn sub_object(
        &self,
        handle: Handle,
        usage: Option<SubBufferUse>,
        facts: Facts,
        bytes: Range<usize>,
    ) -> Self {
        let (view, parent) = (self.view().part(bytes), Some(self.clone()));
        Self(Arc::new(Inner { _usage: usage, parent, ..Inner::new(handle, facts, view) }))
    }

    /// Shares a memory object that other code made, by adding a reference.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live memory object whose contents have been written.
    /// The result is ordered and mapped as if it had storage of its own. So while it is mapped, or
    /// has a command pending, nothing uses that storage through another handle, except on the same
    /// in-order queue.
    pub unsafe fn from_raw_copied_ptr(raw: cl_mem) -> Result<Self> {
        /// # Safety
        /// `raw` is a live memory object.
        unsafe fn ask<T: Answer>(raw: cl_mem, what: &str, name: u32) -> Result<T> {
            // SAFETY: the object is live, and `query` passes valid pointers.
            query("clGetMemObjectInfo", what, |size, value, size_ret| unsafe {
                ffi::clGetMemObjectInfo(raw, name, size, value, size_ret)
            })
        }
        // SAFETY: the caller promises a live object, which keeps its context alive.
        unsafe {
            let handle = Handle::retain(Kind::Mem, raw, &context_of(Kind::Mem, raw)?)?;
            let kind = ask(raw, "the type", ffi::CL_MEM_TYPE)?;
            let flags = ask(raw, "the flags", ffi::CL_MEM_FLAGS)?;
            let size: usize = ask(raw, "the size", ffi::CL_MEM_SIZE)?;
            Ok(Self::root(handle, Facts { kind, flags, image: None }, size.max(1), None))
        }
    }

    /// Takes over a reference to a memory object that other code made. On an error the reference is
    /// still the caller's.
    ///
    /// # Safety
    /// As for [`from_raw_copied_ptr`](Self::from_raw_copied_ptr), and the caller owns a reference.
    pub unsafe fn from_raw_create_ptr(raw: cl_mem) -> Result<Self> {
        // SAFETY: the caller promises a live object, whose reference we give up once ours is added.
        unsafe {
            let mem = Self::from_raw_copied_ptr(raw)?;
            ffi::clReleaseMemObject(raw);
            Ok(mem)
        }
    }

    /// The raw handle, valid while this one lives.
    ///
    /// Commands that are enqueued with it are not tracked: put them on the in-order queue that last
    /// used this memory, or order them yourself. Memory that nothing has used yet is zeroed first,
    /// and if the driver fails at that the result is null.
    pub fn as_ptr(&self) -> cl_mem {
        self.view().initialize().map_or(std::ptr::null_mut(), |()| self.raw())
    }

    /// The size in bytes that it was made with, which the driver may have rounded up.
    #[inline]
    pub fn size(&self) -> usize {
        self.view().range().len()
    }

    /// Whether it is a buffer, a pipe, or which type of image.
    #[inline]
    pub fn object_type(&self) -> MemObjectType {
        self.0.facts.kind
    }

    /// The flags that it was made with.
    #[inline]
    pub fn mem_flags(&self) -> MemFlags {
        self.0.facts.flags
    }

    /// The context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Context {
        self.0.handle.context()
    }

    /// The object whose storage it uses, for a sub-buffer or an image made from memory.
    pub fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }

    /// Whether some of its bytes are also those of `other`.
    pub fn overlaps(&self, other: &Self) -> bool {
        let (own, other) = (self.view(), other.view());
        own.shares_allocation(other) && overlap(own.range(), other.range())
    }

    /// The raw handle, for a command that names this object's [`view`](Self::view).
    #[inline(always)]
    pub(crate) fn raw(&self) -> cl_mem {
        self.0.handle.as_ptr()
    }

    /// The raw handle, at an address that lasts as long as the object.
    #[inline(always)]
    pub(crate) fn as_raw(&self) -> &Raw {
        self.0.handle.as_raw()
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> &View {
        &self.0.view
    }

    /// Whether a kernel takes both alike: they are of one kind and context, and equally read-only.
    #[inline(always)]
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.0.likeness == other.0.likeness
    }

    #[inline(always)]
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn image_spec(&self) -> Option<ImageSpec> {
        self.0.facts.image
    }

    /// The bytes of `len` elements `T` at `offset`, if this is a buffer that has them.
    pub(crate) fn bytes_of<T>(
        &self,
        call: &str,
        offset: usize,
        len: usize,
    ) -> Result<Range<usize>> {
        crate::base::bounds::bytes_of::<T>(call, "a buffer", self.len_of::<T>(call)?, offset, len)
    }

    /// How many elements `T` it holds, if it is a buffer.
    pub fn len_of<T>(&self, call: &str) -> Result<usize> {
        let len = self.size().checked_div(size_of::<T>());
        match self.object_type() {
            MemObjectType::Buffer => {
                len.ok_or_else(|| Error::invalid(call, "the element has no size"))
            }
            other => Err(Error::invalid(call, format!("the memory is {other:?}, not a buffer"))),
        }
    }
}
