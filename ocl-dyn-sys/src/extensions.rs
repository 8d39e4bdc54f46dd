//! Extension functions, which are looked up for each platform.

use std::ffi::CStr;
use std::{fmt, mem, ptr};

use crate::dispatch::Address;
use crate::*;

const FIELDS: usize = size_of::<ExtensionFunctions>() / size_of::<Address>();

/// In the order of the fields.
fn extension_functions() -> impl Iterator<Item = Function> {
    Function::ALL.iter().copied().filter(|function| function.extension().is_some())
}

impl ExtensionFunctions {
    /// A table with no function.
    pub const EMPTY: Self = Self::from_fields([ptr::null_mut(); FIELDS]);

    /// Asks a platform for every extension function, in the way that its version has.
    ///
    /// Loaders answer for some functions whatever the driver has, so call one only where the
    /// platform or device also lists its extension.
    ///
    /// ```
    /// use ocl_dyn_sys::*;
    ///
    /// let mut platform = std::ptr::null_mut();
    /// // SAFETY: there is room for one platform.
    /// if unsafe { clGetPlatformIDs(1, &mut platform, std::ptr::null_mut()) } == CL_SUCCESS {
    ///     // SAFETY: it was just listed.
    ///     let functions = unsafe { ExtensionFunctions::load(platform) };
    ///     let takes_il = functions.clCreateProgramWithILKHR.is_some();
    ///     assert_eq!(takes_il, functions.has(Function::clCreateProgramWithILKHR));
    /// }
    /// ```
    ///
    /// # Safety
    ///
    /// `platform` is a platform of the loaded library.
    pub unsafe fn load(platform: cl_platform_id) -> Self {
        // SAFETY: the caller vouches for the platform.
        unsafe { Self::from_lookup(lookup(platform)) }
    }

    /// Asks `find` for every extension function by name.
    ///
    /// # Safety
    ///
    /// `find` returns null or a function with the signature of that name.
    pub unsafe fn from_lookup(mut find: impl FnMut(&CStr) -> *mut c_void) -> Self {
        let mut fields = [ptr::null_mut(); FIELDS];
        for (field, function) in fields.iter_mut().zip(extension_functions()) {
            *field = find(function.c_name());
        }
        Self::from_fields(fields)
    }

    /// Whether the platform gave an address for the function.
    pub fn has(&self, function: Function) -> bool {
        self.present().any(|present| present == function)
    }

    const fn from_fields(fields: [Address; FIELDS]) -> Self {
        // SAFETY: the struct is `repr(C)`, and each field is a nullable function pointer.
        unsafe { mem::transmute(fields) }
    }

    fn present(&self) -> impl Iterator<Item = Function> {
        // SAFETY: as in `from_fields`.
        let fields: [Address; FIELDS] = unsafe { mem::transmute(*self) };
        let pairs = extension_functions().zip(fields);
        pairs.filter_map(|(function, address)| (!address.is_null()).then_some(function))
    }
}

impl Default for ExtensionFunctions {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl fmt::Debug for ExtensionFunctions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.present()).finish()
    }
}

/// The lookup that `platform` supports. A loader exports the newer one even over a 1.1 driver,
/// whose table has no slot for it.
///
/// # Safety
///
/// `platform` is a platform of the loaded library.
unsafe fn lookup(platform: cl_platform_id) -> impl Fn(&CStr) -> Address {
    // SAFETY: the caller vouches for the platform, and `info` passes a buffer with its size.
    let version = info::version(|size, value, size_ret| unsafe {
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, size, value, size_ret)
    });
    let per_platform = version.is_some_and(|version| version >= (1, 2))
        && loading::library()
            .is_ok_and(|library| library.has(Function::clGetExtensionFunctionAddressForPlatform));
    // SAFETY: the platform is valid and has the function that is called; the name ends in NUL.
    move |name| unsafe {
        match per_platform {
            true => clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr()),
            false => clGetExtensionFunctionAddress(name.as_ptr()),
        }
    }
}

/// The platform that a list of context properties names, or null.
///
/// # Safety
///
/// `properties` is null, or pairs of keys and values ended by zero.
pub(crate) unsafe fn named_platform(properties: *const cl_context_properties) -> cl_platform_id {
    // SAFETY: the caller vouches for the list.
    let mut pairs = unsafe { info::properties(properties) };
    let named = pairs.find(|(key, _)| *key == CL_CONTEXT_PLATFORM as isize);
    named.map_or(ptr::null_mut(), |(_, id)| ptr::with_exposed_provenance_mut(id as usize))
}

/// `clGetGLContextInfoKHR`, which has a slot in the table but is not a symbol of every library.
pub(crate) unsafe extern "system" fn gl_context_info(
    properties: *const cl_context_properties,
    name: cl_gl_context_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    // SAFETY: the caller makes a valid call, and the lookup answers with this function or null.
    unsafe {
        let mut platform = named_platform(properties);
        if platform.is_null() && clGetPlatformIDs(1, &mut platform, ptr::null_mut()) != CL_SUCCESS {
            return CL_INVALID_PLATFORM;
        }
        let address = lookup(platform)(Function::clGetGLContextInfoKHR.c_name());
        match mem::transmute::<Address, Option<clGetGLContextInfoKHR_fn>>(address) {
            Some(query) => query(properties, name, size, value, size_ret),
            None => CL_DYN_FUNCTION_MISSING,
        }
    }
}
