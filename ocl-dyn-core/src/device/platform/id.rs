//! The handle of a platform, and its version gate.

use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::OnceLock;

use super::{Interned, Interner, default_platform};
use crate::base::error::check;
use crate::base::ffi::{self, Function, cl_platform_id};
use crate::base::{Error, OpenclVersion, Result};
use crate::device::gate::{gate_methods, max_version};
use crate::device::if_offered;
use crate::device::quirks::driver::{Driver, identify};

/// One OpenCL driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlatformId(&'static Interned<Facts>);

struct Facts {
    version: OpenclVersion,
    driver: Driver,
    extensions: String,
    functions: OnceLock<ffi::ExtensionFunctions>,
}

static PLATFORMS: Interner<Facts> = Interner::new();

impl PlatformId {
    /// Wraps a raw handle.
    ///
    /// # Safety
    /// `raw` is null, or a platform of the OpenCL library that this crate uses.
    pub unsafe fn from_raw(raw: cl_platform_id) -> Self {
        Self(PLATFORMS.intern(raw).0)
    }

    /// The stand-in for when there is no platform. Each use of it is an error that says why.
    pub fn null() -> Self {
        Self(&PLATFORMS.null)
    }

    /// The raw handle.
    pub fn as_ptr(&self) -> cl_platform_id {
        self.0.raw.0
    }

    /// The handle for a call. Loaders read null as a platform of their choice, so it is refused.
    pub(crate) fn live(&self) -> Result<cl_platform_id> {
        if self.as_ptr().is_null() {
            default_platform()?;
            return Err(Error::invalid("Platform", "the handle is null"));
        }
        Ok(self.as_ptr())
    }

    /// The version that the driver reports.
    pub fn version(&self) -> Result<OpenclVersion> {
        OpenclVersion::from_info_str(&self.version_text()?)
    }

    /// The version whose functions are used: the lowest of what the driver reports, what it is
    /// known to do right, and `OCL_DYN_MAX_VERSION`. A driver that reports none is taken as 1.1.
    #[inline]
    pub fn effective_version(&self) -> OpenclVersion {
        self.facts().version
    }

    gate_methods!(with its own extensions);

    /// This platform's extension functions. Those that it lacks are `None`.
    ///
    /// A loader may offer a function that the driver lacks, so check for the extension as well.
    pub fn extension_functions(&self) -> &'static ffi::ExtensionFunctions {
        // The stand-in's facts must not come to hold this platform's functions.
        let Ok(facts) = self.try_facts() else { return Self::null().extension_functions() };
        let look_up = |name: &CStr| self.extension_address(name).unwrap_or(ptr::null_mut());
        // SAFETY: each address is null or what the driver gives for the function of that name.
        facts.functions.get_or_init(|| unsafe { ffi::ExtensionFunctions::from_lookup(look_up) })
    }

    /// The address of the extension function `name` on this platform, which is never null.
    pub fn extension_address(&self, name: &CStr) -> Result<*mut c_void> {
        let platform = self.live()?;
        self.learn()?;
        let address = if self.supports(Function::clGetExtensionFunctionAddressForPlatform) {
            // SAFETY: the platform is valid and has the function, and `name` ends in a NUL.
            unsafe { ffi::clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr()) }
        } else {
            // SAFETY: every version has the function, and `name` ends in a NUL.
            unsafe { ffi::clGetExtensionFunctionAddress(name.as_ptr()) }
        };
        if address.is_null() {
            let why = "the platform does not have this extension function";
            return Err(Error::unsupported(name.to_string_lossy(), why));
        }
        Ok(address)
    }

    /// Lets the driver free its compiler, which it loads again when a program is built.
    ///
    /// This is a hint. Before OpenCL 1.2 it has no form that names a platform, and does nothing.
    pub fn unload_compiler(&self) -> Result<()> {
        let platform = self.live()?;
        if !self.supports(Function::clUnloadPlatformCompiler) {
            return Ok(());
        }
        // SAFETY: the platform is valid and has the function.
        check("clUnloadPlatformCompiler", unsafe { ffi::clUnloadPlatformCompiler(platform) })
    }

    pub(crate) fn driver(&self) -> Driver {
        self.facts().driver
    }

    /// Makes sure that the facts behind the version gate and the quirks are known.
    pub(crate) fn learn(&self) -> Result<()> {
        self.try_facts().map(drop)
    }

    /// While the driver has no resources to answer with, these are the stand-in's.
    #[inline]
    fn facts(&self) -> &'static Facts {
        self.try_facts().unwrap_or_else(|_| Self::null().facts())
    }

    #[inline]
    fn try_facts(&self) -> Result<&'static Facts> {
        self.0.facts_or(|| {
            // Asking the stand-in anything looks for a platform, to say why there is none.
            let text = |get: fn(&Self) -> Result<String>| match self.as_ptr().is_null() {
                true => Ok(String::new()),
                false => if_offered(get(self)).map(Option::unwrap_or_default),
            };
            let (driver, trusted) = identify(&text(Self::name)?);
            let reported = OpenclVersion::from_info_str(&text(Self::version_text)?);
            // A bad limit fails the listing of platforms. One that came as a raw handle gets the
            // lowest version, and the gate's refusals give the reason.
            let limit = max_version().unwrap_or(Some(OpenclVersion::V1_0));
            let caps = trusted.into_iter().chain(limit);
            Ok(Facts {
                version: caps.fold(reported.unwrap_or(OpenclVersion::V1_1), Ord::min),
                driver,
                extensions: text(Self::extensions)?,
                functions: OnceLock::new(),
            })
        })
    }
}
