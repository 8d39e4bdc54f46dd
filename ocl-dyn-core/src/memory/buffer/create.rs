//! Making buffers.

use std::ffi::c_void;
use std::ptr;

use super::{Facts, Mem, Pattern, fill_buffer};
use crate::base::error::create;
use crate::base::ffi::{self, Function};
use crate::base::{Error, MemFlags, OclPrm, OpenclVersion, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, Raw};
use crate::device::info::query;
use crate::order::enqueue::{Call, Zeroer, issue};
use crate::order::hooks::SpareMemory;

const CALL: &str = "clCreateBuffer";

pub(super) const DEVICE_ACCESS: MemFlags =
    MemFlags::READ_WRITE.union(MemFlags::READ_ONLY).union(MemFlags::WRITE_ONLY);
pub(super) const HOST_ACCESS: MemFlags =
    MemFlags::HOST_READ_ONLY.union(MemFlags::HOST_WRITE_ONLY).union(MemFlags::HOST_NO_ACCESS);
const HOST_POINTER: MemFlags = MemFlags::USE_HOST_PTR.union(MemFlags::COPY_HOST_PTR);

impl Mem {
    /// A buffer of `len` elements `T` that reads as zeros.
    ///
    /// Unless it is small, the zeros are written just before its first command, and not at all if that
    /// command overwrites the whole buffer.
    pub fn zeroed<T: OclPrm>(context: &Context, flags: MemFlags, len: usize) -> Result<Self> {
        let bytes = byte_size::<T>(len)?;
        if bytes <= ZEROS.len() && !flags.intersects(HOST_POINTER) && context.copies_zeros_cheaply()
        {
            let (copying, zeros) =
                (flags | MemFlags::COPY_HOST_PTR, ZEROS.as_ptr().cast_mut().cast());
            // SAFETY: the driver only reads the zeros, of which there are enough.
            let (handle, size) = unsafe { allocate::<T>(context, &[], copying, len, zeros) }?;
            return Ok(Self::root(handle, Facts::buffer(flags), size, None));
        }
        // SAFETY: there is no host memory and no property.
        let (handle, size) = unsafe { allocate::<T>(context, &[], flags, len, ptr::null_mut()) }?;
        let zeroer = zeroer(Raw(handle.as_ptr()), flags, size);
        Ok(Self::root(handle, Facts::buffer(flags), size, Some(zeroer)))
    }

    /// A buffer that holds a copy of `data`.
    pub fn from_slice<T: OclPrm>(context: &Context, flags: MemFlags, data: &[T]) -> Result<Self> {
        let (flags, host) = (flags | MemFlags::COPY_HOST_PTR, data.as_ptr().cast_mut());
        // SAFETY: `USE_HOST_PTR` is refused beside `COPY_HOST_PTR`, so the driver only reads `data`,
        // and only during the call.
        unsafe { Self::with_host_ptr(context, &[], flags, data.len(), host) }
    }

    /// A buffer made as `clCreateBuffer` would, or `clCreateBufferWithProperties` if there
    /// are `properties` (pairs of name and value, without the final 0).
    ///
    /// # Safety
    /// - With `COPY_HOST_PTR`, `host` points to `len` elements.
    /// - With `USE_HOST_PTR` it does too, and nothing else uses them until the buffer, its clones,
    ///   its sub-buffers and their commands are gone.
    /// - With neither, `host` is null and the contents are arbitrary: they are written before they
    ///   are read.
    /// - Handles among the `properties` are valid.
    pub unsafe fn with_host_ptr<T: OclPrm>(
        context: &Context,
        properties: &[(u64, u64)],
        flags: MemFlags,
        len: usize,
        host: *mut T,
    ) -> Result<Self> {
        let is_written = properties.is_empty()
            && !host.is_null()
            && context.loads_by_writing(flags, byte_size::<T>(len)?);
        let (own_flags, given) = if is_written {
            (flags - MemFlags::COPY_HOST_PTR, ptr::null_mut())
        } else {
            (flags, host)
        };
        // SAFETY: the caller's promise.
        let (handle, size) =
            unsafe { allocate::<T>(context, properties, own_flags, len, given.cast()) }?;
        let buffer = Self::root(handle, Facts::buffer(flags), size, None);
        if is_written {
            // SAFETY: the caller's promise.
            unsafe { buffer.load(host.cast()) }?;
        }
        buffer.check_alignment::<T>(CALL).map(|()| buffer)
    }

    /// Refuses elements `T` if the buffer's storage is host memory that is not aligned for them,
    /// and a kernel would crash on that. `call` is named in the error.
    pub fn check_alignment<T: OclPrm>(&self, call: &str) -> Result<()> {
        if !self.mem_flags().contains(MemFlags::USE_HOST_PTR) {
            return Ok(());
        }
        self.context().check_host_alignment(call, T::ELEMENT_ALIGN, || self.host_address())
    }

    /// The address of its storage if that is the caller's, and otherwise 0.
    pub(crate) fn host_address(&self) -> Result<usize> {
        if !self.mem_flags().contains(MemFlags::USE_HOST_PTR) {
            return Ok(0);
        }
        // SAFETY: the buffer is live, and `query` passes valid pointers.
        query("clGetMemObjectInfo", "CL_MEM_HOST_PTR", |size, value, size_ret| unsafe {
            ffi::clGetMemObjectInfo(self.raw(), ffi::CL_MEM_HOST_PTR, size, value, size_ret)
        })
    }
}

