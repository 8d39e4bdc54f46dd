//! Whether a function may be called.
//!
//! A new loader exports symbols that an old driver leaves null, so the symbol alone proves nothing:
//! the version in effect must have the function too.

use std::sync::OnceLock;

use crate::base::OpenclVersion;
use crate::base::ffi::{self, Function};
use crate::base::{Error, Result};

const VARIABLE: &str = "OCL_DYN_MAX_VERSION";

/// The version that `OCL_DYN_MAX_VERSION` holds every driver to. It is read once.
pub(crate) fn max_version() -> Result<Option<OpenclVersion>> {
    static TEXT: OnceLock<Option<String>> = OnceLock::new();
    let Some(text) = TEXT.get_or_init(|| crate::device::platform::variable(VARIABLE)) else {
        return Ok(None);
    };
    use OpenclVersion as V;
    let known = [V::V1_1, V::V1_2, V::V2_0, V::V2_1, V::V2_2, V::V3_0, V::V3_1];
    match text.parse() {
        Ok(version) if known.contains(&version) => Ok(Some(version)),
        _ => Err(Error::invalid(VARIABLE, format!("{text:?} is not one of {known:?}"))),
    }
}

impl OpenclVersion {
    fn of(function: Function) -> Self {
        let (major, minor) = function.since();
        Self::new(major, minor)
    }

    /// The gate, for an object of this version with these extensions and extension functions.
    #[inline]
    pub(crate) fn allows(
        self,
        function: Function,
        has_extension: impl Fn(&str) -> bool,
        extension_functions: impl Fn() -> &'static ffi::ExtensionFunctions,
    ) -> bool {
        let is_exported = || ffi::loading::library().is_ok_and(|library| library.has(function));
        self >= Self::of(function)
            && match function.extension() {
                None => is_exported(),
                Some("cl_khr_gl_sharing") if has_extension("cl_APPLE_gl_sharing") => is_exported(),
                Some(name) => {
                    has_extension(name) && (is_exported() || extension_functions().has(function))
                }
            }
    }

    /// Says why [`allows`](Self::allows) is false.
    #[cold]
    pub(crate) fn refusal(self, function: Function) -> Error {
        let needed = Self::of(function);
        if self >= needed {
            return match function.extension() {
                Some(name) if ffi::loading::library().is_ok() => {
                    Error::unsupported(function.name(), format!("the driver does not offer {name}"))
                }
                _ => Error::api(function.name(), ffi::CL_DYN_FUNCTION_MISSING),
            };
        }
        let cause = match max_version() {
            Err(error) => return error,
            Ok(Some(max)) if max == self => format!("{VARIABLE} is {self}"),
            Ok(_) => format!("the driver offers {self}"),
        };
        Error::unsupported(function.name(), format!("it needs OpenCL {needed}, and {cause}"))
    }
}

/// The gate's methods, for a type that has `effective_version`.
macro_rules! gate_methods {
    (with its own extensions) => {
        gate_methods!();

        /// Whether it lists the extension `name`. Names are compared whole.
        pub fn has_extension(&self, name: &str) -> bool {
            self.facts().extensions.split_whitespace().any(|listed| listed == name)
        }
    };
    () => {
        /// Whether `function` may be called: the library has it, and so has the
        /// [version in effect](Self::effective_version). The function of an extension needs that
        /// extension too. The answer comes from facts that are gathered once.
        #[inline]
        pub fn supports(&self, function: $crate::base::ffi::Function) -> bool {
            let has_extension = |name: &str| self.has_extension(name);
            self.effective_version().allows(function, has_extension, || self.extension_functions())
        }

        /// Like [`supports`](Self::supports), with an error that names the function and what is
        /// missing.
        #[inline]
        pub fn require(&self, function: $crate::base::ffi::Function) -> $crate::base::Result<()> {
            if self.supports(function) {
                Ok(())
            } else {
                Err(self.effective_version().refusal(function))
            }
        }
    };
}
pub(crate) use gate_methods;
