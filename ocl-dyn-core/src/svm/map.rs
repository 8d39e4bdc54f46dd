//! The host's access to shared memory.

use std::ffi::c_void;

use super::{Svm, SvmKind};
use crate::enqueue::{Call, Effect, MapClaim, issue};
use crate::map::{Rows, Target};
use crate::mem::Pattern;
use crate::{Error, MapMode, MemFlags, OclPrm, PendingMap, Result, Submission, ffi};

const CALL: &str = "mapping shared memory";

impl Svm {
    /// Enqueues a map of the `len` elements at `offset`. Every kind but device USM can be mapped.
    ///
    /// Where a device cannot use shared USM together with the host, a map for reading conflicts as
    /// one for writing does.
    pub fn map_elements<T: OclPrm>(
        &self,
        on: Submission<'_>,
        mode: MapMode,
        offset: usize,
        len: usize,
    ) -> Result<PendingMap<T>> {
        self.bytes_on::<T>(CALL, on, offset, len)?;
        let (part, kind) = (self.part::<T>(offset, len)?, self.kind());
        let concurrent = ffi::CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL;
        let effect = match kind {
            SvmKind::UsmDevice => {
                let why = "the host cannot reach UsmDevice memory; read or write it instead";
                return Err(Error::unsupported(CALL, why));
            }
            SvmKind::UsmShared if !self.0.whole.device.has_usm(kind, concurrent)? => Effect::Write,
            _ => mode.effect(),
        };
        let flags = mode.flags(CALL, self.context(), MemFlags::empty())?.bits();
        let claim = MapClaim::new(CALL, self.view().access(effect), part.0.bytes.clone())?;
        let (start, size) = (part.raw(), part.size());
        // SAFETY: the claim, the target and the map are of the same whole elements, which the host
        // finds at their own address.
        unsafe {
            PendingMap::enqueue(on, CALL, claim, mode, part, |call| {
                match kind {
                    SvmKind::Coarse => {
                        issue!(call, clEnqueueSVMMap(ffi::CL_FALSE, flags, start, size))
                    }
                    _ => self.api().pass(call),
                }
                .map(|()| (start, Rows::one(size)))
            })
        }
    }
}

impl Target for Svm {
    unsafe fn unmap(&self, call: &mut Call<'_>, start: *mut c_void) -> Result<()> {
        // SAFETY: the caller's promise.
        if self.needs_unmap() {
            unsafe { issue!(call, clEnqueueSVMUnmap(start)) }
        } else {
            self.api().pass(call)
        }
    }

    fn zero(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: these are bytes of the allocation, which outlives its commands.
        unsafe { self.api().fill_with(call, self.raw(), Pattern::of(&0u8), self.size()) }
    }

    fn needs_unmap(&self) -> bool {
        self.kind() == SvmKind::Coarse
    }
}