impl Call<'_> {
    /// A buffer that holds `data`, for this command alone. Locks are held, so unlike other buffers it
    /// does not wait for a pool's memory.
    pub(crate) fn scratch<T: Copy>(&self, data: &[T]) -> Result<Handle> {
        // SAFETY: the driver only reads `data`, during the call.
        unsafe {
            self.buffer(
                ffi::CL_MEM_COPY_HOST_PTR,
                data.as_ptr().cast_mut().cast(),
                size_of_val(data),
            )
        }
    }

    /// A buffer for this command alone, whose memory is the `size` bytes at `start`.
    ///
    /// # Safety
    /// That memory lasts until the command has ended.
    pub(crate) unsafe fn buffer_over(
        &self,
        start: *mut ffi::c_void,
        size: usize,
    ) -> Result<Handle> {
        // SAFETY: the caller's promise.
        unsafe { self.buffer(ffi::CL_MEM_USE_HOST_PTR, start, size) }
    }

    /// # Safety
    /// `host` has `size` bytes, for as long as `usage` needs them.
    unsafe fn buffer(
        &self,
        usage: ffi::cl_mem_flags,
        host: *mut ffi::c_void,
        size: usize,
    ) -> Result<Handle> {
        let (context, flags) = (self.context(), ffi::CL_MEM_READ_WRITE | usage);
        // SAFETY: the caller's promise, and the new reference is ours.
        unsafe {
            let raw = create(CALL, |status| {
                ffi::clCreateBuffer(context.as_ptr(), flags, size, host, status)
            });
            Ok(Handle::adopt(Kind::Mem, raw?, context))
        }
    }
}

static ZEROS: [u8; 4096] = [0; 4096];

pub(crate) fn zeroer(buffer: Raw, flags: MemFlags, size: usize) -> Zeroer {
    Box::new(move |call| {
        let buffer = buffer;
        if size <= ZEROS.len()
            && !flags.intersects(HOST_ACCESS)
            && call.context().is_slow_to_make_small_buffers()
        {
            // SAFETY: as below, and the zeros last for good.
            return unsafe {
                issue!(
                    call,
                    clEnqueueWriteBuffer(buffer.0, ffi::CL_FALSE, 0, size, ZEROS.as_ptr().cast())
                )
            };
        }
        // SAFETY: a zeroer runs only while a view is in use, and each keeps this buffer alive.
        unsafe { fill_buffer(call, buffer.0, Pattern::of(&0u8), 0..size) }
    })
}

/// # Safety
/// As for [`Mem::with_host_ptr`], apart from the contents.
pub(crate) unsafe fn allocate<T>(
    context: &Context,
    properties: &[(u64, u64)],
    flags: MemFlags,
    len: usize,
    host: *mut c_void,
) -> Result<(Handle, usize)> {
    let size = byte_size::<T>(len)?;
    if host.is_null() == flags.intersects(HOST_POINTER) {
        let problem = format!("{flags:?}: host data and one of {HOST_POINTER:?} go together");
        return Err(Error::invalid(CALL, problem));
    }
    context.check_object_size(CALL, size)?;
    let (raw, bits) = (context.as_ptr(), driver_flags(CALL, context, flags)?);
    let buffer = context.allocate_or_retry(|| {
        if properties.is_empty() {
            // SAFETY: the context is live, and `host` is as the caller promises.
            create(CALL, |status| unsafe { ffi::clCreateBuffer(raw, bits, size, host, status) })
        } else {
            context.require(Function::clCreateBufferWithProperties)?;
            let list = property_list(properties);
            // SAFETY: as above, and the list ends in 0.
            create("clCreateBufferWithProperties", |status| unsafe {
                ffi::clCreateBufferWithProperties(raw, list.as_ptr(), bits, size, host, status)
            })
        }
    });
    let buffer = buffer.map_err(|error| explain(error, context, size, flags))?;
    // SAFETY: the new buffer's reference is ours.
    Ok((unsafe { Handle::adopt(Kind::Mem, buffer, context) }, size))
}

/// Pairs of name and value as the driver takes them, with the final 0.
pub(crate) fn property_list(properties: &[(u64, u64)]) -> Vec<u64> {
    properties.iter().flat_map(|&(name, value)| [name, value]).chain([0]).collect()
}

/// The size of a buffer of `len` elements `T`.
pub(crate) fn byte_size<T>(len: usize) -> Result<usize> {
    match len.checked_mul(size_of::<T>()).filter(|&size| isize::try_from(size).is_ok()) {
        Some(0) => Err(Error::invalid(CALL, "the length is 0; a buffer cannot be empty")),
        Some(size) => Ok(size),
        None => {
            let problem = format!("{len} elements of {} bytes overflow", size_of::<T>());
            Err(Error::invalid(CALL, problem))
        }
    }
}

#[cold]
fn explain(error: Error, context: &Context, size: usize, flags: MemFlags) -> Error {
    let limits = context.device_ids().iter().filter_map(|device| device.max_mem_alloc_size().ok());
    match limits.max().filter(|&limit| limit < size as u64) {
        Some(limit) => {
            error.with_detail(format!("{size} bytes; the device allows {limit} at once"))
        }
        None => error.with_detail(format!("{size} bytes with {flags:?}")),
    }
}

/// Refuses flags that contradict each other, and drops the hints that OpenCL 1.1 does not know.
pub(crate) fn driver_flags(call: &str, context: &Context, flags: MemFlags) -> Result<u64> {
    let in_place = MemFlags::USE_HOST_PTR | MemFlags::ALLOC_HOST_PTR;
    for exclusive in [DEVICE_ACCESS, HOST_ACCESS, HOST_POINTER, in_place].map(|set| set & flags) {
        if exclusive.bits().count_ones() > 1 {
            return Err(Error::invalid(call, format!("{exclusive:?} exclude each other")));
        }
    }
    let is_old = context.effective_version() < OpenclVersion::V1_2;
    Ok(if is_old { flags.difference(HOST_ACCESS) } else { flags }.bits())
}
