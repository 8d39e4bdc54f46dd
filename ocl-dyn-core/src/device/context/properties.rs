//! The properties that a context is made with.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::{fmt, ptr};

use crate::base::{ContextProperty as Key, Error, OpenclVersion, Result, ffi};
use crate::device::PlatformId;
use crate::device::info::{Answer, Fault, Query};

/// One property of a context, with its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ContextPropertyValue {
    /// The platform of the context's devices.
    Platform(PlatformId),
    /// Whether the user synchronises with graphics APIs, from OpenCL 1.2.
    InteropUserSync(bool),
    /// An `ID3D10Device`.
    D3d10DeviceKhr(*mut ffi::cl_d3d10_device_source_khr),
    /// An OpenGL context.
    GlContextKhr(*mut c_void),
    /// An `EGLDisplay`.
    EglDisplayKhr(*mut c_void),
    /// An X11 `Display`.
    GlxDisplayKhr(*mut c_void),
    /// A CGL share group.
    CglSharegroupKhr(*mut c_void),
    /// A Windows device context.
    WglHdcKhr(*mut c_void),
    /// An `IDirect3DDevice9`.
    AdapterD3d9Khr(isize),
    /// An `IDirect3DDevice9Ex`.
    AdapterD3d9exKhr(isize),
    /// An `IDXVAHD_Device`.
    AdapterDxvaKhr(isize),
    /// An `ID3D11Device`.
    D3d11DeviceKhr(*mut c_void),
}

// SAFETY: the pointers are only carried as numbers. The driver gets one on a caller's promise alone.
unsafe impl Send for ContextPropertyValue {}
// SAFETY: as above.
unsafe impl Sync for ContextPropertyValue {}

impl ContextPropertyValue {
    fn to_raw(&self) -> (Key, isize) {
        let address = |pointer: *mut c_void| pointer.expose_provenance() as isize;
        match *self {
            Self::Platform(platform) => (Key::Platform, address(platform.as_ptr())),
            Self::InteropUserSync(sync) => (Key::InteropUserSync, sync.into()),
            Self::D3d10DeviceKhr(device) => (Key::D3d10DeviceKhr, address(device.cast())),
            Self::GlContextKhr(context) => (Key::GlContextKhr, address(context)),
            Self::EglDisplayKhr(display) => (Key::EglDisplayKhr, address(display)),
            Self::GlxDisplayKhr(display) => (Key::GlxDisplayKhr, address(display)),
            Self::CglSharegroupKhr(group) => (Key::CglSharegroupKhr, address(group)),
            Self::WglHdcKhr(context) => (Key::WglHdcKhr, address(context)),
            Self::AdapterD3d9Khr(adapter) => (Key::AdapterD3d9Khr, adapter),
            Self::AdapterD3d9exKhr(adapter) => (Key::AdapterD3d9exKhr, adapter),
            Self::AdapterDxvaKhr(adapter) => (Key::AdapterDxvaKhr, adapter),
            Self::D3d11DeviceKhr(device) => (Key::D3d11DeviceKhr, address(device)),
        }
    }
}

/// The properties that a context is made with.
///
/// The driver follows the handles of other APIs that it is given, so a context is made with one
/// only if it was set through an `unsafe` method.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ContextProperties {
    values: BTreeMap<isize, isize>,
    /// The keys whose values a caller has promised to be valid.
    vouched: BTreeSet<isize>,
}

macro_rules! graphics_handles {
    ($($with:ident, $set:ident: $Variant:ident, $what:literal;)*) => {$(
        #[doc = concat!("Shares with ", $what, ".")]
        ///
        /// # Safety
        /// As for [`set_raw`](Self::set_raw).
        #[must_use]
        pub unsafe fn $with(mut self, handle: *mut c_void) -> Self {
            // SAFETY: the caller makes the same promise.
            unsafe { self.$set(handle) };
            self
        }

        #[doc = concat!("Shares with ", $what, ".")]
        ///
        /// # Safety
        /// As for [`set_raw`](Self::set_raw).
        pub unsafe fn $set(&mut self, handle: *mut c_void) {
            let (key, value) = ContextPropertyValue::$Variant(handle).to_raw();
            // SAFETY: the caller makes the same promise.
            unsafe { self.set_raw(key.code(), value) };
        }
    )*};
}

impl ContextProperties {
    /// No properties.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the platform.
    #[must_use]
    pub fn platform<P: Into<PlatformId>>(self, platform: P) -> Self {
        self.property_value(ContextPropertyValue::Platform(platform.into()))
    }

    /// Says whether the user synchronises with graphics APIs, from OpenCL 1.2.
    #[must_use]
    pub fn interop_user_sync(self, sync: bool) -> Self {
        self.property_value(ContextPropertyValue::InteropUserSync(sync))
    }

    /// Sets one property, as [`set_property_value`](Self::set_property_value) does.
    #[must_use]
    pub fn property_value(mut self, property: ContextPropertyValue) -> Self {
        self.set_property_value(property);
        self
    }

