//! The handle of a device, and its version gate.

use crate::base::error::check;
use crate::base::ffi::{self, Function, cl_device_id};
use crate::base::{Error, OpenclVersion, Result};
use crate::device::gate::gate_methods;
use crate::device::platform::{Interned, Interner};
use crate::device::quirks::driver::release;
use crate::device::{DeviceInfo, PlatformId, if_offered};

/// One device, or a part of one.
///
/// It is `Copy`, so a sub-device that has been wrapped in one is never released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeviceId(&'static Interned<Facts>);

struct Facts {
    platform: PlatformId,
    version: OpenclVersion,
    release: [u16; 2],
    extensions: String,
}

static DEVICES: Interner<Facts> = Interner::new();

impl DeviceId {
    /// Wraps a raw handle. The caller keeps its own reference to a sub-device.
    ///
    /// # Safety
    /// `raw` is null, or a live device of the OpenCL library that this crate uses.
    pub unsafe fn from_raw(raw: cl_device_id) -> Self {
        let (entry, is_new) = DEVICES.intern(raw);
        let device = Self(entry);
        if is_new && device.is_sub_device() {
            // SAFETY: the device is live, and a driver with sub-devices has this function. The
            // reference is kept for ever, so the address never comes to mean another device.
            let retain = || check("clRetainDevice", unsafe { ffi::clRetainDevice(raw) });
            // The handle dangles if this fails, so it is worth a second try.
            let _ = retain().or_else(|_| retain());
        }
        device
    }

    /// Wraps a device of a known platform.
    ///
    /// # Safety
    /// `raw` is a root device of `platform`, or a sub-device whose reference the caller gives up.
    pub(crate) unsafe fn adopt(raw: cl_device_id, platform: PlatformId) -> Self {
        let device = Self(DEVICES.intern(raw).0);
        // After a failure, the next use asks again.
        let _ = device.0.facts_or(|| device.gather(platform));
        device
    }

    /// A handle whose every use is an error.
    pub fn null() -> Self {
        Self(&DEVICES.null)
    }

    /// The raw handle.
    #[inline]
    pub fn as_ptr(&self) -> cl_device_id {
        self.0.raw.0
    }

    /// The raw handle: the same as [`as_ptr`](Self::as_ptr).
    pub fn as_raw(&self) -> cl_device_id {
        self.as_ptr()
    }

    /// The handle for a call.
    pub(crate) fn live(&self) -> Result<cl_device_id> {
        if self.as_ptr().is_null() {
            return Err(Error::invalid("Device", "the handle is null"));
        }
        Ok(self.as_ptr())
    }

    /// The platform that the device belongs to. This makes no driver call.
    pub fn platform_id(&self) -> PlatformId {
        self.facts().platform
    }

    /// The version whose functions and queries are used: the lower of the device's own and
    /// [its platform's](PlatformId::effective_version).
    #[inline]
    pub fn effective_version(&self) -> OpenclVersion {
        self.facts().version
    }

    gate_methods!(with its own extensions);

    /// [Its platform's](PlatformId::extension_functions) extension functions.
    pub fn extension_functions(&self) -> &'static ffi::ExtensionFunctions {
        self.platform_id().extension_functions()
    }

    /// The driver's own version, such as `[3, 1]` for PoCL 3.1.
    pub(crate) fn driver_release(&self) -> [u16; 2] {
        self.facts().release
    }

    /// Goes by the version that the driver reports: a limit of ours does not stop others'
    /// partitions. In doubt it says yes, since retaining a root device does nothing.
    fn is_sub_device(&self) -> bool {
        let ask_version = || self.platform_id().version();
        ffi::loading::library().is_ok_and(|library| library.has(Function::clRetainDevice))
            && ask_version().or_else(|_| ask_version()).is_ok_and(|it| it >= OpenclVersion::V1_2)
            && self.is_nonzero(DeviceInfo::ParentDevice).unwrap_or(true)
    }

    /// Makes sure that the facts behind the version gate and the quirks are known.
    pub(crate) fn learn(&self) -> Result<()> {
        self.try_facts().map(drop)
    }

    /// While the driver has no resources to answer with, these are those of the null device.
    #[inline]
    fn facts(&self) -> &'static Facts {
        self.try_facts().unwrap_or_else(|_| Self::null().facts())
    }

    #[inline]
    fn try_facts(&self) -> Result<&'static Facts> {
        self.0.facts_or(|| {
            self.gather(match if_offered(self.info(DeviceInfo::Platform))? {
                Some(crate::device::DeviceInfoResult::Platform(platform)) => platform,
                _ => PlatformId::null(),
            })
        })
    }

    /// Asks only queries of OpenCL 1.0, since the others consult the facts being gathered.
    fn gather(&self, platform: PlatformId) -> Result<Facts> {
        platform.learn()?;
        let version = platform.effective_version();
        Ok(Facts {
            platform,
            version: if_offered(self.version())?.map_or(version, |own| own.min(version)),
            release: release(&if_offered(self.driver_version())?.unwrap_or_default()),
            extensions: if_offered(self.extensions())?.unwrap_or_default(),
        })
    }
}
