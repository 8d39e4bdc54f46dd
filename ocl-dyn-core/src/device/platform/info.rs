//! The queries of a platform.

use super::PlatformId;
use crate::base::{Error, NameVersion, NumericVersion, OpenclVersion, Result, ffi};
use crate::device::info::{Answer, Fault, Query, info_table, optional_text, query_bytes};

/// Hands the platform table's rows, after `$head`, to the macro `$then`.
#[doc(hidden)]
#[macro_export]
macro_rules! platform_info_rows {
    ($then:ident { $($head:tt)* }) => { $then! { $($head)*
        /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
        Profile(String) = CL_PLATFORM_PROFILE, fn profile;
        /// The OpenCL version and the vendor's own, as text.
        Version(String) = CL_PLATFORM_VERSION, fn version_text;
        /// The platform's name.
        Name(String) = CL_PLATFORM_NAME, fn name;
        /// Who made the platform.
        Vendor(String) = CL_PLATFORM_VENDOR, fn vendor;
        /// The extensions that all of its devices have, separated by spaces.
        Extensions(String) = CL_PLATFORM_EXTENSIONS, with |_, query| optional_text(query);
        /// The resolution of the host timer in nanoseconds, or 0 if there is no such timer.
        HostTimerResolution(u64) = CL_PLATFORM_HOST_TIMER_RESOLUTION, fn host_timer_resolution,
            since V2_1;
        /// The OpenCL version, as numbers.
        NumericVersion(NumericVersion) = CL_PLATFORM_NUMERIC_VERSION, fn numeric_version,
            since V3_0 or "cl_khr_extended_versioning";
        /// The extensions that all of its devices have, each with its version.
        ExtensionsWithVersion(Vec<NameVersion>) = CL_PLATFORM_EXTENSIONS_WITH_VERSION,
            fn extensions_with_version, since V3_0 or "cl_khr_extended_versioning";
    }};
}

platform_info_rows!(info_table {
    /// What can be asked about a platform.
    PlatformInfo => PlatformInfoResult;
    PlatformId::info() = |platform| clGetPlatformInfo(platform.live()?), gate platform;
});

impl PlatformId {
    /// The extensions that all of its devices have, separated by spaces.
    pub fn extensions(&self) -> Result<String> {
        self.info(PlatformInfo::Extensions).map(String::from)
    }

    /// The bytes of the answer to any `param_name`, such as a vendor's own.
    pub fn info_raw(&self, param_name: u32) -> Result<Vec<u8>> {
        let platform = self.live()?;
        // SAFETY: the platform is valid, and `value` is null or has `size` bytes.
        query_bytes("clGetPlatformInfo", &format!("{param_name:#x}"), |size, value, ret| unsafe {
            ffi::clGetPlatformInfo(platform, param_name, size, value, ret)
        })
    }
}

impl PlatformInfoResult {
    /// The version that the answer to [`PlatformInfo::Version`] names.
    pub fn as_opencl_version(&self) -> Result<OpenclVersion> {
        match self {
            Self::Version(text) => OpenclVersion::from_info_str(text),
            _ => Err(Error::invalid("as_opencl_version", "this answers another query")),
        }
    }
}

impl Answer for PlatformId {
    fn read(query: &Query<'_>) -> std::result::Result<Self, Fault> {
        match <ffi::cl_platform_id as Answer>::read(query)? {
            raw if raw.is_null() => Err(query.bad_answer("a null platform").into()),
            // SAFETY: the driver gave this handle as a platform.
            raw => Ok(unsafe { Self::from_raw(raw) }),
        }
    }
}