    /// Names the platform.
    pub fn set_platform<P: Into<PlatformId>>(&mut self, platform: P) {
        self.set_property_value(ContextPropertyValue::Platform(platform.into()));
    }

    /// Says whether the user synchronises with graphics APIs, from OpenCL 1.2.
    pub fn set_interop_user_sync(&mut self, sync: bool) {
        self.set_property_value(ContextPropertyValue::InteropUserSync(sync));
    }

    /// Sets one property. If it is a handle of another API, making a context fails: set those with
    /// their own methods or with [`set_raw`](Self::set_raw).
    pub fn set_property_value(&mut self, property: ContextPropertyValue) {
        let (key, value) = property.to_raw();
        self.values.insert(key.code(), value);
        self.vouched.remove(&key.code());
    }

    graphics_handles! {
        gl_context, set_gl_context: GlContextKhr, "an OpenGL context";
        glx_display, set_glx_display: GlxDisplayKhr, "the OpenGL context of an X11 display";
        wgl_hdc, set_wgl_hdc: WglHdcKhr, "the OpenGL context of a Windows device context";
        cgl_sharegroup, set_cgl_sharegroup: CglSharegroupKhr, "a CGL share group";
        egl_display, set_egl_display: EglDisplayKhr, "the OpenGL context of an EGL display";
    }

    /// Sets any property by number, such as a Direct3D device or a vendor's own. The key 0, which
    /// ends a list, is ignored.
    ///
    /// # Safety
    /// `value` is valid for `key`. A handle stays so for as long as these properties, their clones
    /// and the contexts made with them are used.
    pub unsafe fn set_raw(&mut self, key: isize, value: isize) {
        if key != 0 {
            self.values.insert(key, value);
            self.vouched.insert(key);
        }
    }

    /// The platform, if one is named.
    pub fn get_platform(&self) -> Option<PlatformId> {
        let &address = self.values.get(&Key::Platform.code())?;
        // SAFETY: the value came from a `PlatformId`, from the driver, or with a caller's promise.
        Some(unsafe { PlatformId::from_raw(ptr::with_exposed_provenance_mut(address as usize)) })
    }

    /// Whether an OpenGL context or share group is named.
    pub fn contains_gl_context_or_sharegroup(&self) -> bool {
        let keys = [Key::GlContextKhr, Key::CglSharegroupKhr];
        keys.iter().any(|key| self.values.contains_key(&key.code()))
    }

    /// The list as C has it: keys and values in turn, then 0.
    pub fn to_raw(&self) -> Vec<isize> {
        self.values.iter().flat_map(|(&key, &value)| [key, value]).chain([0]).collect()
    }

    /// Reads a list as C has it. The final 0 may be left out.
    ///
    /// # Safety
    /// As for [`set_raw`](Self::set_raw), for each property.
    pub unsafe fn from_raw(list: &[isize]) -> Result<Self> {
        let values = pairs(list)
            .ok_or_else(|| Error::invalid("ContextProperties", "the last key has no value"))?;
        Ok(Self { vouched: values.keys().copied().collect(), values })
    }

    /// Refuses what a driver of `version` must not be given.
    pub(crate) fn check(&self, version: OpenclVersion) -> Result<()> {
        for &key in self.values.keys().filter(|key| !self.vouched.contains(key)) {
            match Key::from_code(key) {
                Some(Key::Platform) => {}
                Some(Key::InteropUserSync) => {
                    let name = "CL_CONTEXT_INTEROP_USER_SYNC";
                    crate::device::info::check_since(name, OpenclVersion::V1_2, None, version)?;
                }
                _ => {
                    let problem = format!(
                        "the property {} may be a handle of another API; set it with an unsafe \
                         method of ContextProperties, such as gl_context or set_raw",
                        key_name(key)
                    );
                    return Err(Error::invalid("clCreateContext", problem));
                }
            }
        }
        Ok(())
    }
}

fn pairs(list: &[isize]) -> Option<BTreeMap<isize, isize>> {
    let pairs = list.chunks(2).take_while(|pair| pair[0] != 0);
    pairs.map(|pair| Some((pair[0], *pair.get(1)?))).collect()
}

fn key_name(key: isize) -> String {
    Key::from_code(key).map_or_else(|| format!("{key:#x}"), |key| format!("{key:?}"))
}

impl From<ContextProperties> for Vec<isize> {
    fn from(properties: ContextProperties) -> Self {
        properties.to_raw()
    }
}

impl fmt::Debug for ContextProperties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ContextProperties");
        for (&key, value) in &self.values {
            fields.field(&key_name(key), &format_args!("{value:#x}"));
        }
        fields.finish()
    }
}

/// The handles of other APIs in an answer may be stale by now, so nobody has vouched for them.
impl Answer for ContextProperties {
    fn read(query: &Query<'_>) -> std::result::Result<Self, Fault> {
        let values =
            pairs(&Vec::read(query)?).ok_or_else(|| query.bad_answer("a key with no value"))?;
        Ok(Self { values, vouched: BTreeSet::new() })
    }
}
