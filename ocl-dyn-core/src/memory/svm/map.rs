//! The host's access to shared memory.

use std::ffi::c_void;
use std::ops::Range;

use parking_lot::Mutex;

use super::{Svm, SvmKind};
use crate::base::CommandType;
use crate::base::MapFlags;
use crate::base::by_range::ByRange;
use crate::base::{Error, MemFlags, OclPrm, Result, ffi};
use crate::memory::buffer::Pattern;
use crate::memory::map::{Rows, Target};
use crate::memory::{MapMode, PendingMap};
use crate::order::Submission;
use crate::order::enqueue::{Call, Effect, MapClaim, issue};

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
        let flags = mode.flags(CALL, self.context(), MemFlags::empty())?;
        let claim = MapClaim::new(CALL, self.view().access(effect), part.0.bytes.clone())?;
        let label = (CALL, CommandType::SvmMap);
        // SAFETY: the claim, the target and the map are of the same whole elements, which the host
        // finds at their own address.
        unsafe { PendingMap::enqueue(on, label, claim, (mode, flags), Mapped::new(part)) }
    }
}

/// A part that is mapped.
struct Mapped(Svm);

/// The addresses of the coarse-grained parts that are mapped, and how often.
static COARSE: Mutex<ByRange<usize>> = Mutex::new(ByRange::new());

/// Refuses host memory that is a map of coarse-grained SVM. The driver would know the address, and
/// use the device's copy in place of the host's.
pub(super) fn refuse_coarse_map(call: &str, host: *const c_void) -> Result<()> {
    if COARSE.lock().overlapping(&(host.addr()..host.addr() + 1)).next().is_some() {
        let problem = "the host memory is a map of coarse SVM; drop that guard and use `copy`";
        return Err(Error::Mapped(format!("{call}: {problem}")));
    }
    Ok(())
}

impl Mapped {
    fn new(part: Svm) -> Self {
        let mapped = Self(part);
        if mapped.needs_unmap() {
            *COARSE.lock().entry(&mapped.addresses(), || 0) += 1;
        }
        mapped
    }

    fn addresses(&self) -> Range<usize> {
        self.0.raw().addr()..self.0.raw().addr() + self.0.size()
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        COARSE.lock().update(&self.addresses(), |count| {
            *count -= 1;
            *count != 0
        });
    }
}

impl Target for Mapped {
    fn map(&self, call: &mut Call<'_>, flags: MapFlags) -> Result<(*mut c_void, Rows)> {
        let (start, size) = (self.0.raw(), self.0.size());
        match self.needs_unmap() {
            // SAFETY: these are bytes of the allocation, which outlives its commands.
            true => unsafe {
                issue!(call, clEnqueueSVMMap(ffi::CL_FALSE, flags.bits(), start, size))
            },
            false => self.0.api().pass(call),
        }
        .map(|()| (start, Rows::one(size)))
    }

    fn unmap_type(&self) -> CommandType {
        CommandType::SvmUnmap
    }

    unsafe fn unmap(&self, call: &mut Call<'_>, start: *mut c_void) -> Result<()> {
        if !self.needs_unmap() {
            return self.0.api().pass(call);
        }
        // SAFETY: the caller's promise.
        unsafe { issue!(call, clEnqueueSVMUnmap(start)) }
    }

    fn zero(&self, call: &mut Call<'_>) -> Result<()> {
        // SAFETY: these are bytes of the allocation, which outlives its commands.
        unsafe {
            self.0.api().fill_with(
                call,
                self.0.0.whole.at(0),
                Pattern::of(&0u8),
                self.0.0.bytes.clone(),
            )
        }
    }

    fn needs_unmap(&self) -> bool {
        self.0.kind() == SvmKind::Coarse
    }
}
