//! The macro that turns a table of queries into enums and getters.

use std::any::Any;
use std::fmt;

use crate::base::{Error, OpenclVersion, Result};

/// Makes, from one row a query: a variant of the query enum, a variant of the result enum, a typed
/// getter, and their documentation.
///
/// ```text
/// info_table! {
///     /// What can be asked about a program's build on one device.
///     ProgramBuildInfo => ProgramBuildInfoResult;
///     Program::build_info(device: DeviceId) = |program|
///         clGetProgramBuildInfo(program.as_ptr(), device.as_ptr()), gate device;
///
///     /// How far the build got.
///     BuildStatus(ProgramBuildStatus) = CL_PROGRAM_BUILD_STATUS, fn build_status;
///     /// The compiler's messages.
///     BuildLog(String) = CL_PROGRAM_BUILD_LOG, with |_, query| optional_text(query);
///     /// What the build made.
///     BinaryType(ProgramBinaryType) = CL_PROGRAM_BINARY_TYPE, fn binary_type, since V1_2;
/// }
/// ```
///
/// The header names the method that takes the enum, its extra parameters (the getters get them
/// too), the C function with the one or two arguments that come before `param_name`, and the
/// platform, device or context whose version gates the rows. Those arguments must be valid for as
/// long as the owner is borrowed. Braces after the result's name add variants that are no answer,
/// each with its text.
///
/// The parts of a row after the constant are optional, in this order:
/// - `fn name`: the typed getter.
/// - `since V2_1`, or `since V2_1 or "cl_khr_il_program"`: otherwise the driver is not asked.
/// - `with |owner, query| ..`: gives `Result<T, Fault>` in place of [`Answer::read`](super::Answer),
///   for an answer with a format of its own or one that the owner already holds.
macro_rules! info_table {
    (
        $(#[$table_meta:meta])*
        $Info:ident => $Result:ident
            $({ $($(#[$other_meta:meta])* $Other:ident $(($Detail:ty))? = $text:literal,)* })?;
        $Owner:ident::$method:ident $params:tt = |$this:ident|
            $call:ident($handle:expr $(, $second:expr)?), gate $gate:expr;
        $(
            $(#[$meta:meta])*
            $Variant:ident($Value:ty) = $constant:ident
            $(, fn $getter:ident)?
            $(, since $since:ident $(or $extension:literal)?)?
            $(, with $with:expr)?;
        )*
    ) => {
        $(#[$table_meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum $Info {
            $(
                $(#[$meta])*
                #[doc = ""]
                #[doc = concat!("`", stringify!($constant), "`" $(,
                    ", from OpenCL [`", stringify!($since), "`](crate::base::OpenclVersion::",
                    stringify!($since), ")" $(, " or with `", $extension, "`")?)?, ".")]
                $Variant = $crate::base::ffi::$constant as u32,
            )*
        }

        impl $Info {
            /// Every query of this kind.
            pub const ALL: &'static [Self] = &[$(Self::$Variant),*];

            /// The query with this `param_name`, if it is a known one.
            pub fn from_code(code: u32) -> Option<Self> {
                Self::ALL.iter().copied().find(|&info| info as u32 == code)
            }

            /// The name of the query's constant in C.
            pub fn c_name(self) -> &'static str {
                match self {
                    $(Self::$Variant => stringify!($constant),)*
                }
            }

            fn since(self) -> Option<($crate::base::OpenclVersion, Option<&'static str>)> {
                match self {
                    $(Self::$Variant => None $(.or(Some((
                        $crate::base::OpenclVersion::$since,
                        None $(.or(Some($extension)))?,
                    ))))?,)*
                }
            }
        }

        #[doc = concat!("The answer to a [`", stringify!($Info), "`] query.")]
        #[non_exhaustive]
        pub enum $Result {
            $($(#[$meta])* $Variant($Value),)*
            $($($(#[$other_meta])* $Other $(($Detail))?,)*)?
            /// The driver answered with a code that this library has no name for.
            Unknown(i64),
        }

        impl ::std::fmt::Display for $Result {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                match self {
                    $(Self::$Variant(value) => $crate::device::info::show(value, f),)*
                    $($(Self::$Other { .. } => f.pad($text),)*)?
                    Self::Unknown(code) => write!(f, "unknown code {code}"),
                }
            }
        }

        impl ::std::fmt::Debug for $Result {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Display::fmt(self, f)
            }
        }

        impl From<$Result> for String {
            fn from(result: $Result) -> String {
                result.to_string()
            }
        }

        $crate::device::info::info_table!(@ask $Info $Owner $params $this $call($handle $(, $second)?) $gate);
        $crate::device::info::info_table!(@method $Info $Result $Owner $method $params
            $($Variant($Value) [$($with)?])*);
        $($crate::device::info::info_table!(@getter $Info $Owner $params [$(#[$meta])*]
            $Variant($Value) $constant [$($getter)?] [$($with)?]);)*
    };

    (@ask $Info:ident $Owner:ident ($($param:ident: $Param:ty),*) $this:ident
        $call:ident($handle:expr $(, $second:expr)?) $gate:expr
    ) => {
        impl $Info {
            fn ask<T>(
                self,
                $this: &$Owner,
                $($param: $Param,)*
                read: impl FnOnce(&$Owner, &$crate::device::info::Query<'_>)
                    -> ::std::result::Result<T, $crate::device::info::Fault>,
            ) -> ::std::result::Result<T, $crate::device::info::Fault> {
                let handle = ($handle, ($($second,)?));
                if let Some((since, extension)) = self.since() {
                    let gate = &$gate;
                    if !extension.is_some_and(|name| gate.has_extension(name)) {
                        let version = gate.effective_version();
                        $crate::device::info::check_since(self.c_name(), since, extension, version)?;
                    }
                }
                // SAFETY: the table's owner keeps the handles valid, and `Query` passes a null
                // `value` or one of `size` bytes, and a valid `size_ret`.
                let get = |size, value, size_ret| unsafe {
                    $crate::base::ffi::$call(handle.0, $($crate::device::info::info_table!(@second $second, handle.1.0),)? self as _, size, value, size_ret)
                };
                read($this, &$crate::device::info::Query::new(stringify!($call), self.c_name(), &get))
            }
        }
    };

    (@method $Info:ident $Result:ident $Owner:ident $method:ident ($($param:ident: $Param:ty),*)
        $($Variant:ident($Value:ty) [$($with:expr)?])*
    ) => {
        impl $Owner {
            #[doc = concat!("Asks the driver one [`", stringify!($Info), "`] query.")]
            pub fn $method(&self, $($param: $Param,)* info: $Info) -> $crate::base::Result<$Result> {
                let answer = info.ask(self, $($param,)* |owner, query| match info {
                    $($Info::$Variant => {
                        $crate::device::info::info_table!(@read $Owner, $Value $(, $with)?)(owner, query)
                            .map($Result::$Variant)
                    })*
                });
                match answer {
                    Err($crate::device::info::Fault::Unknown { code, .. }) => Ok($Result::Unknown(code)),
                    other => Ok(other?),
                }
            }
        }
    };

    (@getter $Info:ident $Owner:ident $params:tt $meta:tt
        $Variant:ident($Value:ty) $constant:ident [] $with:tt
    ) => {};

    (@getter $Info:ident $Owner:ident ($($param:ident: $Param:ty),*) [$(#[$meta:meta])*]
        $Variant:ident($Value:ty) $constant:ident [$getter:ident] [$($with:expr)?]
    ) => {
        impl $Owner {
            $(#[$meta])*
            pub fn $getter(&self, $($param: $Param),*) -> $crate::base::Result<$Value> {
                let read = $crate::device::info::info_table!(@read $Owner, $Value $(, $with)?);
                Ok($Info::$Variant.ask(self, $($param,)* read)?)
            }
        }
    };

    (@second $expression:expr, $value:expr) => { $value };

    (@read $Owner:ident, $Value:ty) => {
        $crate::device::info::info_table!(@read $Owner, $Value, |_, query| $crate::device::info::Answer::read(query))
    };

    (@read $Owner:ident, $Value:ty, $with:expr) => {
        ::std::convert::identity::<
            fn(&$Owner, &$crate::device::info::Query<'_>) -> ::std::result::Result<$Value, $crate::device::info::Fault>,
        >($with)
    };
}
pub(crate) use info_table;

/// Refuses a query that is newer than the version in effect.
pub(crate) fn check_since(
    name: &'static str,
    since: OpenclVersion,
    extension: Option<&str>,
    version: OpenclVersion,
) -> Result<()> {
    if version >= since {
        return Ok(());
    }
    let alternative = extension.map(|name| format!(" or {name}")).unwrap_or_default();
    Err(Error::unsupported(
        name,
        format!("it needs OpenCL {since}{alternative}, and the version in effect is {version}"),
    ))
}

/// Writes an answer: text without quotes, a version as `1.2`, anything else in its `Debug` form.
pub(crate) fn show<T: Any + fmt::Debug>(value: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match (value as &dyn Any).downcast_ref::<String>() {
        Some(text) => f.pad(text),
        None => f.pad(&format!("{value:?}")),
    }
}
