//! What the registry says of each function.

use std::ffi::CStr;
use std::fmt;

use crate::Function;

struct Facts {
    /// With a final NUL.
    name: &'static str,
    since: (u16, u16),
    extension: Option<&'static str>,
    is_symbol: bool,
    receiver: &'static str,
}

macro_rules! is_symbol {
    (symbol) => {
        true
    };
    ($other:ident) => {
        false
    };
}

macro_rules! receiver {
    (()) => {
        ""
    };
    (($name:ident: $ty:ty $(, $($rest:tt)*)?)) => {
        stringify!($ty)
    };
}

macro_rules! facts {
    ($($reach:ident $name:ident $pointer:ident [$major:expr, $minor:expr, $extension:expr, $cfg:meta]
        $parameters:tt -> $result:ty;)*) => {
        const ALL: &[Function] = &[$(Function::$name),*];
        static FACTS: [Facts; ALL.len()] = [$(Facts {
            name: concat!(stringify!($name), "\0"),
            since: ($major, $minor),
            extension: $extension,
            is_symbol: is_symbol!($reach),
            receiver: receiver!($parameters),
        }),*];
    };
}
functions!(facts);

impl Function {
    /// Every function: those of the ICD table in its order, then the other extension functions.
    pub const ALL: &[Function] = ALL;

    /// The function with this C name.
    ///
    /// ```
    /// use ocl_dyn_sys::Function;
    ///
    /// let function = Function::from_name("clCloneKernel").unwrap();
    /// assert_eq!((function.since(), function.extension()), ((2, 1), None));
    /// ```
    pub fn from_name(name: &str) -> Option<Self> {
        ALL.iter().copied().find(|function| function.name() == name)
    }

    /// The C name.
    pub fn name(self) -> &'static str {
        let name = FACTS[self as usize].name;
        &name[..name.len() - 1]
    }

    /// The first OpenCL version in which it can exist, as major and minor numbers.
    pub fn since(self) -> (u16, u16) {
        FACTS[self as usize].since
    }

    /// The extension that brings it, or `None` for a core function.
    pub fn extension(self) -> Option<&'static str> {
        FACTS[self as usize].extension
    }

    pub(crate) fn c_name(self) -> &'static CStr {
        CStr::from_bytes_with_nul(FACTS[self as usize].name.as_bytes()).unwrap_or_default()
    }

    /// The type of its first parameter.
    pub(crate) fn receiver(self) -> &'static str {
        FACTS[self as usize].receiver
    }

    /// Whether libraries export it. The others are looked up for each platform.
    pub(crate) fn is_symbol(self) -> bool {
        FACTS[self as usize].is_symbol
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
