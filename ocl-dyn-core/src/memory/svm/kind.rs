//! The kinds of shared memory, and which devices have them.

use crate::base::{DeviceSvmCapabilities, Result, ffi};
use crate::device::{DeviceId, if_offered};

/// A kind of memory that kernels reach through plain pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SvmKind {
    /// Coarse-grained SVM, which every device with SVM has. A map may copy it.
    Coarse,
    /// Fine-grained SVM: the host and the device use the same bytes.
    Fine,
    /// Fine-grained SVM whose atomics work between devices and the host.
    FineAtomics,
    /// Intel's unified shared memory, kept on the host.
    UsmHost,
    /// Intel's unified shared memory, kept on one device. It cannot be mapped.
    UsmDevice,
    /// Intel's unified shared memory, which moves between the host and one device.
    UsmShared,
}

impl SvmKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Coarse,
        Self::Fine,
        Self::FineAtomics,
        Self::UsmHost,
        Self::UsmDevice,
        Self::UsmShared,
    ];

    /// Whether it is one of Intel's kinds.
    pub fn is_usm(self) -> bool {
        matches!(self, Self::UsmHost | Self::UsmDevice | Self::UsmShared)
    }

    /// Whether it belongs to one device, and not to all of a context.
    pub(super) fn has_owner(self) -> bool {
        matches!(self, Self::UsmDevice | Self::UsmShared)
    }
}

impl DeviceId {
    /// Whether it has shared memory of this kind.
    pub fn supports_svm_kind(&self, kind: SvmKind) -> bool {
        self.has_svm_kind(kind).unwrap_or(false)
    }

    pub(super) fn has_svm_kind(&self, kind: SvmKind) -> Result<bool> {
        let fine = DeviceSvmCapabilities::FINE_GRAIN_BUFFER;
        match kind {
            SvmKind::Coarse => self.has_svm(DeviceSvmCapabilities::COARSE_GRAIN_BUFFER),
            SvmKind::Fine => self.has_svm(fine),
            SvmKind::FineAtomics => self.has_svm(fine | DeviceSvmCapabilities::ATOMICS),
            _ => self.has_usm(kind, ffi::CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL),
        }
    }

    /// Whether it has `capability` for USM of this kind.
    pub(super) fn has_usm(&self, kind: SvmKind, capability: u64) -> Result<bool> {
        let query = match kind {
            SvmKind::UsmHost => ffi::CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
            SvmKind::UsmDevice => ffi::CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
            _ => ffi::CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
        };
        let answer = if self.supports_usm() { if_offered(self.info_raw(query))? } else { None };
        let bits = answer.and_then(|bytes| bytes.try_into().ok()).map_or(0, u64::from_ne_bytes);
        Ok(bits & capability != 0)
    }
}
