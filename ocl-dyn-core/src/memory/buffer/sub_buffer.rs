//! Buffers that are part of another.

use super::create::{DEVICE_ACCESS, HOST_ACCESS};
use super::siblings::SubBufferUse;
use super::{Facts, Mem, driver_flags};
use crate::base::error::create;
use crate::base::ffi::{self, Function};
use crate::base::{Error, MemFlags, OclPrm, Result};
use crate::device::handle::{Handle, Kind};

const CALL: &str = "clCreateSubBuffer";

impl Mem {
    /// A buffer that is the `len` elements `T` at `offset` of this one. Access flags that are not
    /// given are inherited.
    ///
    /// Counted from the start of the outermost buffer, it must begin at a multiple of
    /// [`sub_buffer_alignment`](Self::sub_buffer_alignment).
    pub fn sub_buffer<T: OclPrm>(
        &self,
        flags: MemFlags,
        offset: usize,
        len: usize,
    ) -> Result<Self> {
        let context = self.context();
        context.require(Function::clCreateSubBuffer)?;
        let bytes = self.bytes_of::<T>(CALL, offset, len)?;
        let flags = self.inherit(flags)?;
        // Drivers make no sub-buffer of a sub-buffer.
        let (root, origin) =
            (self.parent().unwrap_or(self), self.view().range().start + bytes.start);
        let alignment = self.sub_buffer_alignment()?;
        if !origin.is_multiple_of(alignment) {
            let problem =
                format!("it begins at byte {origin}, and must be aligned to {alignment} bytes");
            return Err(Error::invalid(CALL, problem));
        }
        let region = ffi::cl_buffer_region { origin, size: bytes.len() };
        let bits = driver_flags(CALL, context, flags)?;
        let (kind, bytes) = (ffi::CL_BUFFER_CREATE_TYPE_REGION, origin..origin + bytes.len());
        let make = || {
            // SAFETY: the root is live, and the region lies inside it.
            create(CALL, |status| unsafe {
                ffi::clCreateSubBuffer(root.raw(), bits, kind, (&raw const region).cast(), status)
            })
        };
        // SAFETY: the new reference is ours, and the handle is kept beside its usage.
        let (handle, usage) = unsafe {
            if context.entangles_sub_buffers() {
                let (handle, usage) = SubBufferUse::begin(root, bytes.clone(), bits, make)?;
                (handle, Some(usage))
            } else {
                (Handle::adopt(Kind::Mem, make()?, context), None)
            }
        };
        let facts = Facts::buffer(flags | self.mem_flags().difference(DEVICE_ACCESS | HOST_ACCESS));
        Ok(root.sub_object(handle, usage, facts, bytes))
    }

    /// A buffer that is the first `len` elements `T` of this one, with no driver call. It keeps all of
    /// the memory alive, and gives no way to the rest. This one must not be a sub-buffer.
    pub fn truncated<T: OclPrm>(&self, len: usize) -> Result<Self> {
        const CALL: &str = "Mem::truncated";
        let bytes = self.bytes_of::<T>(CALL, 0, len)?;
        match self.parent() {
            Some(_) => Err(Error::invalid(CALL, "it is a sub-buffer; make a shorter sub-buffer")),
            None => Ok(self.first_bytes(bytes.end)),
        }
    }

    /// The alignment in bytes that every device of the context accepts for a sub-buffer.
    pub fn sub_buffer_alignment(&self) -> Result<usize> {
        self.context().device_ids().iter().try_fold(1, |alignment: usize, device| {
            Ok(alignment.max(device.mem_base_addr_align()? as usize / 8))
        })
    }

    /// The access flags of a sub-buffer that asks for `flags`.
    fn inherit(&self, mut flags: MemFlags) -> Result<MemFlags> {
        let own = self.mem_flags();
        let mut allowed = (DEVICE_ACCESS | HOST_ACCESS).contains(flags);
        for (kind, always) in
            [(DEVICE_ACCESS, MemFlags::empty()), (HOST_ACCESS, MemFlags::HOST_NO_ACCESS)]
        {
            let limit = (own & kind).difference(MemFlags::READ_WRITE);
            allowed &= limit.is_empty() || (limit | always).contains(flags & kind);
            if !flags.intersects(kind) {
                flags |= own & kind;
            }
        }
        if allowed {
            return Ok(flags);
        }
        Err(Error::invalid(CALL, format!("{flags:?} must only narrow the access of {own:?}")))
    }
}
