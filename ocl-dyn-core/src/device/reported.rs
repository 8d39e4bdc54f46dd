//! The versions that drivers report, for any object that has devices.

use crate::base::OpenclVersion;
use crate::base::{DeviceType, Error, Result};
use crate::device::{Context, DeviceId, PlatformId};

/// The versions that an object's platform and devices report.
///
/// `OCL_DYN_MAX_VERSION` does not lower them. To learn whether a function may be called, ask
/// [`Context::supports`].
pub trait ClVersions {
    /// The version of each of its devices.
    fn device_versions(&self) -> Result<Vec<OpenclVersion>>;

    /// The version of its platform.
    fn platform_version(&self) -> Result<OpenclVersion>;

    /// Fails unless each of its devices has at least the version `[major, minor]`.
    fn verify_device_versions(&self, required: [u16; 2]) -> Result<()> {
        self.device_versions()?.into_iter().try_for_each(|own| verify("a device", own, required))
    }

    /// Fails unless its platform has at least the version `[major, minor]`.
    fn verify_platform_version(&self, required: [u16; 2]) -> Result<()> {
        verify("the platform", self.platform_version()?, required)
    }
}

fn verify(object: &str, own: OpenclVersion, required: [u16; 2]) -> Result<()> {
    let required = OpenclVersion::from(required);
    if own >= required {
        return Ok(());
    }
    Err(Error::unsupported(format!("OpenCL {required}"), format!("{object} reports {own}")))
}

impl ClVersions for PlatformId {
    fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        self.device_ids(Some(DeviceType::ALL))?.iter().map(DeviceId::version).collect()
    }

    fn platform_version(&self) -> Result<OpenclVersion> {
        self.version()
    }
}

impl ClVersions for DeviceId {
    fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        Ok(vec![self.version()?])
    }

    fn platform_version(&self) -> Result<OpenclVersion> {
        self.platform_id().version()
    }
}

impl ClVersions for Context {
    fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        Context::device_versions(self)
    }

    fn platform_version(&self) -> Result<OpenclVersion> {
        self.platform_id().version()
    }
}

/// Implements [`ClVersions`] for an object of a context.
macro_rules! versions_of {
    ($Object:ident: $it:ident => $devices:expr, $context:expr) => {
        impl $crate::device::ClVersions for $Object {
            fn device_versions(&self) -> $crate::base::Result<Vec<$crate::base::OpenclVersion>> {
                let $it = self;
                $devices.iter().map($crate::device::DeviceId::version).collect()
            }

            fn platform_version(&self) -> $crate::base::Result<$crate::base::OpenclVersion> {
                let $it = self;
                $crate::device::ClVersions::platform_version($context)
            }
        }
    };
}
pub(crate) use versions_of;

impl<T: ClVersions + ?Sized> ClVersions for &T {
    fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        T::device_versions(self)
    }

    fn platform_version(&self) -> Result<OpenclVersion> {
        T::platform_version(self)
    }
}
